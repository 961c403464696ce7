"""Diffusion Dynamic Guidance Imitation Learning (DDGIL 4 and Algorithm 2).

Each agent has a denoiser of its own action, given the primary's state. When the primary acts, the gap between its
prediction and the others' sets the weight of classifier-free guidance.
"""

from typing import Literal

import torch
from torch import Tensor

from diffplay.data.domain import Domain
from diffplay.data.transitions import Batch
from diffplay.diffusion.guidance import dynamic_weight, guided_noise
from diffplay.diffusion.sampler import Denoiser, sample
from diffplay.diffusion.schedule import Schedule
from diffplay.errors import UserError
from diffplay.methods.base import Method, Moment
from diffplay.nets.mlp_unet import MlpUNet
from diffplay.settings import Count, NetworkSettings, Share, Weight


class Settings(NetworkSettings):
    denoising_steps: Count = 15
    consistency: Weight = 0.1  # c in Eq 8
    condition_dropout: Share = 0.1  # trains the primary's unconditional branch
    weight: Share | Literal["dynamic"] = "dynamic"  # w: Eq 10, or a constant
    mix: Literal["unconditional", "opponent"] = "unconditional"  # what gets 1 - w: as in Eq 9, or as in D.2


def joint_loss(predicted: Tensor, noise: Tensor, consistency: float) -> Tensor:
    """Eq 8. predicted [agents, batch, size], the primary's first, and the noise [batch, size] that all share."""
    errors = (predicted - noise).square().sum((0, 2))
    disagreement = (predicted[:1] - predicted[1:]).square().sum((0, 2))
    return (errors + consistency * disagreement).mean()


class DDGIL(Method):
    def __init__(self, settings: Settings, domain: Domain) -> None:
        super().__init__(settings, domain)
        sizes = domain.action_sizes
        if len(sizes) < 2 or len(set(sizes)) > 1:
            raise UserError(f"ddgil compares noise across two or more agents with actions of one size, not {sizes}")
        self.schedule = Schedule(settings.denoising_steps)
        self.nets = MlpUNet(len(sizes), sizes[0], domain.state.size, settings.width, settings.denoising_steps)

    def loss(self, batch: Batch) -> Tensor:
        actions = torch.stack(batch.actions)
        t, noise = self.schedule.draw(actions[0])  # one draw for all agents (4.2)
        hidden = torch.rand(actions.shape[:2], device=t.device) < self.settings.condition_dropout
        hidden[1:] = False
        noisy = self.schedule.add_noise(actions, t, noise)  # Eq 5 and Eq 7
        return joint_loss(self.nets(noisy, t, self.nets.embed(batch.state, hidden)), noise, self.settings.consistency)

    def prepare(self) -> None:
        """Stack the passes that the guidance needs: the primary, the opponents, the primary without its state."""
        weight, mix = self.settings.weight, self.settings.mix
        opponents = weight == "dynamic" or (mix == "opponent" and weight != 1)
        unconditional = mix == "unconditional" and weight != 1
        seeing = list(range(len(self.domain.actions) if opponents else 1))
        hidden = torch.tensor([[False]] * len(seeing) + [[True]] * unconditional, device=self.nets.null.device)
        self.passes = (self.nets.select(seeing + [0] * unconditional), hidden, slice(1, len(seeing)))

    def denoiser(self, state: Tensor) -> Denoiser:
        nets, hidden, opponents = self.passes
        embedded, settings = nets.embed(state, hidden), self.settings

        def denoise(x: Tensor, t: Tensor) -> Tensor:
            eps = nets(x.expand(len(hidden), -1, -1), t, embedded)  # Algorithm 2, lines 10 to 14
            if settings.weight == 1:
                return eps[0]
            weight = (
                dynamic_weight(eps[0], eps[opponents]) if settings.weight == "dynamic" else settings.weight
            )  # Eq 10
            other = eps[-1] if settings.mix == "unconditional" else eps[opponents].mean(0)
            return guided_noise(eps[0], other, weight)  # Eq 9

        return denoise

    def act(self, now: Moment, generator: torch.Generator) -> Tensor:
        code = self.domain.action
        denoise = self.denoiser(now.state)
        return sample(self.schedule, denoise, (len(now.state), code.size), (code.low, code.high), generator)
