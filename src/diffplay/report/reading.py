"""Outcome files as one table, and the papers' own numbers."""

from importlib.resources import files
from io import BytesIO
from pathlib import Path

import pandas as pd

from diffplay.errors import UserError
from diffplay.files import check_version

TEXT = ("variant", "opponent", "player", "name", "shots", "observation", "rung")  # even where they look like numbers
COSTS = ("ms_per_action", "memory_gb", "train_seconds")


def published(paper: str, table: str, cost: str = "") -> dict[tuple[str, str, str], tuple[float, float]]:
    """(game, setting, method) -> the printed score, or the cost of that name, and its ±."""
    with (files("diffplay.report") / "published.csv").open() as file:
        printed = pd.read_csv(file)
    wanted = printed.metric == cost if cost else ~printed.metric.isin(COSTS)
    rows = printed[(printed.paper == paper) & (printed.table == table) & wanted].itertuples()
    return {(row.game, row.setting, row.method): (row.mean, row.spread) for row in rows}


def read_outcomes(paths: list[Path], rows: int | None = None) -> pd.DataFrame:
    frames = []
    for path in paths:
        text = path.read_bytes()
        try:
            frame = pd.read_csv(
                BytesIO(text),
                nrows=rows,
                dtype=dict.fromkeys(TEXT, str),
                keep_default_na=False,
                na_values=dict.fromkeys(["result", "x", "y"], "nan"),
            )
        except ValueError as error:
            raise UserError(f"{path} is not an outcomes file: {error}") from error
        check_version(path, frame["format_version"].max() if "format_version" in frame else None)
        if not text.endswith(b"\n"):
            raise UserError(f"{path} is cut short: its last line has no end")
        frames.append(frame)
    return pd.concat(frames, ignore_index=True)
