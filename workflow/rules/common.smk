"""The checked config, and the functions of wildcards that the rules share."""

import json

from snakemake.settings.types import DeploymentMethod

from diffplay.config import MODULES, load_config
from diffplay.errors import UserError
from diffplay.games import GAMES, game_module
from diffplay.jobs import memory_mb, minutes, set_up_note, shell_prefix, stamp
from diffplay.source import digest

try:
    CONFIG = load_config(config, HOME / "workflow" / "scales")
except UserError as error:
    sys.exit(f"diffplay: {error}")

RUN = CONFIG.selection
GAME_IN = {folder: game for game, folder in CONFIG.folders.items()}
shell.prefix(shell_prefix(in_conda=DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method))


pathvars:
    game=f"results/{RUN.scale}/{{folder}}",
    model="<game>/{method}/seed{seed}",


wildcard_constraints:
    folder="|".join(GAME_IN),
    method=r"\w+",
    seed=r"\d+",
    backend="builtin|pettingzoo",


def game(wildcards):
    return GAME_IN[wildcards.folder]


def sizes(wildcards):
    return CONFIG.sizes[game(wildcards)]


def opponents(wildcards):
    return GAMES[game(wildcards)].opponents


def settings(wildcards, name):
    """One canonical string, since Snakemake compares params by their repr."""
    return json.dumps(sizes(wildcards).settings[name], sort_keys=True)


def code(stage, *more):
    """A param that reruns a job when its code changes. `more` give the modules that the stage loads by name."""
    return lambda wildcards: digest(f"diffplay.{stage}", *(module(wildcards) for module in more))


def game_code(wildcards):
    return game_module(game(wildcards))


def expert_code(wildcards):
    return MODULES[sizes(wildcards).expert]


def method_code(wildcards):
    return MODULES[wildcards.method]


def needs(stage):
    return {
        "mem_mb": lambda wildcards: memory_mb(stage, game(wildcards), sizes(wildcards), wildcards.get("method")),
        "runtime": minutes(RUN.scale),
        "device": RUN.device,  # not a param: moving to another device reruns nothing
    }


def for_each_game(*patterns, seeds="seeds", methods=RUN.methods):
    return [
        path
        for name in RUN.games
        for pattern in patterns
        for path in expand(
            pattern,
            folder=CONFIG.folders[name],
            method=methods,
            seed=range(getattr(CONFIG.sizes[name], seeds)),
            backend=RUN.backend,
        )
    ]
