"""Convolutional networks over images [batch, height, width, channels] of bytes."""

from itertools import pairwise
from math import prod

from torch import Tensor, nn

KERNELS = ((8, 4), (4, 2), (3, 1))  # size and stride of the three layers that are usual on Atari


def convolutions(channels: tuple[int, ...], activation: type[nn.Module]) -> nn.Sequential:
    layers = [nn.Conv2d(*pair, *kernel) for pair, kernel in zip(pairwise(channels), KERNELS, strict=True)]
    return nn.Sequential(*(part for layer in layers for part in (layer, activation())), nn.Flatten())


def sides(side: int) -> list[int]:
    """An image's side before the convolutions and after each."""
    found = [side]
    for size, stride in KERNELS:
        found.append((found[-1] - size) // stride + 1)
    return found


class PixelTrunk(nn.Module):
    FEATURES = 512

    def __init__(self, image: tuple[int, ...]) -> None:
        super().__init__()
        self.image = tuple(image)
        height, width, channels = image
        cells = sides(height)[-1] * sides(width)[-1]
        self.layers = nn.Sequential(
            convolutions((channels, 32, 64, 64), nn.ReLU), nn.Linear(64 * cells, self.FEATURES), nn.ReLU()
        )

    def forward(self, images: Tensor) -> Tensor:
        return self.layers(images.permute(0, 3, 1, 2) / 255)


def image_autoencoder(image: tuple[int, ...], width: int, latent: int) -> tuple[nn.Module, nn.Module]:
    """Three convolutions, and three transposed ones that mirror them (DDGIL E.3), over [batch, channels, y, x]."""
    channels = (image[2], width // 8, width // 4, width // 4)
    grids = list(zip(sides(image[0]), sides(image[1]), strict=True))
    smallest = (channels[-1], *grids[-1])
    encoder = nn.Sequential(convolutions(channels, nn.SiLU), nn.Linear(prod(smallest), latent))
    decoder = nn.Sequential(nn.Linear(latent, prod(smallest)), nn.Unflatten(1, smallest))
    for level, (size, stride) in reversed(list(enumerate(KERNELS))):
        rows, columns = ((side - size) % stride for side in grids[level])  # what the convolution left unread
        decoder.append(nn.SiLU())
        decoder.append(nn.ConvTranspose2d(channels[level + 1], channels[level], size, stride, 0, (rows, columns)))
    return encoder, decoder
