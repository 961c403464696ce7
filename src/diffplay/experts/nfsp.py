"""RLCard's Neural Fictitious Self-Play (Heinrich and Silver, 2016), the paper's Hold'em expert."""

import json
import random
from contextlib import redirect_stdout
from copy import copy, deepcopy
from io import StringIO
from typing import Any

import numpy as np
import rlcard
import torch
from rlcard.agents import dqn_agent, nfsp_agent
from rlcard.agents.nfsp_agent import NFSPAgent
from rlcard.utils import reorganize
from torch import nn

from diffplay.experts.players import Checkpoint, network_recipe
from diffplay.experts.rounds import train_in_rounds
from diffplay.games.base import Game
from diffplay.seeding import draw_seed, stream
from diffplay.settings import Count, ExpertSettings, Memory, Positive, Rows, Share, Size


class Settings(ExpertSettings):
    hands: Count = 60_000
    width: Size = 64
    anticipation: Share = 0.5  # the share of hands played by the best response rather than the average policy
    train_every: Count = 64  # decisions between gradient steps
    batch: Rows = 256
    memory: Memory = 50_000  # decisions in each of the two buffers
    lr_response: Positive = 1e-3
    lr_average: Positive = 2e-3
    target_every: Count = 100  # gradient steps between copies of the target network
    epsilon: Share = 0.2  # the best response's share of random moves, which falls to zero


def average_policy(agent: NFSPAgent) -> nn.Module:
    """The agent's network with the batch normalisation of its input folded into the first layer."""
    _, norm, first, *rest = deepcopy(agent.policy_network.mlp)
    scale = norm.weight / (norm.running_var + norm.eps).sqrt()
    first.bias.data = first(norm.bias - norm.running_mean * scale).detach()
    first.weight.data *= scale.detach()
    return nn.Sequential(first, *rest)


def make_agent(env: Any, settings: Settings, device: str) -> NFSPAgent:
    return NFSPAgent(
        num_actions=env.num_actions,
        state_shape=env.state_shape[0],
        hidden_layers_sizes=[settings.width] * 2,
        q_mlp_layers=[settings.width] * 2,
        anticipatory_param=settings.anticipation,
        train_every=settings.train_every,
        q_train_every=settings.train_every,
        batch_size=settings.batch,
        q_batch_size=settings.batch,
        q_replay_memory_init_size=settings.batch,
        reservoir_buffer_capacity=settings.memory,
        q_replay_memory_size=settings.memory,
        rl_learning_rate=settings.lr_response,
        sl_learning_rate=settings.lr_average,
        q_update_target_estimator_every=settings.target_every,
        q_discount_factor=1.0,
        q_epsilon_start=settings.epsilon,
        q_epsilon_decay_steps=5 * settings.hands,  # about the number of decisions
        device=torch.device(device),
    )


def as_columns(rows: list[Any]) -> list[Any]:
    """Far quicker to store than a buffer's many small tuples."""
    return [
        np.array(each) if isinstance(each[0], np.ndarray) else json.dumps(each, default=lambda number: number.item())
        for each in zip(*rows, strict=True)
    ]


def as_rows(kind: type, columns: list[Any]) -> list[Any]:
    read = (json.loads(each) if isinstance(each, str) else each for each in columns)
    return [kind(*row) for row in zip(*read, strict=True)]


class Progress:
    """All that a hand changes. RLCard's own checkpoint loses the best response when it is loaded."""

    def __init__(self, agent: NFSPAgent, env: Any) -> None:
        self.agent, self.response, self.reservoir = agent, agent._rl_agent, agent._reservoir_buffer
        self.streams = [env.np_random, np.random]

    def learners(self) -> list[Any]:
        response = self.response
        networks = [self.agent.policy_network, response.q_estimator.qnet, response.target_estimator.qnet]
        return [*networks, self.agent.policy_network_optimizer, response.q_estimator.optimizer]

    def state_dict(self) -> dict[str, Any]:
        return {
            "learners": [each.state_dict() for each in self.learners()],
            "memories": [as_columns(self.response.memory.memory), as_columns(self.reservoir._data)],
            "counts": [self.agent.total_t, self.response.total_t, self.response.train_t, self.reservoir._add_calls],
            "streams": [random.getstate(), *(each.get_state() for each in self.streams)],
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        for learner, saved in zip(self.learners(), state["learners"], strict=True):
            learner.load_state_dict(saved)
        kinds = [dqn_agent.Transition, nfsp_agent.Transition]
        self.response.memory.memory, self.reservoir._data = map(as_rows, kinds, state["memories"], strict=True)
        self.agent.total_t, self.response.total_t, self.response.train_t, self.reservoir._add_calls = state["counts"]
        random.setstate(state["streams"][0])
        for source, saved in zip(self.streams, state["streams"][1:], strict=True):
            source.set_state(saved)


def train(game: Game, settings: Settings, device: str) -> list[Checkpoint]:
    seed = draw_seed(stream("experts", settings.seed))
    # RLCard draws from the global generators. Its own set_seed misses a torch that was installed from a file.
    for set_seed in (torch.manual_seed, np.random.seed, random.seed):
        set_seed(seed)
    env = rlcard.make("limit-holdem", {"seed": seed})
    agent = make_agent(env, settings, device)
    seats = [agent, copy(agent)]  # they share networks and memories, and each picks its own policy for a hand
    env.set_agents(seats)

    def play_and_learn(number: int) -> None:
        for seat in seats:
            seat.sample_episode_policy()
        env.game.history_raise_nums = [0] * 4  # else a hand's first observation shows the last hand's raises
        with redirect_stdout(StringIO()):  # it prints at every update
            for decisions in reorganize(*env.run(is_training=True)):
                for decision in decisions:
                    agent.feed(decision)

    def after(done: int) -> Checkpoint:
        return Checkpoint(done, network_recipe(dict.fromkeys(game.agents, average_policy(agent))))

    return train_in_rounds("NFSP", settings.hands, settings.checkpoints, play_and_learn, after, Progress(agent, env))
