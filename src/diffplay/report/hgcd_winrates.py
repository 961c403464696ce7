"""The win rates behind HGCD's Table 1, which the paper does not print."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from diffplay.evaluation.statistics import normalized, share_of_wins
from diffplay.report.layout import ANCHORS, save_table
from diffplay.report.reading import read_outcomes


def read_battles(outcomes: list[Path], replays: list[Path]) -> pd.DataFrame:
    """A row per episode, the replays' too. Anchors appear under each split, and MADiff's two models as one method."""
    played, replayed = read_outcomes(outcomes), read_outcomes(replays).assign(method="replay")
    anchors = played[played.method.isin(ANCHORS)].drop(columns="split", errors="ignore")
    by_split = [anchors.assign(split=split) for split in replayed.split.unique()]
    played = pd.concat([played[~played.method.isin(ANCHORS)], *by_split]).replace({"method": {"madiff-d": "madiff"}})
    played["round"] = played.episode // played.groupby("game").team.transform("nunique")  # an episode of every team

    replayed = replayed[replayed.team.isin(played.team.unique())]
    battles = pd.concat([played, replayed], ignore_index=True).drop(columns="seen")
    by_team = replayed.groupby(["game", "split", "team"]).agg(seen=("seen", "any"), training_episodes=("kept", "sum"))
    battles = battles.join(by_team, on=by_team.index.names).fillna({"training_episodes": 0})
    execution = {text: json.loads(text or "{}").get("execution", "decentralised") for text in battles.variant.unique()}
    battles = battles.assign(execution=battles.variant.map(execution), won=battles.result > 0)
    return battles.assign(seen=battles.seen.eq(True) | (battles.split == "full")).rename(columns={"split": "data"})


def set_up(battles: pd.DataFrame) -> str:
    replay = battles[battles.method == "replay"].iloc[0]
    played = battles[battles.method != "replay"].engine.iloc[0]
    return f"Played on: {played}. Data: {replay.source} ({replay.engine})."


def cells(battles: pd.DataFrame, scale: str) -> Iterator[dict[str, Any]]:
    for (game, data), rows in battles.groupby(["game", "data"], sort=False):
        note = set_up(rows)
        groups = {"all": rows} | ({"seen": rows[rows.seen], "unseen": rows[~rows.seen]} if data == "limited" else {})
        for team, among in (groups | dict(list(rows.groupby("team", sort=False)))).items():
            rates = among.groupby("method").won.mean()
            for (method, execution), cell in among.groupby(["method", "execution"], sort=False):
                value = share_of_wins(cell.won, cell.seed)
                yield {
                    "game": game,
                    "opponent": "same team",
                    "method": method,
                    "execution": execution,
                    "data": data,
                    "team": team,
                    "seen": None if team == "all" else cell.seen.all(),
                    "training_episodes": int(among.groupby("team").training_episodes.first().sum()),
                    "metric": "win_rate",
                    **value._asdict(),
                    "normalized": normalized(value.mean, rates.get("random", 0), rates.get("expert", 0)),
                    "draws": 0.0,
                    "seeds": cell.seed.nunique(),
                    "episodes": len(cell) // cell.seed.nunique(),
                    "published": None,
                    "published_spread": None,
                    "scale": scale,
                    "return": cell["return"].mean(),
                    "set_up": note,
                }


def run(outcomes: list[Path], replays: list[Path], scale: str, out: Path) -> None:
    save_table(pd.DataFrame(cells(read_battles(outcomes, replays), scale)), [], out)
