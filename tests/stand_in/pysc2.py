"""Stands in for the parts of pysc2 that find the game and its maps, with the errors that pysc2 4.0.0 raises."""

import os
from pathlib import Path
from types import SimpleNamespace


def installed():
    home = Path(os.environ["SC2PATH"])
    list((home / "Versions").iterdir())

    def map_data(name):
        if not (home / "Maps" / name).exists():
            raise ValueError(f"Map {name} not found in {home}/Maps.")

    return SimpleNamespace(map_data=map_data)


run_configs = SimpleNamespace(get=installed)
maps = SimpleNamespace(get=lambda name: SimpleNamespace(path="SMAC_Maps/32x32_flat.SC2Map"))
