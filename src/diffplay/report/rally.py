"""An animation of one of a few recorded rallies."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from diffplay.data.episodes import Episodes
from diffplay.games.badminton.court import CHOICES, SHOTS, in_metres
from diffplay.report.court import draw_court
from diffplay.report.figures import BLUE, RED, save_animation
from diffplay.report.layout import title

FRAMES = 6  # for each stroke
STROKES = 12  # about as many as in a real rally


def animate(played: Episodes, scale: str, out: Path) -> None:
    shown = int(np.abs(played.facts["length"] - STROKES).argmin())
    strokes = sorted(
        (int(track.step[row]), turn, track.observations[row], track.actions[row])
        for turn, track in zip((1, -1), played.agents.values(), strict=True)
        for row in np.flatnonzero(track.episode == shown)
    )

    def page() -> Axes:
        figure = Figure(figsize=(3.6, 5.8))
        who = f"{title(played.origin['policy'])} as {played.origin['imitates']['label']} (blue)"
        which = f"One of {len(played.facts['length'])} rallies on our simulator{scale}."
        rival = played.origin["opponent"]
        whom = "random play" if rival == "random" else f"our compact RallyNet as {rival}"
        figure.text(0.5, 0.015, f"{who} against {whom}.\n{which}", ha="center", fontsize=7)
        return figure.add_axes((0, 0.07, 1, 0.87))

    def draw(axes: Axes, frame: int) -> None:
        (step, turn, state, action), share = strokes[frame // FRAMES], (frame % FRAMES + 1) / FRAMES
        spots = np.append(state[CHOICES:], action[1:]).reshape(5, 2)
        _, receiver, shuttle, target, recovery = turn * in_metres(spots)
        if step + 1 == len(strokes) and played.facts["ending"][shown] == "net" and shuttle[1] * target[1] < 0:
            target = shuttle + (target - shuttle) * shuttle[1] / (shuttle[1] - target[1])  # it was aimed over
        last, flown = frame + 1 == FRAMES * len(strokes), shuttle + share * (target - shuttle)
        hitting, receiving = (BLUE, RED)[::turn]
        draw_court(axes, margin=0.9)
        axes.plot(*np.array([shuttle, flown]).T, color=hitting, linewidth=1, linestyle=":")
        axes.plot(*(shuttle + share * (recovery - shuttle)), "o", color=hitting, markersize=11)
        chased = share if step + 1 < len(strokes) else 0
        axes.plot(*(receiver + chased * (target - receiver)), "o", color=receiving, markersize=11)
        axes.plot(*flown, "^", color="0.1", markersize=5)
        ending = f", {played.facts['ending'][shown]}" if last else ""
        axes.set_title(f"Stroke {step + 1}: {(*SHOTS, 'no shot')[int(action[0])]}{ending}")

    save_animation(page, draw, FRAMES * len(strokes), 8, out)


def run(episode: Path, scale: str, out: Path) -> None:
    animate(Episodes.load(episode), f" at scale {scale}", out)
