"""DDGIL's Figure 6: where each player wins points, and loses them."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from diffplay.evaluation.fidelity import BLUR, Profile
from diffplay.games.badminton.court import HALF
from diffplay.report.court import draw_court
from diffplay.report.fidelity import CAVEATS, heading, read_real, set_up, with_simulated
from diffplay.report.figures import BLUE, RED, caption, save_figure

SHADES = 16  # few enough to read as contours, and to compress


def draw_maps(axes: Axes, profile: Profile) -> None:
    for kind, turn, colour, verb in (("scoring", 1, BLUE, "won"), ("losing", -1, RED, "lost")):
        density, points = profile["counts"][kind], profile["figures"][f"{kind}_points"]
        shades = LinearSegmentedColormap.from_list(verb, ["white", colour], SHADES)
        extent = (-turn * HALF[0], turn * HALF[0], 0, turn * HALF[1])  # the opponent's frame is a half turn away
        axes.imshow(
            density.T, shades, origin="lower", extent=extent, vmin=0, vmax=density.max() or 1, interpolation="bilinear"
        )
        count = f"{points} {verb}" + ("" if density.any() else ": too few")
        axes.text(0, turn * (HALF[1] + 0.65), count, color=colour, ha="center", va="center", fontsize=6.5)
    draw_court(axes)
    axes.set_ylim(-HALF[1] - 1.2, HALF[1] + 1.2)


def draw(players: dict[str, dict[str, Profile]], note: str) -> Figure:
    first = next(iter(players))
    methods = [method for method in players[first] if method != "random"]
    figure = Figure(figsize=(max(4.8, 0.88 * len(methods) + 0.2), 1.9 * len(players) + 1.1), layout="constrained")
    for line, player in zip(figure.subplots(len(players), len(methods), squeeze=False), players, strict=True):
        line[0].set_ylabel(player, fontsize=9)
        for axes, method in zip(line, methods, strict=True):
            draw_maps(axes, players[player][method])
            axes.set_title(heading(method) if player == first else "")
    caption(
        figure,
        "Where winners land, with the player on the near half: its own above the net, and its opponents' below. Each"
        f" map is blurred by {BLUR} m and shaded up to its own peak. With so few real points, only gross differences"
        f" mean anything. {note} {CAVEATS}",
    )
    return figure


def run(outcomes: list[Path], real: list[Path], scale: str, out: Path) -> None:
    truth = read_real(real)
    save_figure(lambda: draw(with_simulated(truth, outcomes), set_up(truth, scale)), out)
