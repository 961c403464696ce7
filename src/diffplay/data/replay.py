"""Replays: episodes of every quality, from which a method's demonstrations are filtered."""

from collections.abc import Sequence
from math import ceil
from pathlib import Path
from typing import Annotated, Any, Literal, Protocol

import numpy as np
from pydantic import Field

from diffplay.data.episodes import Episodes
from diffplay.errors import UserError, require_known
from diffplay.settings import Checked


class Settings(Checked):
    keep: Annotated[float, Field(gt=0, le=1)] = 0.5  # the share of episodes kept, those with the highest returns
    cut: Literal["overall", "by_team"] | None = None  # none is overall for a vault, and by team for our own replay
    seen: Annotated[list[str], Field(min_length=1)] | None = None  # the teams in limited data; none is the race's four
    uid: Annotated[str, Field(pattern=r"^\w+$")] = "Replay"  # which data set of an OG-MARL vault


class Replay(Protocol):
    """A source that knows each episode's outcome without holding the episodes."""

    returns: np.ndarray  # [episodes]
    facts: dict[str, Any]  # [episodes] each, with `team`

    def read(self, keep: np.ndarray) -> Episodes:
        """The episodes that this mask marks."""


def require_vault(folder: Path, uid: str) -> None:
    uids = sorted(path.parent.name for path in folder.glob("*/manifest.ocdbt"))
    if not uids:
        raise UserError(f"there is no OG-MARL vault at {folder}: it would hold {uid}/manifest.ocdbt")
    require_known(f"uid in {folder}:", uid, uids)


def percentage_filter(returns: np.ndarray, teams: np.ndarray, allowed: Sequence[str], settings: Settings) -> np.ndarray:
    """[episodes] the best share of the allowed teams' episodes. Of equal returns, the earlier episode is kept."""
    keep = np.zeros(len(returns), bool)
    for group in [[team] for team in allowed] if settings.cut == "by_team" else [allowed]:
        among = np.flatnonzero(np.isin(teams, group))
        # Rounded, as sums of the same rewards differ in their last bits, and 0.07 * 100 is above 7.
        best_first = among[np.argsort(-returns[among].round(4), kind="stable")]
        keep[best_first[: ceil(round(settings.keep * len(among), 6))]] = True
    if not keep.any():
        raise UserError(f"the replay has no episode of the teams {', '.join(allowed)}")
    return keep
