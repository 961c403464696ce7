"""Many small result files as a few Parquet tables, and back. docs/data.md has the layout."""

import math
import os
import re
import shutil
import time
from collections import defaultdict
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import compute, csv, parquet

from diffplay.reference import ORIGINS
from diffplay.report.reading import read_outcomes

ROUNDED = ["return", "score", "x", "y"]  # whose last digits are noise, and would fill most of the space
MANY_ROWS, STEPS = 1000, 30  # from which a file is rounded, to at least so many steps in a standard deviation
COMPACT = {"compression": "zstd", "compression_level": 19, "store_schema": False, "write_statistics": False}
COMPACT |= {"max_rows_per_page": 10**7, "data_page_size": 10**8}  # since each page is compressed alone


def place(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def rounded(rows: pd.DataFrame) -> pd.DataFrame:
    """By each column's own spread, since a game's rewards may be of any size."""
    spreads = rows.filter(ROUNDED).std().items() if len(rows) >= MANY_ROWS else ()
    return rows.round({name: math.ceil(math.log10(STEPS / spread)) for name, spread in spreads if spread > 0})


def lean(rows: pd.DataFrame) -> pd.DataFrame:
    """Blank what repeats another column, and the details of rallies that no report reads: a quarter of the space."""
    if {"return", "score"} <= set(rows):
        times = next((each for each in (1, 2) if (rows["score"] == each * rows["return"]).all()), 0)  # 2 if zero-sum
        return rows.assign(score=math.nan if times else rows["score"], score_per_return=times)
    if "shots" in rows:
        usual = rows.variant == ""
        places = rows[["x", "y"]].where(usual & (rows.ending == "winner"))
        return rows.assign(shots=rows.shots.where(usual, ""), **places)
    return rows


def save(rows: pd.DataFrame, path: Path) -> None:
    counters = dict.fromkeys(rows.columns.intersection(["episode"]), "DELTA_BINARY_PACKED")
    table, repeating = pa.Table.from_pandas(rows, preserve_index=False), rows.columns.difference([*counters, "shots"])
    parquet.write_table(table, place(path), use_dictionary=list(repeating), column_encoding=counters, **COMPACT)


def pack(folder: Path, store: Path) -> None:
    """The tables of one subfolder and one name, but for a seed, become one."""
    tables, origins = defaultdict(list), []
    for file in sorted(filter(Path.is_file, folder.rglob("*"))):
        name = file.relative_to(folder)
        if file.suffix == ".csv":
            rows = lean(rounded(read_outcomes([file]))).assign(file=name.as_posix())
            tables[Path(name.parts[0], re.sub(r"-seed\d+$", "", name.stem) + ".parquet")].append(rows)
        elif file.suffix == ".json":
            origins.append({"file": name.as_posix(), "origin": file.read_text()})
        else:
            shutil.copyfile(file, place(store / name))
    for name, parts in tables.items():
        save(pd.concat(parts), store / name)
    save(pd.DataFrame(origins), store / ORIGINS)


def unpack(store: Path, folder: Path) -> None:
    for path in filter(Path.is_file, store.glob("*/**/*")):
        if path.suffix != ".parquet":
            shutil.copyfile(path, place(folder / path.relative_to(store)))
            continue
        table, start = parquet.read_table(path), 0
        if "score_per_return" in (names := table.column_names):
            scores = compute.coalesce(table["score"], compute.multiply(table["return"], table["score_per_return"]))
            table = table.set_column(names.index("score"), "score", scores).drop_columns("score_per_return")
        for entry in table["file"].value_counts().to_pylist():  # in the order in which they come
            own = table.slice(start, entry["counts"]).drop_columns("file")
            filled = [each.fill_null(float("nan")) if each.type == pa.float64() else each for each in own.columns]
            csv.write_csv(pa.table(filled, own.column_names), place(folder / entry["values"]))
            start += entry["counts"]
    for row in parquet.read_table(store / ORIGINS).to_pylist():
        place(folder / row["file"]).write_text(row["origin"])
    now = time.time()
    for path in folder.rglob("*"):
        os.utime(path, (now, now))  # so that Snakemake finds none of them older than its inputs
