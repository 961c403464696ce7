"""Record one episode of a team's model, to be drawn."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from diffplay.devices import resolve_device
from diffplay.errors import require_known
from diffplay.games import Backend, make_game
from diffplay.model import Model
from diffplay.rollout import record
from diffplay.seeding import stream


def run(
    model: Path,
    team: str,
    settings: dict[str, Any],
    seed: int,
    backend: Backend,
    rules: dict[str, Any],
    device: str,
    out: Path,
) -> None:
    player = Model.load(model, resolve_device(device), settings)
    game = make_game(player.about["game"], backend, player.about["rules"] | rules)
    require_known(f"{game.name} team", team, game.scenarios)
    start = np.array([game.scenarios.index(team)])
    episode = record(game, dict.fromkeys(game.agents, player), start, stream("watching", seed))
    origin = {"policy": player.about["method"], "settings": settings, "engine": game.engine}
    replace(episode, origin=origin).save(out)
