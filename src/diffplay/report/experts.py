"""How strong the experts are, and so which rows of a table mean anything."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from diffplay.evaluation.statistics import estimate, win_rate
from diffplay.games import RUNGS
from diffplay.report.layout import save_table
from diffplay.report.reading import read_outcomes


def expert_lead(ladder: pd.DataFrame, player: str, opponent: str) -> tuple[float, float, float]:
    """The expert's score less this player's, episode by episode from the same starts: mean and 95% interval."""
    scores = ladder[ladder.opponent == opponent].pivot(index="episode", columns="method", values="score")
    lead = estimate(scores["expert"] - scores[player])
    return lead.mean, lead.ci_low, lead.ci_high


def doubts(ladder: pd.DataFrame, opponent: str) -> Iterator[str]:
    """Reasons to distrust one game's row against these opponents."""
    if not expert_lead(ladder, "random", opponent)[1] > 0:
        yield "the expert is not clearly above random play"
    met = ladder[ladder.method == "expert"].groupby("opponent").score.mean()[list(RUNGS)]
    cooperative = ladder.result.isna().all()
    if not (np.diff(met) * (-1 if cooperative else 1) > 0).all():
        yield "the expert, medium and weak opponents are not in that order"


def summarise(ladders: pd.DataFrame) -> Iterator[dict[str, object]]:
    for (game, opponent, player), cell in ladders.groupby(["game", "opponent", "method"], sort=False):
        ladder = ladders[ladders.game == game]
        own, score = estimate(cell["return"]), estimate(cell.score)
        yield {
            "game": game,
            "opponent": opponent,
            "player": player,
            "detail": cell.variant.iloc[0],
            "episodes": len(cell),
            **dict(zip(("return", "return_low", "return_high"), (own.mean, own.ci_low, own.ci_high), strict=True)),
            **dict(zip(("score", "score_low", "score_high"), (score.mean, score.ci_low, score.ci_high), strict=True)),
            **dict(zip(("expert_lead", "lead_low", "lead_high"), expert_lead(ladder, player, opponent), strict=True)),
            "win_rate": win_rate(cell.result),
            "draws": (cell.result.dropna() == 0).mean(),
            "doubts": "; ".join(doubts(ladder, opponent)),
        }


def run(ladders: list[Path], scale: str, out: Path) -> None:
    save_table(pd.DataFrame(summarise(read_outcomes(ladders))).assign(scale=scale), [], out)
