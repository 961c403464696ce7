"""Matches in ShuttleSet's layout (Wang et al., 2023), as one table of strokes in metres, and its cleaning."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from diffplay.data.sheets import name, number, one_of, read_sheet, whole
from diffplay.errors import UserError
from diffplay.games.badminton.court import DOUBLES_WIDTH, HALF, SERVICES
from diffplay.settings import Checked, Count

UNKNOWN = -1
SHOT_NAMES = ["發短球", "長球", "推球 撲球", "殺球 點扣", "擋小球 防守回挑 防守回抽", "平球 小平球 後場抽平球"]
SHOT_NAMES += ["放小球 勾球", "挑球", "切球 過度切球 過渡切球", "發長球"]  # merged and ordered as by CoachAI
SHOT_OF = {each: shot for shot, names in enumerate(SHOT_NAMES) for each in names.split()} | {"未知球種": UNKNOWN}
ENDING_NAMES = {"out": "出界", "net": "掛網 未過網 犯規", "winner": "對手落地致勝 落點判斷失誤 對手落地判斷失誤"}
ENDING_OF = {each: ending for ending, names in ENDING_NAMES.items() for each in names.split()} | {"": ""}
SPOTS = {
    "landing": "landing",
    "player_location": "hitter",
    "opponent_location": "receiver",
}  # the files' names, and ours
COORDINATES = [f"{spot}_{axis}" for spot in SPOTS.values() for axis in "xy"]
NET_AT, BACK_LINES_APART = 480, 660  # along Y, where a match's homography puts the court


class Settings(Checked):
    # ShuttleSet's matches 9 and 10, whose labels its maintainer says do not fit their videos.
    skip_matches: tuple[str, ...] = (
        "CHOU_Tien_Chen_Jonatan_CHRISTIE_Sudirman_Cup_2019_Quarter-finals",
        "CHOU_Tien_Chen_NG_Ka_Long_Angus_Sudirman_Cup_2019_Group_Stage",
    )
    fewest_rallies: Count = 50  # clean ones, that a player must have


def matrix(text: str) -> np.ndarray:
    cells = re.split(r"[\s,\[\]]+", text.strip("[] "))
    if len(cells) != 9:
        raise ValueError("three rows of three numbers")
    return np.array([number(cell) for cell in cells]).reshape(3, 3)


MATCH = {"id": whole, "video": name, "set": whole, "winner": name, "loser": name}
CAMERA = {
    "id": whole,
    "homography_matrix": matrix,
    **{f"up{side}_{axis}": number for side in ("left", "right") for axis in "xy"},
}
STROKE = {
    "rally": whole,
    "ball_round": whole,
    "player": one_of({"A": "A", "B": "B"}),
    "getpoint_player": one_of({"A": "A", "B": "B", "": ""}),
    "type": one_of(SHOT_OF),
    "lose_reason": one_of(ENDING_OF),
    "flaw": number,
    **{f"{spot}_{axis}": number for spot in SPOTS for axis in "xy"},
}


def unique_rows(path: Path, parsers: dict[str, Any], *keys: str) -> list[dict[str, Any]]:
    rows = list(read_sheet(path, parsers))
    for key in keys:
        first: dict[Any, int] = {}
        for row in rows:
            if first.setdefault(row[key], row["line"]) != row["line"]:
                raise UserError(f"{path}, line {row['line']}: the {key} {row[key]} is also on line {first[row[key]]}")
    return rows


def to_metres(pixels: np.ndarray, camera: dict[str, Any], where: str) -> np.ndarray:
    """[..., 2] -> metres from the court's centre, with y rising away from the camera."""

    def mapped(points: np.ndarray) -> np.ndarray:
        projected = points @ camera["homography_matrix"][:, :2].T + camera["homography_matrix"][:, 2]
        return projected[..., :2] / projected[..., 2:]

    left, right = mapped(np.array([[camera[f"up{side}_{axis}"] for axis in "xy"] for side in ("left", "right")]))
    if not (abs(left[1] - (NET_AT - BACK_LINES_APART / 2)) < 30 and right[0] > left[0]):
        raise UserError(
            f"{where}: the matrix should put the court's two upper corners at Y = 150, not at {left}, {right}"
        )
    scale = (DOUBLES_WIDTH / (right[0] - left[0]), -2 * HALF[1] / BACK_LINES_APART)
    return (mapped(pixels) - ((left[0] + right[0]) / 2, NET_AT)) * scale


def read_games(home: Path) -> Iterator[pd.DataFrame]:
    cameras = {row["id"]: row for row in unique_rows(home / "homography.csv", CAMERA, "id")}
    spelling: dict[str, str] = {}
    for match in sorted(unique_rows(home / "match.csv", MATCH, "id", "video"), key=lambda row: row["id"]):
        where, folder = f"{home / 'match.csv'}, line {match['line']}", home / match["video"]
        if match["id"] not in cameras:
            raise UserError(f"{where}: homography.csv has no row with the id {match['id']}")
        if match["set"] < 1 or (folder / f"set{match['set'] + 1}.csv").exists():
            raise UserError(f"{where}: set is {match['set']}, and {folder} holds more games than that")
        winner, loser = (
            spelling.setdefault(name_key(match[side]), " ".join(match[side].split())) for side in ("winner", "loser")
        )
        if winner == loser:
            raise UserError(f"{where}: the winner and the loser are both {winner}")
        camera = cameras[match["id"]]
        for game in range(1, match["set"] + 1):
            rows = pd.DataFrame(read_sheet(folder / f"set{game}.csv", STROKE))
            if rows.empty:
                raise UserError(f"{folder / f'set{game}.csv'} has no strokes")
            pixels = rows[[f"{spot}_{axis}" for spot in SPOTS for axis in "xy"]].to_numpy().reshape(-1, 3, 2)
            spots = to_metres(pixels, camera, f"{home / 'homography.csv'}, line {camera['line']}")
            near = spots[:, 1, 1] < spots[:, 2, 1]  # row by row, since players change ends within a game
            rows[COORDINATES] = (spots * np.where(near, 1, -1)[:, None, None]).reshape(-1, 6)
            hitter, receiver = np.where(rows.player == "A", [[winner], [loser]], [[loser], [winner]])
            yield rows.assign(
                match=match["id"], video=match["video"], game=game, near=near, hitter=hitter, receiver=receiver
            )


def name_key(player: str) -> str:
    return " ".join(player.casefold().split())


def read_matches(folder: Path) -> pd.DataFrame:
    """A row per stroke, in the hitter's frame, with `rally` counted across all matches."""
    games = list(read_games(folder / "set"))
    if not games:
        raise UserError(f"{folder / 'set/match.csv'} lists no match")
    rows = pd.concat(games, ignore_index=True).rename(columns={"type": "shot", "lose_reason": "ending"})
    return rows.assign(rally=rows.groupby(["match", "game", "rally"]).ngroup()).sort_values(
        "rally", kind="stable", ignore_index=True
    )


def clean(rows: pd.DataFrame, settings: Settings) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rallies in which no row breaks a rule, and how many each rule leaves."""
    by_rally = rows.groupby("rally")
    place, last = by_rally.cumcount(), by_rally.cumcount(ascending=False) == 0
    twice = (rows.player == rows.player.shift()) | (rows.near == rows.near.shift())
    broken = {
        "all": rows.rally < 0,
        "no flaw": rows.flaw.fillna(0) != 0,
        "known shots": rows.shot == UNKNOWN,
        "all coordinates": rows[COORDINATES].isna().any(axis=1),
        "one ending": ((rows.getpoint_player != "") != last) | ((rows.ending != "") != last),
        "strokes in turn": (rows.ball_round != place + 1) | (twice & (place > 0)),
        "service first": rows.shot.isin(SERVICES) != (place == 0),
        "ending fits the point": last & ((rows.ending == "winner") != (rows.getpoint_player == rows.player)),
        "match not skipped": rows.video.isin(settings.skip_matches),
    }
    kept, counts = pd.Series(True, rows.index), []
    for rule, breaks in broken.items():
        kept &= ~breaks.groupby(rows.rally).transform("any")
        counts.append({"rule": rule, "rallies": rows.rally[kept].nunique(), "rows": kept.sum()})
    return rows[kept].reset_index(drop=True), pd.DataFrame(counts)
