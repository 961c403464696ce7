"""HGCD's table and its statistics, on outcomes whose answers are known."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from diffplay.evaluation.outcomes import rows_of
from diffplay.evaluation.statistics import ratio, share_of_wins
from diffplay.files import save_rows
from diffplay.report import hgcd_table1, hgcd_winrates
from diffplay.report.hgcd_table1 import best_by_team

DECENTRALISED = '{"execution": "decentralised"}'


@pytest.mark.parametrize(("units", "episodes", "rate"), [(3, 1000, 0.25), (30, 20, 0.25), (30, 20, 0.03)])
def test_a_ratios_interval_covers_the_truth(units, episodes, rate, rng):
    draws = [ratio(*rng.binomial(episodes, [[1.5 * rate], [rate]], (2, units))) for _ in range(1000)]
    assert np.mean([each.ci_low <= 1.5 <= each.ci_high for each in draws]) == pytest.approx(0.95, abs=0.02)


def test_a_ratio_over_next_to_nothing_has_no_upper_end():
    assert ratio([5, 6, 5, 6], [0, 0, 0, 1]).ci_high == np.inf
    assert np.isnan(ratio([5, 6], [0, 0]).mean)


@pytest.mark.parametrize("wins", [0, 7, 30])
def test_one_seeds_interval_is_wilsons(wins):
    value = share_of_wins(np.arange(30) < wins, np.zeros(30))
    assert (value.ci_low, value.ci_high) == pytest.approx(binomtest(wins, 30).proportion_ci(method="wilson"))


def test_the_best_of_equal_baselines_is_no_better_than_they_are(rng):
    index = pd.MultiIndex.from_product([[0], range(30), range(400)], names=["seed", "round", "team"])
    wins = pd.DataFrame(1.0 * (rng.random((len(index), 3)) < 0.25), index)
    assert wins.groupby("team").mean().max(axis=1).mean() > 0.3
    assert best_by_team(wins).mean() == pytest.approx(0.25, abs=0.012)


def test_the_table_on_paper(tmp_path):
    teams, engine = np.tile(["5ma", "5mr"], 4), {"engine": "a toy", "return": 1.0}
    wins = {  # four rounds of the two teams
        ("hgcd", DECENTRALISED): [1, 1, 1, 1, 1, 0, 1, 0],
        ("bc", ""): [1, 0] * 4,
        ("icq", ""): [0] * 8,
        ("madiff-d", DECENTRALISED): [0, 1, 0, 1, 0, 0, 0, 0],
    }
    played = [
        row
        for (method, variant), won in wins.items()
        for row in rows_of(
            "terran",
            method,
            variant,
            0,
            "",
            engine | {"split": "limited", "team": teams, "result": 2 * np.array(won) - 1},
        )
    ]
    replay = {
        "split": "limited",
        "team": teams,
        "result": 1,
        "source": "a list",
        "seen": teams == "5ma",
        "kept": np.arange(8) < 1,
    }
    for name, rows in (("played", played), ("replay", list(rows_of("terran", "replay", "", 0, "", engine | replay)))):
        other_race = [row | {"game": "zerg", "team": row["team"].replace("m", "z")} for row in rows]
        save_rows(tmp_path / f"{name}.csv", rows + other_race)
    for module, name in ((hgcd_table1, "table.csv"), (hgcd_winrates, "rates.csv")):
        module.run([tmp_path / "played.csv"], [tmp_path / "replay.csv"], "tiny", tmp_path / name)

    table = pd.read_csv(tmp_path / "table.csv").query("game == 'terran'").set_index("method")
    # HGCD wins 6 of 8. The best for each team, BC and MADiff, win 4 and 2.
    assert table["mean"].to_dict() == {"bc": "50.0000", "icq": "undefined", "madiff": "200.0000", "all": "0.0000"}
    assert table.published.tolist() == [157.86, 9.06, 229.30, 1.97]
    assert table.loc["bc", ["mean_by_team", "teams_skipped"]].tolist() == [0, 1]
    assert "undefined (9.06)" in (tmp_path / "table.md").read_text(encoding="utf-8")
    assert "With one seed" in (tmp_path / "table.md").read_text(encoding="utf-8")
    rates = pd.read_csv(tmp_path / "rates.csv").query("game == 'terran' and method == 'hgcd'").set_index("team")
    assert rates["mean"].to_dict() == {"all": 0.75, "seen": 1, "unseen": 0.5, "5ma": 1, "5mr": 0.5}
    assert rates.training_episodes.tolist() == [1, 1, 0, 1, 0]


def test_the_ablations_caption_speaks_only_of_what_they_have(tmp_path):
    """They have no published values and no row All, and a variant does exchange messages."""
    columns = {"engine": "builtin", "split": "full", "team": np.array(["5ma"] * 4), "result": np.array([1, 1, 1, -1])}
    played = [
        row
        for method in ("hgcd", "hgcd-oneclass")
        for seed in (0, 1)
        for row in rows_of("terran", method, '{"execution": "decentralised"}', seed, "", columns)
    ]
    save_rows(tmp_path / "played.csv", played)
    replay = columns | {"source": "a list", "seen": True, "kept": True}
    save_rows(tmp_path / "replay.csv", rows_of("terran", "replay", "", 0, "", replay))
    hgcd_table1.run([tmp_path / "played.csv"], [tmp_path / "replay.csv"], "tiny", tmp_path / "table.csv", "ablations")
    text = (tmp_path / "table.md").read_text(encoding="utf-8")
    assert "Terran 2 × 1 × 4" in text
    assert not [words for words in ("Published", "All is", "exchange", "one seed") if words in text]
