"""Play a trained model against the experts."""

import json
from pathlib import Path
from typing import Any

from diffplay.devices import resolve_device
from diffplay.errors import UserError
from diffplay.evaluation.outcomes import Row, evaluate, save_outcomes
from diffplay.experts.ladder import Ladder
from diffplay.games import Backend, make_game
from diffplay.model import Model


def run(
    model: Path,
    experts: Path,
    opponents: list[str],
    variants: list[dict[str, Any]],
    episodes: int,
    seed: int,
    tuning: bool,
    backend: Backend,
    device: str,
    out: Path,
) -> None:
    ladder, device = Ladder.load(experts), resolve_device(device)
    game, rungs = make_game(ladder.game, backend), ladder.policies(opponents, device)
    rows: list[Row] = []
    for changes in variants:
        player = Model.load(model, device, changes)
        if player.about["game"] != ladder.game:
            raise UserError(f"{model} plays {player.about['game']}, and {experts} play {ladder.game}")
        method, variant = player.about["method"], json.dumps(changes, sort_keys=True) if changes else ""
        rows += evaluate(game, player, rungs, episodes, seed, method, variant, "tuning" if tuning else "evaluation")
    save_outcomes(out, rows)
