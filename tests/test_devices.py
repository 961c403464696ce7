"""Every method on another device: a real GPU where there is one, and the stand-ins everywhere."""

from contextlib import ExitStack
from dataclasses import replace

import numpy as np
import pytest
import torch
import yaml
from fake_devices import Elsewhere, Graph, replaying
from test_config import ROOT
from test_plugins import EXAMPLE
from toys import Copier, Echo, Relay, RelayCaptain

import diffplay
from diffplay import devices, encoder, training
from diffplay.config import merged
from diffplay.data.images import Images
from diffplay.encoder import Encoder
from diffplay.errors import UserError
from diffplay.games.base import ActionSpace
from diffplay.methods import METHODS, base_name, method_module
from diffplay.model import Model
from diffplay.rollout import record
from diffplay.source import settings_class

TINY = yaml.safe_load((ROOT / "tests/tiny.yaml").read_text())["settings"]
PLANNER = {"levels": [1, 1], "blocks": 1, "past": 1, "horizon": 2, "sampling_steps": 2}
MORE = {"madiff": PLANNER, "hgcd": PLANNER | {"predict": "clean"}, "icq": {"sequence": 3, "target_period": 4}}
CASES = [(name, seats) for name in METHODS for seats in settings_class(method_module(name)).seats]
every_method = pytest.mark.parametrize(("method", "seats"), [*CASES, ("madiff-d", "team")])
needs_a_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")


def fitted(method, seats, device="cpu", steps=12, **more):
    """The game, with masks and real numbers where the method allows, and a model of it."""
    space = ActionSpace(4) if method == "ddgil_exact" else ActionSpace(4, (0.0,), (1.0,))
    game, expert = (Relay(8), RelayCaptain()) if seats == "team" else (Echo(space, 8, masked=True), Copier())
    demos, name = diffplay.collect(game, expert, 5), base_name(method)
    demos.agents[game.primary] = replace(demos.agents[game.primary], states=np.ones((40, 3), np.float32))
    recurrent = {"sequence": 3} if (method, seats) == ("bc", "team") else {}
    run = {"length": steps, "batch": 16, "clip": 1, "average": 0.5}
    lengths = {key: run for key in TINY[name] if key.startswith("train")}
    settings = merged(TINY[name], MORE.get(name, {}), recurrent, lengths, {"precision": "fp32"}, more)
    return game, Model.fit(method, settings, demos, None, 0, device)


def played(game, model):
    players = {agent: model if agent in game.imitated else Copier() for agent in game.agents}
    return record(game, players, 3, np.random.default_rng(0)).agents[game.primary].actions.tolist()


@pytest.fixture
def elsewhere(monkeypatch):
    generator = torch.Generator
    monkeypatch.setattr(torch, "Generator", type("Generator", (generator,), {"__new__": lambda *given: generator()}))
    monkeypatch.setattr(training, "POINTS", 1)
    monkeypatch.setattr(torch.nn.utils, "clip_grad_norm_", lambda *given, foreach: None)  # torch's has no kernel for it
    with Elsewhere() as device:
        yield device


@every_method
def test_no_tensor_is_left_on_the_host_and_no_step_waits(method, seats, elsewhere):
    crossings = []
    for steps in (2, 4):
        elsewhere.crossings = 0
        game, model = fitted(method, seats, "meta", steps)
        crossings.append(elsewhere.crossings)
    assert 0 < crossings[0] == crossings[1]
    assert all(each.is_meta for each in [*model.method.state_dict().values(), *model.encoder.buffers()])
    if method != "madiff-d":  # whose shapes depend on data
        game.length = 2
        assert len(played(game, model)) == 6


def test_an_autoencoders_images_stay_on_the_device(elsewhere, rng):
    images = Images(rng.integers(255, size=(9, 40, 40), dtype=np.uint8), rng.integers(9, size=(20, 2), dtype=np.int32))
    crossings = []
    for steps in (2, 4):
        elsewhere.crossings = 0
        Encoder.fit(images, encoder.Settings(width=32, train={"length": steps, "batch": 4}), "meta")
        crossings.append(elsewhere.crossings)
    assert 0 < crossings[0] == crossings[1]


@every_method
def test_replayed_kernels_train_and_act_as_python_does(method, seats, monkeypatch):
    game, plain = fitted(method, seats)
    expected, before = played(game, plain), Graph.replays
    with replaying(monkeypatch):
        _, replayed = fitted(method, seats)
        in_training = Graph.replays - before
        assert played(game, replayed) == played(game, replayed) == expected
    torch.testing.assert_close(replayed.method.state_dict(), plain.method.state_dict(), rtol=0, atol=0)
    assert in_training == 6 * len(plain.method.phases())  # two sizes of batch, each warmed up three times
    assert Graph.replays - before - in_training == (0 if method == "madiff-d" else 13)


@every_method
def test_bfloat16_follows_fp32_on_any_processor(method, seats, monkeypatch):
    monkeypatch.setattr(devices, "has_bfloat16", lambda kind: True)
    monkeypatch.setattr(diffplay.model, "FEW_ROWS", 0)
    (game, mixed), (_, plain) = (fitted(method, seats, steps=2, precision=each) for each in ("auto", "fp32"))
    assert not all(map(torch.equal, mixed.method.parameters(), plain.method.parameters(), strict=True))
    assert mixed.curve[0]["loss"] == pytest.approx(plain.curve[0]["loss"], rel=0.05)
    assert len(played(game, mixed)) == 24


def test_a_plugins_python_runs_at_every_step(monkeypatch):
    demos, before = diffplay.collect(Echo(), Copier(), 5), Graph.replays
    with replaying(monkeypatch):
        diffplay.fit(diffplay.add_method(EXAMPLE), demos, train={"length": 8})
    assert Graph.replays == before


def test_an_absent_or_unknown_device_is_an_error(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert devices.resolve_device("auto") == "cpu"
    for asked, complaint in (("cuda", "finds no GPU"), ("gpu", 'unknown device "gpu"'), ("cuda:1", 'mean "cuda"')):
        with pytest.raises(UserError, match=complaint):
            devices.resolve_device(asked)


def test_jobs_are_dealt_to_the_cards_and_a_free_place_is_taken_first(monkeypatch, tmp_path):
    chosen = []
    monkeypatch.setattr(devices, "cards", lambda: 2)
    monkeypatch.setattr(devices, "gettempdir", lambda: tmp_path)
    monkeypatch.setattr(torch.cuda, "set_device", chosen.append)
    with devices.least_busy_card(), ExitStack() as later:
        with devices.least_busy_card():
            later.enter_context(devices.least_busy_card())
        later.enter_context(devices.least_busy_card())
    assert chosen == [0, 1, 0, 1]


@needs_a_gpu
@every_method
@pytest.mark.parametrize("precision", ["fp32", "auto"])
def test_on_a_gpu_graphs_change_nothing_and_a_model_moves_either_way(method, seats, precision, tmp_path, monkeypatch):
    game, replayed = fitted(method, seats, "cuda", precision=precision)
    replayed.save(tmp_path / "from_gpu.pt")
    fitted(method, seats)[1].save(tmp_path / "from_cpu.pt")
    expected = played(game, replayed)
    monkeypatch.setenv("DIFFPLAY_CUDA_GRAPHS", "0")
    np.testing.assert_allclose(played(game, Model.load(tmp_path / "from_gpu.pt", "cuda")), expected, atol=1e-3)
    plain = fitted(method, seats, "cuda", precision=precision)[1]
    assert [each["loss"] for each in replayed.curve] == pytest.approx([each["loss"] for each in plain.curve], rel=0.05)
    for name, device in (("from_gpu.pt", "cpu"), ("from_cpu.pt", "cuda")):
        assert len(played(game, Model.load(tmp_path / name, device))) == 24
