"""Behaviour cloning: a three-layer MLP (DDGIL 3.1 and E.2), or OG-MARL's recurrent network. A team shares one."""

import torch
from torch import Tensor

from diffplay.data.domain import Domain
from diffplay.data.transitions import Batch
from diffplay.methods.base import Method, Moment, cloning_loss
from diffplay.nets.mlp import mlp
from diffplay.nets.recurrent import Recurrent
from diffplay.settings import NetworkSettings, Sequence


class Settings(NetworkSettings):
    seats = ("one", "team")
    sequence: Sequence | None = None  # if given, the network is recurrent, and a batch holds sequences of this length


class BC(Method):
    def __init__(self, settings: Settings, domain: Domain) -> None:
        super().__init__(settings, domain)
        inputs, width, outputs = domain.state.size, settings.width, domain.action.size
        self.memory = width if settings.sequence else 0
        self.policy = Recurrent(inputs, width, outputs) if settings.sequence else mlp(inputs, width, width, outputs)

    def loss(self, batch: Batch) -> Tensor:
        if self.settings.sequence:
            batch = batch.onward(self.settings.sequence)
            predicted = self.policy(batch.state, batch.age == 0)
        else:
            predicted = self.policy(batch.state)
        return cloning_loss(predicted, batch.action, self.domain.action, batch.legal)  # Eq 1

    def act(self, now: Moment, generator: torch.Generator) -> Tensor:
        return self.policy.step(now.state, now.memory) if isinstance(self.policy, Recurrent) else self.policy(now.state)
