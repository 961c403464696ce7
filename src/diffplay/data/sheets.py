"""CSV files as people and spreadsheets save them. Every fault names its file and line."""

import csv
import io
import math
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from diffplay.errors import UserError

SEPARATORS = ",;\t"
HEADER_WITHIN = 20  # lines, so that a title may stand above it
LARGEST = 20_000_000  # bytes; a game's strokes take about 40,000
Parser = Callable[[str], Any]  # raises ValueError, with what it expected


def number(text: str) -> float:
    """An empty cell is NaN."""
    try:
        if not text or math.isfinite(value := float(text)):
            return value if text else math.nan
    except ValueError:
        pass
    raise ValueError("a number")


def whole(text: str) -> int:
    if not number(text).is_integer():
        raise ValueError("a whole number")
    return int(number(text))


def name(text: str) -> str:
    if not text:
        raise ValueError("a name")
    return text


def one_of(meanings: Mapping[str, Any]) -> Parser:
    def parse(text: str) -> Any:
        if text.upper() not in meanings:
            raise ValueError("one of " + ", ".join(key or "an empty cell" for key in meanings))
        return meanings[text.upper()]

    return parse


def plain(heading: str) -> str:
    return "_".join(heading.lower().split())


def find_header(path: Path, text: str, wanted: list[str]) -> tuple[Any, list[str]]:
    """A reader that has just passed the header, and the header: the line and separator that give the wanted columns."""
    missing, line = wanted, 1
    for separator in SEPARATORS:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        for _, cells in zip(range(HEADER_WITHIN), reader, strict=False):
            header = [plain(cell) for cell in cells]
            lacks = [column for column in wanted if column not in header]
            if twice := [column for column in wanted if header.count(column) > 1]:
                raise UserError(f"{path}, line {reader.line_num}: the column {twice[0]} appears twice")
            if not lacks:
                return reader, header
            if len(lacks) < len(missing):
                missing, line = lacks, reader.line_num
    raise UserError(f"{path}, line {line}: the header has no column {', '.join(missing)}")


def read_sheet(path: Path, parsers: Mapping[str, Parser]) -> Iterator[dict[str, Any]]:
    """Each row's wanted cells, parsed, and its `line`."""
    if not path.is_file():
        raise UserError(f"{path} is missing")
    if path.stat().st_size > LARGEST:
        raise UserError(f"{path} is larger than {LARGEST // 10**6} MB")
    try:
        text = path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = 1 + error.object.count(b"\n", 0, error.start)
        raise UserError(f'{path}, line {line}: this is not UTF-8. Save it as "CSV UTF-8"') from None
    try:
        reader, header = find_header(path, text, list(parsers))
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise UserError(f"{path} is not a CSV file, or has a quote that is never closed: {error}") from None

    columns = [(column, header.index(column), parser) for column, parser in parsers.items()]
    numeric = [at for _, at, parser in columns if parser in (number, whole)]
    rows = [(line, cells) for line, cells in rows if any(cells)]
    # Rows may all end in a separator. One that is longer than the rest has shifted.
    fewest, most = (
        1 + max(at for _, at, _ in columns),
        max(len(header), min((len(cells) for _, cells in rows), default=0)),
    )
    for line, cells in rows:
        if not fewest <= len(cells) <= most or any(cells[len(header) :]):
            raise UserError(f"{path}, line {line}: {len(cells)} cells, and the header has {len(header)}")
    # Beside decimal commas a point would mark thousands, so there it is refused.
    commas = reader.dialect.delimiter != "," and any("," in cells[at] for _, cells in rows for at in numeric)
    swap = str.maketrans(",.", ".,") if commas else {}
    for line, cells in rows:
        row = {"line": line}
        for column, at, parser in columns:
            try:
                row[column] = parser(cells[at].translate(swap) if at in numeric else cells[at])
            except ValueError as wanted:
                hint = " with a decimal comma, like the others" if commas and at in numeric else ""
                raise UserError(f'{path}, line {line}: {column} is "{cells[at]}", not {wanted}{hint}') from None
        yield row
