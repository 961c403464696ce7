"""The reference run, whose outcomes are kept so that its tables and figures can be redrawn without training."""

from pathlib import Path

import yaml

from diffplay.home import HOME

FOLDER = Path("results/reference")
CONFIG, OUTCOMES, ORIGINS = "config.yaml", "outcomes", "origins.parquet"


def reference_folder() -> Path:
    """One that was kept in this working folder, or else diffplay's own."""
    return FOLDER if (FOLDER / CONFIG).exists() else HOME / FOLDER


def scale_folder(reference: Path) -> Path:
    return Path("results", yaml.safe_load((reference / CONFIG).read_bytes())["scale"])
