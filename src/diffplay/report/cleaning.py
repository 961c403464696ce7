"""How many rallies each rule of cleaning leaves."""

from pathlib import Path

from diffplay.report.layout import save_table
from diffplay.report.reading import read_outcomes


def run(counts: list[Path], out: Path) -> None:
    save_table(read_outcomes(counts).drop(columns="format_version"), [], out)
