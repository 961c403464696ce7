"""The adapter for the real game, against a stand-in that misbehaves as smacv2 does."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

from diffplay.errors import UserError
from diffplay.games import make_game
from diffplay.games.battle.base import units_in
from diffplay.rollout import RandomPolicy, play, record

TEAMS = np.array([8, 0])  # 2ma_1mr_2md and 5ma


def real(home, faults="", deadline=30, **rules):
    (home / "faults").write_text(faults)
    return make_game(
        "terran", "starcraft", {"starcraft": {"python": str(home / "python"), "deadline": deadline}, **rules}
    )


def recorded(game, teams=TEAMS):
    return record(game, dict.fromkeys(game.agents, RandomPolicy()), teams, np.random.default_rng(0))


def launched(home):
    return [line.split(maxsplit=2) for line in (home / "launched").read_text().splitlines()]


def running(pid):
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def assert_nothing_left(home):
    def left():
        return [game for game in launched(home) if running(game[0]) or running(game[1]) or Path(game[2]).exists()]

    deadline = time.monotonic() + 10
    while left() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert launched(home)
    assert not left()


def test_it_meets_the_simulators_starts_and_pays_by_the_configured_divisor(starcraft):
    game = real(starcraft, max_reward=40)
    episodes, twin = recorded(game), recorded(make_game("terran"))
    track, twin_track = episodes.agents["agent_0"], twin.agents["agent_0"]
    assert episodes.facts["team"].tolist() == ["2ma_1mr_2md", "5ma"]
    (_, places, kinds), (_, twin_places, twin_kinds) = (units_in(t.states[t.step == 0]) for t in (track, twin_track))
    assert (kinds == twin_kinds).all()
    assert np.abs(places - twin_places).max() < 3  # units on one spot are pushed apart at random
    assert track.observations[:, 4:44].any()

    marines = track.states[track.episode == 1]
    left = 45 * units_in(marines)[0][:, 5:]
    damage = -np.diff(left.sum(1)) - 10 * np.diff((left > 0).sum(1))
    assert damage.any()
    assert track.rewards[track.episode == 1][:-1] == pytest.approx(20 * damage / 40, abs=1e-3)
    assert len(launched(starcraft)) == 1
    game.close()
    assert_nothing_left(starcraft)


def test_native_observations_keep_the_blanking_and_are_settled(starcraft):
    track = recorded(real(starcraft, observations="native")).agents["agent_0"]
    assert not track.observations[:, 4:44].any()
    assert track.observations[track.step == 1, 76].all()


@pytest.mark.parametrize("faults", ["crash die", "cannot_spawn wrong_units", "old_units silent_restart"])
def test_a_failed_episode_is_played_again_from_its_start(starcraft, faults):
    game = real(starcraft, faults)
    episodes = recorded(game)
    track = episodes.agents["agent_0"]
    assert episodes.facts["crashes"].tolist() == [2, 0]
    assert episodes.facts["team"].tolist() == ["2ma_1mr_2md", "5ma"]
    assert track.step.tolist() == [step for length in np.bincount(track.episode) for step in range(length)]
    assert np.bincount(track.episode).min() > 3
    game.close()
    assert_nothing_left(starcraft)


def test_a_game_that_keeps_failing_stops_the_job(starcraft):
    game = real(starcraft, "crash crash hang", deadline=5)
    with pytest.raises(UserError, match=r"failed 3 times in one episode\. The last time: no answer to reset in 5 s"):
        recorded(game)
    assert_nothing_left(starcraft)


def test_a_timeout_is_truncated_and_no_win(starcraft):
    episodes = recorded(real(starcraft, "stalemate"), np.array([0]))
    track = episodes.agents["agent_0"]
    assert (len(track.step), track.truncated.tolist(), episodes.facts["result"].tolist()) == (200, [True], [-1])


def test_an_abandoned_first_episode_leaves_no_second_game(starcraft, rng):
    game = real(starcraft)
    game.reset(1, rng)
    play(game, dict.fromkeys(game.agents, RandomPolicy()), 1, rng)
    assert [running(pid) for _, pid, _ in launched(starcraft)] == [False, True]


def test_a_job_killed_while_the_game_hangs_leaves_nothing(starcraft):
    script = f"import test_starcraft as t; t.recorded(t.real(t.Path({str(starcraft)!r}), 'hang', 600))"
    with subprocess.Popen([sys.executable, "-c", script], cwd=Path(__file__).parent, env=os.environ) as job:
        while not launched(starcraft):
            assert job.poll() is None
            time.sleep(0.05)
        job.kill()
    assert_nothing_left(starcraft)


def test_what_is_missing_is_named_with_what_to_install(starcraft):
    for remove, complaint in [
        (lambda: shutil.rmtree(starcraft / "Maps"), r"32x32_flat.SC2Map not found.*Unpack SMACv2's SMAC_Maps.zip"),
        (lambda: (starcraft / "Versions").rmdir(), "Unpack StarCraft II 4.10, and set SC2PATH"),
        (lambda: (starcraft / "python").write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"'), "cannot import smacv2"),
        (lambda: (starcraft / "python").unlink(), "needs an interpreter with smacv2.*envs/smacv2.yaml"),
    ]:
        remove()
        with pytest.raises(UserError, match=complaint):
            real(starcraft)
