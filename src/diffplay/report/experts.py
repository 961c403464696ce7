"""How strong the experts are, and so which rows of a table mean anything."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from diffplay.evaluation.statistics import estimate, win_rate
from diffplay.games import GAMES, RUNGS
from diffplay.report.layout import Grid, number, save_table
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


def grid(table: pd.DataFrame, scale: str) -> Grid:
    rows = [["Game", *(f"Score against {rung}" for rung in RUNGS), "Lead over random", "Over a constant", "Doubts"]]
    for game, own in table.groupby("game", sort=False):
        scores, met = own[own.player == "expert"].set_index("opponent").score, own[own.opponent == "expert"]
        leads = {
            row.player: f"{number(row.expert_lead)} ± {number(row.lead_high - row.expert_lead)}"
            for row in met.itertuples()
        }
        cells = [*map(number, scores[list(RUNGS)]), leads["random"], leads.get("constant", "n/a")]
        rows.append([GAMES[game].title, *cells, "; ".join(filter(None, own.doubts.unique())) or "none"])
    caption = (
        f"The expert at scale {scale}: its return, less the opponents' where they compete, with each rung in the other"
        " seats. Its leads over random play and over the best constant action are against expert opponents, with 95%"
        " intervals over episodes."
    )
    return Grid(caption, rows, labels=1)


def run(ladders: list[Path], scale: str, out: Path) -> None:
    table = pd.DataFrame(summarise(read_outcomes(ladders))).assign(scale=scale)
    save_table(table, [grid(table, scale)], out)
