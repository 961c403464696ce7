"""What each job asks of a machine or a cluster. docs/performance.md has the measurements behind it."""

from pathlib import Path

import psutil

from diffplay.config import Config
from diffplay.games import GAMES
from diffplay.games.base import Game
from diffplay.methods import base_name

VAULT_EPISODES = 24_000  # in the larger of OG-MARL's two replays
CUDA_MB = 3000  # of the host's memory, for CUDA's libraries
SHORT = 30  # minutes, up to which a cluster runs several jobs in one allocation
MINUTES = {  # at quick, standard and paper. The first is three or more times the longest job; a retry gets more
    "experts": (20, 120, 360),
    "encoder": (10, 30, 360),
    "train": (15, 120, 360),
    "controls": (15, 60, 120),
    "evaluate": (15, 30, 30),
}
METHODS_STAGES = ("encoder", "train", "evaluate", "controls", "matches", "watch")  # where a method's networks run
EXPERTS_STAGES = ("experts", "demos", "ladder", "anchors")


def device(stage: str, config: Config, game: str) -> str:
    """An expert waits on its game, not on its networks, unless it may be looking at pixels."""
    pixels = config.sizes[game].expert == "ppo" and GAMES[game].family in ("atari", "own")
    return config.selection.device if stage in METHODS_STAGES or (pixels and stage in EXPERTS_STAGES) else "cpu"


def on_starcraft(stage: str, config: Config, game: str) -> bool:
    return config.backend(game) == "starcraft" and stage in ("evaluate", "anchors", "watch")


def minutes(stage: str, config: Config, game: str) -> int:
    """A time limit, which only a cluster enforces."""
    if on_starcraft(stage, config, game):
        return 360
    return MINUTES.get(stage, (10, 20, 30))[{"quick": 0, "standard": 1}.get(config.selection.scale, 2)]


def is_short(stage: str, config: Config, game: str) -> bool:
    """Whether it may share an allocation with its rule's other jobs, which must all be for one device."""
    unlike_the_others = stage in EXPERTS_STAGES and device(stage, config, game) != "cpu"
    return minutes(stage, config, game) <= SHORT and not unlike_the_others


def kept_episodes(config: Config, game: str) -> float:
    """As demonstrations."""
    sizes = config.sizes[game]
    if GAMES[game].family != "battle":
        return sizes.demos
    return (VAULT_EPISODES if config.selection.vaults else sizes.demos) * sizes.settings["replay"]["keep"]


def memory_mb(stage: str, config: Config, game: str, method: str | None) -> int:
    """A job's peak, with room to spare. What grows is frames, battles, and a planner's activations."""
    need, sizes = 1400.0, config.sizes[game]  # torch's CUDA build takes 600 with no GPU, and AgileRL 300 more
    if GAMES[game].family == "battle":
        need += 500 + (0.3 * kept_episodes(config, game) if stage in ("replay", "encoder", "train") else 0)
        if method and "levels" in (planner := sizes.settings[method]):
            need += 2e-3 * (planner["width"] * planner["levels"][-1]) ** 2 * planner["blocks"]
        need += 2000 if on_starcraft(stage, config, game) else 0
    if GAMES[game].family == "own":
        need += 1000
    if GAMES[game].family == "atari":
        need += 500 + (2.0 * sizes.demos if stage in ("demos", "encoder", "train") else 0)
        need += 60 * sizes.settings["ppo"]["copies"] if stage == "experts" and sizes.expert == "ppo" else 0
    if method and base_name(method) == "dd":
        dd = sizes.settings[method]
        rows = dd["train"]["batch"] * dd["depth"] if stage == "train" else min(sizes.episodes, Game.max_copies)
        need += 1e-4 * rows * dd["horizon"] * dd["width"]
    return round(need + (0 if device(stage, config, game) == "cpu" else CUDA_MB))


def machine_memory_mb() -> int:
    """Most of the machine's memory, or of the container's. The rest is for Snakemake and everything else."""
    files = [Path("/sys/fs/cgroup", name) for name in ("memory.max", "memory/memory.limit_in_bytes")]
    limits = [int(text) for file in files if file.exists() and (text := file.read_text().strip()) != "max"]
    return int(0.8 * min([psutil.virtual_memory().total, *limits]) / 1e6)
