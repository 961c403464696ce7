"""A network with a memory."""

import torch
from torch import Tensor, nn


class Recurrent(nn.Module):
    """Linear, ReLU, GRU, ReLU, linear, as in OG-MARL."""

    def __init__(self, inputs: int, width: int, outputs: int) -> None:
        super().__init__()
        self.read, self.cell, self.write = nn.Linear(inputs, width), nn.GRUCell(width, width), nn.Linear(width, outputs)

    def forward(self, states: Tensor, starts: Tensor) -> Tensor:
        """[length, batch, ..., inputs] -> the same with outputs. It forgets all where `starts` [length, batch]."""
        inputs = self.read(states).relu().flatten(1, -2)
        remembers = ~starts.repeat_interleave(inputs.shape[1] // starts.shape[1], 1)[..., None]
        memories = [torch.zeros_like(inputs[0])]
        for step, keep in zip(inputs, remembers, strict=True):
            memories.append(self.cell(step, memories[-1] * keep))
        return self.write(torch.stack(memories[1:]).relu()).view(*states.shape[:-1], -1)

    def step(self, state: Tensor, memory: Tensor) -> Tensor:
        """One step of play, which updates `memory` [..., width] in place."""
        memory[:] = self.cell(self.read(state).relu().flatten(0, -2), memory.flatten(0, -2)).view_as(memory)
        return self.write(memory.relu())
