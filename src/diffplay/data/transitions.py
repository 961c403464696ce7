"""Demonstrations as tensors, from the primary's point of view. No window crosses an episode's end.

For a team, states, actions and masks have an axis of agents before their last.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from diffplay.data.domain import Domain
from diffplay.data.episodes import Episodes, discounted
from diffplay.data.graph import Graph
from diffplay.errors import UserError


class Transitions:
    def __init__(self, episodes: Episodes, encode: Callable[[Any], Tensor], device: str = "cpu") -> None:
        primary, imitated, team = episodes.agents[episodes.primary], episodes.imitated, episodes.team
        if not len(primary.step):
            raise UserError(f"the demonstrations hold no action of the primary agent, {episodes.primary}")

        def tensor(values: Any) -> Any:
            return None if values is None else torch.from_numpy(values).to(device)

        # Each episode's states, then its final one: a row's successor is then always the next entry.
        episode, count = primary.episode, len(primary.episode_ends)
        at, finals = np.arange(len(episode)) + episode, primary.episode_ends + np.arange(count)
        self.at, self.final, self.first = map(tensor, (at, finals[episode], np.append(0, finals + 1)[episode]))
        self.rewards, self.world = tensor(primary.rewards), tensor(primary.states)
        self.terminal = tensor(primary.is_last & primary.terminated[episode])
        self.on_host: tuple[Any, np.ndarray] = primary.rewards, primary.is_last
        self.returns: dict[float, Tensor] = {}
        self.scales: dict[float, Tensor] = {}

        acting = (
            [primary] if team else [primary, *(other for other in episodes.agents.values() if other is not primary)]
        )
        features = encode(primary.final_observations[:1]).shape[1]
        world = 0 if primary.states is None else primary.states.shape[1]
        self.domain = domain = Domain(features, [track.space for track in acting], team, world)
        states = torch.empty(len(at) + count, len(imitated), domain.state.size, device=device)
        for slot, track in enumerate(imitated):
            states[self.at, slot] = domain.named(encode(track.observations), slot)
            states[tensor(finals), slot] = domain.named(encode(track.final_observations), slot)
        domain.state.fit(states.flatten(0, 1))
        given = [track.action_mask for track in imitated if track.action_mask is not None]
        masks = np.stack(given, 1) > 0 if given else None

        if team:
            coded = domain.action.fit_encode(np.concatenate([track.actions for track in imitated]))
            self.actions = [torch.stack(coded.chunk(len(imitated)), 1).to(device)]
            self.states, self.legal = states, tensor(masks)
            self.graph = Graph.read(team, [track.observations[:] for track in imitated], device)
        else:
            self.actions = []
            for code, track in zip(domain.actions, acting, strict=True):
                with_zeros = torch.cat([code.fit_encode(track.actions), torch.zeros(1, code.size)])
                self.actions.append(with_zeros[track.latest_rows(primary)].to(device))
            self.states, self.legal = states[:, 0], None if masks is None else tensor(masks[:, 0])
        domain.to(device)

    def __len__(self) -> int:
        return len(self.at)

    def __getitem__(self, rows: Tensor) -> Batch:
        return Batch(self, rows)

    def returns_to_go(self, discount: float) -> Tensor:
        if discount not in self.returns:
            device = self.require("rewards").device
            self.returns[discount] = torch.from_numpy(discounted(*self.on_host, discount)).to(device)
        return self.returns[discount]

    def usual_return(self, discount: float) -> Tensor:
        if discount not in self.scales:
            self.scales[discount] = self.returns_to_go(discount).square().mean().sqrt().clamp(min=1e-6)
        return self.scales[discount]

    def require(self, name: str) -> Tensor:
        if getattr(self, name) is None:
            raise UserError(f"this method needs the demonstrations' {name}, and they have none")
        return getattr(self, name)


@dataclass(frozen=True)
class Batch:
    """Some of the primary's decisions. Each part is gathered only if a method asks for it."""

    data: Transitions
    rows: Tensor

    @property
    def state(self) -> Tensor:
        """[batch, features]"""
        return self.data.states[self.data.at[self.rows]]

    @property
    def action(self) -> Tensor:
        """[batch, size] the primary's action, coded."""
        return self.data.actions[0][self.rows]

    @property
    def actions(self) -> list[Tensor]:
        """Every agent's action, the primary's first."""
        return [actions[self.rows] for actions in self.data.actions]

    @property
    def legal(self) -> Tensor | None:
        return None if self.data.legal is None else self.data.legal[self.rows]

    @property
    def next_legal(self) -> Tensor | None:
        """At the next decision. No mask is recorded after the last one, so there every choice is allowed."""
        legal = Batch(self.data, (self.rows + 1) % len(self.data)).legal
        return None if legal is None else legal | self.last[:, None]

    @property
    def age(self) -> Tensor:
        """[batch] how many decisions of the episode came before."""
        return self.data.at[self.rows] - self.data.first[self.rows]

    @property
    def last(self) -> Tensor:
        return self.data.at[self.rows] + 1 == self.data.final[self.rows]

    @property
    def reward(self) -> Tensor:
        return self.data.require("rewards")[self.rows]

    def return_to_go(self, discount: float) -> Tensor:
        return self.data.returns_to_go(discount)[self.rows]

    def backed_up(self, next_value: Tensor, discount: float) -> Tensor:
        """[batch] the reward, in units of a usual return, plus what follows unless the rules end the episode."""
        reward = self.reward / self.data.usual_return(discount)
        return reward + discount * ~self.data.terminal[self.rows] * next_value

    @property
    def world(self) -> Tensor:
        """[batch, size] the state of the whole game, which is not there in play."""
        return self.data.require("world")[self.rows]

    @property
    def graph(self) -> Graph:
        return Graph(*(part[self.rows] for part in self.data.graph))

    def onward(self, length: int) -> Batch:
        """[length, batch] each row and those after it.

        So that all rows count alike, these run on into the next episode, where `age` tells a memory to reset.
        """
        return Batch(self.data, (self.rows + torch.arange(length, device=self.rows.device)[:, None]) % len(self.data))

    def _window(self, start: int, stop: int) -> Tensor:
        return self.data.at[self.rows, None] + torch.arange(start, stop, device=self.rows.device)

    def past(self, length: int) -> Tensor:
        """[batch, length, features] the states up to this one, with zeros before the episode's start (G.1)."""
        index, first = self._window(1 - length, 1), self.data.first[self.rows, None]
        states = self.data.states[index.maximum(first)]
        return states * (index >= first).view(*index.shape, *[1] * (states.ndim - 2))

    def future(self, length: int) -> Tensor:
        """[batch, length, features] the states from this one on. After the episode's end, its final state stays."""
        return self.data.states[self._window(0, length).minimum(self.data.final[self.rows, None])]
