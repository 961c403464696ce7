"""Any PettingZoo environment, parallel or turn-based, behind the Game interface: one environment per copy."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from diffplay.errors import UserError
from diffplay.games.base import ActionSpace, Agent, Game, PerAgent, kind_of
from diffplay.seeding import draw_seed


def split_observation(seen: Any) -> tuple[np.ndarray, np.ndarray | None]:
    """An observation as PettingZoo gives it -> the array, and the mask of legal choices if there is one."""
    if isinstance(seen, Mapping):
        mask = seen.get("action_mask")
        return np.asarray(seen["observation"]), None if mask is None else np.asarray(mask, bool)
    return np.asarray(seen), None


def action_space(space: Any) -> ActionSpace:
    from gymnasium.spaces import Box, Discrete

    if isinstance(space, Discrete) and space.start == 0:
        return ActionSpace(int(space.n))
    if isinstance(space, Box) and len(space.shape) == 1:
        return ActionSpace(low=tuple(space.low.tolist()), high=tuple(space.high.tolist()))
    raise UserError(f"actions must be Discrete from 0 or a one-dimensional Box, not {space}")


class ParallelCopy:
    """One episode of an environment in which all agents act at once."""

    def __init__(self, env: Any) -> None:
        self.env = env

    def reset(self, seed: int) -> None:
        self.seen = dict(self.env.reset(seed=seed)[0])
        self.turn, self.terminated = list(self.env.agents), False

    def observe(self, agent: str) -> Any:
        return self.seen[agent]

    def step(self, actions: dict[str, Any]) -> Mapping[str, float]:
        seen, rewards, terminated, truncated, _ = self.env.step(actions)
        self.seen.update(seen)
        self.turn = [agent for agent in self.env.agents if not (terminated[agent] or truncated[agent])]
        self.terminated = all(terminated.values())
        return rewards


class TurnCopy:
    """One episode of an environment in which agents take turns (AEC)."""

    def __init__(self, env: Any) -> None:
        self.env = env

    def reset(self, seed: int) -> None:
        self.env.reset(seed=seed)
        self.last_seen: dict[str, Any] = {}
        self.turn, self.terminated = [self.env.agent_selection], False

    def observe(self, agent: str) -> Any:
        return self.last_seen[agent] if agent in self.last_seen else self.env.observe(agent)

    def step(self, actions: dict[str, Any]) -> Mapping[str, float]:
        env = self.env
        env.step(actions[env.agent_selection])
        rewards = dict(env.rewards)
        # An agent that is done gets one more turn, in which it must pass.
        while env.agents and (env.terminations[agent := env.agent_selection] or env.truncations[agent]):
            self.last_seen[agent], self.terminated = env.observe(agent), env.terminations[agent]
            env.step(None)
        self.turn = [env.agent_selection] if env.agents else []
        return rewards


class PettingZooGame(Game):
    max_copies = 250  # an environment can hold megabytes

    def __init__(self, make_env: Callable[[], Any]) -> None:
        from pettingzoo import ParallelEnv  # late, as the twins do not need it

        env = make_env()
        self.make_env = make_env
        self.wrap: type[ParallelCopy | TurnCopy] = ParallelCopy if isinstance(env, ParallelEnv) else TurnCopy
        self.pool = [self.wrap(env)]
        self.agents = {name: Agent(action_space(env.action_space(name)), kind_of(name)) for name in env.possible_agents}
        self.primary = env.possible_agents[0]
        self.masked = {
            name: "action_mask" in getattr(env.observation_space(name), "spaces", ()) for name in self.agents
        }

    def reset(self, copies: int, rng: np.random.Generator) -> None:
        self.pool += [self.wrap(self.make_env()) for _ in range(copies - len(self.pool))]
        self.copies = self.pool[:copies]
        for copy in self.copies:
            copy.reset(draw_seed(rng))
        self.terminated = np.zeros(copies, bool)
        self.seen: dict[tuple[str, int], tuple[np.ndarray, Any]] = {}

    def acting(self, agent: str) -> np.ndarray:
        return np.array([agent in copy.turn for copy in self.copies])

    def _look(self, agent: str, row: int) -> tuple[np.ndarray, Any]:
        """Observation and mask come from one call, so it is kept until the next step."""
        if (agent, row) not in self.seen:
            self.seen[agent, row] = split_observation(self.copies[row].observe(agent))
        return self.seen[agent, row]

    def observe(self, agent: str, rows: np.ndarray) -> np.ndarray:
        return np.array([self._look(agent, row)[0] for row in rows.tolist()])

    def legal(self, agent: str, rows: np.ndarray) -> np.ndarray | None:
        return np.array([self._look(agent, row)[1] for row in rows.tolist()]) if self.masked[agent] else None

    def step(self, actions: PerAgent) -> PerAgent:
        rewards = {agent: np.zeros(len(self.copies)) for agent in self.agents}
        for row, copy in enumerate(self.copies):
            if copy.turn:
                for agent, reward in copy.step({agent: actions[agent][row] for agent in copy.turn}).items():
                    rewards[agent][row] = reward
                self.terminated[row] = copy.terminated and not copy.turn
        self.seen.clear()
        return rewards
