"""DDGIL's MLP-UNet (E.3), as a stack of independent networks that run in one batched product.

Every tensor's first axis is the member of the stack.
"""

from copy import deepcopy

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm, silu


class StackedLinear(nn.Module):
    def __init__(self, members: int, inputs: int, outputs: int) -> None:
        super().__init__()
        bound = inputs**-0.5  # as in nn.Linear
        self.weight = nn.Parameter(torch.empty(members, inputs, outputs).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.empty(members, 1, outputs).uniform_(-bound, bound))

    def forward(self, x: Tensor) -> Tensor:
        return torch.baddbmm(self.bias, x, self.weight)


def activate(x: Tensor) -> Tensor:
    return silu(layer_norm(x, x.shape[-1:]))


class MlpUNet(nn.Module):
    """Five residual blocks that narrow and widen again, with a skip across each level.

    The condition and the step shift each block's input, so a condition is embedded once for all denoising steps.
    """

    def __init__(self, members: int, size: int, condition: int, width: int, steps: int) -> None:
        super().__init__()
        self.widths = [width, width // 2, width // 4, width // 2, width]
        inputs = [size, *self.widths[:-1]]
        self.read = StackedLinear(members, condition, width)
        self.reflect = StackedLinear(members, width, width)
        self.null = nn.Parameter(torch.zeros(members, 1, width))  # stands for "no condition"
        self.spread = StackedLinear(members, width, sum(self.widths))
        self.step_shifts = nn.Parameter(torch.zeros(members, steps, sum(self.widths)))
        self.resize = nn.ModuleList(StackedLinear(members, *pair) for pair in zip(inputs, self.widths, strict=True))
        self.blocks = nn.ModuleList(StackedLinear(members, each, each) for each in self.widths)
        self.write = StackedLinear(members, width, size)

    def embed(self, condition: Tensor, hidden: Tensor) -> Tensor:
        """condition [batch, features], and where to hide it [members, batch or 1] -> shifts for `forward`."""
        h = self.read(condition.expand(len(self.null), -1, -1))
        h = activate(h + self.reflect(activate(h)))
        return self.spread(torch.where(hidden[..., None], self.null.to(h.dtype), h))

    def forward(self, x: Tensor, t: Tensor, embedded: Tensor) -> Tensor:
        """x [members, batch, size] and t [batch or 1] -> [members, batch, size]"""
        shifts = embedded + self.step_shifts.index_select(1, t).to(embedded.dtype)
        skips: list[Tensor] = []
        for level, shift in enumerate(shifts.split(self.widths, -1)):
            x = self.resize[level](x)
            if level > 2:
                x = x + skips.pop()
            x = x + self.blocks[level](activate(x + shift))
            if level < 2:
                skips.append(x)
        return self.write(x).float()

    def select(self, members: list[int]) -> "MlpUNet":
        """A copy with these members, which may repeat."""
        chosen = deepcopy(self)
        for weight in chosen.parameters():
            weight.data, weight.grad = weight.data[members], None
        return chosen
