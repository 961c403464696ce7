"""The multilayer perceptron."""

from itertools import pairwise

from torch import nn


def mlp(*sizes: int, activation: type[nn.Module] = nn.ReLU) -> nn.Sequential:
    """Linear layers of these sizes, from the input's to the output's, with the activation between them."""
    layers = [layer for inputs, outputs in pairwise(sizes) for layer in (nn.Linear(inputs, outputs), activation())]
    return nn.Sequential(*layers[:-1])
