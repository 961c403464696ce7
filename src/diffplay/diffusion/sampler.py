"""The reverse process."""

from collections.abc import Callable

import torch
from torch import Tensor

from diffplay.diffusion.schedule import Schedule

Denoiser = Callable[[Tensor, Tensor], Tensor]  # (x_t, t [1]) -> the noise in x_t, with any guidance applied


def sample(
    schedule: Schedule,
    denoise: Denoiser,
    shape: tuple[int, ...],
    bounds: tuple[Tensor, Tensor],
    generator: torch.Generator,
    extra_steps: int = 0,
) -> Tensor:
    """DDGIL's Eq 3, through the clean sample that each prediction implies.

    That sample is clipped to `bounds`, because with few steps the first multiplies a network's errors many times
    over. Equal bounds hold an entry fixed. `extra_steps` repeat the last step (Pearce et al., 2023).
    """
    device = schedule.alpha_bar.device
    steps = torch.arange(schedule.steps, device=device)
    x = torch.randn(shape, generator=generator, device=device)
    for t in [*reversed(range(schedule.steps)), *[0] * extra_steps]:
        level = schedule.levels[t]
        clean = (x.sub(denoise(x, steps[t : t + 1]), alpha=(1 - level) ** 0.5) / level**0.5).clamp_(*bounds)
        if t == 0:
            x = clean
        else:
            before = schedule.levels[t - 1]
            beta = 1 - level / before
            x = x * ((1 - beta) ** 0.5 * (1 - before) / (1 - level))
            x.add_(clean, alpha=before**0.5 * beta / (1 - level))
            sigma = (beta * (1 - before) / (1 - level)) ** 0.5
            x.add_(torch.randn(shape, generator=generator, device=device), alpha=sigma)
    return x
