"""OG-MARL's SMACv2 vaults as a Replay, read with tensorstore alone and a slice at a time."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import tensorstore

from diffplay.data.episodes import Episodes, Track
from diffplay.data.replay import require_vault
from diffplay.errors import UserError
from diffplay.games.base import ActionSpace
from diffplay.games.battle.base import ACTIONS, OBSERVATION, ROSTER, STATE, units_in
from diffplay.games.battle.senses import KILL_REWARD, WIN_REWARD, gain
from diffplay.games.battle.units import STEP_LIMIT, TEAM, composition_of, fresh_units, labels

SLICE = 20_000  # rows read at once
BLANKED = 0.001  # share of the enemies in sight, above which the data has SMACv2's blanking fault
SHAPES = {"infos.state": (STATE,), "infos.legals": (TEAM, ACTIONS)}
SHAPES |= dict.fromkeys(("actions", "rewards", "terminals", "truncations"), (TEAM,))


class Vault:
    def __init__(self, folder: Path, race: str, uid: str) -> None:
        """`folder` is the one that ends in .vlt."""
        require_vault(folder, uid)
        self.path, self.race = (folder / uid).resolve(), race
        self.arrays = {name: self.open(f"{name}.") for name in ("observations", *SHAPES)}
        for name, array in self.arrays.items():
            wanted = [SHAPES[name]] if name in SHAPES else [(TEAM, OBSERVATION), (TEAM, TEAM + OBSERVATION)]
            if array.shape[2:] not in wanted:
                self.refuse(f"is not {race}_5_vs_5: a row of its {name} has shape {array.shape[2:]}, not {wanted[0]}")
        self.find_episodes(int(self.open("vault_index").read().result()[0]))
        self.survey()

    def refuse(self, fault: str) -> None:
        raise UserError(f"the vault {self.path} {fault}")

    def open(self, key: str) -> Any:
        store = {"driver": "ocdbt", "base": {"driver": "file", "path": f"{self.path}/"}, "path": key}
        try:
            return tensorstore.open({"driver": "zarr", "kvstore": store}, read=True).result()
        except ValueError as error:
            raise UserError(f'the vault {self.path} is damaged, or has no "{key}"') from error

    def rows(self, name: str, start: int, stop: int) -> np.ndarray:
        try:
            values = self.arrays[name][0, start:stop].read().result()
        except ValueError as error:
            raise UserError(f"the vault {self.path} is damaged in rows {start} to {stop} of its {name}") from error
        if name == "observations" and values.shape[2] > OBSERVATION:
            if (values[..., :TEAM] != np.eye(TEAM)).any():
                self.refuse(f"is not {self.race}_5_vs_5: its observations are 87 wide, and start with no agent's id")
            return values[..., TEAM:]
        return values

    def find_episodes(self, rows: int) -> None:
        """An agent's flag may be set from its own death on, so an episode ends only when everyone's is."""
        terminals, truncations = (self.rows(name, 0, rows) > 0 for name in ("terminals", "truncations"))
        self.ends = 1 + np.flatnonzero((terminals | truncations).all(1))
        if not len(self.ends):
            self.refuse(f"has no episode ends: in none of its {rows} rows are all five agents' flags set")
        self.lengths = np.diff(self.ends, prepend=0)
        self.starts = self.ends - self.lengths
        if (longest := self.lengths.max()) > STEP_LIMIT:
            self.refuse(f"lacks episode ends: one would last {longest} steps, and the game's limit is {STEP_LIMIT}")
        self.rewards = self.rows("rewards", 0, self.ends[-1])[:, 0].astype(np.float32)
        self.returns = np.add.reduceat(self.rewards.astype(float), self.starts)

    def slices(self) -> Iterator[tuple[int, int]]:
        return ((start, min(start + SLICE, self.ends[-1])) for start in range(0, self.ends[-1], SLICE))

    def survey(self) -> None:
        """Teams, wins, the reward's divisor and the kind of observations: none of them is stored."""
        health, firsts = [], []
        for start, stop in self.slices():
            shares, _, classes = units_in(self.rows("infos.state", start, stop))
            health.append(shares[:, TEAM:].copy())
            firsts.append(classes[self.starts[(start <= self.starts) & (self.starts < stop)] - start])
        kinds, blanked = np.concatenate(firsts), self.blanked_share()

        maxima = fresh_units(self.race, kinds)["health_max"][:, TEAM:]
        left = np.concatenate(health) * np.repeat(maxima, self.lengths, axis=0)
        paid = np.setdiff1d(np.flatnonzero(self.rewards > 0), self.ends - 1)
        if not len(paid):
            self.refuse("has no rewards, so its episodes cannot be ranked")
        max_reward = float(np.median(20 * gain(left[paid], left[paid + 1]) / self.rewards[paid]).round(2))
        won = self.rewards[self.ends - 1] * max_reward / 20 >= WIN_REWARD + KILL_REWARD - 1e-3
        teams = np.array([*labels(self.race), "other"])[composition_of(kinds[:, :TEAM])]
        self.rules = {"max_reward": max_reward, "observations": "native" if blanked > BLANKED else "plain"}
        self.facts = {"team": teams, "result": np.where(won, 1.0, -1.0)}

    def blanked_share(self) -> float:
        """In the first slice, how often an enemy is missing from an observation although the state puts it in sight.

        The two races have one layout, so this also tells them apart, by how far each class sees.
        """
        start, stop = next(self.slices())
        health, places, kinds = units_in(self.rows("infos.state", start, stop))
        distance = np.linalg.norm(places[:, :TEAM, None] - places[:, None, TEAM:], axis=3)
        sight = fresh_units(self.race, kinds)["sight"][:, :TEAM, None]
        blocks = self.rows("observations", start, stop)[:, :, 4:44].reshape(-1, TEAM, TEAM, 8)
        shown = blocks[..., 4] > 0
        if (np.abs(blocks[..., 1] * sight - distance) > 0.05)[shown].sum() > shown.sum() / 2:
            self.refuse(f"is not {self.race}_5_vs_5: its units do not see as far as that race's do")
        in_sight = (distance < sight - 0.01) & (health[:, :TEAM, None] > 0) & (health[:, None, TEAM:] > 0)
        return float((in_sight & ~shown).sum() / max(1, in_sight.sum()))

    def kept_rows(self, name: str, wanted: np.ndarray, dtype: type) -> np.ndarray:
        """The agents' axis comes first, so that each agent's rows lie together."""
        none = self.rows(name, 0, 0)
        kept, done = np.empty((*none.shape[1:-1], wanted.sum(), none.shape[-1]), dtype), 0
        for start, stop in self.slices():
            if wanted[start:stop].any():
                part = np.moveaxis(self.rows(name, start, stop)[wanted[start:stop]], 0, -2)
                kept[..., done : (done := done + part.shape[-2]), :] = part
        return kept

    def read(self, keep: np.ndarray) -> Episodes:
        wanted, lengths = np.repeat(keep, self.lengths), self.lengths[keep]
        seen, legal = self.kept_rows("observations", wanted, np.float32), self.kept_rows("infos.legals", wanted, bool)
        actions, states = self.kept_rows("actions", wanted, np.int64), self.kept_rows("infos.state", wanted, np.float32)
        facts, ends = {name: values[keep] for name, values in self.facts.items()}, lengths.cumsum()
        timed_out = (lengths == STEP_LIMIT) & (facts["result"] < 0)  # OG-MARL stores those as terminal too
        step = (np.arange(ends[-1]) - np.repeat(ends - lengths, lengths)).astype(np.int32)
        agents = {
            agent: Track(
                ActionSpace(ACTIONS),
                observations=seen[slot],
                actions=actions[:, slot].copy(),
                step=step,
                episode_ends=ends,
                final_observations=seen[slot, ends - 1],  # the one after the last action is not stored
                terminated=~timed_out,
                truncated=timed_out,
                rewards=self.rewards[wanted],
                action_mask=legal[slot],
                states=None if slot else states,
            )
            for slot, agent in enumerate(ROSTER.members)
        }
        origin = {"policy": f"OG-MARL's {self.path.name}", "engine": "StarCraft II"}
        return Episodes(agents, ROSTER.members[0], self.race, origin, ROSTER, self.rules, facts)
