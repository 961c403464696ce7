"""Diffusion policies for multi-agent games. The entry point for a trained model is `load_policy`."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from diffplay.model import SoloPolicy


def load_policy(path: str | Path, seed: int | None = None, device: str = "cpu") -> SoloPolicy:
    """Load a trained model to play in a plain PettingZoo loop.

    Call `policy.reset()` at each episode's start, then `policy(observation)` for each action. `seed` fixes the
    noise of the methods that sample.
    """
    model = import_module("diffplay.model")  # late, so that `import diffplay` does not import torch
    return model.SoloPolicy(model.Model.load(Path(path), device), seed)
