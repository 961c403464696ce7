"""DDGIL's Table 2: each method, imitating one badminton player, against RallyNet playing another."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from diffplay.data.shuttleset_files import PLAYERS
from diffplay.evaluation.fidelity import Profile, service_faults
from diffplay.evaluation.statistics import estimate, normalized, win_rate
from diffplay.report.fidelity import CAVEATS, NAMES, heading, read_real, set_up
from diffplay.report.layout import Bold, Grid, in_brackets, number, save_table
from diffplay.report.reading import published, read_outcomes


def cells(rallies: pd.DataFrame, real: dict[str, Profile], scale: str) -> Iterator[dict[str, Any]]:
    as_in_paper = {
        label for label, who in real.items() if (who["name"], who["source"]) == (PLAYERS.get(label), "ShuttleSet")
    }
    printed = published("ddgil", "table2")
    for (player, opponent), row in rallies.groupby(["player", "opponent"], sort=False):
        rates = row.groupby("method").result.agg(win_rate)
        for method, cell in row.groupby("method", sort=False):
            matches = cell.groupby(["seed", "match"]).agg(rate=("result", win_rate), won=("match_won", "first"))
            seeds = matches.rate.groupby("seed").mean()
            paper = (
                printed.get(("badminton", f"{player}_vs_{opponent}", method))
                if {player, opponent} <= as_in_paper
                else None
            )
            value = estimate(seeds if len(seeds) > 1 else matches.rate)
            yield {
                "game": "badminton",
                "opponent": opponent,
                "method": method,
                "metric": "win_rate",
                **value._replace(ci_low=max(value.ci_low, 0), ci_high=min(value.ci_high, 1))._asdict(),
                "normalized": normalized(rates[method], rates["random"], rates["expert"]),
                "draws": (cell.result == 0).mean(),
                "seeds": len(seeds),
                "episodes": len(matches) // len(seeds),
                "published": paper and paper[0],
                "published_spread": paper and paper[1],
                "scale": scale,
                "player": player,
                "spread": matches.rate.std(),
                "matches_won": matches.won.astype(float).mean(),
                "rallies": len(cell),
                "service_faults": service_faults(cell),
                "set_up": set_up(real, scale),
            }


def beside_published(cell: Any) -> str:
    return f"{number(cell.mean)} ± {number(cell.spread)}" + in_brackets(cell.published)


def grids(table: pd.DataFrame) -> Iterator[Grid]:
    first = table.iloc[0]
    captions = [
        "DDGIL's Table 2: the share of rallies won in a match by the player in brackets, as the mean ± the standard"
        f" deviation over matches, then the published value. Seeds × matches: {first.seeds} × {first.episodes}. Bold is"
        f" the highest mean, which need not be a significant lead. {first.set_up} Constant is the best single shot"
        f" found against that opponent. {CAVEATS}",
        f"The share of those matches won. {first.set_up}",
        f"The share of rallies won if the simulator finds a shot unplayable by its class alone. {first.set_up}",
    ]
    texts = [beside_published, lambda cell: number(cell.matches_won), lambda cell: number(cell.by_class)]
    for text, caption in zip(texts, captions[: 2 + ("by_class" in table)], strict=False):
        rows = [["Match-up", *map(heading, table.method.unique())]]
        for (player, opponent), row in table.groupby(["player", "opponent"], sort=False):
            best = row[~row.method.isin(NAMES)]["mean"].idxmax() if text is beside_published else None
            rows.append(
                [
                    f"({player}) vs {opponent}",
                    *((Bold if cell.Index == best else str)(text(cell)) for cell in row.itertuples()),
                ]
            )
        yield Grid(caption, rows, labels=1)


def run(outcomes: list[Path], real: list[Path], scale: str, out: Path, variant: list[Path] | None = None) -> None:
    table, cell = pd.DataFrame(cells(read_outcomes(outcomes), read_real(real), scale)), ["player", "opponent", "method"]
    if variant:
        table = table.join(read_outcomes(variant).groupby(cell).result.agg(win_rate).rename("by_class"), cell)
    save_table(table, list(grids(table)), out)
