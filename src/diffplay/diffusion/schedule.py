"""The noise schedule and the forward process. Steps count from 0, the least noisy."""

import torch
from torch import Tensor, nn


class Schedule(nn.Module):
    """Cosine (Nichol and Dhariwal, 2021): the usual linear betas never reach pure noise in 15 steps."""

    alpha_bar: Tensor

    def __init__(self, steps: int) -> None:
        super().__init__()
        angle = (torch.arange(steps + 1, dtype=torch.float64) / steps + 0.008) / 1.008 * torch.pi / 2
        kept = angle.cos().square()
        alpha_bar = (kept[1:] / kept[:-1]).clamp(min=0.001).cumprod(0)
        self.steps = steps
        self.levels: list[float] = alpha_bar.tolist()  # for the sampler, which must not wait on a device
        self.register_buffer("alpha_bar", alpha_bar.float(), persistent=False)

    def draw(self, clean: Tensor) -> tuple[Tensor, Tensor]:
        """A step [batch] and noise for each row of `clean` [batch, ...]."""
        return torch.randint(self.steps, (len(clean),), device=clean.device), torch.randn_like(clean)

    def level(self, t: Tensor, like: Tensor) -> Tensor:
        """The signal's share of the variance at each step, shaped to multiply `like`."""
        return self.alpha_bar[t].reshape(-1, *[1] * (like.ndim - 1))

    def add_noise(self, clean: Tensor, t: Tensor, noise: Tensor) -> Tensor:
        """DDGIL's Eq 5. `clean` may have further leading axes, which then share `noise` [batch, ...]."""
        level = self.level(t, noise)
        return level.sqrt() * clean + (1 - level).sqrt() * noise

    def noise_between(self, clean: Tensor, t: Tensor, noisy: Tensor) -> Tensor:
        """Eq 5 solved for the noise, for a network that predicts the clean sample."""
        level = self.level(t, noisy)
        return (noisy - level.sqrt() * clean) / (1 - level).sqrt()
