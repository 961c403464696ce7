"""The controls of DDGIL's guidance: each one's score, and its paired difference from the dynamic weight's."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from diffplay.evaluation.statistics import Estimate, estimate, mean_of_means, normalized
from diffplay.report.layout import save_table
from diffplay.report.reading import read_outcomes
from diffplay.report.scores import cells, samples, with_anchors


def as_columns(difference: Estimate) -> dict[str, float]:
    return dict(zip(("difference", "difference_stderr", "difference_low", "difference_high"), difference, strict=True))


def differences(outcomes: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """In normalised score, for each game and then for the mean over games. Here a control is a method."""
    across: dict[tuple[str, str], list[pd.Series]] = {}
    for (game, opponent), row in outcomes.groupby(["game", "opponent"], sort=False):
        means = row.groupby("method").score.mean()
        row = row.assign(score=normalized(row.score, means["random"], means["expert"])).set_index(["seed", "episode"])
        dynamic = row[row.method == "dynamic"].score
        for control, cell in row[row.variant.isin(means.index)].groupby("method", sort=False):
            paired = samples((cell.score - dynamic).reset_index())
            across.setdefault((opponent, control), []).append(paired)
            yield {"game": game, "opponent": opponent, "method": control, **as_columns(estimate(paired))}
    for (opponent, control), games in across.items():
        yield {"game": "all", "opponent": opponent, "method": control, **as_columns(mean_of_means(games))}


def table(outcomes: list[Path], weights: list[Path], ladders: list[Path], scale: str) -> pd.DataFrame:
    played, rungs = read_outcomes(outcomes), read_outcomes(ladders)
    played = with_anchors(played.assign(method=played.variant), rungs)
    used = read_outcomes(weights).groupby(["game", "opponent", "variant"])["mean"].mean().rename("mean_weight")
    rows = pd.DataFrame(cells(played, rungs, scale, "controls"))
    gaps = pd.DataFrame(differences(played))
    rows = pd.concat([rows.merge(gaps, "left"), gaps[gaps.game == "all"].assign(scale=scale)], ignore_index=True)
    return rows.join(used, ["game", "opponent", "method"]).astype({"seeds": "Int64", "episodes": "Int64"})


def run(outcomes: list[Path], weights: list[Path], ladders: list[Path], scale: str, note: str, out: Path) -> None:
    save_table(table(outcomes, weights, ladders, scale).assign(set_up=note), [], out)
