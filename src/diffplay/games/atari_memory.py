"""What an expert reads from the emulator's 128 bytes, in pixels, from one seat's point of view."""

import numpy as np


def tennis(memory: np.ndarray, seat: int) -> np.ndarray:
    """[rows, 1] how far the ball is to the player's right."""
    end = (memory[:, 80] & 1) ^ seat  # players change ends, and the bytes belong to an end
    return (memory[:, 16].astype(np.int64) - np.where(end, memory[:, 27], memory[:, 26]))[:, None]


def boxing(memory: np.ndarray, seat: int) -> np.ndarray:
    """[rows, 3] how far the other boxer is to the right and down, and its place down the ring."""
    own, other = (memory[:, [32 + boxer, 34 + boxer]].astype(np.int64) for boxer in (seat, 1 - seat))
    return np.column_stack([other - own, other[:, 1]])


STATES = {"tennis": tennis, "boxing": boxing}
