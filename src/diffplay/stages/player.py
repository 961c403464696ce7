"""Write one badminton player's real rallies as demonstrations and as outcomes, with their profile."""

import json
from dataclasses import replace
from pathlib import Path

import pandas as pd

from diffplay.data.strokes import as_episodes, find_player, load_strokes
from diffplay.evaluation.fidelity import noise_floors, profile
from diffplay.evaluation.outcomes import rows_of
from diffplay.files import save_rows


def run(strokes: Path, label: str, name: str, out: Path) -> None:
    table = load_strokes(strokes)
    episodes = as_episodes(table, find_player(table, name))
    replace(episodes, origin=episodes.origin | {"label": label}).save(out)
    who = {"player": label, "name": episodes.origin["policy"], "source": episodes.origin["source"]}
    save_rows(out.with_suffix(".csv"), rows_of("badminton", "real", "", 0, "", episodes.facts | who))
    rallies = pd.DataFrame(episodes.facts)
    summary = profile(rallies) | {"floors": noise_floors(rallies)}
    text = json.dumps(summary, default=lambda counts: counts.round(4).tolist())
    save_rows(out.with_suffix(".profile.csv"), [{"game": "badminton"} | who | {"profile": text}])
