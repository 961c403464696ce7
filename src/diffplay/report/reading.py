"""Outcome files as one table."""

from pathlib import Path

import pandas as pd

from diffplay.errors import UserError
from diffplay.files import check_version


def read_outcomes(paths: list[Path]) -> pd.DataFrame:
    frames = []
    for path in paths:
        try:
            frame = pd.read_csv(path, dtype={"variant": str}).fillna({"variant": ""})
        except ValueError as error:
            raise UserError(f"{path} is not an outcomes file: {error}") from error
        check_version(path, frame["format_version"].max() if "format_version" in frame else None)
        frames.append(frame)
    return pd.concat(frames, ignore_index=True)
