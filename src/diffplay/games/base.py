"""The Game interface: many copies of a game, stepped at once."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

PerAgent = dict[str, np.ndarray]


@dataclass(frozen=True)
class ActionSpace:
    """A choice among `choices`, real numbers between `low` and `high`, or both.

    A batch of plain choices is an integer vector. Any other batch is a float matrix whose first column is the
    choice, if there is one, and whose other columns are the real numbers.
    """

    choices: int = 0
    low: tuple[float, ...] = ()
    high: tuple[float, ...] = ()

    @property
    def size(self) -> int:
        """The length of an action with its choice written one-hot."""
        return self.choices + len(self.low)

    def join(self, choice: np.ndarray | None, reals: np.ndarray) -> np.ndarray:
        if choice is None:
            return reals.astype(np.float32)
        return np.column_stack([choice, reals]).astype(np.float32) if self.low else choice

    def split(self, actions: np.ndarray) -> tuple[np.ndarray | None, np.ndarray]:
        columns = actions[:, None] if actions.ndim == 1 else actions
        return (columns[:, 0].astype(np.int64), columns[:, 1:]) if self.choices else (None, columns)

    def as_gymnasium(self, action: np.ndarray) -> Any:
        """One action as a Discrete, a Box or a Tuple of the two holds it."""
        if not self.low:
            return int(action)
        reals, middle = action[bool(self.choices) :], np.add(self.low, self.high, dtype=action.dtype) / 2
        past = (reals < self.low) | (reals > self.high)  # a float64 bound, by rounding to float32
        reals = np.where(past, np.nextafter(reals, middle), reals)
        return (int(action[0]), reals) if self.choices else reals

    def zeros(self, copies: int) -> np.ndarray:
        return self.join(np.zeros(copies, np.int64) if self.choices else None, np.zeros((copies, len(self.low))))

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any]) -> ActionSpace:
        return cls(int(plain["choices"]), tuple(map(float, plain["low"])), tuple(map(float, plain["high"])))


class Actions(NamedTuple):
    """What decides whether a method can play a game."""

    reals: bool = False  # whether any agent's action has real numbers
    alike: bool = True  # whether there are two or more agents, all with as many choices and real numbers

    @classmethod
    def of(cls, spaces: list[ActionSpace]) -> Actions:
        kinds = {(space.choices, len(space.low)) for space in spaces}
        return cls(any(space.low for space in spaces), len(spaces) > 1 and len(kinds) == 1)


@dataclass(frozen=True)
class Agent:
    actions: ActionSpace
    kind: str  # agents of one kind are interchangeable, so one expert network can play them all


@dataclass(frozen=True)
class Team:
    """Agents that one method plays together. They act at every step, and their observations have one layout."""

    members: tuple[str, ...]
    class_columns: tuple[int, ...]  # a member's class, one-hot; all zero once it is out of the game
    sight_columns: tuple[int, ...]  # whether it sees each of the others, in order

    def sight(self, slot: int, observations: np.ndarray) -> np.ndarray:
        """[rows, members] whom the member in this slot sees, from its own observations."""
        return np.insert(observations[:, self.sight_columns] > 0.5, slot, False, axis=1)

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any] | None) -> Team | None:
        return cls(**{key: tuple(values) for key, values in plain.items()}) if plain else None


class Restarted(Exception):
    """Raised by a game that has crashed, and has put the same episodes back at their start."""


class Game(ABC):
    """A batch of episodes that start together. A copy that ends waits, showing its last state, for the others.

    `rows` are the indices of the copies that a call is about.
    """

    name = ""  # in the catalogue
    agents: dict[str, Agent]
    primary: str  # the agent that methods imitate and scores are about
    team: Team | None = None  # if there is one, methods imitate all of it, the primary included
    scenarios: tuple[str, ...] = ()  # kinds of start, of which an evaluation plays equally many
    engine = ""  # what runs the game, where every output must say so
    cooperative = False
    allies: tuple[str, ...] = ()  # where agents compete, those on the primary's side
    film: list[np.ndarray]  # in a game that was made to draw itself, the first copy's pictures since the last reset
    fps = 10
    ties_win = False  # whether equal returns are a win for the primary rather than a draw
    longest = 0  # the most steps that an episode can have, if that is known
    max_copies = 10_000  # a longer run is played in several batches
    terminated: np.ndarray  # [copies] whether the rules, rather than a time limit, ended the episode

    @abstractmethod
    def reset(self, copies: int, rng: np.random.Generator) -> None: ...

    def reset_to(self, scenarios: np.ndarray, rng: np.random.Generator) -> None:
        """`reset`, with a copy for each of these indices into the game's scenarios."""
        raise NotImplementedError

    @abstractmethod
    def acting(self, agent: str) -> np.ndarray:
        """[copies] where it is this agent's turn. An episode is over when it is nobody's."""

    @abstractmethod
    def observe(self, agent: str, rows: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def step(self, actions: PerAgent) -> PerAgent:
        """Apply each agent's actions [copies, ...] where it is acting, and return its rewards [copies]."""

    def legal(self, agent: str, rows: np.ndarray) -> np.ndarray | None:
        """[rows, choices] the choices allowed, or None in a game without masks."""
        return None

    def state(self, agent: str, rows: np.ndarray) -> np.ndarray:
        """What an expert may read in place of the observation, such as an emulator's memory."""
        return self.observe(agent, rows)

    def ended(self, agent: str) -> np.ndarray:
        """[copies] `terminated`, for one agent, which may have left before the others."""
        return self.terminated.copy()

    def observation_shapes(self) -> dict[str, tuple[int, ...]]:
        """This and `in_turns` start an episode to find out."""
        self.reset(1, np.random.default_rng(0))
        return {agent: self.observe(agent, np.arange(1)).shape[1:] for agent in self.agents}

    def in_turns(self) -> bool:
        self.reset(1, np.random.default_rng(0))
        return sum(bool(self.acting(agent)[0]) for agent in self.agents) == 1 < len(self.agents)

    def facts(self) -> dict[str, np.ndarray]:
        """Columns [copies] about the episodes just ended. A `result` here replaces the one that returns imply."""
        return {}

    @property
    def imitated(self) -> tuple[str, ...]:
        return self.team.members if self.team else (self.primary,)

    @property
    def needs_opponents(self) -> bool:
        """Whether a method leaves any seat for an expert."""
        return len(self.imitated) < len(self.agents)


def kind_of(name: str) -> str:
    """PettingZoo names its agents <kind>_<number>."""
    return name.rpartition("_")[0] or name


def best_legal(preference: np.ndarray, legal: np.ndarray | None) -> np.ndarray:
    """[batch, choices] -> [batch] the most preferred of the choices allowed."""
    return (preference if legal is None else np.where(legal, preference, -np.inf)).argmax(1)
