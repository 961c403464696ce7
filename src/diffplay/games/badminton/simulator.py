"""Rallies, a stroke at a time. docs/badminton.md states the rules."""

from typing import Any

import numpy as np

from diffplay.errors import UserError
from diffplay.games.badminton.court import (
    ACTIONS,
    CHOICES,
    DOUBLES_WIDTH,
    HALF,
    NO_SHOT,
    OUTCOMES,
    ROLES,
    STROKE_LIMIT,
    allowed_shots,
    in_metres,
    written,
)
from diffplay.games.badminton.judge import Judge
from diffplay.games.base import Agent, Game, PerAgent

ENDINGS = ("unfinished", *OUTCOMES[1:], "illegal")  # a stroke that is returned leaves the rally unfinished
UNFINISHED, NET, OUT, WINNER, ILLEGAL = range(5)
FOOTING = np.array([(-DOUBLES_WIDTH / 2, -7.2), (DOUBLES_WIDTH / 2, 0)])  # the corners of where a player may stand
LONGEST_RUN = 4.0  # metres from the shuttle; 99% of real recoveries are within 3.9


class Badminton(Game):
    engine = "our badminton simulator"
    scenarios = ROLES  # who serves
    longest = STROKE_LIMIT

    def __init__(
        self, weights: np.ndarray, precedents: np.ndarray, services: np.ndarray, by_class: Any = False
    ) -> None:
        self.judge, self.services = Judge(weights, precedents, bool(by_class)), services
        self.agents, self.primary = dict.fromkeys(ROLES, Agent(ACTIONS, "player")), ROLES[0]

    def reset(self, copies: int, rng: np.random.Generator) -> None:
        self.reset_to(np.arange(copies) % 2, rng)

    def reset_to(self, scenarios: np.ndarray, rng: np.random.Generator) -> None:
        copies, self.server, self.rng, self.strokes = len(scenarios), scenarios, rng, 0
        self.incoming, self.places = (
            np.full(copies, NO_SHOT),
            self.services[rng.integers(len(self.services), size=copies)],
        )
        self.seen = np.zeros((2, copies, CHOICES + 6), np.float32)  # by each role, at its latest stroke
        self.seen[scenarios, np.arange(copies)] = written(self.incoming, self.places)
        self.shots, self.target = np.full((copies, STROKE_LIMIT), -1), np.zeros((copies, 2))
        self.ending, self.terminated = np.full(copies, UNFINISHED), np.zeros(copies, bool)

    @property
    def hitter(self) -> np.ndarray:
        return (self.server + self.strokes) % 2

    def acting(self, agent: str) -> np.ndarray:
        return ~self.terminated & (self.hitter == ROLES.index(agent)) & (self.strokes < STROKE_LIMIT)

    def observe(self, agent: str, rows: np.ndarray) -> np.ndarray:
        return self.seen[ROLES.index(agent), rows]

    def step(self, actions: PerAgent) -> PerAgent:
        rows, luck = np.flatnonzero(~self.terminated), self.rng.random(len(self.terminated))
        hitter = self.hitter[rows]
        played = np.stack([actions[role] for role in ROLES])[hitter, rows]
        if not (np.isfinite(played).all() and np.isin(played[:, 0], range(CHOICES)).all()):
            raise UserError(f"a stroke needs a shot from 0 to {NO_SHOT} and four finite numbers")
        shots, (targets, recoveries) = played[:, 0].astype(int), np.split(in_metres(played[:, 1:]), 2, axis=1)
        incoming, places = self.incoming[rows], self.places[rows]

        faults = [
            ~allowed_shots(incoming)[np.arange(len(rows)), shots],
            targets[:, 1] <= 0,
            (np.abs(targets) > HALF).any(1),
        ]
        ending, fair = np.select(faults, [ILLEGAL, NET, OUT]), ~np.any(faults, axis=0)
        chances = self.judge.chances(incoming[fair], places[fair], shots[fair], targets[fair])
        ending[fair] = (luck[rows[fair], None] > chances.cumsum(1)[:, :-1]).sum(1)

        run = recoveries.clip(*FOOTING) - places[:, 4:]
        recoveries = places[:, 4:] + run * LONGEST_RUN / np.linalg.norm(run, axis=1, keepdims=True).clip(LONGEST_RUN)
        self.incoming[rows], self.places[rows] = shots, -np.column_stack([places[:, 2:4], recoveries, targets])
        self.shots[rows, self.strokes], self.target[rows], self.ending[rows] = shots, targets, ending
        self.strokes += 1
        self.terminated = self.ending != UNFINISHED
        going = np.flatnonzero(~self.terminated)
        self.seen[self.hitter[going], going] = written(self.incoming[going], self.places[going])

        reward = np.zeros(len(luck))
        reward[rows] = (ending != UNFINISHED) * np.where(ending == WINNER, 1, -1) * (1 - 2 * hitter)
        return dict(zip(ROLES, (reward, -reward), strict=True))

    def facts(self) -> dict[str, np.ndarray]:
        shots = [[shot for shot in rally if shot >= 0] for rally in self.shots.tolist()]
        return rally_facts(self.server, shots, np.array(ENDINGS)[self.ending], self.target)


def rally_facts(
    server: np.ndarray, shots: list[list[int]], ending: np.ndarray, last: np.ndarray
) -> dict[str, np.ndarray]:
    """The same columns for simulated rallies and real ones. `last` is where the last stroke went."""
    lengths = np.array([len(rally) for rally in shots])
    facts = {"server": np.array(ROLES)[server], "length": lengths, "ending": ending, "x": last[:, 0], "y": last[:, 1]}
    return facts | {"shots": np.array([" ".join(map(str, rally)) for rally in shots])}
