"""The rule-based Connect4 players of DDGIL's Appendix F."""

import numpy as np

from diffplay.games.connect4 import COLUMNS, ROWS
from diffplay.rollout import Policy, View

DIRECTIONS = np.array([(0, 1), (1, 0), (1, 1), (1, -1)])
RAYS = DIRECTIONS[:, None, None] * np.array([[1, 2, 3], [-1, -2, -3]])[..., None]  # [direction, way, distance, yx]


def line_lengths(pieces: np.ndarray, landing: np.ndarray) -> np.ndarray:
    """[batch, columns, direction] the unbroken line that a piece dropped in each column would be part of."""
    padded = np.pad(pieces, ((0, 0), (3, 3), (3, 3)))
    y = 3 + landing[..., None, None, None] + RAYS[..., 0]
    x = 3 + np.arange(COLUMNS)[:, None, None, None] + RAYS[..., 1]
    along = padded[np.arange(len(pieces)).reshape(-1, 1, 1, 1, 1), y, x]
    return 1 + along.cumprod(-1).sum((-1, -2))


class Script(Policy):
    """Makes its lines as long as it can. If `strong`, it first takes a win or blocks one. Ties fall at random."""

    def __init__(self, strong: bool) -> None:
        self.strong = strong

    def act(self, view: View) -> np.ndarray:
        own, theirs = np.moveaxis(view.observation, -1, 0)
        landing = np.maximum(ROWS - 1 - (own + theirs).sum(1), 0)
        lines = line_lengths(own, landing)
        preference = lines.sum(-1) + view.rng.random(landing.shape)
        if self.strong:
            preference += 200 * (lines.max(-1) >= 4) + 100 * (line_lengths(theirs, landing).max(-1) >= 4)
        return view.best_legal(preference)
