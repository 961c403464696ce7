"""Fit the encoder that all of a game's methods share."""

from pathlib import Path
from typing import Any

from diffplay.data.episodes import Episodes
from diffplay.encoder import Encoder, Settings
from diffplay.settings import checked
from diffplay.training import resolve_device


def run(demos: Path, settings: dict[str, Any], device: str, out: Path) -> None:
    chosen, episodes = checked(Settings, settings, "encoder"), Episodes.load(demos)
    Encoder.fit(episodes.agents[episodes.primary].observations, chosen, resolve_device(device)).save(out)
