"""Many small result files as a few Parquet tables, and back. docs/data.md has the layout."""

import json
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
from pyarrow import csv, parquet

from diffplay.files import writing
from diffplay.origin import origin_of
from diffplay.reference import ORIGINS
from diffplay.report.reading import read_outcomes

ROUNDED = dict.fromkeys(("return", "score", "x", "y"), 2)  # further digits are noise, and would fill most of the space


def save(rows: pd.DataFrame, path: Path) -> None:
    counters = dict.fromkeys(rows.columns.intersection(["episode"]), "DELTA_BINARY_PACKED")
    table, repeating = pa.Table.from_pandas(rows, preserve_index=False), list(rows.columns.difference(counters))
    with writing(path) as partial:
        options = {"compression": "zstd", "compression_level": 19, "store_schema": False}
        parquet.write_table(table, partial, use_dictionary=repeating, column_encoding=counters, **options)


def pack(files: list[Path], origins: dict[Path, dict[str, Any]], scale: Path, store: Path) -> None:
    """`files` lie under `scale`. Those of one folder and one name, but for a seed, become one table."""
    tables = defaultdict(list)
    for file in sorted(files):
        name = file.relative_to(scale)
        if file.suffix == ".csv":
            rows = read_outcomes([file]).round(ROUNDED).assign(file=name.as_posix())
            tables[Path(name.parts[0], re.sub(r"-seed\d+$", "", name.stem) + ".parquet")].append(rows)
        else:
            with writing(store / name) as partial:
                shutil.copyfile(file, partial)
    for name, parts in tables.items():
        save(pd.concat(parts), store / name)
    texts = {path.relative_to(scale).as_posix(): json.dumps(origin) for path, origin in sorted(origins.items())}
    save(pd.DataFrame({"file": list(texts), "origin": list(texts.values())}), store / ORIGINS)


def contents(store: Path) -> Iterator[tuple[Path, pa.Table | Path]]:
    """Each file's name under its scale, with its rows or, if it has none, where it is kept."""
    for path in sorted(filter(Path.is_file, store.glob("*/**/*"))):
        if path.suffix != ".parquet":
            yield path.relative_to(store), path
            continue
        table, start = parquet.read_table(path), 0
        for entry in table["file"].value_counts().to_pylist():  # in the order in which they come
            yield Path(entry["values"]), table.slice(start, entry["counts"]).drop_columns("file")
            start += entry["counts"]


def unpack(store: Path, scale: Path) -> list[str]:
    """Returns the folders that it wrote. One that is already there has experts of its own, and is left alone."""
    folders = [path.name for path in sorted(store.iterdir()) if path.is_dir() and not (scale / path.name).exists()]
    for name, kept in contents(store):
        if name.parts[0] in folders:
            (scale / name).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(kept, Path):
                shutil.copyfile(kept, scale / name)
            else:
                filled = [each.fill_null(float("nan")) if each.type == pa.float64() else each for each in kept.columns]
                csv.write_csv(pa.table(filled, kept.column_names), scale / name)
    for row in parquet.read_table(store / ORIGINS).to_pylist():
        if Path(row["file"]).parts[0] in folders or not (scale / Path(row["file"]).parts[0]).exists():
            (scale / row["file"]).parent.mkdir(parents=True, exist_ok=True)
            origin_of(scale / row["file"]).write_text(row["origin"])
    return folders
