"""Play badminton matches against RallyNet: a trained model, or else the three rows that frame the methods."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from diffplay.errors import UserError, require_known
from diffplay.evaluation.matches import play_matches
from diffplay.evaluation.outcomes import rows_of
from diffplay.experts.ladder import Ladder
from diffplay.files import Row, save_rows
from diffplay.games import make_game
from diffplay.model import Model
from diffplay.rollout import Policy, RandomPolicy
from diffplay.seeding import stream


def run(
    model: Path | None,
    experts: Path,
    label: str,
    opponents: list[str],
    episodes: int,
    seed: int,
    rules: dict[str, Any],
    tuning: bool,
    device: str,
    out: Path,
) -> None:
    ladder = Ladder.load(experts)
    learner = Model.load(model, device) if model else None
    if {ladder.game, learner.about["game"] if learner else ladder.game} != {"badminton"}:
        raise UserError("matches need badminton's experts, and a model of a badminton player")
    for rule in rules:
        require_known("rule", rule, ["by_class"])
    game, variant = make_game(ladder.game, rules=ladder.rules | rules), "by class" if rules.get("by_class") else ""

    def players(opponent: str) -> dict[str, Policy]:
        if learner:
            return {learner.about["method"]: learner}
        constant = ladder.policy(f"constant against {opponent}")
        return {"expert": ladder.policy(label, device), "constant": constant, "random": RandomPolicy()}

    def rows() -> Iterator[Row]:
        for opponent, rallynet in ladder.policies(opponents, device).items():
            for method, player in players(opponent).items():
                columns = play_matches(
                    game, player, rallynet, episodes, stream("tuning" if tuning else "evaluation", seed)
                )
                yield from rows_of(game.name, method, variant, seed, opponent, columns | {"player": label})

    save_rows(out, rows())
