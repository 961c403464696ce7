"""Ranks a trainer's checkpoints by play, and keeps them with their rungs: expert, medium and weak."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from diffplay import torch_files
from diffplay.errors import UserError, require_known
from diffplay.evaluation.scores import mean_score
from diffplay.experts.players import Checkpoint
from diffplay.games import RUNGS
from diffplay.games.base import Game
from diffplay.rollout import Policy, RandomPolicy
from diffplay.seeding import stream

log = logging.getLogger(__name__)
WEAK_SHARE = 0.15  # of the way from random play to the expert: "early-stage, near-random" (DDGIL 5.1)


@dataclass
class Ladder:
    game: str
    trainer: str
    checkpoints: list[Checkpoint]
    rules: dict[str, Any] = field(default_factory=dict)  # the game's settings, under which they were trained

    def policy(self, rung: str, device: str = "cpu") -> Policy:
        require_known("opponent", rung, [checkpoint.rung for checkpoint in self.checkpoints if checkpoint.rung])
        return next(checkpoint for checkpoint in self.checkpoints if checkpoint.rung == rung).policy(device)

    def policies(self, rungs: Iterable[str], device: str = "cpu") -> dict[str, Policy]:
        return {rung: self.policy(rung, device) for rung in rungs}

    def save(self, path: Path) -> None:
        torch_files.save(path, "experts", vars(self) | {"checkpoints": [vars(each) for each in self.checkpoints]})

    @classmethod
    def load(cls, path: Path) -> "Ladder":
        saved = torch_files.load(path, "experts")
        checkpoints = [Checkpoint(**each) for each in saved["checkpoints"]]
        return cls(saved["game"], saved["trainer"], checkpoints, saved.get("rules", {}))


def strength(game: Game, player: Policy, panel: list[Policy], episodes: int) -> float:
    """How well a player does with a fixed panel, as the primary and as the others. All meet the same episodes."""
    sign = 1 if game.cooperative else -1
    total = 0.0
    for member in panel:
        total += mean_score(game, player, member, episodes, stream("ranking", 0))
        total += sign * mean_score(game, member, player, episodes, stream("ranking", 1))
    return total / (2 * len(panel))


def rank(game: Game, trained: Iterable[Checkpoint], episodes: int, device: str = "cpu") -> list[Checkpoint]:
    """Self-play reward says nothing of strength, so each checkpoint plays random and the likeliest expert."""
    checkpoints = []
    for checkpoint in trained:
        checkpoints.append(checkpoint)
        log.info("kept a checkpoint after %d episodes", checkpoint.trained)
    if not game.needs_opponents:  # so there are no rungs, only the final policy
        checkpoints[-1].rung = "expert"
        return checkpoints
    if len(checkpoints) < len(RUNGS):
        raise UserError(f"a ladder needs {len(RUNGS)} checkpoints and training gave {len(checkpoints)}: train longer")
    fixed = {checkpoint.rung: number for number, checkpoint in enumerate(checkpoints) if checkpoint.rung}
    panel = [RandomPolicy(), checkpoints[fixed.get("expert", -1)].policy(device)]
    strengths = np.array([strength(game, checkpoint.policy(device), panel, episodes) for checkpoint in checkpoints])
    floor = strength(game, RandomPolicy(), panel, episodes)
    rungs = choose_rungs(strengths, floor, fixed)
    for number, checkpoint in enumerate(checkpoints):
        checkpoint.strength = float(strengths[number])
        checkpoint.rung = next((rung for rung in rungs if rungs[rung] == number), None)
        log.info("%9d episodes: strength %8.2f %s", checkpoint.trained, checkpoint.strength, checkpoint.rung or "")
    log.info("random play: strength %.2f", floor)
    return checkpoints


def choose_rungs(strengths: np.ndarray, floor: float, fixed: dict[str, int]) -> dict[str, int]:
    """The strongest, one close to random play (`floor`), and the one nearest halfway between those two."""
    rungs = dict(fixed)

    def choose(rung: str, wanted: float) -> float:
        free = [number for number in range(len(strengths)) if number not in rungs.values()]
        return strengths[rungs.setdefault(rung, min(free, key=lambda number: abs(strengths[number] - wanted)))]

    top = choose("expert", strengths.max())
    bottom = choose("weak", floor + WEAK_SHARE * (top - floor))
    choose("medium", (top + bottom) / 2)
    return rungs
