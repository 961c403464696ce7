"""Read a folder of matches, clean it, and write its strokes as states and actions."""

from pathlib import Path
from typing import Any

from diffplay.data.shuttleset import Settings, clean, read_matches
from diffplay.data.shuttleset_files import source_name
from diffplay.data.strokes import as_strokes, find_player, rallies_of
from diffplay.errors import UserError
from diffplay.files import save_rows, writing
from diffplay.settings import checked


def run(matches: Path, players: dict[str, str], settings: dict[str, Any], out: Path) -> None:
    chosen, rows = checked(Settings, settings, "shuttleset"), read_matches(matches)
    kept, counts = clean(rows, chosen)
    for player in (find_player(rows, given) for given in players.values()):
        if (count := rallies_of(kept, player).rally.nunique()) < chosen.fewest_rallies:
            left = ", ".join(f"{row.rule}: {row.rallies}" for row in counts.itertuples())
            raise UserError(
                f"{player} has {count} clean rallies, of {rallies_of(rows, player).rally.nunique()}, and needs"
                f" {chosen.fewest_rallies} (settings.shuttleset.fewest_rallies). Of all rallies, the rules leave {left}"
            )
    save_rows(out.with_name("cleaning.csv"), counts.to_dict("records"))
    with writing(out) as partial:
        strokes = as_strokes(kept).assign(source=source_name(matches))
        strokes.to_csv(partial, index=False, float_format="%.4f", lineterminator="\n")
