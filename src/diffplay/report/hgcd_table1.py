"""HGCD's Table 1: its percent improvement in win rate over each baseline."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from diffplay.errors import UserError
from diffplay.evaluation.statistics import ratio
from diffplay.games import GAMES
from diffplay.report.hgcd_winrates import read_battles, set_up
from diffplay.report.layout import ANCHORS, Grid, in_brackets, number, save_table, title
from diffplay.report.reading import published

CELL = ["game", "execution", "data"]


def best_by_team(wins: pd.DataFrame) -> pd.Series:
    """Each episode's win by the baseline that is best for its team.

    That is judged on the other half of the rounds, since the best of several noisy rates is above the truth.
    """
    odd = wins.index.get_level_values("round") % 2 == 1
    parts = []
    for half in (odd, ~odd):
        best = wins[~half].groupby("team").mean().to_numpy().argmax(1)
        teams = wins[half].groupby("team").ngroup()
        parts.append(pd.Series(wins[half].to_numpy()[np.arange(len(teams)), best[teams]], wins.index[half]))
    return pd.concat(parts).reindex(wins.index)


def improvement(hgcd: pd.Series, baseline: pd.Series) -> dict[str, Any]:
    """Both are wins by (seed, round, team), from the same starts. The interval is over seeds, or else over rounds."""
    unit = "seed" if hgcd.index.unique("seed").size > 1 else "round"
    value = ratio(hgcd.groupby(unit).mean(), baseline.groupby(unit).mean())
    ours, theirs = hgcd.groupby("team").mean(), baseline.groupby("team").mean()
    return {
        **{name: 100 * (part - 1) for name, part in value._asdict().items()} | {"stderr": 100 * value.stderr},
        "hgcd_win_rate": hgcd.mean(),
        "win_rate": baseline.mean(),
        "mean_by_team": 100 * ((ours / theirs)[theirs > 0].mean() - 1),
        "teams_skipped": int((theirs == 0).sum()),
    }


def cells(battles: pd.DataFrame, scale: str) -> Iterator[dict[str, Any]]:
    printed = published("hgcd", "table1")
    for (game, execution, data), rows in battles[battles.method != "replay"].groupby(CELL):
        wins = rows.pivot(index=["seed", "round", "team"], columns="method", values="won")
        wins = wins[rows.method.unique()].astype(float)
        if "hgcd" not in wins:
            raise UserError("HGCD's table compares the other methods with hgcd, which is not among the methods")
        baselines = [name for name in wins if name not in ANCHORS and not name.startswith("hgcd")]
        others = wins.drop(columns="hgcd").assign(**({"all": best_by_team(wins[baselines])} if baselines else {}))
        note = set_up(battles[battles.game == game])
        for method in others:
            yield {
                "game": game,
                "opponent": "same team",
                "method": method,
                "execution": execution,
                "data": data,
                "metric": "percent_improvement_of_hgcd",
                **improvement(wins.hgcd, others[method]),
                "normalized": None,
                "draws": 0.0,
                "seeds": rows.seed.nunique(),
                "episodes": len(wins) // rows.seed.nunique(),
                "published": printed.get((game, f"{execution.replace('ised', 'ized')}_{data}", method), [None])[0],
                "published_spread": None,
                "scale": scale,
                "set_up": note,
            }


def beside_published(cell: Any) -> str:
    ours = f"{number(cell.mean, 0)} [{number(cell.ci_low, 0)}, {number(cell.ci_high, 0)}]"
    return (ours if cell.win_rate else "undefined") + in_brackets(cell.published)


def grid(texts: pd.Series, first: str, caption: str) -> Grid:
    """`texts` are indexed by method and CELL. A column for each cell, as in the paper."""
    table = texts.unstack(CELL).sort_index(axis=1).reindex(texts.index.unique("method")).fillna("-")
    header = [f"{GAMES[game].title} {execution[0].upper()}/{data[0].upper()}" for game, execution, data in table]
    return Grid(caption, [[first, *header], *([title(method), *row] for method, row in table.iterrows())], labels=1)


def grids(table: pd.DataFrame, battles: pd.DataFrame, scale: str, name: str) -> Iterator[Grid]:
    played, shown = battles[battles.method != "replay"], set(table.method)
    sizes = "; ".join(
        f"{GAMES[game].title} {rows.seed.nunique()} × {rows.team.nunique()} × {rows['round'].nunique()}"
        for game, rows in played.groupby("game")
    )
    applies = {
        "Published values are in round brackets.": table.published.notna().any(),
        "C and D are centralised and decentralised play, F and L full and limited data.": True,
        "In D, HGCD's agents still exchange messages with those in sight, and the baselines' do not.": "all" in shown,
        "All is the best baseline for each team.": "all" in shown,
        f"Seeds × teams × episodes: {sizes}.": True,
        "With one seed, an interval covers the luck of the episodes and not of training.": table.seeds.min() == 1,
    }
    caption = (
        f"HGCD's {name} at scale {scale}: the percent improvement of HGCD's win rate over each baseline's, with its"
        f" 95% interval. {' '.join(filter(applies.get, applies))} {set_up(battles)}"
    )
    methods = [method for method in [*played.method.unique(), "all"] if method not in ANCHORS]
    texts = table.assign(text=list(map(beside_published, table.itertuples()))).set_index(["method", *CELL]).text
    if baselines := [method for method in methods if method in texts]:
        yield grid(texts[baselines], "Baseline", caption)
    rates = played.groupby(["method", *CELL], sort=False).won.mean().map(number)
    caption = f"Win rates at scale {scale}, over all teams. Expert is the final behaviour policy. {set_up(battles)}"
    yield grid(rates, "Method", caption)


def run(outcomes: list[Path], replays: list[Path], scale: str, out: Path, table: str = "Table 1") -> None:
    battles = read_battles(outcomes, replays)
    rows = pd.DataFrame(cells(battles, scale))
    written = rows["mean"].map("{:.4f}".format).where(rows.win_rate > 0, "undefined")
    save_table(rows.assign(mean=written), list(grids(rows, battles, scale, table)), out)
