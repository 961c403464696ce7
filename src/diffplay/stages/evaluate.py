"""Play a trained model against the experts, or against the game's own opponent."""

import json
from pathlib import Path
from typing import Any

from diffplay.devices import resolve_device
from diffplay.evaluation.outcomes import Row, evaluate, save_outcomes
from diffplay.experts.ladder import Ladder, opponents_in
from diffplay.games import Backend, make_game
from diffplay.model import Model


def run(
    model: Path,
    experts: Path | None,
    opponents: list[str],
    variants: list[dict[str, Any]],
    episodes: int,
    seed: int,
    tuning: bool,
    backend: Backend,
    rules: dict[str, Any],
    device: str,
    out: Path,
) -> None:
    ladder, device = Ladder.load(experts) if experts else None, resolve_device(device)
    rows: list[Row] = []
    game = None
    for changes in variants:
        player = Model.load(model, device, changes)
        game = game or make_game(
            player.about["game"], backend, (ladder.rules if ladder else player.about["rules"]) | rules
        )
        rungs = opponents_in(game, ladder, opponents, device)
        method, variant = player.about["method"], json.dumps(changes, sort_keys=True) if changes else ""
        played = evaluate(game, player, rungs, episodes, seed, method, variant, "tuning" if tuning else "evaluation")
        split = {key: value for key, value in player.about.get("origin", {}).items() if key == "split"}
        rows += (row | split for row in played)
    save_outcomes(out, rows)
