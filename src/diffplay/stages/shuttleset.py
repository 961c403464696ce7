"""Fetch ShuttleSet, a file at a time, and check it."""

import shutil
from pathlib import Path
from urllib.parse import quote

from diffplay.data.sheets import name, read_sheet, whole
from diffplay.data.shuttleset_files import checksum
from diffplay.download import Unreachable, download
from diffplay.errors import UserError


def run(url: str, sha256: str, out: Path) -> None:
    """`url` is the root of the repository that holds the folder ShuttleSet."""
    if out.exists():
        raise UserError(f"{out} is already there")
    partial = out.with_name(f".{out.name}.part")

    def fetch(path: str, within: str = "ShuttleSet/") -> None:
        if not (partial / path).exists():  # from an earlier try
            download(f"{url}/{quote(within + path)}", partial / f"{path}.part")
            (partial / f"{path}.part").rename(partial / path)

    try:
        fetch("LICENSE", within="")  # which must travel with the data
        fetch("set/homography.csv")
        fetch("set/match.csv")
        for match in read_sheet(partial / "set/match.csv", {"video": name, "set": whole}):
            for game in range(1, match["set"] + 1):
                fetch(f"set/{Path(match['video']).name}/set{game}.csv")  # never a path, as nothing is checked yet
        if (found := checksum(partial)) != sha256:
            raise UserError(f"the files at {url} have SHA-256 {found}, not {sha256}")
    except UserError as error:
        if not isinstance(error, Unreachable) or not any(path.is_file() for path in partial.rglob("*")):
            shutil.rmtree(partial)
        raise UserError(
            f"{error}\nTo use a copy that you have, give --config shuttleset=DIR, the folder that holds set/"
        ) from None
    partial.rename(out)
