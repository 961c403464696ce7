"""What MADiff and HGCD share: a diffusion model of the team's next observations, and inverse dynamics.

A window is [batch, agents, time, features]: each agent's past observations, its current one, and the planned ones.
"""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from diffplay.data.domain import Domain
from diffplay.data.graph import Graph
from diffplay.data.transitions import Batch
from diffplay.diffusion.guidance import guided_noise
from diffplay.diffusion.sampler import sample
from diffplay.diffusion.schedule import Schedule
from diffplay.methods.base import Method, Moment, cloning_loss
from diffplay.nets.mlp import mlp
from diffplay.nets.temporal_unet import TemporalUNet
from diffplay.settings import PlannerSettings
from diffplay.training import Phase

# Teams sampled at once, which bounds the memory. A CPU keeps few in its cache, while a GPU waits on each part's launch.
ON_CPU, ON_GPU = 128, 512


def seen_so_far(now: Batch | Moment, length: int) -> Tensor:
    """[batch, agents, length, features] with the episode's first observation repeated before its start."""
    past, rows = now.past(length), torch.arange(len(now.age), device=now.age.device)
    index = torch.arange(length, device=rows.device).maximum(length - 1 - now.age[:, None])
    return past[rows[:, None], index].transpose(1, 2)


class Planner(Method):
    memory = 1  # how far the target return has moved from its start

    def __init__(
        self, settings: PlannerSettings, domain: Domain, exchange: Callable[[int, int], nn.Module], at_bottleneck: bool
    ) -> None:
        super().__init__(settings, domain)
        size, hidden = domain.state.size, settings.inverse_width
        self.history = settings.past + 1
        self.schedule = Schedule(settings.denoising_steps)
        self.inverse = mlp(2 * size, hidden, hidden, domain.action.size)
        # The luck of the inverse dynamics outweighs the gaps between planners. So the U-Net leaves the random stream
        # as it found it, and trains second: with one seed, every planner then has the same inverse dynamics.
        with torch.random.fork_rng(devices=[]):
            self.net = TemporalUNet(size + 1, size, self.history + settings.horizon, settings, exchange, at_bottleneck)

    @abstractmethod
    def links(self, graph: Graph, conditioned: Tensor) -> Any:
        """What the exchanges need. `conditioned` [batch] is false for the unconditional pass."""

    def revealed(self, graph: Graph) -> Tensor:
        """[batch, agents] whose observations a training sample shows."""
        return torch.ones_like(graph.alive)

    def phases(self) -> list[Phase]:
        """The paper sums the two losses. They share no weights, so under Adam training each alone is the same."""
        return [
            Phase("inverse dynamics", self.inverse, self.inverse_loss, self.settings.train_inverse),
            Phase("planner", self.net, self.loss, self.settings.train),
        ]

    def predict(self, noisy: Tensor, t: Tensor, seen: Tensor, revealed: Tensor, embedded: Tensor, links: Any) -> Tensor:
        """The noise or the clean window, as the settings say."""
        shown, past = revealed[:, :, None, None], self.history

        def network(x: Tensor) -> Tensor:
            """It gets the known rows clean, and a flag on them."""
            known = torch.cat([seen.where(shown, x[:, :, :past]), x[:, :, past:]], 2)
            flag = shown & (torch.arange(x.shape[2], device=x.device) < past)[:, None]
            return self.net(torch.cat([known, flag], 3), embedded, links).float()

        if self.settings.predict == "noise":
            return network(noisy)
        # A move changes an observation so little that a small network loses it. So the network only corrects the
        # best linear guess, that the window stays near the current observation, as in Karras et al. (2022).
        centre, spread = seen[:, :, -1:] * shown, torch.where(shown, self.settings.change, 1.0)
        level = self.schedule.level(t, noisy)
        offset, variance = noisy / level.sqrt() - centre, (1 - level) / level
        scale = spread / (spread**2 + variance).sqrt()
        return centre + scale**2 * offset + scale * variance.sqrt() * network(scale * offset)

    def loss(self, batch: Batch) -> Tensor:
        settings, graph, seen = self.settings, batch.graph, seen_so_far(batch, self.history)
        window = torch.cat([seen, batch.future(1 + settings.horizon)[:, 1:].transpose(1, 2)], 2)
        t, noise = self.schedule.draw(window)
        conditioned = torch.rand(len(t), device=t.device) >= settings.condition_dropout  # 1 - β in L_D
        embedded = self.net.embed(t, batch.return_to_go(settings.discount) / settings.return_scale, conditioned)
        revealed, links = self.revealed(graph), self.links(graph, conditioned)
        predicted = self.predict(self.schedule.add_noise(window, t, noise), t, seen, revealed, embedded, links)
        truth = noise if settings.predict == "noise" else window
        errors = (predicted - truth)[:, :, settings.past :].square().mean(3)
        return (errors[:, :, 1:].sum(2) + errors[:, :, 0] * ~revealed).mean()  # the unknown rows from now on

    def inverse_loss(self, batch: Batch) -> Tensor:
        """L_I, as a cross-entropy where the actions are choices."""
        predicted = self.inverse(torch.cat(batch.future(2).unbind(1), 2))
        return cloning_loss(predicted, batch.action, self.domain.action, batch.legal)

    def sample(
        self, seen: Tensor, revealed: Tensor, target: Tensor, graph: Graph, generator: torch.Generator
    ) -> Tensor:
        """[batch, agents, features] every agent's next observation."""
        at_once = ON_GPU if seen.is_cuda else ON_CPU
        parts = zip(*(each.split(at_once) for each in (seen, revealed, target, *graph)), strict=True)
        return torch.cat([self.sample_part(part, generator)[:, :, self.history] for part in parts])

    def sample_part(self, given: tuple[Tensor, ...], generator: torch.Generator) -> Tensor:
        settings, covered, (teams, agents) = self.settings, self.domain.state, given[0].shape[:2]
        seen, revealed, target, *graph = (torch.cat([each, each]) for each in given)  # with the condition, and without
        conditioned = torch.arange(2 * teams, device=seen.device) < teams
        links = self.links(Graph(*graph), conditioned)

        def denoise(x: Tensor, t: Tensor) -> Tensor:
            both = self.predict(torch.cat([x, x]), t, seen, revealed, self.net.embed(t, target, conditioned), links)
            guided = guided_noise(both[:teams], both[teams:], settings.guidance)  # HGCD's Eq 1
            return guided if settings.predict == "noise" else self.schedule.noise_between(guided, t, x)

        shape, bounds = (teams, agents, self.history + settings.horizon, covered.size), (covered.low, covered.high)
        steps, temperature = settings.sampling_steps, settings.temperature
        return sample(self.schedule, denoise, shape, bounds, generator, ddim_steps=steps, temperature=temperature)

    def plan(self, seen: Tensor, target: Tensor, graph: Graph, generator: torch.Generator) -> Tensor:
        return self.sample(seen, torch.ones_like(graph.alive), target, graph, generator)

    def act(self, now: Moment, generator: torch.Generator) -> Tensor:
        assert now.graph
        settings, moved = self.settings, now.memory[:, 0, 0]
        target = settings.target_return + moved
        target = target.where(now.age == 0, (target - now.reward / settings.return_scale) / settings.discount)
        moved[:] = target - settings.target_return
        planned = self.plan(seen_so_far(now, self.history), target, now.graph, generator)
        return self.inverse(torch.cat([now.state, planned], 2))
