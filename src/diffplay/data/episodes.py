"""Episodes of play, whatever their source, and their HDF5 file. docs/data.md specifies the format."""

import json
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from diffplay.data.checks import sound
from diffplay.data.images import Images, some, used_planes
from diffplay.errors import UserError, user_code
from diffplay.files import FORMAT_VERSION, check_version, writing
from diffplay.games.base import ActionSpace, Team


def joined(parts: list[dict[str, np.ndarray]]) -> dict[str, np.ndarray]:
    return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}


def discounted(values: np.ndarray, last: np.ndarray, factor: float) -> np.ndarray:
    """Each row's discounted sum to its episode's end, for rows laid out by episode. `last` marks the final ones."""
    sums, rows = values.copy(), np.flatnonzero(last)
    while len(rows := rows[~last[rows - 1]] - 1):
        sums[rows] += factor * sums[rows + 1]
    return sums


@dataclass(frozen=True)
class Track:
    """One agent's decisions, a row each, episode after episode. An episode in which it never acted has no rows."""

    space: ActionSpace
    observations: np.ndarray | Images
    actions: np.ndarray
    step: np.ndarray  # the game's step within the episode, which lines up the rows of different agents
    episode_ends: np.ndarray  # [episodes] one past each episode's last row
    final_observations: np.ndarray | Images  # [episodes, ...]
    terminated: np.ndarray  # [episodes]
    truncated: np.ndarray  # [episodes]
    rewards: np.ndarray | None = None  # all that the agent got between this action and its next
    action_mask: np.ndarray | None = None
    states: np.ndarray | None = None  # of the whole game, which only training may read; a team's primary has them

    @cached_property
    def episode(self) -> np.ndarray:
        """[rows] the episode of each row."""
        return np.repeat(np.arange(len(self.episode_ends)), np.diff(self.episode_ends, prepend=0))

    @property
    def is_last(self) -> np.ndarray:
        """[rows] whether the row is the agent's last of its episode."""
        return np.arange(len(self.step)) + 1 == self.episode_ends[self.episode]

    @property
    def returns(self) -> np.ndarray:
        """[episodes], where rewards were recorded."""
        return np.bincount(self.episode, self.rewards, len(self.episode_ends))

    def latest_rows(self, other: Track) -> np.ndarray:
        """For each of the other agent's rows, this one's latest in that episode, or -1 if it has yet to act.

        That is the same step where agents act at once, and the previous move where they take turns (DDGIL G.2).
        """
        span = 1 + int(max(self.step.max(initial=0), other.step.max(initial=0)))
        found = np.searchsorted(self.episode * span + self.step, other.episode * span + other.step, "right") - 1
        return np.where(np.append(self.episode, -1)[found] == other.episode, found, -1)

    def next_observations(self) -> np.ndarray:
        """What the agent saw at its next decision, or at the episode's end."""
        following, last = np.roll(self.observations[:], -1, axis=0), self.is_last
        following[last] = self.final_observations[self.episode[last]]
        return following

    def arrays(self) -> dict[str, Any]:
        return {name: values for name in ARRAYS if (values := getattr(self, name)) is not None}

    def where(self, keep: np.ndarray) -> Track:
        """Only the episodes that this mask marks."""
        rows = keep[self.episode]
        kept = {name: some(values, keep if name in BY_EPISODE else rows) for name, values in self.arrays().items()}
        return Track(self.space, **kept | {"episode_ends": np.diff(self.episode_ends, prepend=0)[keep].cumsum()})

    @classmethod
    def join(cls, tracks: list[Track]) -> Track:
        ends = np.concatenate([np.diff(track.episode_ends, prepend=0) for track in tracks]).cumsum()
        return cls(tracks[0].space, **joined([track.arrays() for track in tracks]) | {"episode_ends": ends})


ARRAYS = [item.name for item in fields(Track) if item.name != "space"]
BY_EPISODE = ("episode_ends", "final_observations", "terminated", "truncated")


@dataclass(frozen=True)
class Episodes:
    agents: dict[str, Track]
    primary: str
    game: str = ""
    origin: dict[str, Any] = field(default_factory=dict)
    team: Team | None = None
    rules: dict[str, Any] = field(default_factory=dict)  # the game's settings, under which a model must play too
    facts: dict[str, np.ndarray] = field(default_factory=dict)  # [episodes] each, from `Game.facts`

    def __len__(self) -> int:
        return len(self.agents[self.primary].episode_ends)

    @property
    def imitated(self) -> list[Track]:
        return [self.agents[agent] for agent in (self.team.members if self.team else [self.primary])]

    def sample_observations(self) -> np.ndarray | Images:
        """The primary's observations or, for a team, as many from all of its members."""
        tracks = self.imitated
        return (
            np.concatenate([each.observations[:: len(tracks)] for each in tracks])
            if self.team
            else tracks[0].observations
        )

    def where(self, keep: np.ndarray) -> Episodes:
        agents = {agent: track.where(keep) for agent, track in self.agents.items()}
        return replace(self, agents=agents, facts={name: values[keep] for name, values in self.facts.items()})

    @classmethod
    def join(cls, parts: list[Episodes]) -> Episodes:
        """Empties `parts` of each agent as it goes, so that the whole is never held twice."""
        agents = {agent: Track.join([part.agents.pop(agent) for part in parts]) for agent in list(parts[0].agents)}
        return replace(parts[0], agents=agents, facts=joined([part.facts for part in parts]))

    def save(self, path: str | Path) -> None:
        import h5py  # late, as most users of Episodes never touch a file

        # In memory first: after a write that fails, as on a full disk, HDF5 crashes the process.
        with h5py.File(whole := BytesIO(), "w") as file:
            file.attrs.update(format_version=FORMAT_VERSION, game=self.game, primary=self.primary)
            file.attrs.update(agents=list(self.agents), origin=json.dumps(self.origin))
            file.attrs.update(team=json.dumps(self.team and asdict(self.team)), rules=json.dumps(self.rules))
            for name, values in self.facts.items():
                file[f"facts/{name}"] = values.astype(h5py.string_dtype()) if values.dtype.kind == "U" else values
            pools = used_planes(values for track in self.agents.values() for values in track.arrays().values())
            for agent, track in self.agents.items():
                group = file.create_group(f"agents/{agent}")
                group.attrs.update(asdict(track.space))
                for name, values in track.arrays().items():
                    if isinstance(values, Images):
                        pool, used = f"/planes/{list(pools).index(id(values.planes))}", pools[id(values.planes)]
                        if pool not in file:
                            planes = values.planes if used.all() else values.planes[used]
                            chunks = (min(64, len(planes)), *planes.shape[1:])
                            file.create_dataset(pool, data=planes, chunks=chunks, compression="gzip")
                        index = used.cumsum(dtype=np.int32)[values.index] - 1
                        group.create_dataset(name, data=index).attrs["planes"] = pool
                    else:
                        group.create_dataset(name, data=values)
        with writing(path) as partial:
            partial.write_bytes(whole.getvalue())  # no copy either, and unlike a view it can outlive a failed write

    @classmethod
    def load(cls, path: str | Path) -> Episodes:
        import h5py

        try:
            with h5py.File(path) as file:
                check_version(path, file.attrs.get("format_version"))
                pools = {pool.name: pool[:] for pool in file.get("planes", {}).values()}
                agents = {}
                for agent in file.attrs["agents"]:
                    group = file["agents"][agent]
                    arrays: dict[str, Any] = {
                        name: Images(pools[data.attrs["planes"]], data[:]) if "planes" in data.attrs else data[:]
                        for name, data in group.items()
                        if name in ARRAYS
                    }
                    agents[agent] = Track(ActionSpace.from_plain(group.attrs), **arrays)
                origin, team, rules = (json.loads(file.attrs.get(name, "{}")) for name in ("origin", "team", "rules"))
                facts = {
                    name: data.asstr()[:].astype(str) if data.dtype == object else data[:]
                    for name, data in file.get("facts", {}).items()
                }
                primary, game = file.attrs["primary"], file.attrs["game"]
        except (OSError, KeyError, TypeError) as error:
            raise UserError(f"{path} is not a whole demonstrations file: {error}") from error
        with user_code(str(path)):
            return sound(cls(agents, primary, game, origin, Team.from_plain(team), rules, facts))


def outline(path: str | Path) -> tuple[int, list[ActionSpace]]:
    """A file's number of episodes and its agents' actions, without reading its arrays."""
    import h5py

    with user_code(str(path)), h5py.File(path) as file:
        check_version(path, file.attrs.get("format_version"))
        agents = file["agents"]
        count = len(agents[file.attrs["primary"]]["episode_ends"])
        return count, [ActionSpace.from_plain(group.attrs) for group in agents.values()]
