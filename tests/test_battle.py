"""The battle simulator: its interface against smacv2's own output, and its fighting against sums worked by hand."""

from pathlib import Path

import numpy as np
import pytest

from diffplay.games import make_game
from diffplay.games.battle.base import units_in
from diffplay.games.battle.senses import sense
from diffplay.games.battle.starts import draw_starts
from diffplay.games.battle.units import CLASSES, COMPOSITIONS, fresh_units, labels, natural_shares, seen_teams
from diffplay.rollout import RandomPolicy, play, record

CASES = Path(__file__).parent / "data/smacv2/cases.npz"
STOP, NORTH, EAST, TARGET = 1, 2, 4, 6


@pytest.mark.parametrize("race", CLASSES)
def test_observations_states_masks_rewards_and_ends_are_smacv2s(race, rng):
    with np.load(CASES) as file:
        cases = {name.removeprefix(f"{race}_"): file[name] for name in file if name.startswith(race)}
    for case in range(200):
        truth = {name: values[case] for name, values in cases.items()}
        game = make_game(race, rules={"max_reward": truth["max_reward"]})
        game.reset(1, rng)
        game.units = fresh_units(race, truth["unit_type"][None])
        units = game.units[0]
        assert (units["health_max"] == truth["health_max"]).all()
        for frame in range(3):
            before = game.units["health"][:, 5:].copy()
            units["x"], units["y"] = truth["pos"][frame].T
            units["health"], units["energy"] = truth["health"][frame], truth["energy"][frame]
            units["cooldown"], units["action"][:5] = truth["cooldown"][frame] / 16, truth["last_action"][frame]
            game.steps = truth["step_count"][frame]
            if frame:
                assert game.conclude(before)[0] == pytest.approx(truth["reward"][frame - 1], abs=1e-6)
                assert (game.over[0], game.won[0]) == (truth["terminated"][frame - 1], truth["battle_won"][frame - 1])
            else:
                sense(game.units, np.arange(1), game.observations, game.states, game.masks)
            np.testing.assert_allclose(game.observations[0], truth["obs"][frame], rtol=0, atol=1e-6)
            np.testing.assert_allclose(game.states[0], truth["state"][frame], rtol=0, atol=1e-6)
            assert (game.masks[0] == truth["avail"][frame]).all()


def test_random_terran_play_is_like_the_real_games(rng):
    """OG-MARL's Random set has returns of 2.43, in 39.6 steps. Its divisor is unknown, so each episode has its own."""
    game = make_game("terran", rules={"max_reward": 1})
    episodes = record(game, dict.fromkeys(game.agents, RandomPolicy()), 3000, rng)
    track = episodes.agents["agent_0"]
    divisors = 250 + np.array([45, 125, 150])[units_in(track.states[track.step == 0])[2][:, 5:]].sum(1)
    assert 1.9 < (np.bincount(track.episode, track.rewards) / divisors).mean() < 2.9
    assert 34 < len(track.step) / 3000 < 45
    assert (episodes.facts["result"] > 0).mean() < 0.01


def staged(race, allies, enemies):
    """A battle of only these units, each (name, x, y). The others are dead."""
    game = make_game(race, rules={"max_reward": 20})
    game.reset(1, np.random.default_rng(0))
    given = dict(enumerate(allies)) | dict(enumerate(enemies, 5))
    kinds = [CLASSES[race].index(given[index][0]) if index in given else 0 for index in range(10)]
    game.units = fresh_units(race, np.array([kinds]))
    for index, unit in enumerate(game.units[0]):
        unit["x"], unit["y"], unit["health"] = (*given[index][1:], unit["health"]) if index in given else (0, 0, 0)
    return game, game.units[0]


def run(game, *actions, steps=1):
    return sum(game.advance(np.array([[*actions, 0, 0, 0, 0][:5]]))[0] for _ in range(steps))


def test_a_move_covers_speed_times_half_a_second_and_allies_never_fire_unasked():
    game, units = staged("terran", [("marine", 10, 10), ("marine", 20, 10)], [("marine", 20, 14)])
    assert run(game, NORTH, STOP) == 0
    assert units[["x", "y"]][0].tolist() == pytest.approx((10, 11.125))
    assert units["health"][[0, 1, 5]].tolist() == [45, 39, 45]  # the enemy shoots the nearest


def test_armour_bonuses_and_rates_of_fire():
    game, units = staged("terran", [("marauder", 10, 10), ("marine", 10, 11)], [("marauder", 14, 10)])
    assert run(game, TARGET, TARGET) == (20 - 1) + (6 - 1)
    # In 3.5 s, with periods of about 1.5 and 0.86, a marauder fires three times and a marine four or five.
    run(game, TARGET, TARGET, steps=6)
    assert 125 - units["health"][5] in (3 * 19 + 4 * 5, 3 * 19 + 5 * 5)


def test_a_marauder_cannot_hit_a_medivac_and_an_enemy_one_stalls_before_it():
    game, units = staged("terran", [("marauder", 2, 2), ("medivac", 20, 17)], [("medivac", 5, 2), ("marauder", 20, 20)])
    assert run(game, TARGET, STOP, steps=4) == 0
    assert units[["x", "y", "health"]][[1, 6]].tolist() == [(20, 17, 150), (20, 20, 125)]


def test_a_medivac_heals_nine_a_second_for_a_third_as_much_energy():
    game, units = staged("terran", [("marine", 2, 2), ("medivac", 4, 2)], [("marine", 30, 30)])
    units["health"][0] = 10
    run(game, STOP, TARGET, steps=2)
    assert (units["health"][0], units["energy"][1]) == pytest.approx((19, 50 - 3 + 0.5625))


def test_blasts_hit_only_the_other_side_and_set_each_other_off():
    allies = [("baneling", 10, 10), ("zergling", 10, 11), ("hydralisk", 2, 30)]
    game, units = staged("zerg", allies, [("baneling", 10.9, 10), ("zergling", 12.4, 10), ("zergling", 30, 30)])
    units["health"][5] = 15
    units["speed"] = units["regrowth"] = units["reach"][5] = 0
    assert run(game, TARGET, STOP, STOP) == (15 + 10) + (35 + 10)
    assert units["health"][[0, 1, 2, 5, 6, 7]].tolist() == [0, 0, 80, 0, 0, 35]


def test_teams_come_in_smacv2s_shares():
    shares = dict(zip(labels("terran"), natural_shares(), strict=True))
    assert len(shares) == 20
    assert [shares[team] for team in ("3ma_2mr", "2ma_2mr_1md", "1ma_4md")] == pytest.approx(
        [0.1845, 0.123, 2e-4], abs=5e-5
    )
    assert seen_teams("zerg", None) == ("3z_2h", "2z_3h", "1z_4h", "2z_2h_1b")


def test_starts_are_mirrored_or_surrounded_and_do_not_depend_on_the_batch():
    teams = np.arange(4000) % 20
    kinds, places, _ = draw_starts(teams, np.random.default_rng(0))
    assert (np.eye(3)[kinds].sum(1) == COMPOSITIONS[teams]).all()
    surrounded = (places[:, :5] == 16).all((1, 2))
    assert surrounded.mean() == pytest.approx(0.5, abs=0.03)
    mirrored, offsets = places[~surrounded], np.abs(places[surrounded, 5:] - 16)
    assert mirrored[:, :5, 0].max() == pytest.approx(15, abs=0.01)
    assert mirrored[:, 5:] == pytest.approx((32, 0) + mirrored[:, :5] * (-1, 1))
    assert offsets[..., 0] == pytest.approx(offsets[..., 1])
    assert (offsets.min(), offsets.max()) == pytest.approx((2, 16), abs=0.02)
    assert {len(np.unique(enemies, axis=0)) for enemies in places[surrounded, 5:]} == {1, 2, 3, 4}
    rng = np.random.default_rng(0)
    assert (np.concatenate([draw_starts(teams[k : k + 1], rng).places for k in range(3)]) == places[:3]).all()


@pytest.mark.parametrize(("race", "order"), [("terran", [1, 1, 0, 0, 2]), ("zerg", [2, 1, 1, 0, 0])])
def test_slots_are_sorted_by_class_then_place_and_a_seed_fixes_the_battles(race, order, rng):
    game = make_game(race)
    game.reset_to(np.full(50, COMPOSITIONS.tolist().index([2, 2, 1])), rng)
    _, places, kinds = units_in(game.states)
    assert (kinds[:, :5] == order).all()
    assert (np.diff(places[:, :5, 0])[:, np.diff(order) == 0] >= 0).all()
    first, again, other = (
        play(game, dict.fromkeys(game.agents, RandomPolicy()), 20, np.random.default_rng(seed))
        .returns["agent_0"]
        .tolist()
        for seed in (0, 0, 1)
    )
    assert first == again != other
