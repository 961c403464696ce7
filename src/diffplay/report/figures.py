"""What all figures share: their style, a colour for each method, and their files."""

import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.animation import PillowWriter
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from diffplay.files import writing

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
    "icq": PURPLE,
    "madiff": BLUE,
    "hgcd": GREEN,
}
ANCHOR_LINES = {"expert": "--", "random": ":"}


def colour(method: str) -> str:
    return COLOURS.get(method.partition("-")[0], "0.25")


def caption(figure: Figure, text: str) -> None:
    figure.supxlabel(textwrap.fill(text, int(19 * figure.get_figwidth())), fontsize=7, parse_math=False)


def save_figure(draw: Callable[[], Figure], out: Path) -> None:
    """As .pdf and .png."""
    with matplotlib.rc_context(STYLE):
        figure = draw()
        for suffix, metadata in ((".pdf", {"CreationDate": None}), (".png", None)):
            with writing(out.with_suffix(suffix)) as partial:
                figure.savefig(partial, dpi=200, metadata=metadata)


def save_animation(
    page: Callable[[], Axes], draw: Callable[[Axes, int], None], frames: int, fps: int, out: Path
) -> None:
    """As a .gif that rests on its last frame."""
    with matplotlib.rc_context(STYLE), writing(out) as partial:
        axes, writer = page(), PillowWriter(fps)
        with writer.saving(axes.figure, partial, dpi=110):  # type: ignore[arg-type]
            for frame in [*range(frames), *[frames - 1] * fps]:
                axes.clear()
                draw(axes, frame)
                writer.grab_frame()
