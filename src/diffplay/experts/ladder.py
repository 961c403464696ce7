"""Ranks a trainer's checkpoints by play, and keeps them with their rungs: expert, medium and weak."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from diffplay import extras, torch_files
from diffplay.errors import UserError, require_known
from diffplay.evaluation.scores import scores
from diffplay.experts import EXTRAS, trainer_module
from diffplay.experts.players import Checkpoint
from diffplay.games import GAMES, RUNGS
from diffplay.games.base import Game
from diffplay.progress import progress
from diffplay.rollout import Policy, RandomPolicy
from diffplay.seeding import stream
from diffplay.settings import checked

log = logging.getLogger(__name__)
WEAK_SHARE = 0.15  # of the way from random play to the expert: "early-stage, near-random" (DDGIL 5.1)


@dataclass
class Ladder:
    game: str
    trainer: str
    checkpoints: list[Checkpoint]
    rules: dict[str, Any] = field(default_factory=dict)  # the game's settings, under which they were trained

    @classmethod
    def train(cls, game: Game, trainer: str | None, settings: dict[str, Any], device: str) -> Ladder:
        trainer = trainer or GAMES[game.name].experts[0]
        name = trainer_module(game.name, trainer)
        extras.require(EXTRAS.get(trainer), f"the {trainer} expert")
        module = import_module(name)
        chosen = checked(module.Settings, settings, trainer)
        return cls(game.name, trainer, rank(game, module.train(game, chosen, device), chosen.ranking_episodes, device))

    def policy(self, rung: str, device: str = "cpu") -> Policy:
        require_known("opponent", rung, [checkpoint.rung for checkpoint in self.checkpoints if checkpoint.rung])
        return next(checkpoint for checkpoint in self.checkpoints if checkpoint.rung == rung).policy(device)

    def policies(self, rungs: Iterable[str], device: str = "cpu") -> dict[str, Policy]:
        return {rung: self.policy(rung, device) for rung in rungs}

    def save(self, path: str | Path) -> None:
        torch_files.save(path, "experts", vars(self) | {"checkpoints": [vars(each) for each in self.checkpoints]})

    @classmethod
    def load(cls, path: str | Path) -> Ladder:
        saved = torch_files.load(path, "experts")
        checkpoints = [Checkpoint(**each) for each in saved["checkpoints"]]
        return cls(saved["game"], saved["trainer"], checkpoints, saved.get("rules", {}))


def strength(game: Game, player: Policy, panel: list[Policy], episodes: int) -> np.ndarray:
    """[episodes] how well a player does with a fixed panel, as the primary and as the others, from fixed starts."""
    sign = 1 if game.cooperative else -1
    total = np.zeros(episodes)
    for member in panel:
        total += scores(game, player, member, episodes, stream("ranking", 0))
        total += sign * scores(game, member, player, episodes, stream("ranking", 1))
    return total / (2 * len(panel))


def rank(game: Game, trained: Iterable[Checkpoint], episodes: int, device: str = "cpu") -> list[Checkpoint]:
    """Self-play reward says nothing of strength, so each checkpoint plays random and the likeliest expert."""
    checkpoints = list(trained)
    if not game.needs_opponents:  # so there are no rungs, only the final policy
        checkpoints[-1].rung = "expert"
        return checkpoints
    if len(checkpoints) < len(RUNGS):
        raise UserError(f"a ladder needs {len(RUNGS)} checkpoints and training gave {len(checkpoints)}: train longer")
    fixed = {checkpoint.rung: number for number, checkpoint in enumerate(checkpoints) if checkpoint.rung}
    panel = [RandomPolicy(), checkpoints[fixed.get("expert", -1)].policy(device)]
    leads = np.array(
        [strength(game, each.policy(device), panel, episodes) for each in progress(checkpoints, "ranking")]
    )
    leads -= strength(game, RandomPolicy(), panel, episodes)
    rungs = choose_rungs(leads.mean(1), fixed)
    for number, (checkpoint, lead) in enumerate(zip(checkpoints, leads, strict=True)):
        checkpoint.strength, checkpoint.stderr = float(lead.mean()), float(lead.std() / max(1, episodes - 1) ** 0.5)
        checkpoint.rung = next((rung for rung in rungs if rungs[rung] == number), None)
        log.info("%9d episodes: strength %8.2f %s", checkpoint.trained, checkpoint.strength, checkpoint.rung or "")
    return checkpoints


def choose_rungs(strengths: np.ndarray, fixed: dict[str, int]) -> dict[str, int]:
    """The strongest, one close to random play, which is 0, and the one nearest halfway between those two."""
    rungs = dict(fixed)

    def choose(rung: str, wanted: float) -> float:
        free = [number for number in range(len(strengths)) if number not in rungs.values()]
        return strengths[rungs.setdefault(rung, min(free, key=lambda number: abs(strengths[number] - wanted)))]

    top = choose("expert", strengths.max())
    bottom = choose("weak", WEAK_SHARE * top)
    choose("medium", (top + bottom) / 2)
    return rungs
