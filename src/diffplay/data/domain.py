"""How states and actions look to a method: vectors of about unit size, with the range that the data covers."""

import numpy as np
import torch
from torch import Tensor, nn

from diffplay.games.base import ActionSpace, Team, best_legal


class Range(nn.Module):
    low: Tensor
    high: Tensor

    def __init__(self, size: int) -> None:
        super().__init__()
        self.size = size
        self.register_buffer("low", torch.zeros(size))
        self.register_buffer("high", torch.zeros(size))

    def fit(self, values: Tensor) -> None:
        if len(values):
            self.low, self.high = values.amin(0), values.amax(0)


class ActionCode(Range):
    """An action as a vector: its choice one-hot as ±1, then its real numbers scaled from the data's range to ±1."""

    def __init__(self, space: ActionSpace) -> None:
        super().__init__(space.size)
        self.space, self.choices = space, space.choices
        self.reals = Range(len(space.low))

    def fit_encode(self, actions: np.ndarray) -> Tensor:
        choice, real_numbers = self.space.split(actions)
        reals = torch.from_numpy(real_numbers).float()
        self.reals.fit(reals)
        code = 2 * (reals - self.reals.low) / (self.reals.high - self.reals.low).clamp(min=1e-9) - 1
        if choice is not None:
            code = torch.cat([2 * torch.eye(self.choices)[choice] - 1, code], 1)
        self.fit(code)
        return code

    def decode(self, code: Tensor, legal: np.ndarray | None) -> np.ndarray:
        """The best legal choice, and real numbers within the space's bounds."""
        share = (code[:, self.choices :].float() + 1) / 2
        reals = torch.lerp(self.reals.low, self.reals.high, share).cpu().numpy().clip(self.space.low, self.space.high)
        if not self.choices:
            return self.space.join(None, reals)
        return self.space.join(best_legal(code[:, : self.choices].float().cpu().numpy(), legal), reals)


class Domain(nn.Module):
    """The primary's state, and every agent's actions, the primary's first. A team's members share one of each."""

    def __init__(self, features: int, spaces: list[ActionSpace], team: Team | None = None, world: int = 0) -> None:
        super().__init__()
        self.team, self.world = team, world  # the size of the whole game's state, where the data has it
        self.names = len(team.members) if team else 0
        self.state = Range(self.names + features)
        self.actions = [ActionCode(space) for space in spaces]
        self._codes = nn.ModuleList(self.actions)

    def named(self, encoded: Tensor, slot: int) -> Tensor:
        """[rows, features] -> the state: in a team it starts with the member's slot, one-hot."""
        name = torch.arange(self.names, device=encoded.device) == slot
        return torch.cat([name.expand(len(encoded), -1), encoded], 1)

    @property
    def action(self) -> ActionCode:
        return self.actions[0]

    @property
    def action_sizes(self) -> list[int]:
        return [code.size for code in self.actions]

    def joint_bounds(self) -> tuple[Tensor, Tensor]:
        return torch.cat([code.low for code in self.actions]), torch.cat([code.high for code in self.actions])
