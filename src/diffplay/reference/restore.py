"""Unpack the reference run's outcomes, as if this working folder had made them."""

from pathlib import Path

import yaml

from diffplay.reference import CONFIG, OUTCOMES, reference_folder
from diffplay.reference.store import unpack


def restore(reference: Path, folder: Path) -> tuple[Path, list[str]]:
    scale = folder / "results" / yaml.safe_load((reference / CONFIG).read_bytes())["scale"]
    return scale, unpack(reference / OUTCOMES, scale)


def run() -> None:
    scale, folders = restore(reference_folder(), Path())
    print(f"Unpacked into {scale}: {', '.join(folders) or 'nothing, since all of its folders are there'}")
