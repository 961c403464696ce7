"""A mixture of diagonal Gaussians, as a network's head."""

import math

import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from diffplay.nets.mlp import mlp


class Mixture(nn.Module):
    def __init__(self, inputs: int, width: int, size: int, components: int, least_spread: float) -> None:
        super().__init__()
        self.size, self.least_spread = size, least_spread
        self.net = mlp(inputs, width, components * (1 + 2 * size))

    def forward(self, given: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Log weights [batch, components], then means and spreads [batch, components, size]."""
        logits, means, spreads = (
            self.net(given).unflatten(1, (-1, 1 + 2 * self.size)).split([1, self.size, self.size], 2)
        )
        return logits[..., 0].log_softmax(1), means, self.least_spread + softplus(spreads)

    def surprise(self, given: Tensor, values: Tensor) -> Tensor:
        """[batch] the negative log-likelihood."""
        log_weights, means, spreads = self(given)
        log_densities = -((values[:, None] - means) / spreads).square() / 2 - spreads.log() - math.log(math.tau) / 2
        return -(log_weights + log_densities.sum(2)).logsumexp(1)

    def sample(self, given: Tensor, generator: torch.Generator) -> Tensor:
        log_weights, means, spreads = self(given)
        chosen = torch.arange(len(given)), torch.multinomial(log_weights.exp(), 1, generator=generator)[:, 0]
        return torch.normal(means[chosen], spreads[chosen], generator=generator)
