"""Demonstrations as tensors, from the primary's point of view. No window crosses an episode's end."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from diffplay.data.domain import Domain
from diffplay.data.episodes import Episodes
from diffplay.errors import UserError


class Transitions:
    def __init__(self, episodes: Episodes, encode: Callable[[Any], Tensor], device: str = "cpu") -> None:
        primary = episodes.agents[episodes.primary]
        if not len(primary.step):
            raise UserError(f"the demonstrations hold no action of the primary agent, {episodes.primary}")
        tracks = [primary, *(track for track in episodes.agents.values() if track is not primary)]
        # Each episode's states, then its final one: a row's successor is then always the next entry.
        episode, count = primary.episode, len(primary.episode_ends)
        at = np.arange(len(episode)) + episode
        finals = primary.episode_ends + np.arange(count)
        states = torch.cat([encode(primary.observations), encode(primary.final_observations)]).cpu()
        states = states[np.argsort(np.concatenate([at, finals]))]

        self.domain = Domain(states.shape[1], [track.space for track in tracks])
        self.domain.state.fit(states)
        self.actions = []
        for code, track in zip(self.domain.actions, tracks, strict=True):
            with_zeros = torch.cat([code.fit_encode(track.actions), torch.zeros(1, code.size)])
            self.actions.append(with_zeros[track.latest_rows(primary)].to(device))
        self.domain.to(device)
        self.states = states.to(device)
        self.at, self.final, self.first = (
            torch.from_numpy(index).to(device) for index in (at, finals[episode], np.append(0, finals + 1)[episode])
        )
        self.legal = None if primary.action_mask is None else torch.from_numpy(primary.action_mask).bool().to(device)

    def __len__(self) -> int:
        return len(self.at)

    def __getitem__(self, rows: Tensor) -> "Batch":
        return Batch(self, rows)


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

    def _window(self, start: int, stop: int) -> Tensor:
        return self.data.at[self.rows, None] + torch.arange(start, stop, device=self.rows.device)

    def past(self, length: int) -> Tensor:
        """[batch, length, features] the states up to this one, with zeros before the episode's start (G.1)."""
        index, first = self._window(1 - length, 1), self.data.first[self.rows, None]
        return self.data.states[index.maximum(first)] * (index >= first)[..., None]

    def future(self, length: int) -> Tensor:
        """[batch, length, features] the states from this one on. After the episode's end, its final state stays."""
        return self.data.states[self._window(0, length).minimum(self.data.final[self.rows, None])]
