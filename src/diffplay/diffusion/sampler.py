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
    ddim_steps: int = 0,
    temperature: float = 1.0,
) -> Tensor:
    """DDGIL's Eq 3, through the clean sample that each prediction implies.

    That sample is clipped to `bounds`, because with few steps the first multiplies a network's errors many times
    over. Equal bounds hold an entry fixed. `extra_steps` repeat the last step (Pearce et al., 2023). With
    `ddim_steps`, only so many steps are visited, evenly spaced, and no noise is added on the way (Song et al., 2021).
    """
    device, count = schedule.alpha_bar.device, ddim_steps or schedule.steps
    steps = torch.arange(schedule.steps, device=device)
    visited = [(2 * k + 1) * schedule.steps // (2 * count) for k in [*reversed(range(count)), *[0] * extra_steps]]
    x = temperature * torch.randn(shape, generator=generator, device=device)
    for t, following in zip(visited, [*visited[1:], visited[-1]], strict=True):
        level = schedule.levels[t]
        clean = (x.sub(denoise(x, steps[t : t + 1]), alpha=(1 - level) ** 0.5) / level**0.5).clamp_(*bounds)
        if following == t:
            x = clean
        else:
            before = schedule.levels[following]
            variance = 0 if ddim_steps else (1 - level / before) * (1 - before) / (1 - level)
            kept = ((1 - before - variance) / (1 - level)) ** 0.5  # of the noise that is in x
            x = (x * kept).add_(clean, alpha=before**0.5 - kept * level**0.5)
            if variance:
                x.add_(torch.randn(shape, generator=generator, device=device), alpha=variance**0.5)
    return x
