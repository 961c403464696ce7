"""Means with their uncertainty."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit


class Estimate(NamedTuple):
    mean: float
    stderr: float
    ci_low: float
    ci_high: float


def estimate(samples: ArrayLike) -> Estimate:
    """The mean and its 95% t interval. NaNs are left out, and one sample gives a mean with no interval."""
    values = np.asarray(samples, float)
    values = values[~np.isnan(values)]
    if len(values) < 2:
        return Estimate(float(values[0]) if len(values) else np.nan, np.nan, np.nan, np.nan)
    mean, stderr = float(values.mean()), float(values.std(ddof=1) / np.sqrt(len(values)))
    reach = stderr * float(stdtrit(len(values) - 1, 0.975))
    return Estimate(mean, stderr, mean - reach, mean + reach)


def win_rate(results: ArrayLike) -> float:
    """Wins over wins and losses (DDGIL 5.1), or NaN when every game is drawn."""
    signs = np.asarray(results)
    wins, losses = int((signs > 0).sum()), int((signs < 0).sum())
    return wins / (wins + losses) if wins + losses else np.nan


def normalized(score: float, random: float, expert: float) -> float:
    """0 for random play and 1 for the expert. It has no meaning unless the expert is ahead."""
    return (score - random) / (expert - random) if expert > random else np.nan
