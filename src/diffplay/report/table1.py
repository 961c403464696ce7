"""DDGIL's Table 1: every method against expert, medium and weak opponents."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from diffplay.evaluation.statistics import estimate, normalized, win_rate
from diffplay.games import GAMES
from diffplay.report.experts import doubts
from diffplay.report.layout import ANCHORS, Bold, Grid, in_brackets, number, save_table, title
from diffplay.report.reading import published, read_outcomes


def cells(outcomes: pd.DataFrame, ladders: pd.DataFrame, scale: str) -> Iterator[dict[str, Any]]:
    printed = published("ddgil", "table1")
    for (game, opponent), row in outcomes.groupby(["game", "opponent"], sort=False):
        scores, cooperative = row.groupby("method").score.mean(), row.result.isna().all()
        reasons = "; ".join(doubts(ladders[ladders.game == game], opponent))
        for method, cell in row.groupby("method", sort=False):
            by_seed = cell.groupby("seed")
            value = estimate(by_seed["return"].mean() if cooperative else by_seed.result.agg(win_rate))
            if not cooperative:
                value = value._replace(ci_low=max(value.ci_low, 0), ci_high=min(value.ci_high, 1))
            paper = printed.get((game, opponent, method), (None, None))
            yield {
                "game": game,
                "opponent": opponent,
                "method": method,
                "metric": "return" if cooperative else "win_rate",
                **value._asdict(),
                "normalized": normalized(scores[method], scores["random"], scores["expert"]),
                "draws": (cell.result.dropna() == 0).mean(),
                "seeds": by_seed.ngroups,
                "episodes": len(cell) // by_seed.ngroups,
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


def grid(table: pd.DataFrame, methods: list[str], by: str, text: Callable[[Any], str], caption: str) -> Grid:
    """One row per game and opponent, with the method that is best `by` that column in bold."""
    rows = [["Game", "Opp.", *map(title, methods)]]
    for (game, opponent), row in table.groupby(["game", "opponent"], sort=False):
        best = row[~row.method.isin(ANCHORS)][by].max()
        written = {
            cell.method: Bold(text(cell)) if getattr(cell, by) == best and cell.method not in ANCHORS else text(cell)
            for cell in row.itertuples()
        }
        rung = opponent[0].upper() + (" †" if row.doubts.iloc[0] else "")
        rows.append([GAMES[game].title, rung, *(written[method] for method in methods)])
    return Grid(caption, rows, labels=2)


def captions(table: pd.DataFrame, scale: str, note: str) -> tuple[str, str]:
    def games(rows: pd.DataFrame) -> str:
        return ", ".join(GAMES[game].title for game in rows.game.unique())

    sizes = [f"{s} × {e} on {games(rows)}" for (s, e), rows in table.groupby(["seeds", "episodes"], sort=False)]
    drawn = table[~table.method.isin(ANCHORS)].groupby("game", sort=False).draws.mean()
    doubted = table[table.doubts != ""].groupby(["game", "doubts"], sort=False)
    sentences = [
        f"DDGIL's Table 1 at scale {scale}: win rate, or mean return where agents cooperate, ± the standard error over"
        " seeds, with the published value in brackets. E, M and W are the expert, medium and weak opponents. Bold is"
        " the highest mean, which need not be a significant lead.",
        f"Seeds × episodes: {'; '.join(sizes)}.",
        note,
        *(
            f"{share:.0%} of {GAMES[game].title} games are draws, which win rates leave out."
            for game, share in drawn[drawn >= 0.05].items()
        ),
        *(f"† In {GAMES[game].title}, {reason}." for (game, reason), _ in doubted),
    ]
    second = (
        f"Normalised score at scale {scale}: the mean return, less the opponents' where they compete, with random play"
        " at 0 and the expert at 1 against the same opponents."
    )
    return " ".join(filter(None, sentences)), second


def run(outcomes: list[Path], ladders: list[Path], scale: str, note: str, out: Path) -> None:
    table = pd.DataFrame(cells(read_outcomes(outcomes), read_outcomes(ladders), scale))
    methods = [method for method in table.method.unique() if method not in ANCHORS]
    first, second = captions(table, scale, note)
    grids = [
        grid(table, methods + ANCHORS, "mean", beside_published, first),
        grid(table, methods, "normalized", lambda cell: number(cell.normalized), second),
    ]
    save_table(table, grids, out)
