"""Reading, cleaning and fetching recorded badminton matches."""

import csv
import io
import re

import numpy as np
import pandas as pd
import pytest
from toy_matches import rally_rows, random_matches, write_matches

from diffplay.data.shuttleset import COORDINATES, Settings, clean, read_matches
from diffplay.data.shuttleset_files import PLAYERS, checksum, source_name
from diffplay.data.strokes import as_episodes, as_strokes
from diffplay.errors import UserError
from diffplay.games.badminton.court import AIMS, PLACES
from diffplay.games.badminton.judge import Judge, fit_rules
from diffplay.stages import rallies
from diffplay.stages import shuttleset as fetching

GAME = "set/day 0/set1.csv"


def test_the_real_files_give_the_known_counts(shuttleset):
    rows = read_matches(shuttleset)
    kept, counts = clean(rows, Settings())
    assert source_name(shuttleset) == "ShuttleSet"
    assert counts.rallies.tolist() == [3683, 2415, 2411, 2411, 2405, 2404, 2384, 2368, 2279]
    assert counts.rows.tolist() == [36484, 24962, 24958, 24958, 24883, 24872, 24606, 24458, 23692]
    assert np.bincount(kept.shot).tolist() == [1924, 1771, 2371, 2786, 2863, 863, 5086, 3437, 2236, 355]
    assert rows.loc[0, COORDINATES].tolist() == pytest.approx([-0.214, 1.976, 0.122, -3.087, -0.538, 3.481], abs=1e-3)
    assert rows.loc[1, COORDINATES[:2]].tolist() == pytest.approx([-1.680, 6.933], abs=1e-3)

    strokes = as_strokes(kept).assign(source="")
    found = [as_episodes(strokes, name) for name in PLAYERS.values()]
    sizes = [
        (len(each.facts["length"]), len(each.imitated[0].step), (each.facts["result"] > 0).sum()) for each in found
    ]
    assert sizes == [(451, 2911, 245), (625, 3847, 298), (503, 2608, 272)]
    rules, real = (
        fit_rules(strokes),
        [strokes[columns].to_numpy() for columns in ("incoming", PLACES, "shot", AIMS[:2])],
    )
    expected = Judge(rules["weights"], rules["precedents"]).chances(*real).mean(0)
    assert expected == pytest.approx([0.904, 0.033, 0.030, 0.033], abs=0.011)  # what really became of those strokes


def test_states_and_intentions_on_paper(tmp_path):
    serve = ("發短球", (1, 2), (0.5, -2.5), (-1, 3))
    long = [serve, ("長球", (-2, 6), (-1, -2), (0.2, 2.6)), ("殺球", (0, 4), (2, -6), (0.3, 3.5))]
    netted, wide = ([serve, ("長球", landing, (-1, -2), (0, 2))] for landing in ((0, -0.2), (3.0, 7.0)))
    rows = [*rally_rows(1, long, "對手落地致勝"), *rally_rows(2, netted, "掛網", "B"), *rally_rows(3, wide, "出界")]
    strokes = as_strokes(clean(read_matches(write_matches(tmp_path, [rows])), Settings())[0]).assign(source="")
    found = strokes[["incoming", *PLACES, "shot", *AIMS]].to_numpy(float)
    assert found[0] == pytest.approx([10, 0.5, -2.5, -1, 3, 0.5, -2.5, 0, 1, 2, -0.2, -2.6], abs=1e-3)
    assert found[1] == pytest.approx([0, 1, -3, 0.2, 2.6, -1, -2, 1, -2, 6, -0.3, -3.5], abs=1e-3)
    # The clear that was returned lends its recovery to the two that were not, and its target to the one in the net.
    assert found[4, -4:] == pytest.approx([-2, 6, -0.3, -3.5], abs=1e-3)
    assert found[6, -4:] == pytest.approx([2.59 - 0.41, 6.7 - 0.3, -0.3, -3.5], abs=1e-3)

    episodes = as_episodes(strokes, "Bo Beta")
    own, facts = episodes.agents["player"], episodes.facts
    assert (own.step.tolist(), own.rewards.tolist()) == ([1, 0, 1], [-1, 1, -1])
    assert own.actions[0] == pytest.approx([1, -2 / 2.59, 6 / 6.7, -0.3 / 2.59, -3.5 / 6.7], abs=1e-3)
    assert (facts["server"].tolist(), facts["shots"].tolist()) == (
        ["opponent", "player", "opponent"],
        ["0 1 3", "0 1", "0 1"],
    )
    assert facts["y"] == pytest.approx([4, -0.2, 7], abs=1e-3)


@pytest.mark.parametrize(
    ("rule", "row", "change"),
    [
        ("no flaw", 1, {"flaw": "1.0"}),
        ("known shots", 1, {"type": "未知球種"}),
        ("all coordinates", 0, {"opponent_location_y": ""}),
        ("one ending", 0, {"getpoint_player": "A"}),
        ("one ending", 1, {"lose_reason": ""}),
        ("strokes in turn", 1, {"ball_round": 1}),
        ("strokes in turn", 1, {"player": "A"}),
        ("strokes in turn", 1, {"player_location_y": 1900}),
        ("service first", 1, {"type": "發長球"}),
        ("ending fits the point", 1, {"getpoint_player": "B"}),
    ],
)
def test_each_rule_drops_the_whole_rally(tmp_path, rule, row, change):
    strokes = [(shot, (1, 2), (0, -3), (0, 3)) for shot in ("發短球", "長球")]
    rows = [*rally_rows(1, strokes, "出界"), *rally_rows(2, strokes, "出界")]
    rows[row] |= change
    counts = clean(read_matches(write_matches(tmp_path, [rows])), Settings())[1]
    assert counts.rule[counts.rallies == 1].iloc[0] == rule
    assert counts.rows.iloc[-1] == 2


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def decimal_commas(rows):
    return [[re.sub(r"^(-?\d+)\.(\d+)$", r"\1,\2", cell) for cell in row] for row in rows]


@pytest.mark.parametrize(
    "resave",
    [
        lambda rows: "\ufeff" + saved(rows),
        lambda rows: saved(decimal_commas(rows), delimiter=";"),
        lambda rows: "sep=;\n" + saved(rows, delimiter=";", quoting=csv.QUOTE_ALL),
        lambda rows: saved([["My club"], [], rows[0], [""] * len(rows[0]), *rows[1:], []], delimiter="\t"),
        lambda rows: saved(
            [[f" {cell.replace('_', ' ').title()} " for cell in rows[0]], *rows[1:]], lineterminator="\r"
        ),
        lambda rows: saved([["notes", *row[::-1], ""] for row in rows]),
        lambda rows: saved([[cell.lower() if cell in ("A", "B") else f"{cell} " for cell in row] for row in rows]),
    ],
)
def test_files_as_spreadsheets_save_them_give_the_same_strokes(tmp_path, resave):
    first = read_matches(random_matches(tmp_path, 3))
    for path in tmp_path.rglob("*.csv"):
        path.write_bytes(resave(list(csv.reader(io.StringIO(path.read_text(encoding="utf-8"))))).encode())
    pd.testing.assert_frame_equal(read_matches(tmp_path).drop(columns="line"), first.drop(columns="line"))


@pytest.mark.parametrize(
    ("name", "spoil", "complaint"),
    [
        (GAME, lambda text: text.replace("發短球", "serve", 1), 'set1.csv, line 2: type is "serve", not one of 發短球'),
        (GAME, lambda text: text.replace("1.0", "1.5", 1), 'line 2: ball_round is "1.5", not a whole number'),
        (GAME, lambda text: text.replace("landing_y", "y"), "set1.csv, line 1: the header has no column landing_y"),
        (GAME, lambda text: text.replace("flaw", "Type"), "line 1: the column type appears twice"),
        (GAME, lambda text: text.replace(".", ",", 2), "set1.csv, line 2: 15 cells, and the header has 13"),
        (GAME, lambda text: text[:-30], r"set1.csv, line \d+: \d+ cells"),
        (
            GAME,
            lambda text: text.replace(",", ";").replace(".", ",", 1),
            "line 2: landing_x is .* with a decimal comma",
        ),
        (GAME, lambda text: text.encode("big5"), "set1.csv, line 2: this is not UTF-8"),
        (GAME, lambda text: text.splitlines()[0], "set1.csv has no strokes"),
        ("set/match.csv", lambda text: text.replace("day 1,1", "day 1,2"), "day 1/set2.csv is missing"),
        ("set/match.csv", lambda text: text.replace("10,", "9,"), "match.csv, line 3: the id 9 is also on line 2"),
        ("set/match.csv", lambda text: text.replace("10,", "12,"), "line 3: homography.csv has no row with the id 12"),
        (
            "set/homography.csv",
            lambda text: text.replace("0, 0.5, 0]", "0, 2, 0]"),
            "homography.csv, line 2: the matrix",
        ),
    ],
)
def test_a_fault_names_its_file_line_and_cause(tmp_path, name, spoil, complaint):
    path = random_matches(tmp_path, 3) / name
    spoilt = spoil(path.read_text(encoding="utf-8"))
    path.write_bytes(spoilt if isinstance(spoilt, bytes) else spoilt.encode())
    with pytest.raises(UserError, match=complaint):
        read_matches(tmp_path)


def test_players_are_found_however_typed_and_must_have_enough_rallies(tmp_path):
    folder, out = random_matches(tmp_path / "club", 10), tmp_path / "strokes.csv"
    with pytest.raises(UserError, match=r'unknown player "Bo Betta".*choose from: Ann Alpha, Bo Beta, Cy Gamma'):
        rallies.run(folder, {"B": "Bo Betta"}, {}, out)
    with pytest.raises(UserError, match="Bo Beta has 20 clean rallies, of 20, and needs 50"):
        rallies.run(folder, {"B": "Bo Beta"}, {}, out)
    assert not out.exists()
    rallies.run(folder, {"B": " bo  BETA"}, {"fewest_rallies": 20}, out)
    assert pd.read_csv(tmp_path / "cleaning.csv").rallies.iloc[-1] == 30  # its matches 9 and 10 are not ShuttleSet's


@pytest.fixture
def served(tmp_path, server):
    folder = random_matches(tmp_path / "theirs", 5)
    server.files = {f"/ShuttleSet/{path.relative_to(folder)}": path.read_bytes() for path in folder.rglob("*.csv")}
    server.files["/LICENSE"] = b"terms"
    return checksum(folder), tmp_path / "downloads/ShuttleSet"


def test_the_download_survives_cuts_and_resumes(served, server):
    sha256, out = served
    server.cuts = [None, 20, None, None, None, 0, 0, 0]
    with pytest.raises(UserError, match=rf"(?s)cannot download {server.url}/ShuttleSet/set/day%201.*shuttleset=DIR"):
        fetching.run(server.url, sha256, out)
    assert not out.exists()
    del server.files["/ShuttleSet/set/day 0/set1.csv"]  # which has arrived
    fetching.run(server.url, sha256, out)
    assert (checksum(out), (out / "LICENSE").read_bytes()) == (sha256, b"terms")
    assert (len(list(out.parent.iterdir())), len([path for path in out.rglob("*") if path.is_file()])) == (1, 6)


def test_a_changed_or_absent_download_leaves_nothing(served, server):
    sha256, out = served
    server.files["/ShuttleSet/set/day 2/set1.csv"] += b"\n"
    for url, complaint in ((server.url, f"have SHA-256 .*, not {sha256}"), (f"{server.url}/gone", "404")):
        with pytest.raises(UserError, match=complaint):
            fetching.run(url, sha256, out)
        assert not list(out.parent.iterdir())
