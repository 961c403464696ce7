"""What the tables of DDGIL's eight games share: a cell's numbers, its text, and the caption's small print."""

from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd

from diffplay.evaluation.statistics import Estimate, estimate, normalized, share_of_wins, win_rate
from diffplay.games import GAMES
from diffplay.report.experts import doubts
from diffplay.report.layout import ANCHORS, Bold, in_brackets, number
from diffplay.report.reading import published

NORMALISED = (
    "the mean return, less the opponents' where they compete, with random play at 0 and the expert at 1 against the"
    " same opponents"
)
OVER = "over seeds, or over episodes where there is one seed"


def samples(rows: pd.DataFrame, column: str = "score") -> pd.Series:
    """The independent samples of a column: each seed's mean or, with one seed, its episodes."""
    return rows.groupby("seed")[column].mean() if rows.seed.nunique() > 1 else rows[column]


def papers_metric(cell: pd.DataFrame) -> Estimate:
    """The win rate, or the mean return where agents cooperate."""
    if cell.result.isna().all():
        return estimate(samples(cell, "return"))
    decided = cell[cell.result != 0]
    if cell.seed.nunique() == 1 and len(decided):
        return share_of_wins(decided.result > 0, decided.seed)
    value = estimate(cell.groupby("seed").result.agg(win_rate))
    return value._replace(ci_low=max(value.ci_low, 0), ci_high=min(value.ci_high, 1))


def with_anchors(outcomes: pd.DataFrame, ladders: pd.DataFrame) -> pd.DataFrame:
    """An ablation's outcomes, and the expert's and random play's against the same opponents, from the ladders."""
    met = ladders.merge(outcomes[["game", "opponent"]].drop_duplicates())
    return pd.concat([outcomes, met[met.method.isin(ANCHORS)]], ignore_index=True)


def cells(outcomes: pd.DataFrame, ladders: pd.DataFrame, scale: str, table: str) -> Iterator[dict[str, Any]]:
    printed = published("ddgil", table)
    for (game, opponent), row in outcomes.groupby(["game", "opponent"], sort=False):
        scores = row.groupby("method").score.mean()
        reasons = "; ".join(doubts(ladders[ladders.game == game], opponent))
        for method, cell in row.groupby("method", sort=False):
            paper, seeds = (
                printed.get((game, opponent, method.removesuffix("-paper")), (None, None)),
                cell.seed.nunique(),
            )
            yield {
                "game": game,
                "opponent": opponent,
                "method": method,
                "metric": "return" if row.result.isna().all() else "win_rate",
                **papers_metric(cell)._asdict(),
                "normalized": normalized(scores[method], scores["random"], scores["expert"]),
                "draws": (cell.result.dropna() == 0).mean(),
                "seeds": seeds,
                "episodes": len(cell) // seeds,
                "published": paper[0],
                "published_spread": paper[1],
                "scale": scale,
                "return": cell["return"].mean(),
                "score": scores[method],
                "doubts": reasons,
            }


def beside_published(cell: Any) -> str:
    spread = "" if pd.isna(cell.stderr) else f" ± {number(cell.stderr)}"
    return number(cell.mean) + spread + in_brackets(cell.published)


def best_in_bold(row: pd.DataFrame, by: str, text: Callable[[Any], str]) -> dict[str, str]:
    """Each method's text, in bold for the one that is best `by` that column."""
    best = row[~row.method.isin(ANCHORS)][by].max()
    return {
        cell.method: Bold(text(cell)) if getattr(cell, by) == best and cell.method not in ANCHORS else text(cell)
        for cell in row.itertuples()
    }


def dagger(row: pd.DataFrame) -> str:
    return " †" if row.doubts.iloc[0] else ""


def small_print(table: pd.DataFrame, note: str) -> str:
    def games(rows: pd.DataFrame) -> str:
        return ", ".join(GAMES[game].title for game in rows.game.unique())

    learners = table[~table.method.isin(ANCHORS)]
    sizes = [f"{s} × {e} on {games(rows)}" for (s, e), rows in learners.groupby(["seeds", "episodes"], sort=False)]
    drawn = learners.groupby("game", sort=False).draws.mean()
    doubted = table[table.doubts != ""].groupby(["game", "doubts"], sort=False)
    sentences = [
        "Bold is the highest mean, which need not be a significant lead.",
        f"Seeds × episodes: {'; '.join(sizes)}.",
        note,
        "DDGIL exact is ours, not the paper's." if learners.method.str.startswith("ddgil_exact").any() else "",
        *(
            f"{share:.0%} of {GAMES[game].title} games are draws, which win rates leave out."
            for game, share in drawn[drawn >= 0.05].items()
        ),
        *(f"† In {GAMES[game].title}, {reason}." for (game, reason), _ in doubted),
    ]
    return " ".join(filter(None, sentences))
