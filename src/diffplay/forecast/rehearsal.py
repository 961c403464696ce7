"""Times the real code, under the real settings, on a few rounds and episodes of one game."""

import time
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any

import torch

from diffplay import needs
from diffplay.config import Config
from diffplay.data.episodes import Episodes
from diffplay.devices import resolve_device
from diffplay.encoder import Encoder
from diffplay.encoder import Settings as EncoderSettings
from diffplay.evaluation.costs import seconds_to_act
from diffplay.experts import trainer_module
from diffplay.experts.ladder import Ladder
from diffplay.forecast.rates import Learning, Playing, Rates
from diffplay.games import GAMES, make_game
from diffplay.games.base import Game
from diffplay.loops import kept_by
from diffplay.model import Model
from diffplay.origin import peak_memory_mb
from diffplay.plan import Job
from diffplay.rollout import Policy, RandomPolicy, collect
from diffplay.settings import Training
from diffplay.trials import trainings

BATCH = 128  # episodes that act at once
STROKES = 3000  # of a badminton player


def clock() -> float:
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()
    return time.perf_counter()


def projected(work: Callable[[], Any], patience: float) -> tuple[Any, float]:
    """The result, and the time that `work` would take. Each long loop skips to its end after `patience` seconds."""
    skipped = 0.0

    def skipping(count: int, state: tuple[Any, ...]) -> Iterator[int]:
        nonlocal skipped
        times: list[float] = []
        while len(times) < count - 1 and sum(times[1:]) < patience:
            start = clock()
            yield len(times) + 1
            times.append(clock() - start)
        skipped += (count - 1 - len(times)) * mean(times[len(times) // 2 :] or [0])
        yield count

    start = clock()
    with kept_by(skipping):
        return work(), clock() - start + skipped


def playing(game: Game, policy: Policy) -> tuple[Episodes, Playing]:
    """Some episodes, and what it costs to play any number."""
    collect(game, policy, 1)
    times: dict[int, float] = {}
    for count in (1, 8, 64, 512):
        start = clock()
        sample = collect(game, policy, count)
        times[count] = clock() - start
        if times[count] > 0.4:
            break
    each = max(0, times[count] - times[1]) / (count - 1) if count > 1 else times[1]
    return sample, Playing(max(0, times[1] - each), each, game.max_copies)


def in_steps(settings: dict[str, Any], rows: int) -> dict[str, Any]:
    """So that a small sample trains for as long as the whole data would."""
    runs = {name: Training(**each) for name, each in trainings(settings).items()}
    return settings | {name: settings[name] | {"unit": "steps", "length": runs[name].steps(rows)} for name in runs}


def bytes_of(saved: Any) -> int:
    with TemporaryDirectory() as folder:
        saved.save(path := Path(folder, "saved"))
        return path.stat().st_size


def rehearse(config: Config, name: str, jobs: list[Job]) -> Rates:
    """Badminton has no rules until its matches are read, so its networks rehearse on Push."""
    sizes, badminton = config.sizes[name], name == "badminton"
    methods = sorted({job.method for job in jobs if job.method})
    rules = sizes.settings.get(GAMES[name].family, {})
    game = make_game("push" if badminton else name, rules=rules)
    rates = Rates(start_up=time.process_time(), scenarios=len(game.scenarios) or 1)

    expert: Policy = RandomPolicy()
    if any(job.rule == "experts" for job in jobs):
        device = resolve_device(needs.device("experts", config, name))
        start, trainer = clock(), import_module(trainer_module(name, sizes.expert))
        settings, importing = trainer.Settings(**sizes.settings[sizes.expert]), clock() - start
        checkpoints, seconds = projected(lambda: list(trainer.train(game, settings, device)), 1)
        expert, rates.experts = checkpoints[-1].policy(device), importing + seconds
        rates.experts_bytes = settings.checkpoints * bytes_of(Ladder(name, "", checkpoints[-1:]))

    sample, rates.builtin = playing(game, expert)
    launch = {"starcraft": config.selection.starcraft.model_dump()} if config.backend(name) == "starcraft" else {}
    real = config.backend(name) != "builtin" and make_game(name, config.backend(name), rules | launch)
    rates.backend = playing(real, expert)[1] if real else rates.builtin
    primary = sample.agents[sample.primary]
    rows, longest = len(primary.step), int(primary.step.max()) + 1
    whole = STROKES / rows if badminton else needs.kept_episodes(config, name) / len(sample)
    rates.demos_bytes = round(whole * bytes_of(sample))

    if methods:
        device = resolve_device(needs.device("train", config, name))
        seen, chosen = sample.sample_observations(), in_steps(sizes.settings["encoder"], round(whole * rows))
        encoder, seconds = projected(lambda: Encoder.fit(seen, EncoderSettings(**chosen), device), 0.3)
        encoding = whole * projected(lambda: encoder(seen).cpu(), 0)[1]
        rates.encoder = seconds + encoding
    for method in methods:
        chosen = in_steps(sizes.settings[method], round(whole * rows))
        model, seconds = projected(lambda: Model.fit(method, chosen, sample, encoder, 0, device), 0.15)  # noqa: B023
        one, many = (seconds_to_act(model, game, batch, patience=0) for batch in (1, BATCH))
        acting = Playing(longest * one, rows / len(sample) * max(0, many - one) / BATCH, rates.backend.at_once)
        rates.methods[method] = Learning(seconds + encoding, acting, bytes_of(model))

    held = sum(getattr(values, "planes", values).nbytes for values in primary.arrays().values()) * len(sample.agents)
    rates.memory_mb = peak_memory_mb() + round(max(0, whole - 1) * held / 1e6)
    return rates
