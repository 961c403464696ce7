"""DDGIL's MLP-UNet (E.3), as a stack of networks that run in one batched product.

Every tensor's first axis is the member of the stack.
"""

from copy import deepcopy

import torch
from torch import Tensor, nn
from torch.nn.functional import silu

from diffplay.nets.mlp import StackedLinear, normalised

HEAD = 3  # the level at which the network starts to widen again
Pass = tuple[int, bool]  # a member, and whether its condition is hidden


def activate(x: Tensor) -> Tensor:
    return silu(normalised(x))


class MlpUNet(nn.Module):
    """Five residual blocks that narrow and widen again, with a skip across each level.

    The condition and the step shift each block's input, so a condition is embedded once for all denoising steps.
    With `shared`, the members have one encoder, which is those shifts and the narrowing blocks, and a head each.
    """

    def __init__(self, members: int, size: int, condition: int, width: int, steps: int, shared: bool = False) -> None:
        super().__init__()
        self.widths, self.shared = [width, width // 2, width // 4, width // 2, width], shared
        encoders, inputs = 1 if shared else members, [size, *self.widths[:-1]]
        copies = [encoders if level < HEAD else members for level in range(len(self.widths))]
        self.read = StackedLinear(encoders, condition, width)
        self.reflect = StackedLinear(encoders, width, width)
        self.null = nn.Parameter(torch.zeros(encoders, 1, width))  # stands for "no condition"
        self.spread = StackedLinear(encoders, width, sum(self.widths))
        self.step_shifts = nn.Parameter(torch.zeros(encoders, steps, sum(self.widths)))
        self.resize = nn.ModuleList(map(StackedLinear, copies, inputs, self.widths, strict=True))
        self.blocks = nn.ModuleList(map(StackedLinear, copies, self.widths, self.widths, strict=True))
        self.write = StackedLinear(members, width, size)
        self.feeds: Tensor | None = None  # which of the encoder's passes each head takes, unless one each

    def embed(self, condition: Tensor, hidden: Tensor) -> Tensor:
        """condition [batch, features], and where to hide it [members, batch or 1] -> shifts for `forward`."""
        h = self.read(condition.expand(len(self.null), -1, -1))
        h = activate(h + self.reflect(activate(h)))
        return self.spread(torch.where(hidden[..., None], self.null.to(h.dtype), h))

    def forward(self, x: Tensor, t: Tensor, embedded: Tensor) -> Tensor:
        """x [members or none, batch, size] and t [batch or 1] -> [members, batch, size]"""
        step = self.step_shifts.index_select(1, t).to(embedded.dtype)
        shifts = list((embedded + step).split_with_sizes(self.widths, -1))
        x, skips = x.expand(embedded.shape[0], -1, -1), list[Tensor]()
        # For one action, Python takes longer than the arithmetic. So the layers are called without nn.Module's hooks.
        for level, (resize, block) in enumerate(zip(self.resize, self.blocks, strict=True)):
            if level == HEAD and self.feeds is not None:
                x, *skips, shifts[3], shifts[4] = (each[self.feeds] for each in (x, *skips, *shifts[HEAD:]))
            x = resize.forward(x)
            if level >= HEAD:
                x += skips.pop()
            x = block.forward(activate(x + shifts[level])).add_(x)
            if level < HEAD - 1:
                skips.append(x)
        return self.write.forward(x).float()

    def select(self, passes: list[Pass]) -> tuple[MlpUNet, Tensor]:
        """A copy that makes these passes on one x, and the `hidden` to embed with. Equal work is done once."""
        starts = [(0 if self.shared else member, hidden) for member, hidden in passes]
        distinct, chosen, device = list(dict.fromkeys(starts)), deepcopy(self), self.null.device
        heads = set(nn.ModuleList([chosen.resize[HEAD:], chosen.blocks[HEAD:], chosen.write]).parameters())
        for weight in chosen.parameters():
            members = [member for member, _ in (passes if weight in heads else distinct)]
            weight.data, weight.grad = weight.data[members], None
        if len(distinct) < len(passes):
            chosen.feeds = torch.tensor([distinct.index(start) for start in starts], device=device)
        return chosen, torch.tensor([[hidden] for _, hidden in distinct], device=device)
