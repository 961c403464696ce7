"""A run's score tables against the reference run's, cell by cell."""

from pathlib import Path

import pandas as pd

from diffplay.report.layout import Grid, number, save_table, title

CELL = ["game", "player", "opponent", "execution", "data", "team", "method"]
VALUES = ["mean", "ci_low", "ci_high"]


def read_cells(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path, dtype=str, keep_default_na=False).reindex(
        columns=[*CELL, *VALUES, "scale"], fill_value=""
    )
    table[VALUES] = table[VALUES].apply(pd.to_numeric, errors="coerce")
    return table.dropna(subset="mean").assign(table=path.stem)


def with_interval(mean: float, low: float, high: float) -> str:
    return f"{number(mean)} [{number(low)}, {number(high)}]"


def run(targets: list[Path], reference: list[Path], scale: str, out: Path) -> None:
    ours, theirs = (pd.concat(map(read_cells, paths)) for paths in (targets, reference))
    theirs = theirs.rename(columns={name: f"reference_{name}" for name in (*VALUES, "scale")})
    cells = ours.merge(theirs)[["table", *CELL, *VALUES, "scale", *theirs.filter(like="reference_")]]
    low, high = cells.reference_ci_low, cells.reference_ci_high
    cells["outside"] = (cells["mean"] < low) | (cells["mean"] > high)
    cells["apart"] = (cells.ci_high < low) | (cells.ci_low > high)
    rows = [
        [
            row.table,
            " ".join(filter(None, (getattr(row, key) for key in CELL[:-1]))),
            title(row.method),
            with_interval(row.mean, row.ci_low, row.ci_high) + " †" * row.apart,
            with_interval(row.reference_mean, row.reference_ci_low, row.reference_ci_high),
        ]
        for row in cells[cells.outside].itertuples()
    ]
    caption = (
        f"Of the {len(cells)} cells that this run, at scale {scale}, shares with the reference, {len(rows)} lie"
        " outside the reference's 95% interval. Both runs are noisy, so with five fresh seeds about one in eight would."
        f" In the {cells.apart.sum()} marked †, the two intervals do not even meet. Another scale or another processor"
        " trains other experts, which moves whole rows."
    )
    save_table(cells, [Grid(caption, [["Table", "Row", "Method", "This run", "Reference"], *rows], labels=3)], out)
