"""How like a real player's a set of rallies is. Each measure takes outcomes, a row per rally, and gives counts."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import rel_entr

from diffplay.games.badminton.court import CHOICES, HALF, NO_SHOT, SHOTS

LONG = 30  # rallies of this many strokes or more share a bin
CELLS, BLUR, FEWEST_POINTS = (26, 34), 0.5, 10  # of a landing map; the blur is a Gaussian's σ in metres
ENDINGS = ("winner", "net", "out", "illegal", "unfinished")
Counter = Callable[[pd.DataFrame], np.ndarray]
Profile = dict[str, Any]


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
    shots, length = np.fromstring(" ".join(rallies.shots.tolist()), int, sep=" "), rallies.length.to_numpy()
    stroke = np.arange(len(shots)) - np.repeat(length.cumsum() - length, length)  # within its rally
    incoming = np.where(stroke == 0, NO_SHOT, np.roll(shots, 1))
    own = np.repeat(rallies.server.to_numpy() == "player", length) == (stroke % 2 == 0)
    return np.bincount((CHOICES * incoming + shots)[own], minlength=CHOICES**2).reshape(CHOICES, CHOICES)


def landings(rallies: pd.DataFrame, scoring: bool) -> np.ndarray:
    """[points, 2] the winners that fell in court, in their hitter's frame: the player's own, or else the opponent's."""
    inside = (rallies.x.abs() <= HALF[0]) & rallies.y.between(0, HALF[1])
    return rallies[["x", "y"]].to_numpy()[(rallies.ending == "winner") & inside & (hit_last(rallies) == scoring)]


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


def service_faults(rallies: pd.DataFrame) -> float:
    """The share of the player's lost rallies that were lost on its own service stroke."""
    lost = rallies[rallies.result < 0]
    return float(((lost.length == 1) & hit_last(lost)).mean())


def profile(rallies: pd.DataFrame) -> Profile:
    """All that reports say of a set of rallies. That of a real player can be passed on without the data behind it."""
    counts = {name: count(rallies) for name, count in MEASURES.items()}
    mix = counts["shot_mix"] / counts["shot_mix"].sum()
    figures = {
        "rallies": len(rallies),
        "mean_length": rallies.length.mean(),
        "scoring_points": len(landings(rallies, scoring=True)),
        "losing_points": len(landings(rallies, scoring=False)),
        "service_faults": service_faults(rallies),
        **{f"ends_{ending}": (rallies.ending == ending).mean() for ending in ENDINGS},
        **{"plays_" + shot.replace(" ", "_"): share for shot, share in zip(SHOTS, mix, strict=False)},
    }
    return {"counts": counts, "figures": figures}


def noise_floors(real: pd.DataFrame, splits: int = 200) -> dict[str, tuple[float, float]]:
    """By measure, the mean and the 95th percentile of the divergence between random halves of the real rallies."""
    rng = np.random.default_rng(0)
    halves = [[real.iloc[half] for half in np.array_split(rng.permutation(len(real)), 2)] for _ in range(splits)]
    found = {name: [jsd(*map(count, pair)) for pair in halves] for name, count in MEASURES.items()}
    return {name: (float(np.mean(each)), float(np.quantile(each, 0.95))) for name, each in found.items()}
