"""Stands in for smacv2: our simulator behind its interface, misbehaving as it does.

$SC2PATH/faults names a fault for each game launched, in order. $SC2PATH/launched gets each game's process ids.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from diffplay.games.battle.simulator import Simulator
from diffplay.games.battle.starts import Starts
from diffplay.games.battle.units import CLASSES

HOME = Path(os.environ["SC2PATH"])


class CannotResetException(Exception):
    pass


class Env:
    def __init__(self, race):
        self.race, self.max_reward, self.force_restarts, self.episodes = race, 250, 0, 0

    def launch(self):
        game = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"], stdin=subprocess.DEVNULL)
        earlier = (HOME / "launched").read_text().splitlines()
        with (HOME / "launched").open("a") as file:
            print(os.getpid(), game.pid, tempfile.mkdtemp(prefix="sc-"), file=file)
        self.fault = [*(HOME / "faults").read_text().split()[len(earlier) :], ""][0]
        print("chatter on standard output")

    def reset(self, config):
        if self.episodes == 0:
            self.launch()
        if self.fault == "cannot_spawn":
            raise CannotResetException("waited for units to spawn and they didn't")
        if self.fault == "hang":
            time.sleep(600)
        self.force_restarts += self.fault == "silent_restart"
        kinds = np.array([[CLASSES[self.race].index(name) for name in config["team_gen"]["ally_team"]]])
        places = np.concatenate([config[f"{side}_start_positions"]["item"] for side in ("ally", "enemy")])
        self.battle = battle = Simulator(self.race, 20)
        battle.reset_to(np.zeros(1, int), np.random.default_rng(0))  # for its arrays
        battle.spawn(Starts((kinds + (self.fault == "wrong_units")) % 3, places[None], np.ones(1, np.uint64)))
        battle.states[0, 0] -= 0.5 * (self.fault == "old_units")
        self.max_reward += battle.units["health_max"][0, 5:].sum() * (self.episodes == 0)
        self.obs_enemies, self.settled = np.zeros((5, 5)), True

    def step(self, actions):
        battle = self.battle
        assert battle.masks[0, range(5), actions].all()
        battle.steps += 1
        if battle.steps == 3 and self.fault == "crash":
            return 0, True, {}
        if battle.steps == 3 and self.fault == "die":
            os._exit(1)
        if self.fault == "stalemate":
            battle.units["speed"] = battle.units["reach"] = 0
        earned = battle.advance(np.array([actions]))[0]
        self.episodes += battle.over[0]
        self.obs_enemies[:], self.settled = 0, False
        return 20 * earned / self.max_reward, battle.over[0], {"battle_won": battle.won[0]}

    def get_obs(self):
        seen = self.battle.observations[0].copy()
        seen[:, 4:44] *= self.obs_enemies.all()  # blanked
        seen, self.settled = seen * self.settled, True
        return list(seen)

    def get_state(self):
        return self.battle.states[0]

    def get_avail_actions(self):
        return self.battle.masks[0].astype(int).tolist()

    def close(self):
        """Leaves its game running, as a killed smacv2 does."""


class StarCraftCapabilityEnvWrapper:
    def __init__(self, map_name, capability_config, obs_own_pos, use_unit_ranges, min_attack_range, conic_fov, seed):
        assert (obs_own_pos, use_unit_ranges, min_attack_range, conic_fov) == (True, True, 2, False)
        self.env = Env(map_name.removeprefix("10gen_"))
