"""The badminton simulator, its opponent, matches and measures."""

from itertools import repeat

import numpy as np
import pandas as pd
import pytest
import torch
from pettingzoo.test import api_test, seed_test
from scipy.spatial.distance import jensenshannon
from toy_matches import PLAYERS, random_matches

import diffplay
from diffplay.cli import main
from diffplay.data import shuttleset_files
from diffplay.errors import UserError
from diffplay.evaluation import fidelity
from diffplay.evaluation.matches import play_matches, score_match
from diffplay.experts.ladder import Ladder
from diffplay.games import badminton, make_game
from diffplay.games.badminton.aec import RallyEnv
from diffplay.games.badminton.court import HALF, NO_SHOT
from diffplay.games.badminton.judge import Judge, fit_weights, situations
from diffplay.nets.mixture import Mixture
from diffplay.report.fidelity import read_real
from diffplay.report.fidelity import rows as report_rows
from diffplay.rollout import record
from diffplay.stages import player, rallies, rallynet

SERVICE_STATE = np.array([[0.5, -2.5, -1, 3, 0.5, -2.5]])


def prepared(matches, players, out, **settings):
    rallies.run(matches, players, {}, out / "strokes.csv")
    rallynet.run(out / "strokes.csv", players, settings, "cpu", out / "experts.pt")
    for label, name in players.items():
        player.run(out / "strokes.csv", label, name, out / f"{label}.h5")
    return out


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    out = tmp_path_factory.mktemp("club")
    return prepared(random_matches(out), dict(zip("AB", PLAYERS, strict=False)), out, epochs=40, search_rallies=2)


def always(outcome):
    """An environment whose judge gives every fair stroke this outcome."""
    game = make_game("badminton", rules={"weights": 0, "precedents": np.zeros((1, 5)), "services": SERVICE_STATE})
    game.judge.chances = lambda incoming, *rest: np.eye(4)[[outcome] * len(incoming)]
    env = RallyEnv(game)
    env.reset(seed=0)
    return env


def stroke(shot, target, recovery=(0, -3)):
    return shot, np.concatenate([target / HALF, recovery / HALF])


@pytest.mark.filterwarnings("ignore::UserWarning")  # its advice on names, unbounded observations and Tuple actions
def test_it_is_a_pettingzoo_environment(club):
    api_test(badminton.env(club / "experts.pt"), num_cycles=200)
    seed_test(lambda: badminton.env(club / "experts.pt"))


@pytest.mark.parametrize(
    ("strokes", "ending"),
    [
        ([(10, (0, 3))], "illegal"),
        ([(3, (0, 3))], "illegal"),
        ([(0, (0, 3)), (9, (0, 3))], "illegal"),
        ([(0, (9, 0))], "net"),
        ([(9, (0, 3)), (1, (-2.6, 3))], "out"),
        ([(0, (0, 6.71))], "out"),
    ],
)
def test_a_fault_loses_the_rally(strokes, ending):
    env = always(0)
    for each in strokes:
        hitter = env.agent_selection
        env.step(stroke(*each))
    assert (env.rewards[hitter], sum(env.rewards.values()), env.terminations[hitter]) == (-1, 0, True)
    assert (env.infos[hitter]["ending"], env.infos[hitter]["length"]) == (ending, len(strokes))


def test_a_winner_scores_for_its_hitter_and_stroke_60_for_nobody():
    env = always(3)
    env.reset(options={"server": "opponent"})
    env.step(stroke(0, (0, 3)))
    assert env.rewards == {"player": -1, "opponent": 1}
    env = always(0)
    for count in range(60):
        assert not env.truncations["player"]
        env.step(stroke(count and 1, (0, 3)))
    assert (env.truncations["player"], env.terminations["player"], env.rewards["player"]) == (True, False, 0)


def test_the_receiver_sees_the_stroke_from_its_own_end_and_nobody_runs_past_four_metres():
    env = always(0)
    env.step(stroke(9, (1, 6), recovery=(0.5, -9)))
    seen = env.observe("opponent")
    assert seen[:11].argmax() == 9
    assert seen[11:] * np.tile(HALF, 3) == pytest.approx([1, -3, -0.5, 6.5, -1, -6], abs=1e-5)


@pytest.mark.parametrize("action", [3, (0, [0, 1]), (0, [0, 0.5, np.nan, 0]), (11, [0, 0.5, 0, 0]), (0.5, [0] * 4)])
def test_a_malformed_action_is_refused(action):
    with pytest.raises(UserError, match=r"a shot.*four"):
        always(0).step(action)


def test_the_judge_caps_winners_and_nets_shots_without_precedent():
    def given(shot, *target_ys):
        count = len(target_ys)
        return (
            np.full(count, 1),
            np.zeros((count, 6)),
            np.full(count, shot),
            np.column_stack([np.zeros(count), target_ys]),
        )

    weights = np.zeros((26, 4))
    weights[-1] = np.log([0.4, 0.1, 0.1, 0.4])
    judge = Judge(weights, np.concatenate([situations(*given(3, *[1] * 5)), situations(*given(4, *[1] * 4))]))
    capped, netted = np.array([0.55, 0.1, 0.1, 0.25]), np.array([0, 1, 0, 0])
    assert judge.chances(*given(3, 2.5, 3.25, 4.5)) == pytest.approx(np.array([capped, (capped + netted) / 2, netted]))
    assert judge.chances(*given(4, 1))[0] == pytest.approx(netted)


def test_by_class_a_shot_has_precedents_whatever_it_answers_within_its_classs_radius():
    def given(incoming, shot, *depths):
        count = len(depths)
        return np.full(count, incoming), np.zeros((count, 6)), np.full(count, shot), np.array([(0, y) for y in depths])

    # Six smashes 0.1 m apart: the farthest of the five others is 0.5 m away for those at the ends.
    precedents = [situations(*given(1, 3, *np.arange(6) / 10)), situations(*given(1, 4, 0, 0))]
    weights = np.zeros((26, 4))
    weights[-1, 0] = 50  # whatever is playable is returned
    usual, by_class = (Judge(weights, np.concatenate(precedents), each) for each in (False, True))
    assert usual.chances(*given(7, 3, 0.25))[:, 1] == pytest.approx([1])
    assert by_class.chances(*given(7, 3, 0.25, 0.85, 1.2))[:, 1] == pytest.approx([0, 0.5, 1])
    assert by_class.chances(*given(1, 4, 0))[:, 1] == pytest.approx([1])


def test_the_regression_recovers_known_chances(rng):
    truth, flag = np.array([[0.7, 0.1, 0.1, 0.1], [0.2, 0.5, 0.2, 0.1]]), np.arange(20_000) % 2
    outcomes = (rng.random((20_000, 1)) > truth[flag].cumsum(1)).sum(1)
    odds = np.exp(np.array([[0, 1], [1, 1]]) @ fit_weights(np.column_stack([flag, np.ones(20_000)]), outcomes))
    assert odds / odds.sum(1, keepdims=True) == pytest.approx(truth, abs=0.015)


def test_a_mixtures_likelihood_is_torchs():
    head, given, values = Mixture(3, 8, 2, 5, 0.02), torch.randn(6, 3), torch.randn(6, 2)
    log_weights, means, spreads = head(given)
    parts = torch.distributions.Independent(torch.distributions.Normal(means, spreads), 1)
    truth = torch.distributions.MixtureSameFamily(torch.distributions.Categorical(logits=log_weights), parts)
    torch.testing.assert_close(head.surprise(given, values), -truth.log_prob(values))


def test_rallynet_plays_the_datas_shots_and_commits_no_fault(club, rng):
    ladder = Ladder.load(club / "experts.pt")
    game = make_game("badminton", rules=ladder.rules)
    track = record(game, {"player": ladder.policy("A"), "opponent": ladder.policy("B")}, 300, rng).agents["player"]
    serving, shots, targets = track.observations[:, NO_SHOT] > 0, track.actions[:, 0], track.actions[:, 1:3] * HALF
    assert np.isin(shots[serving], (0, 9)).all()
    assert np.isin(shots[~serving], (1, 3, 6)).mean() > 0.9
    assert (targets > (-2.55, 0.04)).all()
    assert (targets < (2.55, 6.66)).all()
    assert targets.mean(0) == pytest.approx((0, 3), abs=0.4)


@pytest.mark.parametrize(
    ("on_own_service", "on_theirs", "length", "won"),
    [
        ([1], [1], 42, True),
        ([0, 1], [1], 84, True),  # unfinished rallies are played again
        ([-1], [1], 3 * 59, False),  # the receiver always wins, so every game reaches 30-29, for each side in turn
    ],
)
def test_matches_are_scored_by_the_rules(on_own_service, on_theirs, length, won):
    served = [
        ({"result": result} for results in repeat(side) for result in results) for side in (on_own_service, on_theirs)
    ]
    played = score_match(served, server=0)
    assert (len(played), played[-1]["match_won"]) == (length, won)


def test_measures_on_paper():
    played = pd.DataFrame(
        {
            "server": ["player", "opponent", "opponent"],
            "length": [3, 2, 41],
            "shots": ["0 6 7", "9 3", " ".join(["0", *"1" * 40])],
            "ending": ["winner", "out", "winner"],
            "x": [1.0, 3.0, -2.0],
            "y": [2.0, 3.0, 6.0],
        }
    )
    assert np.flatnonzero(fidelity.lengths(played)).tolist() == [1, 2, 29]
    assert fidelity.endings(played).tolist() == [[1, 0, 1, 0, 0], [1, 0, 0, 0, 0]]
    counts = fidelity.transitions(played)
    assert ([counts[pair] for pair in ((10, 0), (6, 7), (9, 3), (0, 1), (1, 1))], counts.sum()) == (
        [1, 1, 1, 1, 19],
        23,
    )
    assert [fidelity.landings(played, scoring).tolist() for scoring in (True, False)] == [[[1, 2]], [[-2, 6]]]
    assert not fidelity.landing_map(played, True).any()  # too few
    density = fidelity.landing_map(pd.concat([played] * 10), True)
    assert np.unravel_index(density.argmax(), density.shape) == (18, 10)
    first, second = np.array([1, 2, 0, 5]), np.array([3, 0, 1, 1])
    assert fidelity.jsd(first, second) == pytest.approx(jensenshannon(first, second, 2) ** 2)


def test_a_real_players_profile_stands_for_its_rallies(club, tmp_path):
    (played := pd.read_csv(club / "A.csv")).assign(method="copy").to_csv(tmp_path / "copy.csv", index=False)
    real, again = report_rows(read_real([club / "A.profile.csv"]), [tmp_path / "copy.csv"], "tiny")
    assert real["rallies"] == len(played)
    assert real["mean_length"] == pytest.approx(played.length.mean())
    assert real["transitions_jsd"] > 0  # between its halves
    assert again["transitions_jsd"] == again["length_jsd"] == 0


def test_a_trained_model_plays_in_the_pettingzoo_environment(club, tmp_path):
    demos, settings = ["--demos", str(club / "A.h5")], '{"width": 32, "train": {"length": 100, "lr": 0.01}}'
    main(["encoder", *demos, "--out", str(tmp_path / "encoder.pt")])
    main(["train", "--method", "bc", *demos, "--encoder", str(tmp_path / "encoder.pt"), "--settings", settings,
          "--out", str(tmp_path / "model.pt")])  # fmt: skip
    policy, env = diffplay.load_policy(tmp_path / "model.pt"), badminton.env(club / "experts.pt")
    env.reset(seed=0)
    action = policy(env.observe("player"))
    assert env.action_space("player").contains(action)
    assert action[0] == 0
    assert action[1][:2] * HALF == pytest.approx((0, 3), abs=1)
    env.step(action)


@pytest.mark.slow
def test_on_the_real_data_no_constant_shot_wins_and_rallynets_rallies_are_lifelike(shuttleset, tmp_path, rng):
    ladder = Ladder.load(prepared(shuttleset, shuttleset_files.PLAYERS, tmp_path) / "experts.pt")
    game = make_game("badminton", rules=ladder.rules)
    rates = [checkpoint.strength for checkpoint in ladder.checkpoints if checkpoint.rung.startswith("constant")]
    assert len(rates) == 3
    assert 0.3 < min(rates) <= max(rates) <= 0.6
    for label in "KCV":
        played = [
            play_matches(game, ladder.policy(label), ladder.policy(other), 20, rng) for other in "KCV" if other != label
        ]
        simulated, real = pd.concat(map(pd.DataFrame, played)), pd.read_csv(tmp_path / f"{label}.csv")
        assert fidelity.jsd(fidelity.lengths(simulated), fidelity.lengths(real)) <= 0.06
