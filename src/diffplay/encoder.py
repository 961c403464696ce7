"""Observations as standardised vectors. Boards and images first pass through an autoencoder (DDGIL Algorithm 1).

A game's encoder is fitted once, then frozen and shared by every method.
"""

from collections.abc import Callable
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from diffplay import torch_files
from diffplay.data.images import Images, is_image, picture_channels
from diffplay.devices import mixed_precision
from diffplay.errors import UserError
from diffplay.nets.mlp import mlp
from diffplay.nets.vision import image_autoencoder
from diffplay.settings import NetworkSettings, Size
from diffplay.training import Phase, run_phase, seeded

SAMPLE = 256  # observations from which the background is found
CHUNK = 2**21  # numbers encoded at once, which then stay in the processor's cache
FULL_CONTRAST = 32  # grey levels from the background


class Settings(NetworkSettings):
    latent: Size = 64


def on_device(observations: np.ndarray | Images, device: str) -> Callable[[Tensor], Tensor]:
    """Returns a function from rows to their observations. Images stay as planes."""
    if not isinstance(observations, Images):
        return torch.from_numpy(observations).to(device).__getitem__
    planes, index = (torch.from_numpy(each).to(device) for each in (observations.planes, observations.index))
    return lambda rows: planes.index_select(0, index[rows].flatten()).unflatten(0, (len(rows), -1)).movedim(1, -1)


class Encoder(nn.Module):
    """`pictures` are an image's channels that vary across it, or None if observations are not images.

    Its other channels, such as a plane that says which seat this is, skip the autoencoder as one number each.
    """

    background: Tensor
    channels: Tensor
    mean: Tensor
    scale: Tensor

    def __init__(self, shape: tuple[int, ...], pictures: list[int] | None, settings: Settings) -> None:
        super().__init__()
        self.shape, self.pictures, self.settings = shape, pictures, settings
        self.flat = [] if pictures is None else sorted(set(range(shape[-1])) - set(pictures))
        self.size = prod(shape) if len(shape) < 2 else settings.latent
        self.compress = self.autoencoder()[0]
        self.register_buffer("background", torch.zeros(() if pictures is None else (len(pictures), *shape[:2])))
        self.register_buffer("channels", torch.tensor(pictures or [], dtype=torch.long), persistent=False)
        self.register_buffer("mean", torch.zeros(self.size))
        self.register_buffer("scale", torch.ones(self.size))

    def autoencoder(self) -> tuple[nn.Module, nn.Module]:
        width, latent = self.settings.width, self.size - len(self.flat)
        if self.pictures is not None:
            return image_autoencoder((*self.shape[:2], len(self.pictures)), width, latent)
        if len(self.shape) < 2:
            return nn.Identity(), nn.Identity()
        return mlp(prod(self.shape), width, latent), mlp(latent, width, prod(self.shape))

    def inputs(self, seen: Tensor) -> Tensor:
        if self.pictures is None:
            return seen.reshape(len(seen), -1).float()
        # What moves gets all of the capacity once the background is gone, and a dim sprite as much as a bright one.
        pictures = seen.movedim(-1, 1).index_select(1, self.channels).float()
        return pictures.sub_(self.background).mul_(1 / FULL_CONTRAST).clamp_(-1, 1)

    @torch.no_grad()
    def forward(self, observations: np.ndarray | Images) -> Tensor:
        """[rows, *shape] -> [rows, size]"""
        if observations.shape[1:] != self.shape:
            raise UserError(f"the encoder is for observations of shape {self.shape}, not {observations.shape[1:]}")
        device = self.mean.device
        # Made first: small results kept between the chunks would split each one's freed memory, and none be reused.
        codes = torch.empty(len(observations), self.size, device=device)
        rows = max(1, CHUNK * (1 if device.type == "cpu" else 16) // prod(self.shape))
        for start in range(0, len(observations), rows):
            seen = torch.from_numpy(observations[start : start + rows]).to(device)
            with mixed_precision(self.settings.precision, str(device)):
                code = self.compress(self.inputs(seen)).float()
            codes[start : start + rows] = torch.cat([code, seen[:, 0, 0, self.flat]], 1) if self.flat else code
        return codes.sub_(self.mean).div_(self.scale)

    @classmethod
    def fit(cls, observations: np.ndarray | Images, settings: Settings, device: str = "cpu") -> Encoder:
        with seeded(0):
            some = observations[torch.randperm(len(observations))[:SAMPLE].numpy()]
            pictures = picture_channels(some) if is_image(some) else None
            encoder = cls(some.shape[1:], pictures, settings)
            if pictures is not None:
                encoder.background = (
                    torch.from_numpy(some[..., pictures]).median(0).values.permute(2, 0, 1).float().contiguous()
                )
            encoder.to(device)
            if len(encoder.shape) >= 2:
                encoder._train_autoencoder(observations, device)
        codes = encoder(observations)
        # The spread has a floor, or a flag that is rarely set would become a huge number.
        spread = codes.std(0, correction=0).maximum((codes.amax(0) - codes.amin(0)) / 8)
        encoder.mean, encoder.scale = codes.mean(0), torch.where(spread > 1e-6, spread, 1)
        return encoder

    def _train_autoencoder(self, observations: np.ndarray | Images, device: str) -> None:
        both = nn.Sequential(self.compress, self.autoencoder()[1]).to(device)

        data = on_device(observations, device)

        def loss(rows: Tensor) -> Tensor:
            inputs = self.inputs(data(rows))
            return nn.functional.mse_loss(both(inputs), inputs)

        phase = Phase("autoencoder", both, loss, self.settings.train)
        run_phase(phase, torch.arange(len(observations), device=device), self.settings.precision, device, True)

    def to_plain(self) -> dict[str, Any]:
        layout = {"shape": self.shape, "pictures": self.pictures}
        return layout | {"settings": self.settings.model_dump(), "weights": self.state_dict()}

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> Encoder:
        encoder = cls(plain["shape"], plain["pictures"], Settings(**plain["settings"]))
        encoder.load_state_dict(plain["weights"])
        return encoder

    def save(self, path: Path) -> None:
        torch_files.save(path, "encoder", self.to_plain())

    @classmethod
    def load(cls, path: Path) -> Encoder:
        return cls.from_plain(torch_files.load(path, "encoder"))
