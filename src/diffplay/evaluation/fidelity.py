"""How like a real player's a set of rallies is. Each function takes outcomes, a row per rally, and gives counts."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import rel_entr

from diffplay.games.badminton.court import CHOICES, HALF, NO_SHOT

LONG = 30  # rallies of this many strokes or more share a bin
CELLS, BLUR, FEWEST_POINTS = (26, 34), 0.5, 10  # of a landing map; the blur is a Gaussian's σ in metres
ENDINGS = ("winner", "net", "out", "illegal", "unfinished")
Counter = Callable[[pd.DataFrame], np.ndarray]


def jsd(first: np.ndarray, second: np.ndarray) -> float:
    """The Jensen-Shannon divergence of two sets of counts, in bits, or NaN if either is empty."""
    if not (first.sum() and second.sum()):
        return np.nan
    p, q = first / first.sum(), second / second.sum()
    return float((rel_entr(p, (p + q) / 2) + rel_entr(q, (p + q) / 2)).sum() / np.log(4))


def hit_last(rallies: pd.DataFrame) -> pd.Series:
    return (rallies.server == "player") == (rallies.length % 2 == 1)


def lengths(rallies: pd.DataFrame) -> np.ndarray:
    return np.bincount(rallies.length.clip(upper=LONG), minlength=LONG + 1)[1:]


def endings(rallies: pd.DataFrame) -> np.ndarray:
    """[2, ENDINGS] by the player's stroke, then by the opponent's."""
    own = hit_last(rallies).to_numpy()
    return np.stack([own, ~own]).astype(int) @ (rallies.ending.to_numpy(str)[:, None] == np.array(ENDINGS))


def transitions(rallies: pd.DataFrame) -> np.ndarray:
    """[incoming shot, the player's answer]"""
    counts = np.zeros((CHOICES, CHOICES))
    for server, text in zip(rallies.server, rallies.shots, strict=True):
        shots = [NO_SHOT, *map(int, text.split())]
        for at in range(1 if server == "player" else 2, len(shots), 2):
            counts[shots[at - 1], shots[at]] += 1
    return counts


def landings(rallies: pd.DataFrame, scoring: bool) -> np.ndarray:
    """[points, 2] the winners that fell in court, in their hitter's frame: the player's own, or else the opponent's."""
    inside = (rallies.x.abs() <= HALF[0]) & rallies.y.between(0, HALF[1])
    return rallies[(rallies.ending == "winner") & inside & (hit_last(rallies) == scoring)][["x", "y"]].to_numpy()


def landing_map(rallies: pd.DataFrame, scoring: bool) -> np.ndarray:
    """[across, along] a density, or zeros if there are too few points."""
    points = landings(rallies, scoring)
    centres = [
        HALF[0] * ((2 * np.arange(CELLS[0]) + 1) / CELLS[0] - 1),
        HALF[1] * (np.arange(CELLS[1]) + 0.5) / CELLS[1],
    ]
    across, along = (
        np.exp(-(((each[:, None] - points[:, axis]) / BLUR) ** 2) / 2) for axis, each in enumerate(centres)
    )
    return across @ along.T * (len(points) >= FEWEST_POINTS)


MEASURES: dict[str, Counter] = {
    "length": lengths,
    "scoring": partial(landing_map, scoring=True),
    "losing": partial(landing_map, scoring=False),
    "endings": endings,
    "shot_mix": lambda rallies: transitions(rallies).sum(0),
    "transitions": transitions,
}


def noise_floor(real: pd.DataFrame, count: Counter, splits: int = 100) -> np.ndarray:
    """[splits] the divergence between random halves of the real rallies."""
    rng = np.random.default_rng(0)
    halves = (np.array_split(rng.permutation(len(real)), 2) for _ in range(splits))
    return np.array([jsd(count(real.iloc[first]), count(real.iloc[second])) for first, second in halves])
