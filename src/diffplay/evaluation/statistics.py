"""Means with their uncertainty."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri, stdtrit

ALPHA = 0.05


class Estimate(NamedTuple):
    mean: float
    stderr: float
    ci_low: float
    ci_high: float


def estimate(samples: ArrayLike, alpha: float = ALPHA) -> Estimate:
    """The mean and its t interval. NaNs are left out, and one sample gives a mean with no interval."""
    values = np.asarray(samples, float)
    values = values[~np.isnan(values)]
    if len(values) < 2:
        return Estimate(float(values[0]) if len(values) else np.nan, np.nan, np.nan, np.nan)
    mean, stderr = float(values.mean()), float(values.std(ddof=1) / np.sqrt(len(values)))
    reach = stderr * float(stdtrit(len(values) - 1, 1 - alpha / 2))
    return Estimate(mean, stderr, mean - reach, mean + reach)


def mean_of_means(groups: Sequence[ArrayLike]) -> Estimate:
    """The mean of independent groups' means, with Welch's 95% interval. A group with no mean is left out."""
    found = [(value, np.size(group) - 1) for group in groups if np.isfinite((value := estimate(group)).mean)]
    if not found:
        return estimate([])
    means, variances, freedom = np.array([(value.mean, value.stderr**2, count) for value, count in found]).T
    mean, stderr = float(means.mean()), float(np.sqrt(variances.sum()) / len(found))
    reach = stderr and stderr * float(stdtrit(variances.sum() ** 2 / (variances**2 / freedom).sum(), 0.975))
    return Estimate(mean, stderr, mean - reach, mean + reach)


def share_of_wins(won: ArrayLike, seeds: ArrayLike) -> Estimate:
    """Its interval spans both the t interval over seeds and Wilson's over episodes, which holds when none is won."""
    wins, (_, seed) = np.asarray(won, float), np.unique(np.asarray(seeds), return_inverse=True)
    over_seeds = estimate(np.bincount(seed, wins) / np.bincount(seed))
    share, pull = float(wins.mean()), ndtri(0.975) ** 2 / len(wins)
    centre, reach = (share + pull / 2) / (1 + pull), np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    low, high = np.fmin(centre - reach, over_seeds.ci_low), np.fmax(centre + reach, over_seeds.ci_high)
    stderr = over_seeds.stderr if seed.any() else estimate(wins).stderr
    return Estimate(share, stderr, float(np.clip(low, 0, share)), float(np.clip(high, share, 1)))


def ratio(numerators: ArrayLike, denominators: ArrayLike) -> Estimate:
    """The ratio of two means of paired samples that are not negative, with Fieller's 95% interval.

    That has no upper end unless the denominator is clearly above zero.
    """
    samples = np.array([numerators, denominators], float)
    means, count = samples.mean(1), samples.shape[1]
    if means[1] == 0:
        return Estimate(np.nan, np.nan, np.nan, np.nan)
    value = float(means[0] / means[1])
    stderr = estimate((samples[0] - value * samples[1]) / means[1]).stderr
    # The interval holds each r for which a t test accepts that numerator - r * denominator has mean zero.
    (c, b), (_, a) = np.outer(means, means) - stdtrit(count - 1, 0.975) ** 2 * np.cov(samples) / count
    reach = np.sqrt(max(0, b * b - a * c))
    low = min(value, c / (b + reach)) if c > 0 else 0.0
    return Estimate(value, stderr, float(low), max(value, float((b + reach) / a)) if a > 0 else np.inf)


def interquartile_mean(samples: ArrayLike) -> float:
    values = np.sort(np.asarray(samples, float))
    return float(values[len(values) // 4 : len(values) - len(values) // 4].mean())


def win_rate(results: ArrayLike) -> float:
    """Wins over wins and losses (DDGIL 5.1), or NaN when every game is drawn."""
    signs = np.asarray(results)
    wins, losses = int((signs > 0).sum()), int((signs < 0).sum())
    return wins / (wins + losses) if wins + losses else np.nan


def normalized(score: Any, random: float, expert: float) -> Any:
    """0 for random play and 1 for the expert. It has no meaning unless the expert is ahead."""
    return (score - random) / (expert - random) if expert > random else np.nan
