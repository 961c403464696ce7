"""Plays StarCraft II for `starcraft.py`, as a child process of its own.

It runs under another interpreter, Python 3.10 with smacv2, so it imports nothing of ours. Requests and replies are
lines of JSON on the socket whose descriptor is its argument. Any fault ends it, and the parent starts afresh.
"""

import json
import os
import random
import shutil
import signal
import socket
import sys
import threading
from typing import Any

import numpy as np


def check(race: str) -> None:
    """Raises, with what to install, unless the package, the game and the map are all there."""
    try:
        import smacv2.env  # noqa: F401 - registers the maps
        from pysc2 import maps, run_configs
    except ImportError as error:
        raise RuntimeError(f"it cannot import smacv2 ({error})") from error
    try:
        installed = run_configs.get()
    except Exception as error:
        raise RuntimeError(f"no game ({error}). Unpack StarCraft II 4.10, and set SC2PATH to its folder") from error
    try:
        installed.map_data(maps.get(f"10gen_{race}").path)
    except ValueError as error:
        raise RuntimeError(f"{error} Unpack SMACv2's SMAC_Maps.zip into $SC2PATH/Maps/SMAC_Maps") from error


class Session:
    def __init__(self, race: str, classes: list[str], seed: int, max_reward: float, observations: str) -> None:
        from smacv2.env.starcraft2.wrapper import StarCraftCapabilityEnvWrapper

        random.seed(seed)
        np.random.seed(seed)  # noqa: NPY002 - smacv2 draws from the global generator
        teams = {"unit_types": classes, "weights": [0.45, 0.45, 0.1], "exception_unit_types": classes[2:]}
        capabilities = {
            "n_units": 5,
            "n_enemies": 5,
            "team_gen": {"dist_type": "weighted_teams", "observe": True, **teams},
            "start_positions": {"dist_type": "surrounded_and_reflect", "p": 0.5, "map_x": 32, "map_y": 32},
        }
        # The inner environment: the wrapper's reset deals its own teams, and retries without bound.
        self.env = StarCraftCapabilityEnvWrapper(
            map_name=f"10gen_{race}",
            capability_config=capabilities,
            obs_own_pos=True,
            use_unit_ranges=True,
            min_attack_range=2,
            conic_fov=False,
            seed=seed,
        ).env
        self.max_reward, self.plain = max_reward, observations == "plain"

    def reset(self, team: list[str], places: list[list[float]]) -> dict[str, Any]:
        restarts = self.env.force_restarts
        self.env.reset(
            {
                "team_gen": {"ally_team": team, "enemy_team": team},
                "ally_start_positions": {"item": np.array(places[:5])},
                "enemy_start_positions": {"item": np.array(places[5:])},
            }
        )
        if self.env.force_restarts != restarts:
            raise RuntimeError("the game restarted while it placed the units")
        self.env.max_reward = self.max_reward  # else it is that of this object's first episode
        return self.look()

    def step(self, actions: list[int]) -> dict[str, Any]:
        reward, over, info = self.env.step(actions)
        if "battle_won" not in info:
            raise RuntimeError("the game died during a step")
        return {"reward": float(reward), "over": bool(over), "won": bool(info["battle_won"]), **self.look()}

    def look(self) -> dict[str, Any]:
        if self.plain:
            self.env.obs_enemies[:] = 1  # every enemy counts as spotted
        self.env.get_obs()  # a first call depends on a random order of the agents, and settles who is spotted
        arrays = {"observations": self.env.get_obs(), "state": self.env.get_state()}
        return {
            name: np.array(each).tolist() for name, each in (arrays | {"mask": self.env.get_avail_actions()}).items()
        }


def die_with_parent() -> None:
    """Standard input closes when the parent ends, however it ends, and even while a call to the game hangs."""
    os.read(0, 1)
    shutil.rmtree(os.environ["TMPDIR"], ignore_errors=True)
    os.killpg(os.getpid(), signal.SIGKILL)


def main() -> None:
    threading.Thread(target=die_with_parent, daemon=True).start()
    link, session, command = socket.socket(fileno=int(sys.argv[1])), None, ""
    try:
        for line in link.makefile():
            command, arguments = json.loads(line)
            reply = {}
            if command == "check":
                check(**arguments)
            elif command == "open":
                session = Session(**arguments)
            else:
                reply = getattr(session, command)(**arguments)
            link.sendall(json.dumps(reply).encode() + b"\n")
    except Exception as error:
        link.sendall(json.dumps({"fault": " ".join(str(error).split()) or type(error).__name__}).encode() + b"\n")
        if command != "check":  # for the log; a check's answer says it all
            raise
    finally:
        if session:
            session.env.close()


if __name__ == "__main__":
    main()
