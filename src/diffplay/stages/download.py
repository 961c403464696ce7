"""Fetch a data set."""

from pathlib import Path

from diffplay.download import download_folder
from diffplay.errors import UserError


def run(url: str, sha256: str, out: Path) -> None:
    if out.exists():
        raise UserError(f"{out} is already there")
    download_folder(url, sha256, out)
