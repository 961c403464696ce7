"""The trials of each method in each game: their scores, the settings of the best, and whether that is a plateau."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
import yaml
from matplotlib.figure import Figure

from diffplay.evaluation.statistics import estimate, normalized
from diffplay.files import writing
from diffplay.report.figures import MARKERS, by_game, caption, colour, legend, panel_figure, save_figure
from diffplay.report.layout import save_table, title
from diffplay.report.reading import read_outcomes

Trials = dict[str, dict[str, dict[str, Any]]]  # by game and by a trial's name, its trainings' `length` and `lr`
MATTERS = 0.02  # the smallest gain in score that does


def scored(played: pd.DataFrame, ladder: pd.DataFrame) -> pd.Series:
    """Each episode's normalised score or, in a game that has no ladder, whether it was won."""
    if ladder.empty:
        return (played.result > 0).astype(float)
    ends = ladder[ladder.opponent == "expert"].groupby("method").score.mean()
    return normalized(played.score, ends["random"], ends["expert"]) if ends["expert"] > ends["random"] else played.score


def rows(outcomes: pd.DataFrame, ladders: pd.DataFrame, trials: Trials) -> Iterator[dict[str, Any]]:
    for game, played in outcomes.groupby("game", sort=False):
        played = played.assign(score=scored(played, ladders[ladders.game == game]))
        for method, own in played.groupby(played.method.str.rpartition("-trial")[0], sort=False):
            scores = own.pivot(index=["variant", "opponent", "episode"], columns="method", values="score")
            best, lengths = scores.mean().idxmax(), {name: trials[game][name]["train"]["length"] for name in scores}
            shorter = scores[[name for name in scores if lengths[name] < lengths[best]]]
            gain = estimate([] if shorter.empty else scores[best] - scores[shorter.mean().idxmax()])
            rising = lengths[best] == max(lengths.values()) and gain.ci_low > 0 and gain.mean > MATTERS
            for name in own.method.unique():
                score, stderr, *_ = estimate(scores[name])
                which = {"game": game, "method": method, "trial": name, **trials[game][name]["train"]}
                chosen = {"chosen": name == best, "still_rising": rising and name == best}
                yield which | {"score": score, "stderr": stderr, "episodes": scores[name].count()} | chosen


def draw(table: pd.DataFrame, scale: str) -> Figure:
    figure, methods = panel_figure(table.game.nunique()), list(table.method.unique())
    for _, tried, axes in by_game(figure, table, "Length of training", "Score"):
        for method, own in tried.groupby("method", sort=False):
            style: dict[str, Any] = {"color": colour(method), "marker": MARKERS[methods.index(method) % len(MARKERS)]}
            best = own.loc[own.groupby("length").score.idxmax()]
            axes.errorbar(
                best.length, best.score, best.stderr, ms=2.5, lw=0.9, elinewidth=0.5, label=title(method), **style
            )
            axes.plot(*own[own.chosen][["length", "score"]].to_numpy().T, ms=6, mfc="none", mew=0.7, **style)
        axes.set_xscale("log")
        axes.tick_params(which="minor", labelbottom=False)
    legend(figure, *figure.axes)
    caption(
        figure,
        f"Tuning at scale {scale}: the best trial of each length, with the chosen one ringed. Scores are normalised,"
        " against expert opponents, or in badminton and the battles the share won. Each is one training, on a seed that"
        " no table uses, and its bar is a standard error over episodes.",
    )
    return figure


def run(outcomes: list[Path], ladders: list[Path] | None, trials: Trials, scale: str, out: Path) -> None:
    """Beside the table go a figure, and the chosen settings as a config."""
    played = read_outcomes(outcomes)
    table = pd.DataFrame(rows(played, read_outcomes(ladders) if ladders else played[:0], trials)).assign(scale=scale)
    chosen = {
        game: {"settings": {row.method: trials[game][row.trial] for row in best.itertuples()}}
        for game, best in table[table.chosen].groupby("game", sort=False)
    }
    with writing(out.with_suffix(".yaml")) as partial:
        text = yaml.safe_dump({"per_game": chosen}, sort_keys=False, default_flow_style=None)
        partial.write_text(f"# The best trials in {out.name}, at scale {scale}.\n{text}", encoding="utf-8")
    save_figure(lambda: draw(table, scale), out)
    save_table(table, [], out)
