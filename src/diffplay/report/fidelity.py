"""How like the real player's each method's rallies are."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from diffplay.evaluation.fidelity import ENDINGS, MEASURES, hit_last, jsd, landings, noise_floor, transitions
from diffplay.games.badminton.court import SHOTS
from diffplay.report.layout import Grid, number, save_table, title
from diffplay.report.reading import read_outcomes

NAMES = {"real": "Real", "expert": "RallyNet", "constant": "Constant"}
CAVEATS = (
    "Win rates depend on the simulator's rules, which suit imitation: play optimised against them can beat them."
    " A constant shot can look human in win rate and rally length, but not in its scoring map or its mix of shots."
)


def heading(method: str) -> str:
    return NAMES.get(method) or title(method)


def read_rallies(outcomes: list[Path], real: list[Path]) -> pd.DataFrame:
    """Each player's real rallies, as the method "real", then the simulated ones."""
    return read_outcomes([*real, *outcomes])


def set_up(rallies: pd.DataFrame, scale: str) -> str:
    real = rallies[rallies.method == "real"]
    players = ", ".join(f"{label} is {name}" for label, name in real.groupby("player", sort=False).name.first().items())
    return f"Scale {scale}, on our simulator fitted to {real.source.iloc[0]}, against our compact RallyNet. {players}."


def service_faults(rallies: pd.DataFrame) -> float:
    """The share of the player's lost rallies that were lost on its own service stroke."""
    lost = rallies[rallies.result < 0]
    return float(((lost.length == 1) & hit_last(lost)).mean())


def rows(rallies: pd.DataFrame, scale: str) -> Iterator[dict[str, Any]]:
    note = set_up(rallies, scale)
    for player, own in rallies.groupby("player", sort=False):
        real = own[own.method == "real"]
        for method, played in own.groupby("method", sort=False):
            divergences = {
                f"{name}_jsd": noise_floor(real, count).mean() if method == "real" else jsd(count(played), count(real))
                for name, count in MEASURES.items()
            }
            mix = transitions(played).sum(0)
            yield {
                "player": player,
                "method": method,
                "rallies": len(played),
                "mean_length": played.length.mean(),
                **divergences,
                "scoring_points": len(landings(played, scoring=True)),
                "losing_points": len(landings(played, scoring=False)),
                "service_faults": service_faults(played),
                **{f"ends_{ending}": (played.ending == ending).mean() for ending in ENDINGS},
                **{
                    "plays_" + shot.replace(" ", "_"): count / mix.sum()
                    for shot, count in zip(SHOTS, mix, strict=False)
                },
                "scale": scale,
                "set_up": note,
            }


def run(outcomes: list[Path], real: list[Path], scale: str, out: Path) -> None:
    table = pd.DataFrame(rows(read_rallies(outcomes, real), scale))
    means = table.groupby("method", sort=False)[[f"{name}_jsd" for name in MEASURES]].mean()
    lines = [[heading(method), *(number(value, 3) for value in values)] for method, values in means.iterrows()]
    caption = (
        "The Jensen-Shannon divergence from the real player's rallies, in bits, as a mean over players. Real is the"
        f" noise floor, between halves of those rallies. {table.set_up[0]} {CAVEATS}"
    )
    header = ["Method", *(name.replace("_", " ").capitalize() for name in MEASURES)]
    save_table(table, [Grid(caption, [header, *lines], labels=1)], out)
