"""DDGIL's Tables 6, 7 and 11: what an action costs, and in the first two the score against expert opponents."""

from pathlib import Path
from typing import Any

import pandas as pd

from diffplay.games import GAMES
from diffplay.report.layout import Grid, in_brackets, number, save_table, title
from diffplay.report.reading import published, read_outcomes
from diffplay.report.scores import (
    NORMALISED,
    OVER,
    beside_published,
    best_in_bold,
    cells,
    dagger,
    small_print,
    with_anchors,
)

TIMED = ("ms_per_action", "ms_per_batch", "memory_gb")
SUBJECTS = {"6": "Tag with 3, 6 and 10 opponents", "7": "one shared model, and one for each agent", "11": "inference"}


def read_costs(paths: list[Path], table: str) -> pd.DataFrame:
    timed = read_outcomes(paths).drop(columns=["format_version", "seed", "demos"])
    means = dict.fromkeys(timed.columns.drop(["game", "method"]), "first") | dict.fromkeys(TIMED, "mean")
    costs = timed.groupby(["game", "method"], sort=False).agg(means).reset_index()  # over seeds
    for metric in ("ms_per_action", "memory_gb"):
        printed = published("ddgil", f"table{table}", metric)
        found = (printed.get((row.game, "expert", row.method), [None])[0] for row in costs.itertuples())
        costs[f"published_{metric}"] = pd.Series(found, dtype=float)
    return costs


def cost_texts(cell: Any) -> list[str]:
    if pd.isna(cell.hardware):  # the expert and random play
        return [""] * 4
    return [
        number(cell.ms_per_action) + in_brackets(cell.published_ms_per_action, 1),
        number(cell.ms_per_batch, 1),
        number(cell.memory_gb) + in_brackets(cell.published_memory_gb),
        f"{cell.weights:,.0f}",
    ]


def run(
    costs: list[Path],
    outcomes: list[Path] | None,
    ladders: list[Path] | None,
    scale: str,
    note: str,
    table: str,
    out: Path,
) -> None:
    rows = timed = read_costs(costs, table).assign(scale=scale)
    caption = (
        f"DDGIL's Table {table} at scale {scale}: {SUBJECTS[table]}. Published values are in brackets. Times run from"
        f" observation to action, warm, with no other job running, on {' and '.join(timed.hardware.unique())}; the"
        " paper's are on an RTX 3090. Memory is the GPU's where there is one, and otherwise the whole process's at"
        " batch 1, most of which is torch itself."
    )
    header = ["ms, batch 1", f"ms, batch {timed.batch.iloc[0]}", "Memory, GB", "Weights"]
    if outcomes and ladders:
        rungs = read_outcomes(ladders)
        scores = pd.DataFrame(cells(with_anchors(read_outcomes(outcomes), rungs), rungs, scale, f"table{table}"))
        rows, header = scores.merge(timed, "left"), ["Win rate or return", "Normalised", *header]
        caption += (
            f" Scores are against expert opponents, ± the standard error {OVER}. Normalised is {NORMALISED}."
            f" {small_print(scores, note)}"
        )
    lines = [["Game", "Method", *header]]
    for game, row in rows.groupby("game", sort=False):
        scored = best_in_bold(row, "mean", beside_published) if "mean" in row else {}
        name = GAMES[game].title + (dagger(row) if scored else "")
        for cell in row.itertuples():
            score = [scored[cell.method], number(cell.normalized)] if scored else []
            lines.append([name, title(cell.method), *score, *cost_texts(cell)])
    save_table(rows.astype({"weights": "Int64", "batch": "Int64"}), [Grid(caption, lines, labels=2)], out)
