"""The built-in battles: SMACv2's interface on our own model of the fighting."""

import numpy as np

from diffplay.games.battle.base import Battle
from diffplay.games.battle.combat import fight, settle
from diffplay.games.battle.senses import judge, sense
from diffplay.games.battle.starts import Starts
from diffplay.games.battle.units import SLOT_ORDER, STEP_LIMIT, TEAM, fresh_units


class Simulator(Battle):
    engine = "built-in simulator, not StarCraft II"
    max_copies = 1000  # a planner's memory grows with the batch

    def spawn(self, starts: Starts) -> None:
        self.units, self.luck = fresh_units(self.race, np.tile(starts.kinds, 2)), starts.seeds[:, None].copy()
        self.units["x"], self.units["y"] = np.moveaxis(starts.places, 2, 0)
        settle(self.units, self.luck)
        allies = self.units[:, :TEAM]
        slots = np.lexsort((allies["y"], allies["x"], np.take(SLOT_ORDER[self.race], allies["kind"])))
        allies[:] = np.take_along_axis(allies, slots, 1)
        sense(self.units, np.arange(len(self.units)), self.observations, self.states, self.masks)

    def advance(self, actions: np.ndarray) -> np.ndarray:
        before = self.units["health"][:, TEAM:].copy()
        fight(self.units, np.flatnonzero(~self.over), actions, self.luck)
        return self.conclude(before)

    def conclude(self, enemy_health_before: np.ndarray) -> np.ndarray:
        """Fill the arrays from the units as a step has left them, and return its rewards."""
        playing = ~self.over
        sense(self.units, np.flatnonzero(playing), self.observations, self.states, self.masks)
        earned, self.terminated, self.won = judge(self.units, enemy_health_before)
        self.over = self.terminated | (self.steps >= STEP_LIMIT)
        return playing * earned * (20 / self.max_reward)
