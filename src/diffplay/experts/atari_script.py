"""Rule-based Tennis and Boxing players that read the emulator's memory. Lesser ones are inattentive at times."""

from collections.abc import Iterator

import numpy as np

from diffplay.experts.players import Checkpoint, script_recipe
from diffplay.games.base import Game
from diffplay.rollout import Policy, View
from diffplay.settings import ExpertSettings

# [button][up, level, down][left, level, right]
JOYSTICK = np.array([[[7, 2, 6], [4, 0, 3], [9, 5, 8]], [[15, 10, 14], [12, 1, 11], [17, 13, 16]]])


class Settings(ExpertSettings):
    pass


def towards(offset: np.ndarray, slack: int) -> np.ndarray:
    return np.sign(offset) * (np.abs(offset) > slack)


def tennis(state: np.ndarray) -> np.ndarray:
    """Hold the button, which serves and swings, and keep the racket, 6 pixels to the right, in line with the ball."""
    return JOYSTICK[1, 1, 1 + towards(state[:, 0] - 6, slack=2)]


def boxing(state: np.ndarray) -> np.ndarray:
    """Close in, and punch when in reach. A glove meets a head from 28 pixels across and 12 to 28 up or down."""
    across, down = state.T
    in_reach = (np.abs(across) <= 30) & (np.abs(down) >= 10) & (np.abs(down) <= 30)
    line_up = towards(down - np.where(down < 0, -17, 17), slack=3)
    return JOYSTICK[1 * in_reach, 1 + line_up, 1 + towards(across, slack=14)]


class Script(Policy):
    sense = "state"

    def __init__(self, game: str, attention: float) -> None:
        self.rule, self.attention = {"tennis": tennis, "boxing": boxing}[game], attention

    def act(self, view: View) -> np.ndarray:
        attentive = view.rng.random(len(view.rows)) < self.attention
        return np.where(attentive, self.rule(view.observation), view.random_actions())


def train(game: Game, settings: Settings, device: str) -> Iterator[Checkpoint]:
    for level in range(1, settings.checkpoints + 1):
        attention = (level / settings.checkpoints) ** 1.5
        yield Checkpoint(0, script_recipe("atari_script", game=game.name, attention=attention))
