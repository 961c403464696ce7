"""DDGIL's Figure 5: the lengths of simulated rallies against the real player's."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from diffplay.evaluation.fidelity import LONG, jsd, lengths, noise_floor
from diffplay.report.fidelity import CAVEATS, heading, read_rallies, set_up
from diffplay.report.figures import caption, colour, save_figure

EDGES = np.arange(LONG + 1) + 0.5


def draw(rallies: pd.DataFrame, scale: str) -> Figure:
    players, methods = (
        rallies.player.unique(),
        [each for each in rallies.method.unique() if each not in ("real", "random")],
    )
    figure = Figure(figsize=(max(4.8, len(methods) + 0.4), 1.15 * len(players) + 1.4), layout="constrained")
    grid = figure.subplots(len(players), len(methods), sharex=True, sharey=True, squeeze=False)
    for line, player in zip(grid, players, strict=True):
        own = dict(list(rallies[rallies.player == player].groupby("method")))
        real, floor = lengths(own["real"]), noise_floor(own["real"], lengths, 500)
        line[0].set_ylabel(f"{player}\nfloor {floor.mean():.3f} ({np.quantile(floor, 0.95):.3f})", fontsize=7)
        for axes, method in zip(line, methods, strict=True):
            played = lengths(own[method])
            axes.stairs(real / real.sum(), EDGES, fill=True, color="0.82")
            axes.stairs(played / played.sum(), EDGES, color=colour(method), linewidth=1)
            axes.text(
                1, 0.95, f"JSD {jsd(played, real):.3f}", transform=axes.transAxes, ha="right", va="top", fontsize=7
            )
    for top, bottom, method in zip(grid[0], grid[-1], methods, strict=True):
        top.set_title(heading(method))
        bottom.set_xlabel("Strokes")
        bottom.set_xticks([1, 10, 20, LONG], ["1", "10", "20", f"{LONG}+"], fontsize=7)
    figure.supylabel("Share of rallies", fontsize=8)
    caption(
        figure,
        "Grey is the real player's rallies, and the line is the method's. The floor is the mean JSD between random"
        " halves of the real rallies, with its 95th percentile: smaller values cannot be ranked."
        f" {set_up(rallies, scale)} {CAVEATS}",
    )
    return figure


def run(outcomes: list[Path], real: list[Path], scale: str, out: Path) -> None:
    save_figure(lambda: draw(read_rallies(outcomes, real), scale), out)
