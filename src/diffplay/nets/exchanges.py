"""How agents share features [batch, agents, time, channels]: MADiff's attention and HGCD's graph attention.

Each adds to its input through a gate that starts at zero.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import leaky_relu, silu

HEADS = 4


class AgentAttention(nn.Module):
    """Dot-product attention across agents, each agent's whole window being one token."""

    def __init__(self, channels: int, embedding: int) -> None:
        super().__init__()
        self.sizes = [channels // 4, channels // 4, channels]  # of queries, keys and values
        self.project, self.shift = nn.Linear(channels, sum(self.sizes)), nn.Linear(embedding, sum(self.sizes))
        self.gate = nn.Parameter(torch.zeros(()))

    def forward(self, x: Tensor, embedded: Tensor, links: None) -> Tensor:
        parts = (self.project(x) + self.shift(embedded)).split(self.sizes, 3)
        query, key, value = (part.unflatten(3, (HEADS, -1)).permute(0, 3, 1, 2, 4).flatten(3) for part in parts)
        mixed = (query @ key.mT / key.shape[3] ** 0.5).softmax(3) @ value
        return x + self.gate * mixed.unflatten(3, (x.shape[2], -1)).permute(0, 2, 3, 1, 4).flatten(3)


class Links(NamedTuple):
    classes: Tensor  # [batch, agents, classes] one-hot
    edges: Tensor  # [batch, agents, agents] whether the first receives from the second
    heard: Tensor  # [batch] false in the unconditional pass


class ByClass(nn.Module):
    """A weight for each class or pair of classes: a shared one plus an offset, so that unseen pairs are not random."""

    def __init__(self, classes: tuple[int, ...], shape: tuple[int, ...], inputs: int) -> None:
        super().__init__()
        self.shared = nn.Parameter(torch.empty(shape).uniform_(-(inputs**-0.5), inputs**-0.5))
        self.offsets = nn.Parameter(torch.zeros(*classes, *shape))

    def forward(self) -> Tensor:
        return self.shared + self.offsets


class HetGAT(nn.Module):
    """Heterogeneous graph attention (HGCD 2), at each time on its own.

    In the products: b batch, t time, i receiver, j sender, r and s their classes, h head, c and d channels.
    """

    def __init__(self, channels: int, embedding: int, classes: int) -> None:
        super().__init__()
        head = channels // HEADS
        self.shift = nn.Linear(embedding, channels)
        self.own = ByClass((classes,), (channels, channels), channels)  # W_j
        self.edge = ByClass((classes, classes), (channels, channels), channels)  # W_l→j, by sender then receiver
        self.attention = ByClass((classes, classes), (2, HEADS, head), 2 * head)  # its halves for own and edge terms
        self.gate = nn.Parameter(torch.zeros(()))

    def communicate(self, messages: Tensor, classes: Tensor, edges: Tensor) -> Tensor:
        """The communication embedding z, before its activation."""
        kind = classes.to(messages.dtype)
        # With each message in its class's block of a wider vector, one product applies every agent's own matrices.
        typed = (kind[:, :, None, :, None] * messages[:, :, :, None]).flatten(3)
        own = (typed @ self.own().flatten(0, 1)).unflatten(3, (HEADS, -1))
        sent = (typed @ self.edge().transpose(1, 2).flatten(0, 1).flatten(1)).unflatten(3, (kind.shape[2], HEADS, -1))

        on_own, on_edge = self.attention().unbind(2)
        receiving = (own[:, :, :, None] * torch.einsum("bir,srhd->bishd", kind, on_own)[:, :, None]).sum(5)
        sending = (sent * torch.einsum("bjs,srhd->bjrhd", kind, on_edge)[:, :, None]).sum(5)
        score = torch.einsum("bitsh,bjs->bthij", receiving, kind) + torch.einsum("bjtrh,bir->bthij", sending, kind)

        # A softmax over each class of neighbours apart. A class with none adds zero.
        among = (edges[:, :, None] & classes.mT[:, None])[:, None, None]
        by_class = leaky_relu(score.float(), 0.2)[..., None, :].where(among, -1e9).softmax(5)
        alpha = (by_class * among).sum(4).to(kind.dtype)
        received = torch.einsum("bthijr,bjtrhd->bithd", alpha[..., None] * kind[:, None, None, :, None], sent)
        return (own + received).flatten(3)

    def forward(self, x: Tensor, embedded: Tensor, links: Links) -> Tensor:
        z = silu(self.communicate(x + self.shift(embedded), links.classes, links.edges))
        return x + z * (self.gate * links.heard).to(z.dtype)[:, None, None, None]
