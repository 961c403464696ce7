"""A trained method with all that it needs to play: fitting it, its file, and its two faces as a policy."""

from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import torch

from diffplay import torch_files
from diffplay.data.domain import Domain
from diffplay.data.episodes import Episodes
from diffplay.data.transitions import Transitions
from diffplay.devices import mixed_precision
from diffplay.encoder import Encoder
from diffplay.errors import UserError
from diffplay.games.base import ActionSpace
from diffplay.games.pettingzoo import split_observation
from diffplay.methods import method_module
from diffplay.methods.base import Method
from diffplay.rollout import Policy, View
from diffplay.seeding import draw_seed
from diffplay.settings import checked
from diffplay.training import run_phase, seeded

FEW_ROWS = 32  # below this, setting up a bfloat16 product costs more than it saves


def build_method(name: str, settings: dict[str, Any], domain: Domain) -> Method:
    module = import_module(method_module(name))
    defined = [item for item in vars(module).values() if isinstance(item, type) and item.__module__ == module.__name__]
    (method,) = (item for item in defined if issubclass(item, Method))
    return method(checked(module.Settings, settings, name), domain)


class Model(Policy):
    def __init__(self, about: dict[str, Any], method: Method, encoder: Encoder, device: str) -> None:
        self.about = about  # game, primary, method and seed
        self.method, self.encoder, self.device = method.to(device).eval(), encoder.to(device), device
        self.method.requires_grad_(True)  # autocast keeps its converted copies only of such weights

    @classmethod
    def fit(
        cls, name: str, settings: dict[str, Any], demos: Episodes, encoder: Encoder, seed: int, device: str = "cpu"
    ) -> "Model":
        data = Transitions(demos, encoder.to(device), device)
        with seeded(seed):
            method = build_method(name, settings, data.domain).to(device)
            for phase in method.phases():
                run_phase(phase, data, method.settings.precision, device)
        about = {"game": demos.game, "primary": demos.primary, "method": name, "seed": seed}
        return cls(about, method, encoder, device)

    def save(self, path: Path) -> None:
        contents = {
            "about": self.about,
            "settings": self.method.settings.model_dump(),
            "spaces": [asdict(code.space) for code in self.method.domain.actions],
            "weights": self.method.state_dict(),
            "encoder": self.encoder.to_plain(),
        }
        torch_files.save(path, "model", contents)

    @classmethod
    def load(cls, path: Path, device: str = "cpu", changes: dict[str, Any] | None = None) -> "Model":
        """`changes` replace settings that matter only in play, such as a guidance weight."""
        saved = torch_files.load(path, "model")
        with seeded(0):  # building networks draws weights, which must not disturb the caller's generator
            encoder = Encoder.from_plain(saved["encoder"])
            domain = Domain(encoder.size, [ActionSpace.from_plain(space) for space in saved["spaces"]])
            method = build_method(saved["about"]["method"], saved["settings"] | (changes or {}), domain)
        try:
            method.load_state_dict(saved["weights"])
        except RuntimeError as error:
            raise UserError(f"the weights in {path} do not fit {changes or 'its settings'}") from error
        return cls(saved["about"], method, encoder, device)

    def reset(self, copies: int) -> None:
        self.states = torch.zeros(copies, self.method.history, self.encoder.size, device=self.device)
        self.method.prepare()

    @torch.no_grad()
    def act(self, view: View) -> np.ndarray:
        rows = torch.from_numpy(view.rows).to(self.device)
        states = self.states[rows] = torch.cat([self.states[rows, 1:], self.encoder(view.observation)[:, None]], 1)
        generator = torch.Generator(self.device).manual_seed(draw_seed(view.rng))
        with mixed_precision(self.method.settings.precision if len(rows) >= FEW_ROWS else "fp32", self.device):
            code = self.method.act(states, generator)
        return self.method.domain.action.decode(code, view.legal)


class SoloPolicy:
    """A model that plays one episode at a time, in PettingZoo's terms."""

    def __init__(self, model: Model, seed: int | None = None) -> None:
        self.model, self.rng = model, np.random.default_rng(seed)
        self.reset()

    def reset(self) -> None:
        self.model.reset(1)

    def __call__(self, observation: Any) -> Any:
        seen, legal = split_observation(observation)
        about, shape = self.model.about, self.model.encoder.shape
        if seen.shape != shape:
            whose = f"{about['primary']} in {about['game']}"
            raise UserError(f"this model plays {whose}, whose observations have shape {shape}, not {seen.shape}")
        if not np.isfinite(seen).all():
            raise UserError("the observation holds a NaN or an infinity")
        if legal is not None and not legal.any():
            raise UserError("the observation's action_mask allows no action: is it this agent's turn?")
        space, mask = self.model.method.domain.action.space, None if legal is None else legal[None]
        action = self.model.act(View(about["primary"], space, np.arange(1), seen[None].copy(), mask, self.rng))[0]
        return action if space.low else int(action)
