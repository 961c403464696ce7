"""A trained method with all that it needs to play: fitting it, its file, and its two faces as a policy."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from diffplay import cuda_graphs, curves, torch_files
from diffplay.data.domain import Domain
from diffplay.data.episodes import Episodes
from diffplay.data.graph import Graph
from diffplay.data.transitions import Transitions
from diffplay.devices import mixed_precision
from diffplay.encoder import Encoder
from diffplay.encoder import Settings as EncoderSettings
from diffplay.errors import UserError
from diffplay.files import Row, save_rows
from diffplay.games.base import Actions, ActionSpace, Team
from diffplay.games.spaces import split_observation
from diffplay.methods import METHODS, VARIANTS, base_name, method_module
from diffplay.methods.base import Method, Moment
from diffplay.rollout import Policy, View
from diffplay.seeding import draw_seed
from diffplay.settings import NetworkSettings, checked
from diffplay.training import seeded, train

FEW_ROWS = 32  # below this, setting up a bfloat16 product costs more than it saves


def method_class(name: str) -> tuple[type[Method], Any]:
    """A method and its Settings."""
    module = import_module(method_module(name))
    defined = [item for item in vars(module).values() if isinstance(item, type) and item.__module__ == module.__name__]
    methods, settings = [item for item in defined if issubclass(item, Method)], getattr(module, "Settings", None)
    if len(methods) != 1 or not (isinstance(settings, type) and issubclass(settings, NetworkSettings)):
        raise UserError(
            "a method's file must define one subclass of Method, and Settings, a subclass of NetworkSettings"
        )
    if methods[0].__abstractmethods__:
        raise UserError(f"{methods[0].__name__} must define {' and '.join(sorted(methods[0].__abstractmethods__))}")
    return methods[0], settings


def build_method(name: str, settings: dict[str, Any], domain: Domain) -> Method:
    method, schema = method_class(name)
    if ("team" if domain.team else "one") not in schema.seats:
        raise UserError(f"{name} cannot play {'a team' if domain.team else 'one agent alone'}")
    if reason := schema.refusal(Actions.of([code.space for code in domain.actions])):
        raise UserError(f"{name} cannot play this game: {reason}")
    return method(checked(schema, VARIANTS.get(name, {}) | settings, name), domain)


class Model(Policy):
    def __init__(self, about: dict[str, Any], method: Method, encoder: Encoder, device: str) -> None:
        self.about = about  # game, primary, method, seed, and the demonstrations' number, rules and origin
        self.method, self.encoder, self.device = method.to(device).eval(), encoder.to(device), device
        self.curve: list[Row] = []  # of its training, if that was in this process
        self.method.requires_grad_(True)  # autocast keeps its converted copies only of such weights
        self.generator = torch.Generator(device)
        self.decide: cuda_graphs.Work = self._decide
        self.prepared: NetworkSettings | None = None  # the settings that any recorded graphs were made under

    @classmethod
    def fit(
        cls,
        name: str,
        settings: dict[str, Any],
        demos: Episodes,
        encoder: Encoder | None,
        seed: int,
        device: str = "cpu",
        show: Callable[[Row], None] = lambda point: None,
    ) -> Model:
        """Without an `encoder`, one is fitted first. `show` gets each point of the training curve as it comes."""
        checked(method_class(name)[1], settings, name)  # before the wait for an encoder
        encoder = encoder or Encoder.fit(demos.sample_observations(), EncoderSettings(), device)
        data = Transitions(demos, encoder.to(device), device)
        with seeded(seed):
            method = build_method(name, settings, data.domain).to(device)
            curve = train(method, method.phases(), data, method.settings.precision, device, method.replayable, show)
        about = {"game": demos.game, "primary": demos.primary, "method": name, "seed": seed}
        about |= {"demos": len(demos), "rules": demos.rules, "origin": demos.origin}
        primary = demos.agents[demos.primary]
        about["demos_return"] = None if primary.rewards is None else float(primary.returns.mean())
        model = cls(about, method, encoder, device)
        model.curve = curve
        return model

    def save(self, path: str | Path) -> None:
        """One file holds all that it needs to play. Its training curve goes beside that."""
        if self.curve:
            save_rows(Path(path).with_suffix(curves.SUFFIX), self.curve)
        domain = self.method.domain
        contents = {
            "about": self.about,
            "settings": self.method.settings.model_dump(mode="json"),
            "spaces": [asdict(code.space) for code in domain.actions],
            "team": domain.team and asdict(domain.team),
            "world": domain.world,
            "weights": self.method.state_dict(),
            "encoder": self.encoder.to_plain(),
        }
        torch_files.save(path, "model", contents)

    @classmethod
    def load(cls, path: str | Path, device: str = "cpu", changes: dict[str, Any] | None = None) -> Model:
        """`changes` replace settings that matter only in play, such as a guidance weight."""
        saved = torch_files.load(path, "model")
        if (name := base_name(saved["about"]["method"])) not in METHODS:
            raise UserError(
                f"{path} is a model of {name}, which is not one of diffplay's methods. Name its file under `plugins` in"
                f' config.yaml, or first call diffplay.add_method("{name}.py")'
            )
        with seeded(0):  # building networks draws weights, which must not disturb the caller's generator
            encoder = Encoder.from_plain(saved["encoder"])
            spaces = [ActionSpace.from_plain(space) for space in saved["spaces"]]
            domain = Domain(encoder.size, spaces, Team.from_plain(saved.get("team")), saved.get("world", 0))
            method = build_method(saved["about"]["method"], saved["settings"] | (changes or {}), domain)
        try:
            method.load_state_dict(saved["weights"])
        except RuntimeError as error:
            raise UserError(f"the weights in {path} do not fit {changes or 'its settings'}") from error
        return cls(saved["about"], method, encoder, device)

    def reset(self, copies: int) -> None:
        domain, device = self.method.domain, self.device
        agents = [domain.names] if domain.team else []
        self.states = torch.zeros(copies, self.method.history, *agents, domain.state.size, device=device)
        self.memory = torch.zeros(copies, *agents, self.method.memory, device=device)
        self.age, self.earned = np.zeros(copies, np.int64), np.zeros(copies, np.float32)
        replayed = self.method.replayable and cuda_graphs.wanted(device)
        if not (replayed and self.prepared is self.method.settings):
            self.method.prepare()
            self.prepared = self.method.settings if replayed else None
            self.decide = cuda_graphs.Replayed(self._decide, self.generator) if replayed else self._decide

    def act(self, view: View) -> np.ndarray:
        return self.act_together([view])[0]

    @torch.no_grad()
    def act_together(self, views: list[View]) -> list[np.ndarray]:
        first, domain, device = views[0], self.method.domain, self.device
        if len(views) != max(1, domain.names):
            raise UserError(f"this model plays {max(1, domain.names)} of the agents, and was given {len(views)}")
        states = [domain.named(self.encoder(view.observation), slot) for slot, view in enumerate(views)]
        rows, age, reward = (
            torch.from_numpy(values).to(device)
            for values in (first.rows, self.age[first.rows], np.float32(first.earned) - self.earned[first.rows])
        )
        state = torch.stack(states, 1) if domain.team else states[0]
        graph = Graph.read(domain.team, [view.observation for view in views], device) if domain.team else None
        masks = [torch.from_numpy(view.legal).to(device) for view in views if view.legal is not None]
        legal = (torch.stack(masks, 1) if domain.team else masks[0]) if masks else None
        history = torch.cat([self.states[rows, 1:], state[:, None]], 1)

        self.generator.manual_seed(draw_seed(first.rng))
        given = [history, age, reward, self.memory[rows], legal, *(graph or ())]
        if device == "cpu" and (parts := -(-len(first.rows) // self.method.at_once)) > 1:
            pieces = ([None] * parts if each is None else each.tensor_split(parts) for each in given)
            codes, memory = map(torch.cat, zip(*map(self.decide, *pieces, strict=True), strict=True))
        else:
            codes, memory = self.decide(*given)
        if codes.shape != (wanted := (len(rows), *state.shape[1:-1], domain.action.size)):
            raise UserError(f"{self.about['method']}'s act returned shape {tuple(codes.shape)}, not {wanted}")
        codes = codes.reshape(len(rows), len(views), -1)
        self.states[rows], self.memory[rows] = history, memory
        self.age[first.rows] += 1
        self.earned[first.rows] = first.earned
        return [domain.action.decode(codes[:, slot], view.legal) for slot, view in enumerate(views)]

    def _decide(
        self, states: Tensor, age: Tensor, reward: Tensor, memory: Tensor, legal: Tensor | None, *graph: Tensor
    ) -> tuple[Tensor, Tensor]:
        now = Moment(states, age, reward, memory, Graph(*graph) if graph else None, legal)
        few = len(states) * max(1, self.method.domain.names) < FEW_ROWS
        # Inference mode makes each call cheaper, but under it autocast would convert every weight at every call.
        calls = torch.inference_mode() if few and self.device == "cpu" else nullcontext()
        with calls, mixed_precision("fp32" if few else self.method.settings.precision, self.device):
            return self.method.act(now, self.generator), memory


class SoloPolicy:
    """A model that plays one episode at a time, in PettingZoo's terms."""

    def __init__(self, model: Model, seed: int | None = None) -> None:
        self.model, self.rng = model, np.random.default_rng(seed)
        self.reset()

    def reset(self) -> None:
        self.model.reset(1)
        self.earned = 0.0

    def __call__(self, observation: Any, reward: float = 0.0) -> Any:
        """A team's model takes and returns a dictionary by agent. `reward` is the last step's, which planners need."""
        team = self.model.method.domain.team
        if team and not (isinstance(observation, Mapping) and set(team.members) <= set(observation)):
            raise UserError(f"this model plays a team: give it a dictionary with the keys {', '.join(team.members)}")
        given = (
            {agent: observation[agent] for agent in team.members}
            if team
            else {self.model.about["primary"]: observation}
        )
        self.earned += reward
        views = [self._view(agent, seen) for agent, seen in given.items()]
        actions = [views[0].space.as_gymnasium(action[0]) for action in self.model.act_together(views)]
        return dict(zip(given, actions, strict=True)) if team else actions[0]

    def _view(self, agent: str, observation: Any) -> View:
        seen, legal = split_observation(observation)
        shape = self.model.encoder.shape
        if seen.shape != shape:
            whose = f"{agent} in {self.model.about['game']}"
            raise UserError(f"this model plays {whose}, whose observations have shape {shape}, not {seen.shape}")
        if not np.isfinite(seen).all():
            raise UserError("the observation holds a NaN or an infinity")
        if legal is not None and not legal.any():
            raise UserError("the observation's action_mask allows no action: is it this agent's turn?")
        space, mask = self.model.method.domain.action.space, None if legal is None else legal[None]
        return View(agent, space, np.arange(1), seen[None].copy(), mask, self.rng, self.earned)
