"""Badminton, on a simulator whose rules are fitted to real strokes."""

from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from diffplay.errors import UserError
from diffplay.games import Backend
from diffplay.games.base import Game


def make(name: str, backend: Backend, **rules: Any) -> Game:
    from diffplay.games.badminton.simulator import Badminton  # late, as `court` is wanted without SciPy

    if not rules:
        raise UserError(
            "badminton's rules come from real matches: give the experts file that `diffplay rallynet` writes"
        )
    return Badminton(**{name: np.asarray(values) for name, values in rules.items()})


def env(experts: str | Path) -> Any:
    """A PettingZoo AEC environment, under the rules in a file such as results/quick/badminton/experts.pt."""
    ladder = import_module("diffplay.experts.ladder").Ladder.load(Path(experts))
    if ladder.game != "badminton":
        raise UserError(f"the experts in {experts} play {ladder.game}, not badminton")
    return import_module(f"{__name__}.aec").RallyEnv(make(ladder.game, "builtin", **ladder.rules))
