"""The battles' win rates as a figure: with full data, and on the seen and unseen teams with limited data."""

from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from diffplay.games import GAMES
from diffplay.report.figures import ANCHOR_LINES, caption, colour, save_figure
from diffplay.report.hgcd_winrates import cells, read_battles
from diffplay.report.layout import title

PANELS = {
    ("full", "all"): "full data",
    ("limited", "seen"): "limited, seen teams",
    ("limited", "unseen"): "limited, unseen teams",
}
LINES = {"expert": "Final behaviour policy", "replay": "Whole replay", "random": "Random"}


def draw_panel(axes: Axes, rows: pd.DataFrame) -> None:
    bars = rows[~rows.method.isin(LINES)].sort_values("execution", ascending=False, kind="stable")
    names = [f"{title(bar.method)}-{bar.execution[0].upper()}" for bar in bars.itertuples()]
    reach = [bars["mean"] - bars.ci_low, bars.ci_high - bars["mean"]]
    hatches = ["////" if execution == "centralised" else "" for execution in bars.execution]
    axes.barh(
        names,
        bars["mean"],
        xerr=reach,
        color=bars.method.map(colour),
        hatch=hatches,
        ec="w",
        lw=0,
        error_kw={"lw": 0.8},
    )
    for line in rows[rows.method.isin(LINES)].itertuples():
        axes.axvline(
            line.mean, color="0.2", linestyle=ANCHOR_LINES.get(line.method, "-."), lw=0.8, label=LINES[line.method]
        )


def draw(table: pd.DataFrame) -> Figure:
    games, bars = table.game.unique(), len(table.groupby(["method", "execution"]))
    figure = Figure(figsize=(7.2, len(games) * (0.3 + 0.16 * bars) + 1.2), layout="constrained")
    grid = figure.subplots(len(games), len(PANELS), sharex=True, sharey=True, squeeze=False)
    for line, game in zip(grid, games, strict=True):
        for axes, ((data, team), heading) in zip(line, PANELS.items(), strict=True):
            draw_panel(axes, table[(table.game == game) & (table.data == data) & (table.team == team)])
            axes.set(title=f"{GAMES[game].title}, {heading}", xlabel="Win rate" if game == games[-1] else "")
    grid[0, 0].invert_yaxis()
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False)
    caption(
        figure,
        f"Mean win rate over teams at scale {table.scale.iloc[0]}, with 95% intervals. D is decentralised play, and C"
        f" (hatched) centralised. The replay's teams come in SMACv2's own shares. {table.set_up.iloc[0]}",
    )
    return figure


def run(outcomes: list[Path], replays: list[Path], scale: str, out: Path) -> None:
    save_figure(lambda: draw(pd.DataFrame(cells(read_battles(outcomes, replays), scale))), out)
