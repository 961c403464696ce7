"""A control for badminton: always the same shot at the same spot. A simulator that it can beat is no test of skill."""

from itertools import product

import numpy as np

from diffplay.games.badminton.court import CHOICES, NO_SHOT, SERVICES, scaled
from diffplay.games.base import Game
from diffplay.rollout import Policy, View, play, versus
from diffplay.seeding import stream

Shot = tuple[int, float, float]  # its class, and its target in metres
CANDIDATES = list(product(range(1, 9), (0.0, -1.5, 1.5, -2.4, 2.4), (0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.4)))
SERVICE, BASE = (0.9, 2.0), (0.0, -3.9)
FINALISTS, FINAL_LONGER = 6, 100 / 3  # so that 120 rallies in the search become 4,000


class Script(Policy):
    """With several shots, copies take them in turn, two at a time so that each shot has both servers."""

    def __init__(self, shots: list[Shot]) -> None:
        self.shots = np.array(shots)

    def act(self, view: View) -> np.ndarray:
        strokes = self.shots[view.rows // 2 % len(self.shots)]
        serving = view.observation[:, NO_SHOT] > 0
        strokes[serving] = (SERVICES[0], *SERVICE)
        strokes[serving, 1] *= np.where(view.observation[serving, CHOICES + 2] < 0, -1, 1)  # to the receiver's side
        return view.space.join(
            strokes[:, 0], scaled(np.column_stack([strokes[:, 1:], np.tile(BASE, (len(strokes), 1))]))
        )


def win_rates(game: Game, shots: list[Shot], opponent: Policy, rallies: int, rng: np.random.Generator) -> np.ndarray:
    """Of about this many rallies each."""
    pairs = -(-rallies // 2)
    at_once = game.max_copies // (2 * len(shots))
    results = [
        play(game, versus(game, Script(shots), opponent), 2 * len(shots) * min(at_once, pairs - done), rng).returns[
            game.primary
        ]
        for done in range(0, pairs, at_once)
    ]
    by_shot = np.concatenate(results).reshape(-1, len(shots), 2)
    return (by_shot > 0).sum((0, 2)) / (by_shot != 0).sum((0, 2)).clip(1)


def best_against(game: Game, opponent: Policy, rallies: int) -> tuple[Shot, float]:
    """The best of the search's finalists, and its win rate, on rallies other than those that chose them."""
    rates = win_rates(game, CANDIDATES, opponent, rallies, stream("constants", 0))
    finalists = [CANDIDATES[index] for index in np.argsort(-rates, kind="stable")[:FINALISTS]]
    rates = win_rates(game, finalists, opponent, round(rallies * FINAL_LONGER), stream("constants", 1))
    return finalists[rates.argmax()], float(rates.max())
