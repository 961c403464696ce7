"""Separate random streams, so that data, training, tuning and evaluation never share episodes."""

from zlib import crc32

import numpy as np


def stream(purpose: str, seed: int) -> np.random.Generator:
    return np.random.default_rng([crc32(purpose.encode()), seed])


def draw_seed(rng: np.random.Generator) -> int:
    """A seed for another library. Never 0, from which the Atari emulator does not repeat itself."""
    return int(rng.integers(1, 2**31))
