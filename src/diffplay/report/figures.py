"""What all figures share: their style, a colour for each method, and their files."""

import textwrap
from collections.abc import Callable, Iterator
from io import BytesIO
from pathlib import Path
from typing import Any

import matplotlib
import pandas as pd
from matplotlib.animation import AbstractMovieWriter, FFMpegWriter, PillowWriter
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from PIL import Image

from diffplay.errors import UserError
from diffplay.files import writing
from diffplay.games import GAMES

STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "pdf.fonttype": 42,
}
# From Okabe and Ito, which colour-blind readers can tell apart.
ORANGE, SKY, GREEN, BLUE, RED, PURPLE = "#E69F00", "#56B4E9", "#009E73", "#0072B2", "#D55E00", "#CC79A7"
COLOURS = {
    "bc": ORANGE,
    "dbc": PURPLE,
    "dd": SKY,
    "dp": BLUE,
    "ddgil": GREEN,
    "ddgil_shared": "#999933",  # these three are from Paul Tol's muted set, for the same readers
    "ddgil_exact": "#332288",
    "omar": "#882255",
    "idql": RED,
    "icq": PURPLE,
    "madiff": BLUE,
    "hgcd": GREEN,
}
MARKERS = "osD^vP<X>"  # so that no reader need rely on colour
ANCHOR_LINES = {"expert": "--", "random": ":"}
RUNG_STYLES: dict[str, dict[str, Any]] = {
    "expert": {"label": "Expert", "color": RED, "marker": "o"},
    "medium": {"label": "Medium", "color": "#332288", "marker": "s"},
    "weak": {"label": "Weak", "color": SKY, "marker": "^"},
}
PER_LINE = 4


def colour(method: str) -> str:
    return COLOURS.get(method.partition("-")[0], "0.25")


def panel_figure(panels: int, lines: int = 0) -> Figure:
    width = max(1.8 * min(panels, PER_LINE), 4.8)
    return Figure(figsize=(width, 1.9 * (lines or -(-panels // PER_LINE)) + 1.2), layout="constrained")


def by_game(
    figure: Figure | SubFigure, rows: pd.DataFrame, x: str, y: str, per_line: int = PER_LINE
) -> Iterator[tuple[str, pd.DataFrame, Axes]]:
    """Each game, with its rows and a labelled panel."""
    games = rows.groupby("game", sort=False)
    lines, columns = -(-games.ngroups // per_line), min(games.ngroups, per_line)
    for number, (game, own) in enumerate(games):
        labels = {"title": GAMES[game].title if game in GAMES else "Mean over games", "xlabel": x}
        yield game, own, figure.add_subplot(lines, columns, number + 1, ylabel="" if number % per_line else y, **labels)


def draw_anchors(axes: Axes, ladder: pd.DataFrame) -> None:
    """The expert's and random play's mean scores against the expert opponents, as level lines."""
    means = ladder[ladder.opponent == "expert"].groupby("method").score.mean()
    for player, line in ANCHOR_LINES.items():
        axes.axhline(means[player], color="0.3", linestyle=line, linewidth=0.8, label=player.capitalize())


def legend(figure: Figure, *panels: Axes, title: str | None = None) -> None:
    """Above the figure, with each label of these panels once."""
    handles = {
        label: handle for axes in panels for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    columns = int(12 * figure.get_figwidth() / (5 + max(map(len, handles))))
    figure.legend(handles.values(), handles, loc="outside upper center", ncols=columns, frameon=False, title=title)


def caption(figure: Figure, text: str) -> None:
    figure.supxlabel(textwrap.fill(text, int(19 * figure.get_figwidth())), fontsize=7, parse_math=False)


def save_figure(draw: Callable[[], Figure], out: Path) -> None:
    """As .pdf and .png."""
    with matplotlib.rc_context(STYLE):
        figure = draw()
        with writing(out.with_suffix(".pdf")) as partial:
            figure.savefig(partial, dpi=200, metadata={"CreationDate": None})
        figure.set_layout_engine(None)  # it is laid out by now, and doing so again would take as long as drawing
        figure.savefig(full := BytesIO(), dpi=200, format="png")
    # A palette takes a third of the room. Pillow's other methods leave bands in a shading, or grey in the white.
    with writing(out.with_suffix(".png")) as partial:
        Image.open(full).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(partial, dpi=(200, 200))


def animation_writer(out: Path, fps: int) -> AbstractMovieWriter:
    if out.suffix.lower() not in (".gif", ".mp4"):
        raise UserError(f"an animation is written as .gif or .mp4, not as {out.name}")
    if out.suffix.lower() == ".mp4" and not FFMpegWriter.isAvailable():
        raise UserError("an MP4 needs the program ffmpeg on the PATH. A .gif needs nothing")
    return PillowWriter(fps) if out.suffix.lower() == ".gif" else FFMpegWriter(fps, "h264")


def save_animation(
    page: Callable[[], Axes], draw: Callable[[Axes, int], None], frames: int, fps: int, out: Path
) -> None:
    """It rests on its last frame."""
    with matplotlib.rc_context(STYLE), writing(out) as partial:
        axes, writer = page(), animation_writer(out, fps)
        with writer.saving(axes.figure, partial, dpi=110):  # type: ignore[arg-type]
            for frame in [*range(frames), *[frames - 1] * fps]:
                axes.clear()
                draw(axes, frame)
                writer.grab_frame()
