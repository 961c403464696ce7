"""The Method interface."""

from abc import ABC, abstractmethod
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from diffplay.data.domain import ActionCode, Domain
from diffplay.data.transitions import Batch
from diffplay.training import Phase


class Method(nn.Module, ABC):
    history = 1  # how many of the latest states `act` is given

    def __init__(self, settings: Any, domain: Domain) -> None:
        super().__init__()
        self.settings, self.domain = settings, domain

    @abstractmethod
    def loss(self, batch: Batch) -> Tensor: ...

    @abstractmethod
    def act(self, states: Tensor, generator: torch.Generator) -> Tensor:
        """[batch, history, features] -> [batch, size] the primary's action, coded. Its best legal choice is played."""

    def phases(self) -> list[Phase]:
        """What to train, in order."""
        return [Phase("policy", self, self.loss, self.settings.train)]

    def prepare(self) -> None:
        """Called before episodes start, for work that `act` should not repeat."""


def masked_logits(predicted: Tensor, code: ActionCode, legal: Tensor | None) -> Tensor:
    logits = predicted[:, : code.choices].float()
    return logits if legal is None else logits.masked_fill(~legal, -1e9)


def cloning_loss(predicted: Tensor, action: Tensor, code: ActionCode, legal: Tensor | None = None) -> Tensor:
    """DDGIL's Eq 1: cross-entropy on the choice, plus squared error on the real numbers."""
    loss = (predicted - action)[:, code.choices :].square().sum(1).mean()
    if code.choices:
        chosen = (action[:, : code.choices] > 0).float()  # all zero for an agent that has yet to act
        loss = loss + cross_entropy(masked_logits(predicted, code, legal), chosen)
    return loss
