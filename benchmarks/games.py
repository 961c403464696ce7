"""Stepping the games, and training their experts, against the usual libraries."""

import time
from functools import partial
from importlib import import_module

import numpy as np
import torch
from pettingzoo.classic import connect_four_v3, texas_holdem_v4

import diffplay
from benchmarks.timing import RNG, Ratio, rates
from diffplay import encoder
from diffplay.experts import ppo
from diffplay.experts.atari_script import Script
from diffplay.experts.players import Checkpoint, network_recipe
from diffplay.games import make_game
from diffplay.games.atari import CHOICES, EPISODE_STEPS, FRAME_SKIP, OPENING_STEPS, pettingzoo_env
from diffplay.rollout import RandomPolicy, play, versus


class Watching(RandomPolicy):
    sense = "observe"

    def act(self, view):
        """One draw an action where there is no mask, as the peers' loops make."""
        return view.rng.integers(view.space.choices, size=len(view.rows)) if view.legal is None else super().act(view)


def batched_steps(game, copies):
    """Steps of random play, with every acting agent's observation made, through the rollout loop."""
    steps, step = [], game.step
    game.step = lambda actions: steps.append(np.any([game.acting(a) for a in game.agents], 0).sum()) or step(actions)
    play(game, dict.fromkeys(game.agents, Watching()), copies, RNG)
    del game.step
    return sum(steps)


def parallel_steps(env, policy=None, limit=10**9):
    seen, _ = env.reset()
    steps = 0
    while env.agents and steps < limit:
        actions = {agent: int(RNG.integers(env.action_space(agent).n)) for agent in env.agents}
        seen, *_ = env.step(actions | ({"agent_0": policy(seen["agent_0"])} if policy else {}))
        steps += 1
    return steps


def turn_steps(env):
    env.reset()
    steps = 0
    while not env.terminations[env.agent_selection]:
        legal = env.last()[0]["action_mask"]
        env.step(int((RNG.random(len(legal)) * legal).argmax()))
        steps += 1
    return steps


def smax_steps(copies, steps=40):
    """SMAX's SMACv2-like battles under random play, compiled whole, and without its resets."""
    import jax
    from jaxmarl.environments.smax import HeuristicEnemySMAX, map_name_to_scenario

    env = HeuristicEnemySMAX(scenario=map_name_to_scenario("smacv2_5_units"))

    def step(carried, key):
        legal, keys = env.get_avail_actions(carried[1]), jax.random.split(key, 6)
        actions = {
            a: (jax.random.uniform(k, legal[a].shape) * legal[a]).argmax()
            for a, k in zip(env.agents, keys, strict=False)
        }
        seen, state, rewards, *_ = env.step_env(keys[5], carried[1], actions)
        return (seen, state), (seen, rewards)

    episodes = jax.jit(jax.vmap(lambda key: jax.lax.scan(step, env.reset(key), jax.random.split(key, steps))[1]))
    keys = jax.random.split(jax.random.PRNGKey(0), copies)
    return lambda: jax.block_until_ready(episodes(keys)) and copies * steps


def stepping():
    for name in ("push", "tag", "spread", "reference"):
        game = make_game(name)
        real = partial(parallel_steps, import_module(f"mpe2.{game.real_name}").parallel_env())
        yield Ratio(f"{name} steps, 2,000 copies", "mpe2", *rates(partial(batched_steps, game, 2000), real), 300)
    for name, env, target in (("connect4", connect_four_v3.env(), 100), ("holdem", texas_holdem_v4.env(), 1.5)):
        both = rates(partial(batched_steps, make_game(name), 2000), partial(turn_steps, env))
        yield Ratio(f"{name} moves, 2,000 copies", "PettingZoo", *both, target)
    real = partial(parallel_steps, pettingzoo_env("boxing"), limit=EPISODE_STEPS)
    yield Ratio(
        "boxing steps, 20 copies", "SuperSuit", *rates(partial(batched_steps, make_game("boxing"), 20), real), 2
    )


def battles():
    races = [partial(batched_steps, make_game(race), 1000) for race in ("terran", "zerg")]
    terran, zerg, *smax = rates(*races, smax_steps(64), smax_steps(1000))
    for race, ours in (("terran", terran), ("zerg", zerg)):
        yield Ratio(f"{race} steps, 1,000 copies", "JaxMARL's SMAX", ours, max(smax), 3)


def atari():
    game, expert, frames = make_game("boxing"), Script("boxing", 0.85), FRAME_SKIP * (OPENING_STEPS + EPISODE_STEPS)
    demos, brief = diffplay.collect(game, expert, 2), {"width": 128, "train": {"length": 2, "batch": 8}}
    coder = encoder.Encoder.fit(demos.sample_observations(), encoder.Settings(**brief))
    model, ale = diffplay.fit("bc", demos, encoder=coder, **brief), make_game("boxing").game.ale

    def bare():
        ale.reset_game()
        moves = RNG.integers(CHOICES, size=(5 * frames // FRAME_SKIP, 2), dtype=np.intc).repeat(FRAME_SKIP, 0)
        return len([ale.act(each) for each in moves])

    ours, theirs = rates(lambda: frames * len(diffplay.evaluate(game, model, expert, 20).episodes), bare)
    yield Ratio("boxing frames, evaluating BC on 20 episodes", "the bare emulator", ours, theirs, 0.7)


def agilerl_on_mpe2(seconds):
    """Yields the time and the policy, as AgileRL's MADDPG learns Spread in one mpe2, with an update every 10 steps."""
    from agilerl.components.replay_buffer import ReplayBuffer
    from tensordict import TensorDict

    from diffplay.experts import maddpg

    game, env, settings = make_game("spread"), import_module("mpe2.simple_spread_v4").parallel_env(), maddpg.Settings()
    game.reset(1, RNG)
    learner, buffer = maddpg.make_learner(game, settings, "cpu"), ReplayBuffer(settings.memory)
    ids, spent, steps = dict(zip(game.agents, learner.agent_ids, strict=True)), 0.0, 0

    def row(values):
        return {ids[name]: torch.as_tensor(np.float32(values[name])).reshape(1, -1) for name in ids}

    while spent < seconds:
        start = time.perf_counter()
        for _ in range(20):
            seen, _ = env.reset(seed=steps)
            while env.agents:
                chosen, raw = learner.get_action({ids[name]: each for name, each in seen.items()})
                after, rewards, ended, *_ = env.step({name: int(chosen[ids[name]].item()) for name in ids})
                actions = {name: raw[ids[name]] for name in ids}
                parts = {"obs": seen, "action": actions, "reward": rewards, "next_obs": after, "done": ended}
                buffer.add(TensorDict({key: row(values) for key, values in parts.items()}, batch_size=[1]))
                seen, steps = after, steps + 1
                if steps % 10 == 0 and len(buffer) >= settings.batch:
                    learner.learn(buffer.sample(settings.batch))
        spent += time.perf_counter() - start
        yield spent, Checkpoint(0, network_recipe({name: learner.actors[seat] for name, seat in ids.items()}))


def experts(patience=120):
    """Our PPO starts afresh with 10 rounds, then with a fifth more each time, until it reaches the peer's best."""
    game = make_game("spread")

    def team_return(checkpoint):
        policy = checkpoint.policy()
        return play(game, versus(game, policy, policy), 2000, np.random.default_rng(1)).returns[game.primary].mean()

    torch.manual_seed(0)
    best, theirs = max((team_return(checkpoint), spent) for spent, checkpoint in agilerl_on_mpe2(patience))
    for rounds in (round(10 * 1.2**step) for step in range(20)):
        start = time.perf_counter()
        trained = ppo.train(game, ppo.Settings(rounds=rounds), "cpu")[-1]
        ours = time.perf_counter() - start
        if team_return(trained) >= best:
            break
    else:
        ours = np.inf
    yield Ratio(f"spread trainings to a return of {best:.1f}", "AgileRL's MADDPG on mpe2", 1 / ours, 1 / theirs, 20)
