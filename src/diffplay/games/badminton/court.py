"""The court, the shots, and how states and actions are written.

All places are in metres, in the hitter's frame: the net is at y = 0, and the hitter's half is y < 0.
"""

from typing import Any

import numpy as np

from diffplay.games.base import ActionSpace

HALF = np.array([2.59, 6.70])  # of the singles court's width and length; networks see places over these
DOUBLES_WIDTH, SERVICE_LINE = 6.10, 1.98
SHOTS = ("short service", "clear", "push", "smash", "defensive", "drive", "net shot", "lob", "drop", "long service")
SERVICES, NO_SHOT = (0, 9), 10  # as the incoming shot, no shot means "I serve"
CHOICES = len(SHOTS) + 1
OUTCOMES = ("returned", "net", "out", "winner")  # of a real stroke
ROLES = ("player", "opponent")
STROKE_LIMIT = 60
ACTIONS = ActionSpace(CHOICES, (-2.0,) * 4, (2.0,) * 4)  # a shot, its target, and where the hitter then goes

# The columns of a table of strokes.
PLACES = ["own_x", "own_y", "other_x", "other_y", "shuttle_x", "shuttle_y"]
AIMS = ["target_x", "target_y", "recovery_x", "recovery_y"]


def scaled(metres: np.ndarray) -> np.ndarray:
    """[rows, x y x y ...]"""
    return metres / np.tile(HALF, metres.shape[1] // 2)


def in_metres(values: np.ndarray) -> np.ndarray:
    return values * np.tile(HALF, values.shape[1] // 2)


def written(shots: np.ndarray, metres: np.ndarray) -> np.ndarray:
    """A shot one-hot, then scaled places: a state if given the incoming shot and PLACES."""
    return np.column_stack([np.eye(CHOICES)[shots], scaled(metres)]).astype(np.float32)


def allowed_shots(incoming: np.ndarray) -> np.ndarray:
    """[rows, choices] a service when serving, and any other real shot in play."""
    choices = np.arange(CHOICES)
    return (np.isin(choices, SERVICES) == (incoming == NO_SHOT)[:, None]) & (choices != NO_SHOT)


KEYS_APART = 1000.0  # metres


def keyed(key: Any, metres: np.ndarray) -> np.ndarray:
    """Points for a search of neighbours, in which those with another whole number as their key are far away."""
    return np.column_stack([KEYS_APART * key, metres])
