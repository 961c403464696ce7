"""The user's own PettingZoo games, and films of ours."""

import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml
from gymnasium.spaces import Box
from mpe2 import simple_adversary_v3
from PIL import Image
from test_config import load
from test_methods import fit

import diffplay
from diffplay import extras
from diffplay.cli import main
from diffplay.errors import UserError
from diffplay.evaluation.scores import score
from diffplay.games.base import ActionSpace
from diffplay.games.own import pettingzoo_env
from diffplay.readiness import require_ready
from diffplay.rollout import ConstantPolicy, RandomPolicy, play
from diffplay.seeding import draw_seed
from diffplay.studies import study

EXAMPLES = yaml.safe_load((Path(__file__).parent.parent / "examples/game/config.yaml").read_text())["own_games"]
MORE = {
    "pong": {  # grey images
        "env": "pettingzoo.butterfly.cooperative_pong_v6:parallel_env",
        "wrappers": ["color_reduction_v0", {"resize_v1": {"x_size": "48", "y_size": 40}}],
        "arguments": {"render_mode": "rgb_array"},
        "cooperative": "true",
        "max_steps": 6,
    },
    "rps": {"env": "pettingzoo.classic.rps_v2.env", "arguments": {"max_cycles": "3"}, "cooperative": False},
}
DARTS = {"env": "own_envs.Darts", "cooperative": True}


def own(name, **definition):
    return diffplay.make_game(diffplay.add_game(name, **definition))


@pytest.mark.parametrize("name", EXAMPLES | MORE)
def test_a_game_goes_from_experts_to_a_policy_in_its_own_environment(name, tmp_path):
    game = own(name, **(EXAMPLES | MORE)[name] | ({"max_steps": 5} if name == "zombies" else {}))
    experts = diffplay.train_experts(game, rounds=3, copies=2, minibatches=1, checkpoints=6, ranking_episodes=1)
    diffplay.collect(game, experts.policy("expert"), 3).save(tmp_path / "demos.h5")
    demos = diffplay.load_demos(tmp_path / "demos.h5")
    small = diffplay.encoder.Settings(width=32, train={"length": 2, "batch": 4})
    encoder = diffplay.encoder.Encoder.fit(demos.sample_observations(), small)
    model = diffplay.fit("dp", demos, encoder=encoder, width=32, train={"length": 2})
    assert len(diffplay.evaluate(game, model, experts.policy("weak"), 2).episodes) == 2
    model.save(tmp_path / "model.pt")
    env, seat = pettingzoo_env(name), "player_1" if name == "tictactoe" else game.primary
    started = env.reset(seed=1)
    seen = started[0][seat] if started else env.observe(seat)
    assert env.action_space(seat).contains(diffplay.load_policy(tmp_path / "model.pt")(seen))


def test_a_game_that_draws_nothing_is_refused():
    with pytest.raises(UserError, match=r"blank images.*render_mode"):
        diffplay.train_experts(own("pong", **MORE["pong"] | {"arguments": {}}))


def test_ppo_and_cloning_learn_bounded_real_actions_from_large_observations():
    game = own("darts", **DARTS)
    experts = diffplay.train_experts(
        game, rounds=40, copies=48, width=32, minibatches=4, lr=0.01, checkpoints=3, ranking_episodes=5
    )
    expert = experts.policy("expert")
    model = diffplay.fit("bc", diffplay.collect(game, expert, 50), width=32, train={"length": 200})
    means = [diffplay.evaluate(game, each, expert, 100).score.mean for each in (RandomPolicy(), expert, model)]
    assert means[0] < -0.55  # and the best constant throw gets -0.45
    assert min(means[1:]) > -0.15


def test_a_loaded_policy_keeps_within_bounds_that_float32_rounds_past():
    box, space = Box(0.7, 1.1, (1,), np.float64), ActionSpace(0, (0.7,), (1.1,))
    for bound in (0.7, 1.1):
        assert not box.contains(np.float32([bound]))
        assert box.contains(action := space.as_gymnasium(np.float32([bound])))
        assert action == pytest.approx([bound])


def test_agents_that_leave_early_or_never_come():
    tracks = diffplay.collect(own("darts", **DARTS), RandomPolicy(), 2).agents
    assert [track.episode_ends.tolist() for track in tracks.values()] == [[3, 6], [1, 2], [0, 0]]
    assert [track.terminated.tolist() for track in tracks.values()] == [[False] * 2, [True] * 2, [False] * 2]
    assert tracks["caller"].actions.tolist() == [2, 2]  # all that the mask in its info allows
    assert tracks["thrower"].observations[:, 0].tolist() == [0, 1, 2] * 2  # the clock, which sorts before the mark


def test_an_episode_is_cut_only_where_asked(monkeypatch):
    endless = DARTS | {"arguments": {"length": 99}}
    assert diffplay.collect(own("cut", **endless, max_steps=5), RandomPolicy(), 1).agents["thrower"].episode_ends == [5]
    monkeypatch.setattr("diffplay.games.pettingzoo.STEP_LIMIT", 20)
    with pytest.raises(UserError, match="has lasted 20 steps: give the game `max_steps`"):
        diffplay.collect(own("endless", **endless), RandomPolicy(), 1)


def test_a_score_is_the_plain_loops_and_leaves_allies_out():
    game = own(
        "deception",
        **EXAMPLES["deception"] | {"arguments": {"continuous_actions": "false"}},
        primary="agent_0",
        allies="agent_1",
    )
    returns = play(game, dict.fromkeys(game.agents, ConstantPolicy(2)), 1, np.random.default_rng(0)).returns
    env, plain = simple_adversary_v3.parallel_env(), 0
    env.reset(seed=draw_seed(np.random.default_rng(0).spawn(1)[0]))
    while env.agents:
        rewards = env.step(dict.fromkeys(env.agents, 2))[1]
        plain += rewards["agent_0"] - rewards["adversary_0"]
    assert score(game, returns).tolist() == pytest.approx([plain])


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"cooperative": None}, "own_games.mine.cooperative: "),
        ({"env": "own_envs.Dart"}, "own_games.mine: AttributeError: module 'own_envs' has no attribute 'Dart'"),
        ({"env": "own_envs"}, "env must name a function, such as own_envs.parallel_env"),
        ({"env": "nowhere.env"}, "No module named 'nowhere'"),
        ({"arguments": {"lenght": 2}}, "unexpected keyword argument 'lenght'"),
        ({"arguments": {"spoilt": "True"}}, "actions must be Discrete from 0, a bounded Box"),
        ({"primary": "throwr"}, 'unknown agent "throwr" (did you mean "thrower"?)'),
        ({"wrappers": ["resize"]}, 'unknown SuperSuit wrapper "resize" (did you mean "resize_v1"?)'),
        ({"swap_seats": True}, "swap_seats needs two agents"),
        ({"max_step": 3}, '"max_step" (did you mean "max_steps"?)'),
        ({"env": MORE["pong"]["env"]}, "the limit is 100,000 numbers"),
    ],
)
def test_a_bad_definition_gets_one_line_before_any_job(changes, complaint):
    with pytest.raises(UserError, match=re.escape(complaint)) as raised:
        require_ready(load(own_games={"mine": DARTS | changes}))
    assert "\n" not in str(raised.value)


def test_a_method_that_does_not_fit_is_left_out_unless_it_was_asked_for():
    games = {"own_games": {"Listener": EXAMPLES["listener"]}, "games": "push,listener"}
    usual, listed = study(load(**games), "ladder"), study(load(**games, methods="bc,ddgil"), "ladder")
    assert usual.methods_in("listener") == usual.methods_in("push")[:-1] == ["bc", "dbc", "dd", "dp"]
    assert "their action spaces differ" in usual.left_out["listener", "ddgil"]
    assert listed.methods_in("listener") == ["bc", "ddgil"]  # which the rule for training then refuses


def test_a_game_without_its_extra_names_it(monkeypatch):
    monkeypatch.setitem(extras.IMPORTS, "atari", ["no_such_package"])
    with pytest.raises(UserError, match=re.escape("tennis needs the extra atari: pip install 'diffplay[atari]'")):
        diffplay.make_game("tennis")
    assert study(load(), "ladder").games == ["push", "tag", "spread", "reference", "connect4", "holdem"]
    assert study(load(games="tennis"), "ladder").games == ["tennis"]


@pytest.mark.parametrize("extra", ["maddpg", "connect4"])
@pytest.mark.parametrize("absent", ["agilerl", "peft", "transformers"])
def test_agilerl_without_what_it_imports_names_the_extra(extra, absent, monkeypatch):
    monkeypatch.setitem(sys.modules, absent, None)
    with pytest.raises(UserError, match=re.escape(f"pip install --ignore-requires-python 'diffplay[{extra}]'")):
        extras.require(extra, "an expert")


@pytest.mark.parametrize("name", ["tag", "connect4", "holdem", "zerg", pytest.param("boxing", marks=pytest.mark.slow)])
def test_a_film_shows_play(name, tmp_path):
    fit("bc", diffplay.make_game(name), RandomPolicy(), episodes=4, steps=1).save(tmp_path / "model.pt")
    main(["play", str(tmp_path / "model.pt"), "--out", str(tmp_path / "film.gif")])
    assert Image.open(tmp_path / "film.gif").n_frames > 1  # frames that are alike are merged


def test_a_film_is_an_mp4_or_a_gif(tmp_path):
    fit("bc", diffplay.make_game("connect4"), RandomPolicy(), episodes=4, steps=1).save(tmp_path / "model.pt")
    with pytest.raises(SystemExit, match=r"\.gif or \.mp4, not as film\.avi"):
        main(["play", str(tmp_path / "model.pt"), "--out", str(tmp_path / "film.avi")])
    if not shutil.which("ffmpeg"):
        pytest.skip("an MP4 needs ffmpeg")
    main(["play", str(tmp_path / "model.pt"), "--out", str(tmp_path / "film.mp4")])
    assert (tmp_path / "film.mp4").read_bytes()[4:8] == b"ftyp"
