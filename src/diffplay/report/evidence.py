"""Outcome files as the data that claims name: a row for each seed of each cell, with its measures."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from diffplay.claims import DATA, as_text
from diffplay.evaluation.fidelity import Profile, jsd, lengths
from diffplay.evaluation.statistics import win_rate
from diffplay.games import GAMES
from diffplay.report.fidelity import read_real
from diffplay.report.hgcd_winrates import read_battles
from diffplay.report.layout import ANCHORS
from diffplay.report.reading import read_outcomes

ROW = ["game", "opponent"]


def scores_by_seed(played: pd.DataFrame, anchors: pd.DataFrame, *keys: str) -> pd.DataFrame:
    """`papers` is the win rate where that decides a game, and else the normalised return or point margin."""
    ends = anchors[anchors.method.isin(ANCHORS)].groupby([*ROW, "method"]).score.mean().unstack("method")
    groups = played[~played.method.isin(ANCHORS)].groupby([*ROW, *keys, "seed"], sort=False)
    cells = groups.agg(score=("score", "mean"), wins=("result", win_rate), results=("result", "count"))
    cells = cells.reset_index().join(ends, ROW)
    gap = cells.expert - cells.random
    normalized = (cells.score - cells.random) / gap.where(gap > 0)
    by_wins = (cells.results > 0) & (cells.game.map(lambda game: GAMES[game].family) != "atari")
    return cells.assign(normalized=normalized, papers=cells.wins.where(by_wins, normalized))


def ablations(played: pd.DataFrame, ladders: pd.DataFrame) -> pd.DataFrame:
    cells = scores_by_seed(played, ladders, "method", "demos")
    fewest, most = (cells.groupby("game").demos.transform(end) for end in ("min", "max"))
    return cells.assign(demos=np.select([cells.demos == most, cells.demos == fewest], ["all", "fewest"], "some"))


def guidance(played: pd.DataFrame, ladders: pd.DataFrame) -> pd.DataFrame:
    """w = 1 and the dynamic weight stand beside either mix's fixed weights, as in Figure 4."""
    cells = scores_by_seed(played, ladders, "variant")
    how = list(map(json.loads, cells.variant))
    mixes = [["unconditional", "opponent"] if each["weight"] in (1, "dynamic") else [each["mix"]] for each in how]
    return cells.assign(weight=[each["weight"] for each in how], mix=mixes).explode("mix")


def matches(played: pd.DataFrame, real: dict[str, Profile]) -> pd.DataFrame:
    keys = [*DATA["matches"].keys, "seed"]
    rows = [
        (*key, win_rate(rallies.result), 1 - jsd(lengths(rallies), real[key[0]]["counts"]["length"]))
        for key, rallies in played.assign(rule=np.where(played.variant == "", "situation", "class")).groupby(keys)
    ]
    return pd.DataFrame(rows, columns=[*keys, "win_rate", "likeness"])


def battles(played: pd.DataFrame) -> pd.DataFrame:
    """A team that the limited data lacks is `unseen` under full data too, so that the two can be compared on it."""
    unseen = ~played.groupby(["game", "team"]).seen.transform("all")
    teams = [played.assign(teams="all"), played.assign(teams=np.where(unseen, "unseen", "seen"))]
    return pd.concat(teams).groupby([*DATA["battles"].keys, "seed"]).agg(win_rate=("won", "mean")).reset_index()


def kind_of(path: Path) -> tuple[str, str]:
    """The group of its game, and its name less any seed. docs/architecture.md lists the names."""
    return GAMES[read_outcomes([path], rows=1).game[0]].group, path.stem.partition("-")[0]


def measured(paths: list[Path]) -> Iterator[tuple[str, pd.DataFrame]]:
    files = defaultdict(list)
    for path in paths:
        files[kind_of(path)].append(path)

    def read(name: str, group: str = "ladder") -> pd.DataFrame:
        return read_outcomes(files[group, name])

    ladders = read("ladder") if files["ladder", "ladder"] else None
    if files["ladder", "outcomes"]:
        yield "scores", scores_by_seed(read("outcomes"), read("anchors"), "method")
    if files["ladder", "ablation"]:
        yield "ablations", ablations(read("ablation"), ladders)
    if files["ladder", "guidance"]:
        yield "guidance", guidance(read("guidance"), ladders)
    if files["ladder", "controls"]:
        yield "controls", scores_by_seed(read("controls"), ladders, "variant").rename(columns={"variant": "control"})
    if files["ladder", "acting_cost"]:
        yield "costs", read("acting_cost").assign(log_speed=lambda costs: -np.log(costs.ms_per_action))
    if files["badminton", "matches"]:
        yield "matches", matches(read("matches", "badminton"), read_real(files["badminton", "demos.profile"]))
    if files["battle", "outcomes"]:
        yield "battles", battles(read_battles(files["battle", "outcomes"], files["battle", "demos"]))


def read_evidence(paths: list[Path]) -> dict[str, pd.DataFrame]:
    return {name: rows.assign(**rows[list(DATA[name].keys)].map(as_text)) for name, rows in measured(paths)}
