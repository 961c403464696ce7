"""Movement and fighting in the built-in simulator, a tick at a time. docs/battles.md lists the rules.

A battle is ten records of `units.UNIT`: five allies, then five enemies. `luck` holds its random state.
"""

from typing import Any

import numpy as np
from numba import njit

TICK, TICKS_PER_STEP = 1 / 16, 8
HEAL_RATE, HEALTH_PER_ENERGY, ENERGY_RATE, ENERGY_MAX, HEALER_SEARCH = 9, 3, 0.5625, 200, 6
BLAST, WIND_UP_SLACK, LEAST_DAMAGE = 2.2, 1, 0.5
SETTLING = 12  # rounds of pushing apart, after which units that spawned on one spot barely overlap


@njit(cache=True)
def uniform(luck: np.ndarray, low: float, high: float) -> float:
    """Knuth's 64-bit congruential generator. A battle has its own, so that it does not depend on its batch."""
    luck[0] = luck[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return low + (high - low) * (luck[0] >> np.uint64(11)) / 2.0**53


@njit(cache=True)
def distance(unit: Any, other: Any) -> float:
    return np.sqrt((other.x - unit.x) ** 2 + (other.y - unit.y) ** 2)


@njit(cache=True)
def gap(unit: Any, other: Any) -> float:
    return distance(unit, other) - unit.radius - other.radius


@njit(cache=True)
def can_hit(unit: Any, other: Any) -> bool:
    return unit.hits_air or not other.flies


@njit(cache=True)
def hit(unit: Any, other: Any) -> None:
    damage = unit.damage + unit.bonus_light * other.light + unit.bonus_armoured * other.armoured
    other.hurt += max(LEAST_DAMAGE, damage - other.armour)


@njit(cache=True)
def enemy_order(battle: np.ndarray, unit: Any) -> int:
    """The map's script: attack the nearest ally until it dies. A medivac heals its most hurt friend nearby."""
    best, lowest = -1, np.inf
    if unit.heals:
        for index in range(5, 10):
            other = battle[index]
            share = other.health / other.health_max
            if 0 < share < min(1, lowest) and not other.flies and distance(unit, other) <= HEALER_SEARCH:
                best, lowest = index, share
        return best
    if unit.target >= 0 and battle[unit.target].health > 0:
        return unit.target
    for index in range(5):
        other = battle[index]
        if other.health > 0 and distance(unit, other) < lowest:
            best, lowest = index, distance(unit, other)
    if best >= 0 and not can_hit(unit, battle[best]):  # the order fails, so it fires only at what is in reach
        best, lowest = -1, unit.reach
        for index in range(5):
            other = battle[index]
            if other.health > 0 and can_hit(unit, other) and gap(unit, other) <= lowest:
                best, lowest = index, gap(unit, other)
    return best


@njit(cache=True)
def give_orders(battle: np.ndarray, actions: np.ndarray) -> None:
    for index in range(10):
        unit, target = battle[index], -1
        if index >= 5:
            target = enemy_order(battle, unit)
        else:
            unit.action = actions[index]
            if unit.action >= 6 and (unit.heals or can_hit(unit, battle[unit.action - 1])):
                target = unit.action - (6 if unit.heals else 1)
        if target != unit.target:
            unit.target, unit.winding = target, 0


@njit(cache=True)
def pursue(unit: Any, other: Any, luck: np.ndarray) -> None:
    """One tick of an order to attack or heal."""
    apart = gap(unit, other)
    if unit.winding > 0:
        unit.winding -= TICK
        if unit.winding <= 0 and apart <= unit.reach + WIND_UP_SLACK:
            hit(unit, other)
    elif apart > unit.reach:
        share = min(unit.speed * TICK, apart) / distance(unit, other)
        unit.x, unit.y = unit.x + share * (other.x - unit.x), unit.y + share * (other.y - unit.y)
    elif unit.heals:
        healed = min(HEAL_RATE * TICK, other.health_max - other.health, HEALTH_PER_ENERGY * unit.energy)
        other.health += healed
        unit.energy -= healed / HEALTH_PER_ENERGY
    elif unit.explodes:
        unit.hurt = np.inf
    elif unit.cooldown <= 0:
        unit.cooldown += unit.period + uniform(luck, -0.0625, 0.125)
        unit.winding = unit.wind_up
        if unit.wind_up == 0:
            hit(unit, other)


@njit(cache=True)
def take_damage(battle: np.ndarray) -> None:
    """A tick's damage lands at once. A baneling that dies explodes, which may set off others."""
    exploded = True
    while exploded:
        exploded = False
        for index in range(10):
            unit = battle[index]
            if unit.hurt > 0 and unit.health > 0:
                unit.health, unit.hurt = max(0, unit.health - unit.hurt), 0
                if unit.explodes and unit.health == 0:
                    exploded = True
                    for other in battle[5:] if index < 5 else battle[:5]:
                        if not other.flies and distance(unit, other) - other.radius <= BLAST:
                            hit(unit, other)


@njit(cache=True)
def push_apart(battle: np.ndarray, luck: np.ndarray) -> None:
    for index in range(10):
        unit = battle[index]
        if unit.health <= 0:
            continue
        for later in range(index + 1, 10):
            other = battle[later]
            dx, dy, touching = other.x - unit.x, other.y - unit.y, unit.radius + other.radius
            if dx * dx + dy * dy < touching * touching and other.health > 0 and other.flies == unit.flies:
                if dx == 0 and dy == 0:
                    dx, dy = uniform(luck, -1e-3, 1e-3), uniform(luck, -1e-3, 1e-3)
                share = (touching / np.sqrt(dx * dx + dy * dy) - 1) / 2
                unit.x, unit.y = unit.x - share * dx, unit.y - share * dy
                other.x, other.y = other.x + share * dx, other.y + share * dy
        edge = unit.radius
        unit.x, unit.y = min(max(unit.x, edge), 32 - edge), min(max(unit.y, edge), 32 - edge)


@njit(cache=True)
def tick(battle: np.ndarray, luck: np.ndarray) -> None:
    for index in range(10):
        unit = battle[index]
        if unit.health <= 0:
            continue
        unit.cooldown = max(unit.cooldown, 0) - TICK  # what is left of this tick counts toward the next shot
        unit.health = min(unit.health_max, unit.health + unit.regrowth * TICK)
        unit.energy = min(ENERGY_MAX, unit.energy + ENERGY_RATE * TICK)
        if unit.target >= 0:
            if battle[unit.target].health > 0:
                pursue(unit, battle[unit.target], luck)
        else:
            unit.y += unit.speed * TICK * ((unit.action == 2) - (unit.action == 3))
            unit.x += unit.speed * TICK * ((unit.action == 4) - (unit.action == 5))
    take_damage(battle)
    push_apart(battle, luck)


@njit(cache=True)
def settle(units: np.ndarray, luck: np.ndarray) -> None:
    for row in range(len(units)):
        for _ in range(SETTLING):
            push_apart(units[row], luck[row])


@njit(cache=True)
def fight(units: np.ndarray, rows: np.ndarray, actions: np.ndarray, luck: np.ndarray) -> None:
    """One step of each of these battles."""
    for row in rows:
        give_orders(units[row], actions[row])
        for _ in range(TICKS_PER_STEP):
            tick(units[row], luck[row])
