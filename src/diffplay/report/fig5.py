"""DDGIL's Figure 5: the lengths of simulated rallies against the real player's."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from diffplay.evaluation.fidelity import LONG, Profile, jsd
from diffplay.report.fidelity import CAVEATS, heading, read_real, set_up, with_simulated
from diffplay.report.figures import caption, colour, save_figure

EDGES = np.arange(LONG + 1) + 0.5


def draw(players: dict[str, dict[str, Profile]], note: str) -> Figure:
    methods = [method for method in next(iter(players.values())) if method not in ("real", "random")]
    figure = Figure(figsize=(max(4.8, len(methods) + 0.4), 1.15 * len(players) + 1.4), layout="constrained")
    grid = figure.subplots(len(players), len(methods), sharex=True, sharey=True, squeeze=False)
    for line, (player, own) in zip(grid, players.items(), strict=True):
        real, (floor, high) = own["real"]["counts"]["length"], own["real"]["floors"]["length"]
        line[0].set_ylabel(f"{player}\nfloor {floor:.3f} ({high:.3f})", fontsize=7)
        for axes, method in zip(line, methods, strict=True):
            played = own[method]["counts"]["length"]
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
        f" {note} {CAVEATS}",
    )
    return figure


def run(outcomes: list[Path], real: list[Path], scale: str, out: Path) -> None:
    truth = read_real(real)
    save_figure(lambda: draw(with_simulated(truth, outcomes), set_up(truth, scale)), out)
