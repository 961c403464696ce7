"""The two races' units and teams. Times are in game seconds, and a step is half of one."""

from itertools import product
from math import factorial

import numpy as np

from diffplay.errors import require_known

TEAM, MAP, STEP_LIMIT = 5, 32, 200
CLASSES = {"terran": ("marine", "marauder", "medivac"), "zerg": ("zergling", "hydralisk", "baneling")}
SHORT_NAMES = {"terran": ("ma", "mr", "md"), "zerg": ("z", "h", "b")}
SLOT_ORDER = {"terran": (1, 0, 2), "zerg": (2, 1, 0)}  # each class's place when agents are given their slots
CLASS_SHARES = np.array([0.45, 0.45, 0.1])
# How many units of each class a team has. SMACv2 never deals five of the last.
COMPOSITIONS = np.array([counts for counts in product(range(TEAM, -1, -1), repeat=3) if sum(counts) == TEAM][:-1])
SEEN = [(3, 2, 0), (2, 3, 0), (1, 4, 0), (2, 2, 1)]  # in limited data, as in the code of the authors' next paper

# From the game's data tables and SMACv2's map. Reach is edge to edge; sight and the mask's range are centre to centre.
NUMBERS = ["health_max", "armour", "radius", "speed", "damage", "period", "wind_up", "reach"]
NUMBERS += ["sight", "mask_range", "cooldown_scale"]
STATS = {
    "marine": (45, 0, 0.375, 2.25, 6, 0.8608, 0.05, 5, 9, 5, 15),
    "marauder": (125, 1, 0.5625, 2.25, 10, 1.5, 0, 6, 10, 6, 25),
    "medivac": (150, 1, 0.75, 2.75, 0, 0, 0, 4, 11, 4, 200),
    "zergling": (35, 0, 0.375, 2.9531, 5, 0.696, 0.167, 0.1, 8, 2, 11),
    "hydralisk": (80, 0, 0.625, 2.25, 12, 0.83, 0.208, 5, 9, 5, 10),
    "baneling": (30, 0, 0.375, 2.5, 20, 0, 0, 0.25, 8, 2, 1),
}
REGROWTH = 0.2734  # health a second
TRAITS: dict[str, dict[str, float]] = {
    "marine": {"light": True, "hits_air": True},
    "marauder": {"armoured": True, "bonus_armoured": 10},
    "medivac": {"armoured": True, "flies": True, "heals": True, "energy": 50},
    "zergling": {"light": True, "regrowth": REGROWTH},
    "hydralisk": {"light": True, "hits_air": True, "regrowth": REGROWTH},
    "baneling": {"explodes": True, "bonus_light": 15, "regrowth": REGROWTH},
}
# Allies are copies defined in the map, and enemies are stock units.
ENEMY_CHANGES: dict[str, dict[str, float]] = {"medivac": {"speed": 2.5}, "hydralisk": {"health_max": 90}}

UNIT = np.dtype(
    [
        *((name, float) for name in (*NUMBERS, "bonus_light", "bonus_armoured", "regrowth")),
        *((name, float) for name in ("x", "y", "health", "energy", "cooldown")),
        ("winding", float),  # time until the shot that it has begun lands
        ("hurt", float),  # damage taken in this tick
        ("kind", np.int32),
        ("action", np.int32),  # an agent's latest, or -1 before its first
        ("target", np.int32),  # a unit's index, or -1
        *((name, bool) for name in ("light", "armoured", "flies", "hits_air", "heals", "explodes")),
    ],
    align=True,
)


def fresh_units(race: str, kinds: np.ndarray) -> np.ndarray:
    """[copies, 10] classes, the allies' then the enemies' -> those units, whole and without orders."""
    catalogue = np.zeros((2, 3), UNIT)
    for enemy, (kind, name) in product((0, 1), enumerate(CLASSES[race])):
        values = dict(zip(NUMBERS, STATS[name], strict=True)) | TRAITS[name]
        values |= ENEMY_CHANGES.get(name, {}) if enemy else {}
        for key, value in (values | {"health": values["health_max"], "kind": kind, "action": -1, "target": -1}).items():
            catalogue[key][enemy, kind] = value
    return catalogue[np.repeat([0, 1], TEAM), kinds]


def labels(race: str) -> tuple[str, ...]:
    """A name for each composition, such as 2ma_2mr_1md."""
    short = SHORT_NAMES[race]
    return tuple("_".join(f"{n}{name}" for n, name in zip(counts, short, strict=True) if n) for counts in COMPOSITIONS)


def seen_teams(race: str, chosen: list[str] | None) -> tuple[str, ...]:
    """The teams in limited data: the chosen ones, or else the usual four."""
    for label in chosen or []:
        require_known(f"{race} team", label, labels(race))
    return tuple(chosen or (labels(race)[COMPOSITIONS.tolist().index(list(counts))] for counts in SEEN))


def natural_shares() -> np.ndarray:
    """How often SMACv2 deals each composition."""
    chances = (CLASS_SHARES**COMPOSITIONS / np.vectorize(factorial)(COMPOSITIONS)).prod(1)
    return chances / chances.sum()


def composition_of(kinds: np.ndarray) -> np.ndarray:
    """[teams, 5] classes -> [teams] indices into COMPOSITIONS, or -1 for five of the last class."""
    matches = (np.eye(3, dtype=int)[kinds].sum(1)[:, None] == COMPOSITIONS).all(2)
    return np.where(matches.any(1), matches.argmax(1), -1)
