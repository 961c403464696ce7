"""The methods that play a whole team."""

import math

import numpy as np
import pytest
import torch
from toys import Relay, RelayCaptain

import diffplay
from diffplay import encoder
from diffplay.data.domain import Domain
from diffplay.data.graph import Graph
from diffplay.data.transitions import Transitions
from diffplay.encoder import Encoder
from diffplay.errors import UserError
from diffplay.experts import ppo
from diffplay.experts.history import History
from diffplay.experts.ladder import Ladder
from diffplay.games import make_game
from diffplay.games.base import ActionSpace
from diffplay.games.battle.base import ROSTER
from diffplay.methods.icq import Mixer, batch_weights
from diffplay.model import Model, build_method
from diffplay.nets.exchanges import HetGAT
from diffplay.nets.recurrent import Recurrent
from diffplay.rollout import RandomPolicy, View, play, record
from diffplay.seeding import stream

TEAM_METHODS = ["bc", "icq", "madiff", "madiff-d", "hgcd", "hgcd-silent", "hgcd-oneclass"]
PLANNER = {"levels": [1, 1], "blocks": 1, "past": 1, "horizon": 2, "predict": "clean", "sampling_steps": 3}


def everyone(game, policy):
    return dict.fromkeys(game.agents, policy)


def fit(method, demos, steps, **more):
    train = {"length": steps, "batch": 32, "lr": 5e-3}
    own = {"sequence": 4} if method in ("bc", "icq") else PLANNER | {"train_inverse": train, "inverse_width": 64}
    coder = Encoder.fit(demos.sample_observations(), encoder.Settings())
    return Model.fit(method, {"width": 32, "train": train} | own | more, demos, coder, seed=0)


def opened(model):
    """The exchanges start shut, which would let any test of them pass."""
    for name, weight in model.method.named_parameters():
        if name.endswith(("gate", "offsets")):
            weight.data.normal_()
    return model


@pytest.fixture(scope="module")
def battles():
    game = make_game("terran")
    return record(game, everyone(game, RandomPolicy()), 20, stream("demos", 0))


def test_graph_attention_on_three_nodes_worked_on_paper():
    """Node 0 (class 0) hears 1 and 2. Each head has one channel, and all four are alike."""
    layer = HetGAT(4, 1, classes=2).requires_grad_(False)
    for part in (layer.own, layer.edge, layer.attention):
        part.shared.zero_()
    layer.own.offsets[:] = torch.tensor([2.0, 3.0])[:, None, None] * torch.eye(4)
    layer.edge.offsets[:] = torch.tensor([[10.0, 7.0], [-1.0, 7.0]])[..., None, None] * torch.eye(4)  # sender, receiver
    layer.attention.offsets[1, 0] = torch.tensor([1.0, 1.0])[:, None, None]
    messages = torch.tensor([1.0, 1.0, 7.0])[None, :, None, None].expand(1, 3, 1, 4)
    edges = torch.tensor([[[False, True, True], [False] * 3, [False] * 3]])

    def z(*classes):
        return layer.communicate(messages, torch.eye(2, dtype=torch.bool)[None, classes], edges)[0, :, 0, 0].tolist()

    # Own term 2. Edge terms -1 and -7, so scores 2 - 1 = 1 and 0.2 * (2 - 7) = -1.
    share = math.e / (math.e + 1 / math.e)
    assert z(0, 1, 1) == pytest.approx([2 - 1 * share - 7 * (1 - share), 3, 21])
    # Alone in its class, each neighbour gets all of that class's attention.
    assert z(0, 0, 1) == pytest.approx([2 + 10 - 7, 2, 21])


@pytest.mark.parametrize("method", ["hgcd", "madiff"])
def test_permuting_agents_permutes_outputs(method, battles):
    model = opened(fit(method, battles, 1, execution="decentralised"))
    planner, batch = model.method, Transitions(battles, model.encoder)[torch.arange(0, 400, 10)]
    seen, noisy, t = batch.past(2).transpose(1, 2), torch.randn(40, 5, 4, 87), torch.arange(40)
    given = torch.ones(40, dtype=torch.bool)

    def output(order):
        graph = Graph(batch.graph.classes[:, order], batch.graph.sight[:, order][:, :, order])
        embedded = planner.net.embed(t, torch.ones(40), given)
        return planner.predict(noisy[:, order], t, seen[:, order], graph.alive, embedded, planner.links(graph, given))

    order = [3, 0, 4, 2, 1]
    torch.testing.assert_close(output(order), output(list(range(5)))[:, order], atol=1e-4, rtol=0)


def moved_by(model, sight, changed):
    """Which agents' action scores change when one agent sees something else. The first step has the full graph."""
    scores, act = [], model.method.act
    model.method.act = lambda *given: scores.append(act(*given)) or scores[-1]
    for shift in (0, 0.5):
        rng = np.random.default_rng(0)
        model.reset(1)
        for step, sees in enumerate([np.ones((5, 5)), sight]):
            seen = np.zeros((5, 1, 82), np.float32)
            seen[:, 0, ROSTER.sight_columns] = sees[~np.eye(5, dtype=bool)].reshape(5, 4)
            seen[range(5), 0, [79, 79, 80, 80, 81]], seen[..., 76:79] = 1, 0.5
            seen[changed, 0, 5:9] += shift * step
            model.act_together(
                [
                    View(name, None, np.arange(1), each, None, rng)
                    for name, each in zip(ROSTER.members, seen, strict=True)
                ]
            )
    del model.method.act
    return np.flatnonzero((scores[1] != scores[3]).any(2)[0]).tolist()


@pytest.mark.parametrize(
    ("method", "execution", "reached"),
    [
        ("hgcd", "decentralised", [[0], [0, 1], [0, 1, 2], [3, 4], [3, 4]]),
        ("hgcd", "centralised", [[0, 1, 2, 3, 4]] * 5),
        ("hgcd-silent", "centralised", [[0], [1], [2], [3], [4]]),
        ("madiff", "centralised", [[0, 1, 2, 3, 4]] * 5),
        ("madiff-d", "decentralised", [[0], [1], [2], [3], [4]]),
        ("icq", None, [[0], [1], [2], [3], [4]]),
    ],
)
def test_an_agent_is_moved_only_by_those_that_it_can_reach(method, execution, reached, battles):
    model = opened(fit(method, battles, 1, **({"execution": execution} if execution else {})))
    sight = np.zeros((5, 5))
    sight[0, 1] = sight[1, 2] = sight[3, 4] = sight[4, 3] = 1  # 0 sees 1, who sees 2; 3 and 4 see each other
    assert [moved_by(model, sight, changed) for changed in range(5)] == reached


def test_the_unconditional_pass_has_neither_messages_nor_return(battles):
    model = opened(fit("hgcd", battles, 1))
    planner, graph = model.method, Transitions(battles, model.encoder)[torch.zeros(2, dtype=int)].graph
    x, given = torch.randn(1, 5, 4, 88).repeat(2, 1, 1, 1), torch.zeros(2, dtype=torch.bool)
    x[1, 1:] += 1
    output = planner.net(
        x, planner.net.embed(torch.tensor([5]), torch.tensor([0.0, 1.0]), given), planner.links(graph, given)
    )
    torch.testing.assert_close(output[0, 0], output[1, 0])


@pytest.mark.parametrize("method", TEAM_METHODS)
def test_a_team_learns_a_toy_game_and_plays_it_from_its_file(method, tmp_path, rng):
    game = Relay()
    model = fit(method, record(game, everyone(game, RelayCaptain()), 100, rng), 150)
    model.save(tmp_path / "model.pt")
    returns = [
        play(game, everyone(game, each), 50, stream("evaluation", 0)).returns["a"]
        for each in (model, Model.load(tmp_path / "model.pt"), RandomPolicy())
    ]
    assert returns[0].tolist() == returns[1].tolist()
    assert returns[2].mean() < 0.5 * game.length < 0.9 * game.length < returns[0].mean()


@pytest.mark.parametrize("method", ["icq", "hgcd", "madiff"])
def test_rewards_let_a_method_beat_data_that_is_mostly_wrong(method, rng):
    game = Relay(length=2)
    demos = record(game, everyone(game, RelayCaptain(wrong=0.65)), 400, rng)
    aim = {} if method == "icq" else {"return_scale": 2, "discount": 1}
    cloned, learnt = fit("bc", demos, 200), fit(method, demos, 400, **aim)
    assert play(game, everyone(game, cloned), 100, rng).returns["a"].mean() < 0.5
    assert play(game, everyone(game, learnt), 100, rng).returns["a"].mean() > 1.5


def test_with_one_seed_all_planners_have_the_same_inverse_dynamics(battles):
    first, *others = (fit(method, battles, 3).method.inverse.state_dict() for method in ("hgcd", "madiff", "madiff-d"))
    torch.testing.assert_close(others, [first, first], atol=0, rtol=0)


def test_the_target_return_follows_the_rewards(rng):
    game = Relay(length=3)
    model = fit("hgcd", record(game, everyone(game, RelayCaptain()), 5, rng), 1, return_scale=4, discount=0.5)
    targets, plan = [], model.method.plan
    model.method.plan = lambda seen, target, *rest: targets.append(target.item()) or plan(seen, target, *rest)
    r = record(game, everyone(game, model), 1, rng).agents["a"].rewards
    assert r[:2].any()
    assert targets == pytest.approx([1, (1 - r[0] / 4) / 0.5, ((1 - r[0] / 4) / 0.5 - r[1] / 4) / 0.5])


def test_a_recurrent_network_trains_as_it_plays_and_forgets_between_episodes():
    net, states = Recurrent(3, 8, 2).requires_grad_(False), torch.randn(5, 2, 4, 3)
    starts = torch.tensor([[0, 0, 0, 1, 0], [0] * 5], dtype=torch.bool).T
    memory, played = torch.zeros(2, 4, 8), []
    for state, start in zip(states, starts, strict=True):
        memory[start] = 0
        played.append(net.step(state, memory))
    torch.testing.assert_close(net(states, starts), torch.stack(played))


def test_icqs_weights_run_over_the_batch_and_its_mixer_rises_with_every_agent():
    assert batch_weights(torch.tensor([[0, math.log(3)], [5, 5]])).flatten().tolist() == pytest.approx([0.5, 1.5, 1, 1])
    values = torch.randn(50, 5, requires_grad=True)
    team_value, shares = Mixer(5, 7)(values, torch.randn(50, 7))
    team_value.sum().backward()
    assert (values.grad > 0).all()
    assert shares.sum(1).tolist() == pytest.approx([1] * 50)


def test_a_teams_model_plays_in_a_plain_loop(battles, tmp_path, rng):
    fit("hgcd", battles, 1).save(tmp_path / "model.pt")
    policy, game, reward = diffplay.load_policy(tmp_path / "model.pt"), make_game("terran"), 0
    game.reset(1, rng)
    for _ in range(5):
        seen = {
            agent: {"observation": game.observe(agent, 0), "action_mask": game.legal(agent, 0)} for agent in game.agents
        }
        actions = policy(seen, reward)
        assert all(seen[agent]["action_mask"][actions[agent]] for agent in game.agents)
        reward = game.step({agent: np.array([action]) for agent, action in actions.items()})["agent_0"][0]
    with pytest.raises(UserError, match="plays a team: give it a dictionary with the keys agent_0, agent_1"):
        policy(seen["agent_0"])


def test_a_method_refuses_the_wrong_kind_of_game():
    with pytest.raises(UserError, match="ddgil cannot play a team"):
        build_method("ddgil", {}, Domain(82, [ActionSpace(11)], ROSTER))
    with pytest.raises(UserError, match="hgcd cannot play one agent alone"):
        build_method("hgcd", {}, Domain(82, [ActionSpace(11)]))


@pytest.mark.slow
def test_shuffling_the_plans_between_agents_clearly_lowers_the_win_rate():
    """On a replay: a single policy's actions follow from its observations, and would need no plan."""
    game = make_game("zerg")
    settings = ppo.Settings(rounds=300, lr=3e-3, precision="auto", gamma=0.99, gae_lambda=0.9, entropy=0.02)
    history = History(game, Ladder("zerg", "ppo", list(ppo.train(game, settings, "cpu"))), 10_000, "cpu")
    demos = history.read(history.returns > np.quantile(history.returns, 0.8))
    sizes = {"width": 128, "past": 0, "horizon": 1, "train": {"length": 2500, "batch": 64, "lr": 3e-3}}
    model = fit("hgcd", demos, 1, inverse_width=128, train_inverse={"length": 1500, "batch": 128, "lr": 5e-3}, **sizes)

    def wins():
        return play(game, everyone(game, model), 4000, stream("tuning", 0)).facts["result"] > 0

    whole, plan = wins(), model.method.plan
    model.method.plan = lambda *given: plan(*given).roll(1, dims=1)
    shuffled = wins()
    assert whole.mean() > 0.08  # random play wins 0.015
    assert whole.mean() - shuffled.mean() > 2.5 * np.sqrt((whole.var() + shuffled.var()) / len(whole))
