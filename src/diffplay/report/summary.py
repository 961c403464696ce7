"""Table 1 in one figure: the aggregates of Agarwal et al. (2021), with intervals over seeds."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from diffplay.evaluation.statistics import Estimate, estimate, interquartile_mean, share_of_wins
from diffplay.games import GAMES
from diffplay.report.evidence import scores_by_seed
from diffplay.report.figures import caption, colour, save_figure
from diffplay.report.layout import number, title
from diffplay.report.reading import read_outcomes
from diffplay.report.scores import NORMALISED


def aggregates(scores: pd.DataFrame) -> dict[str, dict[str, Estimate]]:
    """`scores` are [(seed, game), method]."""
    by_seed, judged = scores.groupby("seed"), "ddgil" if "ddgil" in scores else scores.columns[-1]
    seeds = scores.index.get_level_values("seed")
    ahead = scores.drop(columns=judged).rsub(scores[judged], axis=0)
    return {
        "Mean": {method: estimate(values) for method, values in by_seed.mean().items()},
        "Interquartile mean": {method: estimate(values) for method, values in by_seed.agg(interquartile_mean).items()},
        f"Chance that {title(judged)} beats it": {
            method: share_of_wins((lead > 0) + (lead == 0) / 2, seeds) for method, lead in ahead.items()
        },
    }


def draw(outcomes: pd.DataFrame, scale: str, note: str) -> Figure:
    cells = scores_by_seed(outcomes, outcomes, "method")
    methods = list(cells.method.unique())
    scores = cells.pivot_table("normalized", ["seed", "game"], "method").reindex(columns=methods).dropna()
    games = [game for game in cells.game.unique() if game in scores.index.unique("game")]
    scores = scores.groupby("seed").filter(lambda rows: len(rows) == len(games))
    figure = Figure(figsize=(7.2, 1.3 + 0.28 * len(methods)), layout="constrained")
    panels = figure.subplots(1, 3, sharey=True)
    for axes, (name, values) in zip(panels, aggregates(scores).items() if games else [], strict=False):
        for method, value in values.items():
            line = methods.index(method)
            axes.plot(
                [value.ci_low, value.ci_high],
                [line, line],
                color=colour(method),
                lw=6,
                alpha=0.45,
                solid_capstyle="butt",
            )
            axes.plot(value.mean, line, "|", color=colour(method), ms=9, mew=2)
            axes.annotate(
                number(value.mean), (value.mean, line), (0, 5.5), textcoords="offset points", ha="center", size=7
            )
        axes.set(title=name, ylim=(len(methods) - 0.5, -0.8))
        axes.set_yticks(range(len(methods)), list(map(title, methods)))
        axes.margins(x=0.12)
    panels[2].axvline(0.5, color="0.3", linewidth=0.6, linestyle=":")
    panels[2].set_xlim(-0.1, 1.1)  # room for a label at either end
    caption(
        figure,
        f"Scale {scale}, over {', '.join(GAMES[game].title for game in games) or 'no game'}. A game's score is"
        f" {NORMALISED}, averaged over those opponents. The chance is the share of games and seeds in which it is"
        f" ahead. Bars are 95% intervals over {scores.index.unique('seed').size} seeds. {note}",
    )
    return figure


def run(outcomes: list[Path], scale: str, note: str, out: Path) -> None:
    save_figure(lambda: draw(read_outcomes(outcomes), scale, note), out)
