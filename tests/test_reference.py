"""The reference run: its store, redrawing it, and comparing a run with it."""

import re
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from test_config import ROOT
from test_report import rows, saved

from diffplay import extras
from diffplay.errors import UserError
from diffplay.games import GAMES
from diffplay.origin import ancestry, origin_of
from diffplay.reference import store
from diffplay.reference.keep import joined
from diffplay.report import compare
from diffplay.report.reading import read_outcomes


def diffplay(command, folder, fails=False):
    done = subprocess.run([sys.executable, "-m", "diffplay", command], cwd=folder, capture_output=True, text=True)
    assert (done.returncode != 0) == fails, done.stderr
    return done.stdout + done.stderr


def test_a_score_of_whole_numbers_is_not_stored_beside_the_return_that_it_repeats():
    kept = store.lean(pd.DataFrame({"return": [0.5, -14.0], "score": [1, -28]}))
    assert kept.score.isna().all()
    assert list(kept.score_per_return) == [2, 2]


def test_outcomes_come_back_from_the_store(tmp_path):
    run, again = tmp_path / "run", tmp_path / "again"
    zero_sum = [row | {"return": row["score"] / 2} for row in rows("push", "dd", "weak", [5.0, -1.5])]
    files = [
        *saved(run / "push/dd/seed0/outcomes.csv", zero_sum),
        *saved(run / "push/dbc/seed0/outcomes.csv", zero_sum, rows("push", "dd", "medium", [3.0])),
        *saved(
            run / "push/bc/seed0/outcomes.csv", rows("push", "bc", "expert", [1.234, -0.001, 0], variant='{"a": "b,"}')
        ),
        *saved(run / "push/dp/seed0/outcomes.csv", rows("push", "dp", "weak", [5.0])),
        *saved(run / "spread/anchors-seed0.csv", rows("spread", "random", "expert", [-7.126])),
        *saved(run / "spread/anchors-seed1.csv", rows("spread", "random", "expert", [-8.5])),
    ]
    (run / "push/watched.h5").write_bytes(b"\0\1")
    origin_of(files[0]).write_text('{"arguments": {}, "seconds": 3}')
    store.pack(run, tmp_path / "kept")
    store.unpack(tmp_path / "kept", again)
    back = [again / file.relative_to(run) for file in files]
    pd.testing.assert_frame_equal(read_outcomes(back), read_outcomes(files))
    assert ((again / "push/watched.h5").read_bytes(), ancestry(back)[back[0]]["seconds"]) == (b"\0\1", 3)


def test_the_store_keeps_what_reports_read_of_a_rally(tmp_path):
    rallies = pd.DataFrame({"ending": ["winner", "net"], "x": [1.5, 2.5], "y": [3.5, 0.5], "shots": ["0 2", "1"]})
    for name, variant in (("matches", ""), ("matches-by-class", "by class")):
        rallies.assign(format_version=1, variant=variant).to_csv(
            store.place(tmp_path / f"run/K/{name}.csv"), index=False
        )
    store.pack(tmp_path / "run", tmp_path / "kept")
    store.unpack(tmp_path / "kept", tmp_path / "again")
    back = read_outcomes([tmp_path / "again/K/matches.csv", tmp_path / "again/K/matches-by-class.csv"])
    assert (list(back.ending), list(back.shots)) == (["winner", "net"] * 2, ["0 2", "1", "", ""])
    np.testing.assert_array_equal(back[["x", "y"]], [[1.5, 3.5], *[[np.nan] * 2] * 3])


@pytest.mark.parametrize(("centre", "spread", "step"), [(0, 5, 0.1), (0, 0.002, 0.00001), (1e6, 4000, 100)])
def test_a_long_file_is_rounded_by_the_size_of_its_rewards(centre, spread, step, tmp_path, rng):
    scores = rng.normal(centre, spread, 3000)
    saved(tmp_path / "run/own/outcomes.csv", rows("own", "bc", "expert", scores))
    store.pack(tmp_path / "run", tmp_path / "kept")
    store.unpack(tmp_path / "kept", tmp_path / "again")
    back = read_outcomes([tmp_path / "again/own/outcomes.csv"]).score
    assert (back - scores).abs().max() == pytest.approx(step / 2, rel=0.01)
    assert back.mean() == pytest.approx(scores.mean(), abs=0.03 * spread / 3000**0.5)


def test_the_config_of_two_parts_selects_what_either_does():
    kept = {"scale": "standard", "games": ["push"], "targets": ["table1"]}
    part = {"scale": "standard", "games": "Tag, push", "methods": "mine", "plugins": "mine.py", "targets": "table5"}
    both = {"scale": "standard", "games": ["push", "tag"], "targets": ["table1", "table5"], "plugins": ["mine.py"]}
    assert joined(kept, part) == both
    assert joined(kept | {"games": "mine, boxing"}, part)["games"] == ["push", "tag", "boxing", "mine"]
    assert joined(kept | (empty := {"fewer_demos": []}), part | empty) == both | empty
    with pytest.raises(UserError, match="`seeds` is 2, and the reference's is None"):
        joined(kept, part | {"seeds": 2})


def test_a_cell_outside_the_references_interval_is_flagged(tmp_path):
    def table(folder, *cells):
        (tmp_path / folder).mkdir()
        frame = pd.DataFrame(cells, columns=["method", "mean", "ci_low", "ci_high"]).assign(game="push", scale=folder)
        frame.to_csv(tmp_path / folder / "table1.csv", index=False)
        return [tmp_path / folder / "table1.csv"]

    ours = table("quick", ("bc", 5, 0, 9), ("dp", 7, 5, 9), ("dd", 1, 0, 2), ("mine", 0, 0, 0))
    reference = table("standard", *((method, 5, 4, 6) for method in ("bc", "dp", "dd", "ddgil")))
    compare.run(ours, reference, "quick", out := tmp_path / "versus.csv")
    flags = pd.read_csv(out)[["method", "outside", "apart"]].to_numpy().tolist()
    assert flags == [["bc", False, False], ["dp", True, False], ["dd", True, True]]
    assert "1.00 [0.00, 2.00] †" in out.with_suffix(".md").read_text(encoding="utf-8").replace("\\", "")


@pytest.mark.slow
def test_a_reference_grows_by_a_part_that_is_run_elsewhere(snakemake, folder, tmp_path):
    def part(games, methods, within):
        snakemake("--config", f"games={games}", f"methods={methods}", "targets=table1", within=within)

    def kept(within):
        return pd.read_csv(within / "results/reference/table1.csv")

    part("push", "bc", folder)
    diffplay("keep", folder)
    first = kept(folder)
    pd.testing.assert_frame_equal(first, pd.read_csv(folder / "results/table1.csv"))

    shutil.copytree(folder / "results/reference", (elsewhere := tmp_path / "elsewhere") / "results/reference")
    part("push", "dbc", elsewhere)
    assert "trained its own experts for push, and lacks 1 of" in diffplay("keep", elsewhere, fails=True)
    assert "left as it is" in diffplay("restore", elsewhere)
    shutil.rmtree(elsewhere / "results/quick")
    diffplay("restore", elsewhere)
    part("push,tag", "dbc", elsewhere)
    assert "lacks results/quick/tag/bc/" in diffplay("keep", elsewhere)
    pd.testing.assert_frame_equal(kept(elsewhere), first)

    # The last part has only the missing cell, so all the others must come from the store.
    shutil.rmtree(elsewhere / "results/quick")
    diffplay("restore", elsewhere)
    part("tag", "bc", elsewhere)
    assert "not yet shown" not in diffplay("keep", elsewhere)
    part("push,tag", "bc,dbc", folder)
    pd.testing.assert_frame_equal(kept(elsewhere), pd.read_csv(folder / "results/table1.csv"))

    snakemake("results/versus_reference.csv", "--config", "games=push", "methods=bc")
    assert len(pd.read_csv(folder / "results/versus_reference.csv")) == len(first)


@pytest.mark.slow
def test_the_committed_tables_are_those_that_the_committed_outcomes_give(tmp_path, monkeypatch):
    """Also without the games' extras, for want of which they would be left out of a run."""
    absent = {name for extra in ("mpe", "connect4", "atari", "battle") for name in extras.IMPORTS[extra]} | {"rlcard"}
    (tmp_path / "sitecustomize.py").write_text(f"import sys; sys.modules |= dict.fromkeys({absent})")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    diffplay("redraw", tmp_path)
    names = [{path.name for path in home.glob("*/reference/*.*")} - {"config.yaml"} for home in (tmp_path, ROOT)]
    assert names[0] == names[1]
    for table in (tmp_path / "results/reference").glob("*.csv"):
        pd.testing.assert_frame_equal(
            pd.read_csv(table), pd.read_csv(ROOT / "results/reference" / table.name), atol=2e-4
        )
    assert sum(path.stat().st_size for path in ROOT.glob("*/reference/**/*")) < 15e6


def quoted(page, pattern):
    found = re.findall(pattern, (ROOT / page).read_text(encoding="utf-8"), re.MULTILINE)
    assert found, f"{page} has nothing like {pattern}"
    return found


def test_the_scores_in_the_docs_are_the_references():
    cells = pd.read_csv(ROOT / "results/reference/table1.csv")
    methods, titles = ["bc", "dbc", "dd", "dp", "ddgil"], cells.game.map(lambda game: GAMES[game].title)
    scores = cells.pivot_table("normalized", titles, "method", sort=False)[methods]
    scores.loc["Mean"] = scores.mean()
    rows = quoted("docs/replication.md", r"^\| ([\w']+) \|" + r" (\d\.\d\d) \|" * len(methods) + "$")
    assert [row[0] for row in rows] == list(scores.index)
    assert np.array(rows)[:, 1:].astype(float) == pytest.approx(scores.to_numpy(), abs=0.0051)
    for method, score in quoted("README.md", r"\b([A-Z]{2,})\s(?:scores\s)?(\d\.\d\d)"):
        assert float(score) == pytest.approx(scores.at["Mean", method.lower()], abs=0.0051)


def test_the_battles_win_rates_in_the_docs_are_the_references():
    rates = pd.read_csv(ROOT / "results/reference/hgcd_winrates.csv").query("team == 'all'")
    rates = rates.pivot_table("mean", ["method", "execution"], ["game", "data"])
    rows = quoted("docs/replication.md", r"^\| (\w+), (\w+) \|" + r" (\d\.\d\d) \|" * 4 + "$")
    assert len(rows) == 7
    for method, execution, *written in rows:
        assert list(map(float, written)) == pytest.approx(list(rates.loc[method.lower(), execution]), abs=0.0051)


def test_the_verdicts_in_the_docs_are_the_references():
    claims = pd.read_csv(ROOT / "results/reference/claims.csv")
    judged = claims[claims.verdict != "not run"]
    verdicts, row = list(zip(judged.id, judged.verdict, strict=True)), r"^\| ([dh]\d+) \|[^|]+\| (\w+) \|"
    assert quoted("docs/replication.md", row) == verdicts
    assert set(quoted("README.md", row)) <= set(verdicts)
    for page in ("README.md", "docs/replication.md"):
        assert quoted(page, r"(\d+)\sof\sthe\s(\d+)\s\[?claims") == [(str(len(judged)), str(len(claims)))]
    for count, verdict in quoted("README.md", r"(\d+)\s(?:is\s|are\s)?(reproduced|contradicted|inconclusive)"):
        assert int(count) == (claims.verdict == verdict).sum()
