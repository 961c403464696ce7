"""A badminton court, seen from above, in metres."""

from typing import Any

from matplotlib.axes import Axes

from diffplay.games.badminton.court import DOUBLES_WIDTH, HALF, SERVICE_LINE


def draw_court(axes: Axes, margin: float = 0.3) -> None:
    side, (singles, end) = DOUBLES_WIDTH / 2, HALF
    paint: dict[str, Any] = {"colors": "0.45", "linewidths": 0.5}
    axes.vlines([-side, -singles, singles, side], -end, end, **paint)
    axes.vlines([0, 0], [-end, SERVICE_LINE], [-SERVICE_LINE, end], **paint)
    axes.hlines([-end, -SERVICE_LINE, SERVICE_LINE, end], -side, side, **paint)
    axes.hlines(0, -side - 0.2, side + 0.2, colors="0.1", linewidths=1.2)
    axes.set(
        xlim=(-side - margin, side + margin), ylim=(-end - margin, end + margin), aspect="equal", xticks=[], yticks=[]
    )
    axes.spines[:].set_visible(False)
