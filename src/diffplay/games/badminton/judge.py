"""What becomes of a legal stroke, learnt from real ones. It never knows who is hitting."""

from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.spatial import KDTree
from scipy.special import log_softmax, softmax

from diffplay.games.badminton.court import AIMS, CHOICES, HALF, KEYS_APART, NO_SHOT, OUTCOMES, PLACES, keyed

PRECEDENTS, FAMILIAR = 5, 1.5  # a shot is playable if this many real ones lie within this many metres of it
COVERED = 0.95  # by class: the share of a class's real strokes that its radius finds playable
WINNER_CAP = 0.25


def features(incoming: np.ndarray, places: np.ndarray, shots: np.ndarray, targets: np.ndarray) -> np.ndarray:
    own, other, shuttle = np.split(places, 3, axis=1)
    runs = [np.linalg.norm(start - end, axis=1) for start, end in ((other, targets), (own, shuttle))]
    margins = (HALF - np.abs(targets)).clip(0, 1)
    return np.column_stack([np.eye(NO_SHOT)[shots], np.eye(CHOICES)[incoming], *runs, margins, np.ones(len(shots))])


def situations(incoming: np.ndarray, places: np.ndarray, shots: np.ndarray, targets: np.ndarray) -> np.ndarray:
    return keyed(CHOICES * incoming + shots, np.column_stack([places[:, 4:], targets]))


def fit_weights(inputs: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
    """Multinomial logistic regression: summed cross-entropy, plus half the squared weights but for the intercept."""
    truth, penalised = np.eye(len(OUTCOMES))[outcomes], np.arange(inputs.shape[1])[:, None] < inputs.shape[1] - 1

    def cost(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(-1, len(OUTCOMES))
        log_p, held = log_softmax(inputs @ weights, axis=1), weights * penalised
        return (held**2).sum() / 2 - (truth * log_p).sum(), (inputs.T @ (np.exp(log_p) - truth) + held).ravel()

    return minimize(cost, np.zeros(inputs.shape[1] * len(OUTCOMES)), jac=True, method="L-BFGS-B").x.reshape(
        -1, len(OUTCOMES)
    )


def fit_rules(strokes: Any) -> dict[str, np.ndarray]:
    """A table of real strokes -> the arrays that the simulator needs."""
    given = [strokes[columns].to_numpy() for columns in ("incoming", PLACES, "shot", AIMS[:2])]
    weights = fit_weights(features(*given), strokes.outcome.map(OUTCOMES.index).to_numpy())
    return {"weights": weights, "precedents": situations(*given), "services": given[1][given[0] == NO_SHOT]}


class Judge:
    """`by_class` seeks a shot's precedents whatever it answers, within a radius of its class's own."""

    def __init__(self, weights: np.ndarray, precedents: np.ndarray, by_class: bool = False) -> None:
        self.weights, self.by_class, self.radii = weights, by_class, np.full(CHOICES, FAMILIAR)
        self.precedents = KDTree(self.sought(precedents))
        if by_class:
            shots = np.rint(precedents[:, 0] / KEYS_APART) % CHOICES
            apart = self.precedents.query(self.precedents.data, [PRECEDENTS + 1])[0]  # the first is the stroke itself
            for shot in np.unique(shots[apart[:, 0] < KEYS_APART]):
                self.radii[int(shot)] = max(np.quantile(apart[shots == shot], COVERED), 0.01)

    def sought(self, points: np.ndarray) -> np.ndarray:
        return keyed(np.rint(points[:, 0] / KEYS_APART) % CHOICES, points[:, 1:]) if self.by_class else points

    def chances(self, *stroke: np.ndarray) -> np.ndarray:
        """(incoming, places, shots, targets) -> [rows, OUTCOMES]"""
        chances = softmax(features(*stroke) @ self.weights, axis=1)
        excess = (chances[:, 3] - WINNER_CAP).clip(0)
        chances += excess[:, None] * (1, 0, 0, -1)
        # A shot that nobody plays from there, such as a smash off a tight net shot, goes into the net.
        points, farthest = self.sought(situations(*stroke)), 2 * self.radii.max()
        apart = self.precedents.query(points, [PRECEDENTS], distance_upper_bound=farthest)[0]
        unplayable = (apart / self.radii[stroke[2], None] - 1).clip(0, 1)
        return (1 - unplayable) * chances + unplayable * (0, 1, 0, 0)
