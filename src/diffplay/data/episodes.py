"""Episodes of play, whatever their source, and their HDF5 file. docs/data.md specifies the format."""

import json
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from diffplay.data.images import Images
from diffplay.errors import UserError
from diffplay.files import FORMAT_VERSION, check_version, writing
from diffplay.games.base import ActionSpace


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

    @cached_property
    def episode(self) -> np.ndarray:
        """[rows] the episode of each row."""
        return np.repeat(np.arange(len(self.episode_ends)), np.diff(self.episode_ends, prepend=0))

    @property
    def is_last(self) -> np.ndarray:
        """[rows] whether the row is the agent's last of its episode."""
        return np.arange(len(self.step)) + 1 == self.episode_ends[self.episode]

    def latest_rows(self, other: "Track") -> np.ndarray:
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


ARRAYS = [item.name for item in fields(Track) if item.name != "space"]


@dataclass(frozen=True)
class Episodes:
    agents: dict[str, Track]
    primary: str
    game: str = ""
    origin: dict[str, Any] = field(default_factory=dict)

    def save(self, path: Path) -> None:
        import h5py  # late, as most users of Episodes never touch a file

        with writing(path) as partial, h5py.File(partial, "w") as file:
            file.attrs.update(format_version=FORMAT_VERSION, game=self.game, primary=self.primary)
            file.attrs.update(agents=list(self.agents), origin=json.dumps(self.origin))
            pools: dict[int, str] = {}
            for agent, track in self.agents.items():
                group = file.create_group(f"agents/{agent}")
                group.attrs.update(asdict(track.space))
                for name in ARRAYS:
                    values = getattr(track, name)
                    if isinstance(values, Images):
                        pool = pools.setdefault(id(values.planes), f"/planes/{len(pools)}")
                        if pool not in file:
                            chunks = (min(64, len(values.planes)), *values.planes.shape[1:])
                            file.create_dataset(pool, data=values.planes, chunks=chunks, compression="gzip")
                        group.create_dataset(name, data=values.index).attrs["planes"] = pool
                    elif values is not None:
                        group.create_dataset(name, data=values)

    @classmethod
    def load(cls, path: Path) -> "Episodes":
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
                return cls(agents, file.attrs["primary"], file.attrs["game"], json.loads(file.attrs["origin"]))
        except (OSError, KeyError, TypeError) as error:
            raise UserError(f"{path} is not a whole demonstrations file: {error}") from error
