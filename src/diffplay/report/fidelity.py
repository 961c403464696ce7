"""How like the real player's each method's rallies are."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from diffplay.evaluation.fidelity import MEASURES, Profile, jsd, profile
from diffplay.report.layout import Grid, number, save_table, title
from diffplay.report.reading import read_outcomes

NAMES = {"real": "Real", "expert": "RallyNet", "constant": "Constant"}
CAVEATS = (
    "Win rates depend on the simulator's rules, which suit imitation: play optimised against them can beat them."
    " A constant shot can look human in win rate and rally length, but not in its scoring map or its mix of shots."
)


def heading(method: str) -> str:
    return NAMES.get(method) or title(method)


def read_real(paths: list[Path]) -> dict[str, Profile]:
    """By player, the profile of its real rallies, with its noise floors, its name and the data's."""
    real = {row["player"]: row | json.loads(row["profile"]) for row in read_outcomes(paths).to_dict("records")}
    for each in real.values():
        each["counts"] = {name: np.array(counts) for name, counts in each["counts"].items()}
    return real


def with_simulated(real: dict[str, Profile], outcomes: list[Path]) -> dict[str, dict[str, Profile]]:
    """By player and by method, of which "real" is the first."""
    profiles = {player: {"real": each} for player, each in real.items()}
    for (player, method), rallies in read_outcomes(outcomes).groupby(["player", "method"], sort=False):
        profiles[player][method] = profile(rallies)
    return profiles


def set_up(real: dict[str, Profile], scale: str) -> str:
    players = ", ".join(f"{label} is {each['name']}" for label, each in real.items())
    source = next(iter(real.values()))["source"]
    return f"Scale {scale}, on our simulator fitted to {source}, against our compact RallyNet. {players}."


def rows(real: dict[str, Profile], outcomes: list[Path], scale: str) -> Iterator[dict[str, Any]]:
    for player, by_method in with_simulated(real, outcomes).items():
        truth, floors = real[player]["counts"], real[player]["floors"]
        for method, own in by_method.items():
            divergences = {
                f"{name}_jsd": floors[name][0] if method == "real" else jsd(counts, truth[name])
                for name, counts in own["counts"].items()
            }
            about = {"scale": scale, "set_up": set_up(real, scale)}
            yield {"player": player, "method": method} | own["figures"] | divergences | about


def run(outcomes: list[Path], real: list[Path], scale: str, out: Path) -> None:
    table = pd.DataFrame(rows(read_real(real), outcomes, scale))
    means = table.groupby("method", sort=False)[[f"{name}_jsd" for name in MEASURES]].mean()
    lines = [[heading(method), *(number(value, 3) for value in values)] for method, values in means.iterrows()]
    caption = (
        "The Jensen-Shannon divergence from the real player's rallies, in bits, as a mean over players. Real is the"
        f" noise floor, between halves of those rallies. {table.set_up[0]} {CAVEATS}"
    )
    header = ["Method", *(name.replace("_", " ").capitalize() for name in MEASURES)]
    save_table(table, [Grid(caption, [header, *lines], labels=1)], out)
