"""Who is on a team, and who can see whom, read from the members' own observations."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from diffplay.games.base import Team


class Graph(NamedTuple):
    classes: Tensor  # [batch, agents, classes] one-hot, or all false for an agent that is out of the game
    sight: Tensor  # [batch, agents, agents] whether the first sees the second

    @classmethod
    def read(cls, team: Team, observations: list[np.ndarray], device: str) -> Graph:
        """`observations` are each member's [batch, features], as the game gives them."""
        classes = [seen[:, team.class_columns] > 0.5 for seen in observations]
        sight = [team.sight(slot, seen) for slot, seen in enumerate(observations)]
        return cls(*(torch.from_numpy(np.stack(flags, 1)).to(device) for flags in (classes, sight)))

    @property
    def alive(self) -> Tensor:
        return self.classes.any(2)

    @property
    def complete(self) -> Tensor:
        """[batch, agents, agents] every pair of different living agents."""
        others = ~torch.eye(self.sight.shape[1], dtype=torch.bool, device=self.sight.device)
        return self.alive[:, :, None] & self.alive[:, None] & others
