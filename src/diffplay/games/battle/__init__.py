"""SMACv2's 5 v 5 battles, on the built-in simulator or on StarCraft II."""

from typing import Any, Literal

from diffplay.games import Backend
from diffplay.games.base import Game
from diffplay.games.battle.starcraft import StarCraft
from diffplay.settings import Checked, Launch, Positive, checked

# SMACv2 takes its divisor from whichever team it dealt first. These fit the returns in OG-MARL's replays.
MAX_REWARD = {"terran": 555.0, "zerg": 590.0}


class Settings(Checked):
    max_reward: Positive | None = None  # a reward is 20 times the damage, kills and win over this; none is the race's
    observations: Literal["plain", "native"] = "plain"  # native keeps StarCraft II's blanking of enemies in sight


def make(name: str, backend: Backend, starcraft: dict[str, Any] | None = None, **rules: Any) -> Game:
    chosen = checked(Settings, rules, "battle")
    max_reward = chosen.max_reward or MAX_REWARD[name]
    if backend == "starcraft":
        return StarCraft(name, max_reward, chosen.observations, checked(Launch, starcraft or {}, "starcraft"))
    from diffplay.games.battle.simulator import Simulator  # late, as numba is slow to import

    return Simulator(name, max_reward)
