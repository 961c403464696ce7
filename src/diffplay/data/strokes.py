"""Clean rallies as states and actions, and one player's as Episodes."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from diffplay.data.episodes import Episodes, Track
from diffplay.data.shuttleset import name_key
from diffplay.errors import UserError, require_known
from diffplay.files import FORMAT_VERSION, check_version
from diffplay.games.badminton.court import ACTIONS, AIMS, CHOICES, HALF, NO_SHOT, PLACES, ROLES, keyed, scaled, written
from diffplay.games.badminton.simulator import rally_facts


def as_strokes(rows: pd.DataFrame) -> pd.DataFrame:
    """An action is what the hitter meant. The simulator adds the errors, so they must not be in the labels too."""
    landing, hitter, receiver = (
        rows[[f"{spot}_x", f"{spot}_y"]].to_numpy() for spot in ("landing", "hitter", "receiver")
    )
    shot, first, last = rows.shot.to_numpy(), (rows.ball_round == 1).to_numpy(), (rows.ending != "").to_numpy()

    def before(spot: np.ndarray) -> np.ndarray:
        """From the previous row, which is in the other player's frame. A server holds the shuttle."""
        return np.where(first[:, None], hitter, -np.roll(spot, 1, axis=0))

    places, recovery = np.column_stack([before(receiver), receiver, before(landing)]), -np.roll(receiver, -1, axis=0)
    # What a stroke does not show is taken from the most similar one that was returned.
    donors = np.flatnonzero(~last & (landing[:, 1] > 0))
    if not len(donors):
        raise UserError("no stroke in the clean rallies was returned")
    donor = donors[KDTree(keyed(shot, places)[donors]).query(keyed(shot, places))[1]]
    recovery = np.where(last[:, None], recovery[donor], recovery)
    target = np.where(((rows.ending == "net").to_numpy() | (landing[:, 1] <= 0))[:, None], landing[donor], landing)
    target -= 2 * (target - target.clip(-HALF, HALF))  # reflected in the line that it missed

    strokes = rows[["rally", "hitter", "receiver", "shot", "landing_x", "landing_y"]].copy()
    strokes[PLACES + AIMS] = np.column_stack([places, target, recovery])
    incoming, outcome = np.where(first, NO_SHOT, np.roll(shot, 1)), rows.ending.replace("", "returned")
    return strokes.assign(incoming=incoming, outcome=outcome, format_version=FORMAT_VERSION)


def load_strokes(path: Path) -> pd.DataFrame:
    strokes = pd.read_csv(path, dtype={"hitter": str, "receiver": str, "source": str}, keep_default_na=False)
    check_version(path, strokes["format_version"].max() if {"format_version", "incoming"} <= set(strokes) else None)
    return strokes


def find_player(strokes: pd.DataFrame, player: str) -> str:
    """The name as the data spells it."""
    known = {name_key(each): each for each in sorted({*strokes.hitter, *strokes.receiver})}
    found = known.get(name_key(player), player)
    require_known("player", found, list(known.values()))
    return found


def rallies_of(strokes: pd.DataFrame, player: str) -> pd.DataFrame:
    return strokes[(strokes.hitter == player) | (strokes.receiver == player)]


def as_episodes(strokes: pd.DataFrame, player: str) -> Episodes:
    """The player's rallies, whoever the opponent was."""
    rows = rallies_of(strokes, player)
    rallies = rows.groupby("rally")
    episode, step, role = rallies.ngroup().to_numpy(), rallies.cumcount().to_numpy(), (rows.hitter != player).to_numpy()
    states = written(rows.incoming.to_numpy(), rows[PLACES].to_numpy())
    actions = ACTIONS.join(rows.shot.to_numpy(), scaled(rows[AIMS].to_numpy()))
    last = (rows.outcome != "returned").to_numpy()
    ending = rows.outcome.to_numpy(str)[last]
    result = np.where((ending == "winner") != role[last], 1.0, -1.0)

    def track(mine: np.ndarray, points: np.ndarray) -> Track:
        own_last = np.diff(episode[mine], append=-1) != 0
        final = np.zeros((rallies.ngroups, CHOICES + len(PLACES)), np.float32)  # as in the simulator, its latest state
        final[episode[mine][own_last]] = states[mine][own_last]
        ends, over = np.bincount(episode[mine], minlength=rallies.ngroups).cumsum(), np.ones(rallies.ngroups, bool)
        rewards = (own_last * points[episode[mine]]).astype(np.float32)
        return Track(ACTIONS, states[mine], actions[mine], step[mine], ends, final, over, ~over, rewards)

    landings = rows[["landing_x", "landing_y"]].to_numpy()[last]
    facts = rally_facts(role[step == 0].astype(int), rallies.shot.agg(list).tolist(), ending, landings) | {
        "result": result
    }
    tracks = dict(zip(ROLES, (track(~role, result), track(role, -result)), strict=True))
    return Episodes(tracks, ROLES[0], "badminton", {"policy": player, "source": rows.source.iloc[0]}, facts=facts)
