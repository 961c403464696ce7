"""Record the expert playing every seat."""

from dataclasses import replace
from pathlib import Path

from diffplay.devices import resolve_device
from diffplay.experts.ladder import Ladder
from diffplay.files import package_versions
from diffplay.games import make_game
from diffplay.rollout import record
from diffplay.seeding import stream


def run(experts: Path, episodes: int, seed: int, device: str, out: Path) -> None:
    ladder = Ladder.load(experts)
    game, expert = make_game(ladder.game), ladder.policy("expert", resolve_device(device))
    demos = record(game, dict.fromkeys(game.agents, expert), episodes, stream("demos", seed))
    origin = {"policy": f"{ladder.trainer} expert", "seed": seed, "packages": package_versions()}
    replace(demos, origin=origin).save(out)
