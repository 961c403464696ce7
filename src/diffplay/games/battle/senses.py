"""SMACv2's observation, state, mask, reward and end, computed from units. docs/battles.md gives the layouts.

A battle is ten records of `units.UNIT`: five allies, then five enemies.
"""

import numpy as np
from numba import njit

TICKS_PER_SECOND = 16
KILL_REWARD, WIN_REWARD = 10, 200


@njit(cache=True)
def fill_mask(battle: np.ndarray, slot: int, mask: np.ndarray) -> None:
    me = battle[slot]
    mask[:] = False
    mask[0] = me.health <= 0
    if me.health > 0:
        mask[1], mask[2], mask[3], mask[4], mask[5] = True, me.y < 31, me.y > 0, me.x < 31, me.x > 0
        for k in range(5):
            other = battle[k if me.heals else 5 + k]
            near = np.sqrt((other.x - me.x) ** 2 + (other.y - me.y) ** 2) <= me.mask_range
            mask[6 + k] = near and other.health > 0 and not (me.heals and other.heals)


@njit(cache=True)
def fill_observation(battle: np.ndarray, slot: int, mask: np.ndarray, seen: np.ndarray) -> None:
    me = battle[slot]
    seen[:] = 0
    if me.health <= 0:
        return
    for k in range(4):
        seen[k] = mask[2 + k]
    for block in range(9):  # the enemies, then the other allies
        other = battle[5 + block if block < 5 else block - 5 + (block - 5 >= slot)]
        dx, dy = other.x - me.x, other.y - me.y
        distance, at = np.sqrt(dx * dx + dy * dy), 4 + 8 * block
        if other.health > 0 and distance < me.sight:
            seen[at] = block >= 5 or mask[6 + block]  # for a medivac that bit is about an ally, as in SMACv2
            seen[at + 1], seen[at + 2], seen[at + 3] = distance / me.sight, dx / me.sight, dy / me.sight
            seen[at + 4], seen[at + 5 + other.kind] = other.health / other.health_max, 1
    seen[76], seen[77], seen[78], seen[79 + me.kind] = me.health / me.health_max, me.x / 32, me.y / 32, 1


@njit(cache=True)
def fill_state(battle: np.ndarray, state: np.ndarray) -> None:
    state[:] = 0
    for index in range(10):
        unit, ally = battle[index], index < 5
        at = 7 * index if ally else 5 + 6 * index
        if ally and unit.action >= 0:
            state[65 + 11 * index + unit.action] = 1
        if unit.health > 0:
            state[at] = unit.health / unit.health_max
            if ally:
                at += 1
                state[at] = (
                    unit.energy if unit.heals else TICKS_PER_SECOND * max(unit.cooldown, 0)
                ) / unit.cooldown_scale
            state[at + 1], state[at + 2], state[at + 3 + unit.kind] = (unit.x - 16) / 32, (unit.y - 16) / 32, 1


@njit(cache=True)
def sense(units: np.ndarray, rows: np.ndarray, observations: np.ndarray, states: np.ndarray, masks: np.ndarray) -> None:
    for row in rows:
        fill_state(units[row], states[row])
        for slot in range(5):
            fill_mask(units[row], slot, masks[row, slot])
            fill_observation(units[row], slot, masks[row, slot], observations[row, slot])


def judge(units: np.ndarray, enemy_health_before: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each battle: the reward before it is scaled, whether a side can no longer fight, and whether we won."""
    health = units["health"]
    fighting = (health > 0) & ~units["heals"]
    allies_left, enemies_left = fighting[:, :5].any(1), fighting[:, 5:].any(1)
    won = allies_left & ~enemies_left
    return gain(enemy_health_before, health[:, 5:]) + WIN_REWARD * won, ~(allies_left & enemies_left), won


def gain(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """[rows, 5] the enemies' health around a step -> [rows] what the damage and the kills earn."""
    return np.maximum(0, (before - after + KILL_REWARD * ((before > 0) & (after <= 0))).sum(1))
