"""DDGIL's Figure 4: fixed guidance weights against the dynamic one, on the same trained weights."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from diffplay.evaluation.statistics import Estimate, estimate
from diffplay.games import GAMES
from diffplay.report.figures import ANCHOR_LINES, BLUE, GREEN, RED, caption, save_figure
from diffplay.report.reading import read_outcomes

MIXES: dict[str, dict[str, Any]] = {
    "unconditional": {"label": "Fixed w, unconditional mix (Eq 9)", "color": BLUE, "marker": "o"},
    "opponent": {"label": "Fixed w, opponent mix (D.2)", "color": RED, "marker": "s"},
}
PER_ROW = 4


def mean_score(rows: pd.DataFrame) -> Estimate:
    return estimate(rows.groupby("seed").score.mean() if rows.seed.nunique() > 1 else rows.score)


def draw_game(axes: Axes, rows: pd.DataFrame, ladder: pd.DataFrame) -> None:
    played = [(json.loads(variant), mean_score(each)) for variant, each in rows.groupby("variant")]
    for nudge, (mix, style) in zip((-0.012, 0.012), MIXES.items(), strict=True):
        # A point that names no mix belongs to both: at w = 1 nothing is mixed in.
        fixed = [
            (how["weight"], value) for how, value in played if how.get("mix", mix) == mix and how["weight"] != "dynamic"
        ]
        weight, mean, reach = np.array(sorted((w, value.mean, value.ci_high - value.mean) for w, value in fixed)).T
        axes.errorbar(weight + nudge, mean, reach, markersize=3, linewidth=1, **style)
    dynamic = next(value for how, value in played if how["weight"] == "dynamic")
    axes.axhline(dynamic.mean, color=GREEN, linewidth=1.2, label="Dynamic weight (Eq 10)")
    axes.axhspan(dynamic.ci_low, dynamic.ci_high, color=GREEN, alpha=0.18, linewidth=0)
    anchors = ladder[ladder.opponent == "expert"].groupby("method").score.mean()
    for player, line in ANCHOR_LINES.items():
        axes.axhline(anchors[player], color="0.3", linestyle=line, linewidth=0.8, label=player.capitalize())
    axes.set_xticks([0, 0.25, 0.5, 0.75, 1], ["0", ".25", ".5", ".75", "1"])
    axes.set(title=GAMES[rows.game.iloc[0]].title, xlabel="Guidance weight w")


def draw(outcomes: pd.DataFrame, ladders: pd.DataFrame, scale: str, note: str) -> Figure:
    games = outcomes.groupby("game", sort=False)
    lines, columns = -(-games.ngroups // PER_ROW), min(games.ngroups, PER_ROW)
    figure = Figure(figsize=(max(1.8 * columns, 4.8), 1.9 * lines + 1.2), layout="constrained")
    for number, (game, rows) in enumerate(games):
        axes = figure.add_subplot(lines, columns, number + 1, ylabel="" if number % PER_ROW else "Mean score")
        draw_game(axes, rows, ladders[ladders.game == game])
    figure.legend(
        *axes.get_legend_handles_labels(), loc="outside upper center", ncols=3 if columns > 2 else 2, frameon=False
    )
    over = "seeds, or over episodes where there is one seed"
    caption(
        figure,
        f"DDGIL against expert opponents at scale {scale}. Score is the return, less the opponents' where they compete."
        f" Bars and bands are 95% intervals over {over}. {note}",
    )
    return figure


def run(outcomes: list[Path], ladders: list[Path], scale: str, note: str, out: Path) -> None:
    save_figure(lambda: draw(read_outcomes(outcomes), read_outcomes(ladders), scale, note), out)
