"""Train one method with one seed."""

from pathlib import Path
from typing import Any

from diffplay.data.episodes import Episodes
from diffplay.devices import resolve_device
from diffplay.encoder import Encoder
from diffplay.model import Model


def run(method: str, demos: Path, encoder: Path, settings: dict[str, Any], seed: int, device: str, out: Path) -> None:
    Model.fit(method, settings, Episodes.load(demos), Encoder.load(encoder), seed, resolve_device(device)).save(out)
