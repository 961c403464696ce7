"""Behaviour cloning (DDGIL 3.1 and E.2): a three-layer MLP from the state to the action."""

import torch
from torch import Tensor

from diffplay.data.domain import Domain
from diffplay.data.transitions import Batch
from diffplay.methods.base import Method, cloning_loss
from diffplay.nets.mlp import mlp
from diffplay.settings import NetworkSettings


class Settings(NetworkSettings):
    pass


class BC(Method):
    def __init__(self, settings: Settings, domain: Domain) -> None:
        super().__init__(settings, domain)
        self.policy = mlp(domain.state.size, settings.width, settings.width, domain.action.size)

    def loss(self, batch: Batch) -> Tensor:
        return cloning_loss(self.policy(batch.state), batch.action, self.domain.action, batch.legal)  # Eq 1

    def act(self, states: Tensor, generator: torch.Generator) -> Tensor:
        return self.policy(states[:, -1])
