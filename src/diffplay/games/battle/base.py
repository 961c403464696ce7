"""What the simulator and the real game share: five agents, and the arrays that SMACv2 gives them."""

from abc import abstractmethod

import numpy as np

from diffplay.games.base import ActionSpace, Agent, Game, PerAgent, Team
from diffplay.games.battle.starts import Starts, draw_starts
from diffplay.games.battle.units import MAP, TEAM, labels, natural_shares

OBSERVATION, STATE, ACTIONS = 82, 120, 11
SLOTS = {f"agent_{slot}": slot for slot in range(TEAM)}
ROSTER = Team(tuple(SLOTS), class_columns=(79, 80, 81), sight_columns=(44, 52, 60, 68))


def units_in(states: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """[rows, 120] -> for the five allies, then the five enemies: the share of health left, the place and the class."""
    allies = np.delete(states[:, :35].reshape(-1, TEAM, 7), 1, axis=2)  # less the cooldown, which enemies lack
    units = np.concatenate([allies, states[:, 35:65].reshape(-1, TEAM, 6)], 1)
    return units[..., 0], MAP * (units[..., 1:3] + 0.5), units[..., 3:].argmax(2)


class Battle(Game):
    """All five agents act at every step. A dead one sees zeros, and can only pass."""

    cooperative = True
    team = ROSTER

    def __init__(self, race: str, max_reward: float) -> None:
        self.race, self.max_reward = race, max_reward
        self.agents = dict.fromkeys(SLOTS, Agent(ActionSpace(ACTIONS), "agent"))
        self.primary = ROSTER.members[0]
        self.scenarios = labels(race)
        self.shares = natural_shares()

    @abstractmethod
    def spawn(self, starts: Starts) -> None:
        """Place the units, and fill the arrays."""

    @abstractmethod
    def advance(self, actions: np.ndarray) -> np.ndarray:
        """Play actions [copies, 5] where the battle is not over, fill the arrays, and return the rewards [copies]."""

    def reset(self, copies: int, rng: np.random.Generator) -> None:
        self.reset_to(rng.choice(len(self.shares), copies, p=self.shares), rng)

    def reset_to(self, scenarios: np.ndarray, rng: np.random.Generator) -> None:
        copies, self.dealt = len(scenarios), scenarios
        self.observations = np.zeros((copies, TEAM, OBSERVATION), np.float32)
        self.states = np.zeros((copies, STATE), np.float32)
        self.masks = np.zeros((copies, TEAM, ACTIONS), bool)
        self.over, self.terminated, self.won = np.zeros((3, copies), bool)
        self.steps = 0
        self.spawn(draw_starts(scenarios, rng))

    def acting(self, agent: str) -> np.ndarray:
        return ~self.over

    def observe(self, agent: str, rows: np.ndarray) -> np.ndarray:
        return self.observations[rows, SLOTS[agent]]

    def legal(self, agent: str, rows: np.ndarray) -> np.ndarray:
        return self.masks[rows, SLOTS[agent]]

    def state(self, agent: str, rows: np.ndarray) -> np.ndarray:
        return self.states[rows]

    def step(self, actions: PerAgent) -> PerAgent:
        self.steps += 1
        return dict.fromkeys(SLOTS, self.advance(np.column_stack([actions[agent] for agent in SLOTS])))

    def facts(self) -> dict[str, np.ndarray]:
        return {"team": np.array(self.scenarios)[self.dealt], "result": np.where(self.won, 1.0, -1.0)}
