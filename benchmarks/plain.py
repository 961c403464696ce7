"""Plain versions of our fast paths. The benchmarks time against them, and the tests check against them."""

import math

import torch


def algorithm2(models, state, size, steps, generator, weight="dynamic", mix="unconditional"):
    """DDGIL's Algorithm 2 as printed, one call per model per step. Returns x_T, ..., x_0.

    `models` holds the primary's network, then the opponents'.
    """

    def predict(model, x, t, conditional=True):
        return model(x[None], torch.tensor([t - 1]), model.embed(state, torch.tensor([[not conditional]])))[0]

    def cosine(t):
        return math.cos((t / steps + 0.008) / 1.008 * math.pi / 2) ** 2

    alphas = [1.0] + [max(cosine(t) / cosine(t - 1), 0.001) for t in range(1, steps + 1)]
    path = [torch.randn(len(state), size, generator=generator)]
    for t in range(steps, 0, -1):
        x, alpha, alpha_bar = path[-1], alphas[t], math.prod(alphas[: t + 1])
        eps_g = predict(models[0], x, t)
        eps_null = predict(models[0], x, t, conditional=False)
        eps_b = sum(predict(model, x, t) for model in models[1:]) / len(models[1:])
        d = (eps_b - eps_g).square().sum(1, keepdim=True).sqrt()
        w = 1 / (1 + torch.exp(-d)) if weight == "dynamic" else weight
        eps = w * eps_g + (1 - w) * (eps_null if mix == "unconditional" else eps_b)
        # Our one addition: the noise may not imply an action outside ±1.
        root, rest = math.sqrt(alpha_bar), math.sqrt(1 - alpha_bar)
        eps = eps.clamp((x - root) / rest, (x + root) / rest)
        mean = (x - (1 - alpha) / rest * eps) / math.sqrt(alpha)  # Eq 3
        sigma = math.sqrt((1 - alpha_bar / alpha) / (1 - alpha_bar) * (1 - alpha)) if t > 1 else 0
        path.append(mean + sigma * torch.randn(x.shape, generator=generator))
    return path
