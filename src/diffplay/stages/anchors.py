"""Play the expert and random play, a row's ceiling and floor, on the episodes that the methods meet."""

from pathlib import Path
from typing import Any

from diffplay.devices import resolve_device
from diffplay.evaluation.outcomes import evaluate, save_outcomes
from diffplay.experts.ladder import Ladder, opponents_in
from diffplay.games import Backend, make_game
from diffplay.rollout import RandomPolicy


def run(
    game: str,
    experts: Path | None,
    opponents: list[str],
    episodes: int,
    seed: int,
    tuning: bool,
    backend: Backend,
    rules: dict[str, Any],
    device: str,
    out: Path,
) -> None:
    """Demonstrations from elsewhere come without `experts`, and then there is only the floor."""
    ladder, device = Ladder.load(experts) if experts else None, resolve_device(device)
    arena = make_game(game, backend, (ladder.rules if ladder else {}) | rules)
    rungs = opponents_in(arena, ladder, opponents, device)
    players = ({"expert": ladder.policy("expert", device)} if ladder else {}) | {"random": RandomPolicy()}
    purpose = "tuning" if tuning else "evaluation"
    save_outcomes(
        out,
        (row for name in players for row in evaluate(arena, players[name], rungs, episodes, seed, name, "", purpose)),
    )
