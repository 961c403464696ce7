"""The simulator as a PettingZoo AEC environment. An episode is one rally."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from diffplay.errors import UserError, require_known
from diffplay.games.badminton.court import ACTIONS, CHOICES, ROLES
from diffplay.games.base import Game


class RallyEnv(AECEnv):
    """An action is a pair: the shot, and four numbers. `reset` takes options={"server": "player" or "opponent"}."""

    metadata: ClassVar[dict[str, Any]] = {"name": "badminton_v0", "render_modes": []}

    def __init__(self, game: Game) -> None:
        super().__init__()
        self.game, self.possible_agents, self.rng = game, list(ROLES), np.random.default_rng()
        self.observation_spaces = {role: spaces.Box(-np.inf, np.inf, (CHOICES + 6,)) for role in ROLES}
        self.action_spaces = {
            role: spaces.Tuple([spaces.Discrete(CHOICES), spaces.Box(ACTIONS.low[0], ACTIONS.high[0], (4,))])
            for role in ROLES
        }

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self.rng = self.rng if seed is None else np.random.default_rng(seed)
        self.agent_selection = (options or {}).get("server", ROLES[0])
        require_known("server", self.agent_selection, ROLES)
        self.game.reset_to(np.array([ROLES.index(self.agent_selection)]), self.rng)
        self.agents = list(ROLES)
        self.rewards, self._cumulative_rewards = dict.fromkeys(ROLES, 0.0), dict.fromkeys(ROLES, 0.0)
        self.terminations, self.truncations = dict.fromkeys(ROLES, False), dict.fromkeys(ROLES, False)
        self.infos: dict[str, dict[str, Any]] = {role: {} for role in ROLES}

    def observe(self, agent: str) -> np.ndarray:
        return self.game.observe(agent, np.arange(1))[0]

    def step(self, action: Any) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            return self._was_dead_step(action)
        try:
            shot, numbers = action
            stroke = np.append(float(shot), np.asarray(numbers, float).reshape(4))[None]
        except TypeError, ValueError:
            raise UserError(f"an action is a pair of a shot and four numbers, not {action!r}") from None
        self.rewards = {role: float(reward[0]) for role, reward in self.game.step(dict.fromkeys(ROLES, stroke)).items()}
        self._accumulate_rewards()
        self.agent_selection = ROLES[1 - ROLES.index(self.agent_selection)]
        if not self.game.acting(self.agent_selection)[0]:
            self.terminations = dict.fromkeys(ROLES, bool(self.game.terminated[0]))
            self.truncations = dict.fromkeys(ROLES, not self.game.terminated[0])
            facts = {name: values[0].item() for name, values in self.game.facts().items()}
            self.infos = {role: facts.copy() for role in ROLES}
