"""Faults outside the config itself, found before any job rather than after hours of training."""

import os
from functools import cache
from pathlib import Path

from diffplay import extras
from diffplay.config import Config
from diffplay.data.episodes import outline
from diffplay.data.replay import require_vault
from diffplay.errors import UserError
from diffplay.experts import EXTRAS
from diffplay.games import GAMES, make_game
from diffplay.games.base import Actions
from diffplay.games.battle.starcraft import require_installed
from diffplay.games.battle.units import seen_teams
from diffplay.methods import method_module
from diffplay.source import settings_class

ONLY_DRAWING = "DIFFPLAY_ONLY_DRAWING"  # set where no game may be played, so none is left out for want of its extra


def vault_folder(config: Config, game: str) -> Path:
    """Where the race's .vlt is, or will be once it is downloaded."""
    name, given = f"{game}_5_vs_5.vlt", str(config.selection.vaults)
    if given == "download":
        return Path("results/downloads", name)
    folder = Path(given)
    return folder if folder.name == name else folder / name


def require_ready(config: Config) -> None:
    run = config.selection
    if run.tensorboard and not config.in_conda:
        extras.require("tensorboard", "tensorboard: true")
    for game in config.games("ladder"):
        actions_of(game, None)  # which makes one of the user's own, and so checks its definition
    for game in config.games("battle"):
        seen_teams(game, config.sizes[game].settings["replay"]["seen"])
        if run.vaults not in (None, "download"):
            require_vault(vault_folder(config, game), config.sizes[game].settings["replay"]["uid"])
        if run.backend == "starcraft":
            require_installed(game, run.starcraft)
    if config.games("badminton") and run.shuttleset and not Path(run.shuttleset, "set/match.csv").is_file():
        raise UserError(
            f"shuttleset: there is no {Path(run.shuttleset, 'set/match.csv')}. Name the folder that holds set/"
        )


def uninstalled(config: Config, game: str) -> str:
    """What the game or its expert lacks, if anything."""
    if config.in_conda or ONLY_DRAWING in os.environ:
        return ""
    expert = config.sizes[game].expert
    return extras.lacking(GAMES[game].extra(config.backend(game)), game) or extras.lacking(
        EXTRAS.get(expert), f"{game}'s {expert} expert"
    )


@cache
def actions_of(game: str, demos: str | None) -> Actions:
    if demos:
        return Actions.of(outline(demos)[1])
    return GAMES[game].actions or Actions.of([agent.actions for agent in make_game(game).agents.values()])


def misfit(config: Config, method: str, game: str) -> str:
    """Why the method cannot play the game, if it cannot."""
    reason = settings_class(method_module(method)).refusal(actions_of(game, config.selection.own_demos.get(game)))
    return reason and f"{method} cannot play {game}: {reason}"
