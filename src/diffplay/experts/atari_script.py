"""Rule-based Tennis and Boxing players that read the emulator's memory. Lesser ones are inattentive at times."""

from collections.abc import Iterator

import numpy as np

from diffplay.experts.players import Checkpoint, script_recipe
from diffplay.games.base import Game
from diffplay.rollout import Policy, View
from diffplay.settings import ExpertSettings, Share

# [button][up, level, down][left, level, right]
JOYSTICK = np.array([[[7, 2, 6], [4, 0, 3], [9, 5, 8]], [[15, 10, 14], [12, 1, 11], [17, 13, 16]]])


class Settings(ExpertSettings):
    # The share of the best player's moves that follow the rule. The rest are random, as a sampled policy's partly are,
    # or the demonstrations would never show a recovery from a mistake.
    attention: Share = 0.85


def towards(offset: np.ndarray, slack: int) -> np.ndarray:
    return np.sign(offset) * (np.abs(offset) > slack)


def tennis(state: np.ndarray) -> np.ndarray:
    """Hold the button, which serves and swings, and keep the racket, 6 pixels to the right, in line with the ball."""
    return JOYSTICK[1, 1, 1 + towards(state[:, 0] - 6, slack=2)]


def boxing(state: np.ndarray) -> np.ndarray:
    """Close in, and punch when in reach. A glove lands from up to 28 pixels across and at least 12 up or down."""
    across, down, place = state.T
    in_reach = (np.abs(across) <= 26) & (np.abs(down) >= 10) & (np.abs(down) <= 30)
    from_below = (place < 16) | ((place <= 74) & (down < 0))  # by the ropes there is room on one side only
    line_up = towards(down - np.where(from_below, -17, 17), slack=3)
    step_in = np.where(np.abs(across) < 13, np.where(across > 0, -1, 1), towards(across, slack=16))  # or off, to pass
    return JOYSTICK[1 * in_reach, 1 + line_up, 1 + step_in]


class Script(Policy):
    sense = "state"

    def __init__(self, game: str, attention: float) -> None:
        self.rule, self.attention = {"tennis": tennis, "boxing": boxing}[game], attention

    def act(self, view: View) -> np.ndarray:
        attentive = view.rng.random(len(view.rows)) < self.attention
        return np.where(attentive, self.rule(view.observation), view.random_actions())


def train(game: Game, settings: Settings, device: str) -> Iterator[Checkpoint]:
    for level in range(1, settings.checkpoints + 1):
        attention = settings.attention * level / settings.checkpoints
        recipe = script_recipe("atari_script", game=game.name, attention=attention)
        yield Checkpoint(0, recipe, rung="expert" if level == settings.checkpoints else None)
