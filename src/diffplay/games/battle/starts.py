"""SMACv2's two kinds of start, drawn by us for both back ends, so that every method meets the same ones."""

from typing import NamedTuple

import numpy as np

from diffplay.games.battle.units import COMPOSITIONS, MAP, TEAM

DIAGONALS = np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])
CENTRE = MAP / 2


class Starts(NamedTuple):
    kinds: np.ndarray  # [copies, 5] the classes of both sides, in the order of spawning
    places: np.ndarray  # [copies, 10, 2] the allies', then the enemies'
    seeds: np.ndarray  # [copies] for what chance there is in each battle


def draw_starts(teams: np.ndarray, rng: np.random.Generator) -> Starts:
    """`teams` index COMPOSITIONS. Each episode takes one row of draws, so the size of a batch changes no start."""
    draws = np.split(rng.random((len(teams), 31)), [5, 15, 19, 23, 28, 29, 30], axis=1)
    shuffle, spots, diagonal_order, distances, joins, group_count, coin, seed = draws
    ordered = (COMPOSITIONS[teams].cumsum(1)[:, None] <= np.arange(TEAM)[:, None]).sum(2)

    allies = spots.reshape(-1, TEAM, 2) * (CENTRE - 1, MAP)
    reflected = np.concatenate([allies, (MAP, 0) + allies * (-1, 1)], 1)

    groups = CENTRE + DIAGONALS[diagonal_order.argsort(1)] * (2 + (CENTRE - 2) * distances[..., None])
    joined = (joins * (1 + np.floor(4 * group_count))).astype(int)
    surrounded = np.concatenate([np.full_like(allies, CENTRE), np.take_along_axis(groups, joined[..., None], 1)], 1)

    places = np.where(coin[..., None] < 0.5, reflected, surrounded)
    return Starts(np.take_along_axis(ordered, shuffle.argsort(1), 1), places, (seed[:, 0] * 2**53).astype(np.uint64))
