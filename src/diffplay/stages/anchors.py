"""Play the expert and random play, a row's ceiling and floor, on the episodes that the methods meet."""

from pathlib import Path

from diffplay.devices import resolve_device
from diffplay.evaluation.outcomes import evaluate, save_outcomes
from diffplay.experts.ladder import Ladder
from diffplay.games import Backend, make_game
from diffplay.rollout import RandomPolicy


def run(
    experts: Path,
    opponents: list[str],
    episodes: int,
    seed: int,
    tuning: bool,
    backend: Backend,
    device: str,
    out: Path,
) -> None:
    ladder, device = Ladder.load(experts), resolve_device(device)
    game, rungs = make_game(ladder.game, backend), ladder.policies(opponents, device)
    players = {"expert": ladder.policy("expert", device), "random": RandomPolicy()}
    purpose = "tuning" if tuning else "evaluation"
    save_outcomes(
        out,
        (row for name in players for row in evaluate(game, players[name], rungs, episodes, seed, name, "", purpose)),
    )
