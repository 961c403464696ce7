"""Verdicts: the statistics by simulation, and the decision rules in worlds whose truth is known."""

import json
import re
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from test_config import load
from test_report import ladder, rows, saved

from diffplay.claims import DATA, read_claim
from diffplay.errors import UserError
from diffplay.evaluation.statistics import Estimate, interquartile_mean
from diffplay.evaluation.verdicts import Question, holm, verdict
from diffplay.report import claims, evidence, page, summary

PARTICLES, ATARI = ["push", "tag", "spread", "reference"], ["tennis", "boxing"]
GAMES, BASELINES = [*PARTICLES, "connect4", "holdem", *ATARI], ["bc", "dbc", "dd", "dp"]


def simulated(rng, runs, seeds, skill):
    """[runs, seeds] a mean over games of win rates, with the luck of a training and of 200 episodes."""
    trained = rng.beta(30 * skill, 30 * (1 - skill), (runs, seeds, len(skill)))
    return (rng.binomial(200, trained) / 200).mean(2)


@pytest.mark.parametrize("seeds", [3, 5])
@pytest.mark.parametrize("games", [1, 8])
def test_intervals_cover_the_true_difference_95_times_in_100(rng, seeds, games):
    skill = np.linspace(0.1, 0.8, games)
    gaps = simulated(rng, 4000, seeds, skill + 0.07) - simulated(rng, 4000, seeds, skill)
    found = [holm([Question(gap, "beats", 0.05)])[0][0] for gap in gaps]
    assert np.mean([each.ci_low <= 0.07 <= each.ci_high for each in found]) == pytest.approx(0.95, abs=0.012)


@pytest.mark.parametrize("seeds", [3, 5])
@pytest.mark.parametrize("rivals", [1, 6])
def test_an_equal_method_is_found_better_5_times_in_100_at_most(rng, seeds, rivals):
    ours, *theirs = (simulated(rng, 2000, seeds, np.linspace(0.1, 0.8, 8)) for _ in range(1 + rivals))
    said = [holm([Question(gap, "beats", 0.02) for gap in gaps]) for gaps in (ours - theirs).transpose(1, 0, 2)]
    assert 0 < np.mean([any(each == "reproduced" for _, each in run) for run in said]) <= 0.05


@pytest.mark.parametrize("seeds", [3, 5])
def test_the_aggregates_intervals_cover_their_truth(rng, seeds):
    levels = np.array([np.linspace(0.3, 1, 8), np.linspace(0.25, 1.1, 8)]).T

    def scores(count):
        return levels + rng.normal(0, 0.08, (count, 8, 2))

    many, index = scores(100_000), pd.MultiIndex.from_product([range(seeds), GAMES], names=["seed", "game"])
    truth = [many[..., 0].mean(), stats.trim_mean(many[..., 0], 0.25, 1).mean(), (many[..., 1] > many[..., 0]).mean()]
    runs = [summary.aggregates(pd.DataFrame(scores(seeds).reshape(-1, 2), index, ["bc", "ddgil"])) for _ in range(500)]
    bounds = np.array([[panel["bc"][2:] for panel in run.values()] for run in runs])
    covered = ((bounds[..., 0] <= truth) & (truth <= bounds[..., 1])).mean(0)
    assert covered[:2] == pytest.approx(0.95, abs=0.03)
    assert covered[2] >= 0.95  # it spans two intervals
    assert interquartile_mean([9, 1, 2, 3, 4, 100]) == stats.trim_mean([9, 1, 2, 3, 4, 100], 0.25)


def test_the_correction_is_holms(rng):
    for samples in rng.normal(0.9, 1, (200, 4, 5)):
        p = stats.ttest_1samp(samples, 0, axis=1).pvalue
        rejected = np.cumprod(np.sort(p) < 0.05 / np.arange(4, 0, -1))[p.argsort().argsort()]
        assert [said != "inconclusive" for _, said in holm([Question(each, "beats", 0) for each in samples])] == [
            *rejected
        ]


@pytest.mark.parametrize(
    ("low", "high", "beats", "equals", "keeps_up_with"),
    [
        (0.2, 0.3, "reproduced", "contradicted", "reproduced"),
        (0.01, 0.3, "reproduced", "inconclusive", "reproduced"),
        (0.01, 0.09, "contradicted", "reproduced", "reproduced"),  # ahead, but by less than matters
        (-0.05, 0.3, "inconclusive", "inconclusive", "reproduced"),
        (-0.3, 0.05, "contradicted", "inconclusive", "inconclusive"),
        (-0.3, -0.2, "contradicted", "contradicted", "contradicted"),
        (np.nan, np.nan, "inconclusive", "inconclusive", "inconclusive"),
    ],
)
def test_the_decision_rule(low, high, beats, equals, keeps_up_with):
    found = Estimate(0, 0, low, high)
    said = [verdict(Question([], relation, 0.1), found) for relation in ("beats", "equals", "keeps_up_with")]
    assert said == [beats, equals, keeps_up_with]


def as_published(data, c):
    """A cell's value in a world where every claim is true."""
    ours, particles = c.get("method") == "ddgil", c.get("game") in PARTICLES
    match data:
        case "scores":
            level = {"ddgil": 1, "dbc": particles, "idql": 1.3 - 0.3 * particles, "dd": 0.5, "dp": 0.5, "bc": 0}
            weaker = 0.01 if particles else 0.2
            return level[c["method"].replace("omar", "idql")] + weaker * ours * (c["opponent"] != "expert")
        case "ablations":
            return 0.5 * ours + 0.2 * (c["demos"] == "all")
        case "guidance" if c["weight"] == "dynamic":
            return 0.5 if particles else 1.5
        case "guidance":
            return float(c["weight"]) + (c["game"] == "holdem" and c["weight"] == "0.5")
        case "controls":
            return c["control"] == "dynamic"
        case "costs":
            return not ours
        case "matches":
            return {"ddgil": 1, "dp": 0.5}.get(c["method"], 0)
        case "battles":
            return (c["method"] == "hgcd") * (1 + (c["data"] == "limited" and c["teams"] == "unseen"))


def world(rng, value):
    values = {
        "opponent": ["expert", "medium", "weak"],
        "demos": ["all", "fewest"],
        "weight": ["0", "0.25", "0.5", "0.75", "1", "dynamic"],
        "mix": ["unconditional", "opponent"],
        "control": ["dynamic", "step_means", "shuffled"],
        "player": ["k", "c"],
        "rule": ["situation", "class"],
        "data": ["full", "limited"],
        "execution": ["centralised", "decentralised"],
        "teams": ["all", "seen", "unseen"],
        "seed": range(5),
    }
    games = {"ablations": [*GAMES, "tag6", "tag10"], "battles": ["terran", "zerg"]}
    methods = {"battles": ["bc", "icq", "madiff", "hgcd", "hgcd-silent", "hgcd-oneclass"], "scores": ["idql", "omar"]}
    found = {}
    for name, data in DATA.items():
        listed = [*methods.get(name, ["ddgil_shared"]), *["ddgil", *BASELINES] * (name != "battles")]
        options, keys = values | {"game": games.get(name, GAMES), "method": listed}, [*data.keys, "seed"]
        cells = [dict(zip(keys, each, strict=True)) for each in product(*(options[key] for key in keys))]
        cells = [cell for cell in cells if not (cell.get("game") in ATARI and cell.get("opponent") == "weak")]
        good = np.array([float(value(name, cell)) for cell in cells]) + rng.normal(0, 1e-4, len(cells))
        found[name] = pd.DataFrame(cells).assign(**dict.fromkeys(data.measures, good))
    return found


def verdicts(found):
    return {name: claims.judge(found, claim)[0]["verdict"] for name, claim in claims.papers_claims().items()}


def test_where_the_papers_are_right_all_24_claims_are_reproduced(rng):
    names = [*(f"d{number}" for number in range(1, 20)), *(f"h{number}" for number in range(1, 6))]
    assert verdicts(world(rng, as_published)) == dict.fromkeys(names, "reproduced")


def test_where_all_is_the_other_way_round_all_are_contradicted(rng):
    assert set(verdicts(world(rng, lambda *cell: -float(as_published(*cell)))).values()) == {"contradicted"}


def test_where_nothing_differs_only_a_tie_is_reproduced(rng):
    said = verdicts(world(rng, lambda *cell: 0))
    assert said == dict.fromkeys(said, "contradicted") | {"d1": "reproduced"}


def test_readings_that_disagree_are_inconclusive_and_a_missing_game_is_not_run(rng):
    found = world(rng, lambda data, cell: as_published(data, cell) * (cell.get("rule") != "class"))
    found["scores"] = found["scores"].query("game != 'boxing' or method != 'dp'")
    del found["battles"]
    said = verdicts(found)
    assert [said[name] for name in ("d18", "d2", "d3", "h1")] == ["inconclusive", "not run", "reproduced", "not run"]
    assert claims.judge(found, claims.papers_claims()["d2"])[0]["test"] == "Not built: scores of game boxing, DP."


def test_a_users_claim_from_outcomes_worked_on_paper(tmp_path):
    def game(name, expert, bc, dp):
        played = [
            rows(name, method, "expert", *([each] for each in seeds)) for method, seeds in (("bc", bc), ("dp", dp))
        ]
        anchors = [rows(name, "expert", "expert", [expert]), rows(name, "random", "expert", [-expert])]
        return saved(tmp_path / name / "outcomes.csv", *played) + saved(tmp_path / name / "anchors-seed0.csv", *anchors)

    # Normalised, BC leads by 0.2, 0.3 and 0.4 on Push, and by 0.2 on Spread.
    files = game("push", 10, [3, 5, 7], [-1, -1, -1]) + game("spread", 5, [1, 2, 3], [-1, 0, 1])
    mine = {
        "claim": "=<b>BC</b> | *wins*",
        "comparisons": [{"a": {"method": "BC"}, "b": {"method": "dp"}, "margin": "0.1", "relation": "Beats "}],
    }
    claims.run(files, {"mine": mine}, "tiny", out := tmp_path / "claims.csv")
    table = pd.read_csv(out).set_index("id")
    assert list(table.columns[:7]) == ["claim", "published", "estimate", "ci_low", "ci_high", "verdict", "scale"]
    expected = [0.25, *stats.ttest_1samp([0.2, 0.25, 0.3], 0).confidence_interval()]
    assert table.loc["mine", ["estimate", "ci_low", "ci_high"]].tolist() == pytest.approx(expected, abs=1e-4)
    assert table.loc["mine", "rows"] == "ahead in 2 of 2 rows: clearly in 2, and clearly behind in 0"
    assert table.claim["mine"].startswith("'=")
    assert table.verdict.value_counts().to_dict() == {"not run": 24, "reproduced": 1}

    page.run([out], "tiny", tmp_path / "report.html")
    text = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "> =&lt;b&gt;BC&lt;/b&gt; | *wins*" in text
    assert set(re.findall(r'(?:src|href)="(.)', text)) <= {"#", "d"}  # within the page, or data
    assert "<b>" not in page.as_html(out.with_suffix(".md").read_text(encoding="utf-8"))


def test_the_fixed_weights_and_the_sizes_of_data_get_their_names(tmp_path):
    played = [{"weight": 1}, {"weight": 0.5, "mix": "opponent"}, {"weight": "dynamic", "mix": "unconditional"}]
    parts = [rows("push", "ddgil", "expert", [score], variant=json.dumps(how)) for score, how in enumerate(played)]
    sized = [[row | {"demos": demos} for row in rows("push", "bc", "expert", [demos])] for demos in (2, 3, 4)]
    files = saved(tmp_path / "guidance.csv", *parts) + saved(tmp_path / "ablation.csv", *sized)
    found = evidence.read_evidence(files + saved(tmp_path / "ladder.csv", ladder("push", [4, 5, 6], 0)))
    opponent_mix = found["guidance"].query("mix == 'opponent'").set_index("weight").normalized.to_dict()
    assert opponent_mix == pytest.approx({"1": 0, "0.5": 0.25, "dynamic": 0.5})
    sizes = found["ablations"].set_index("demos").normalized.to_dict()
    assert sizes == pytest.approx({"fewest": 0.5, "some": 0.75, "all": 1})


def test_a_team_that_limited_data_lacks_is_unseen_under_full_data_too():
    cells = [("full", "a", True, 1), ("full", "b", True, 0), ("limited", "a", True, 1), ("limited", "b", False, 1)]
    played = pd.DataFrame(cells, columns=["data", "team", "seen", "won"]).assign(
        game="", execution="", method="", seed=0
    )
    rates = evidence.battles(played).set_index(["data", "teams"]).win_rate
    assert rates["full"].to_dict() == {"all": 0.5, "seen": 1, "unseen": 0}


@pytest.mark.parametrize(
    ("name", "change", "complaint"),
    [
        ("D2", {}, "claims.D2: names like that are kept"),
        ("x", {"margn": 1}, "claims.x.comparisons"),
        ("x", {"margin": 0}, "claims.x.comparisons.margin: Input should be greater than 0"),
        ("x", {"data": "score"}, '"score" (did you mean "scores"?)'),
        ("x", {"where": {"games": "push"}}, 'key of scores in claims.x: "games" (did you mean "game"?)'),
        ("x", {"b": {"method": "ddgl"}}, 'method in claims.x: "ddgl"'),
        ("x", {"each": "method"}, 'key in claims.x.each: "method"'),
    ],
)
def test_a_fault_in_a_claim_is_named_before_any_job(name, change, complaint):
    comparison = {"a": {"method": "bc"}, "b": {"method": "dp"}, "margin": 0.1}
    assert read_claim("x", {"claim": "", "comparisons": [comparison]}).comparisons[0].b == {"method": ["dp"]}
    with pytest.raises(UserError, match=re.escape(complaint)):
        load(claims={name: {"claim": "", "comparisons": [comparison | change]}})
