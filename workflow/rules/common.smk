"""The checked config, and the functions of wildcards that the rules share."""

import json

from snakemake.settings.types import DeploymentMethod

from diffplay.config import MODULES, load_config
from diffplay.errors import UserError
from diffplay.games import GAMES, game_module
from diffplay.jobs import as_arguments, memory_mb, minutes, set_up_note, shell_prefix, stamp
from diffplay.methods import base_name, method_module
from diffplay.readiness import require_ready, require_selected, vault_folder
from diffplay.source import digest

try:
    CONFIG = load_config(config, HOME / "workflow" / "scales")
    require_ready(CONFIG)
except UserError as error:
    sys.exit(f"diffplay: {error}")

RUN = CONFIG.selection
SPLITS = ("", "-limited")  # suffixes of a battle's folders
GAME_IN = {
    folder + split: game for game, folder in CONFIG.folders.items() for split in (SPLITS if GAMES[game].seats == "team" else [""])
}
shell.prefix(shell_prefix(in_conda=DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method))


pathvars:
    scale=f"results/{RUN.scale}",  # holds no wildcard, since one inside a pathvar escapes its constraints


wildcard_constraints:
    folder="|".join(GAME_IN),
    method=r"[\w.-]+",
    seed=r"\d+",
    backend="builtin|pettingzoo|starcraft",


def folders_of(seats):
    return "|".join(folder for folder, name in GAME_IN.items() if GAMES[name].seats == seats)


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
    return method_module(wildcards.method)


def needs(stage):
    return {
        "mem_mb": lambda wildcards: memory_mb(stage, CONFIG, game(wildcards), wildcards.get("method")),
        "runtime": minutes(RUN.scale),
        "device": RUN.device,  # not a param: moving to another device reruns nothing
    }


def own_experts(wildcards):
    """Limited data comes from the same training run as full data. A vault comes with none."""
    if RUN.vaults and GAMES[game(wildcards)].family == "battle":
        return []
    return f"<scale>/{CONFIG.folders[game(wildcards)]}/experts.pt"


def opposing_experts(wildcards):
    return own_experts(wildcards) if opponents(wildcards) else []


def experts_option(*rungs):
    return lambda wildcards, input: as_arguments({"experts": input.experts, "opponents": rungs or opponents(wildcards)})


def ways_to_play(wildcards):
    """One HGCD model plays centralised and decentralised. A MADiff model is trained for one of the two."""
    own = sizes(wildcards).settings[wildcards.method].get("execution")
    executions = ["centralised", "decentralised"] if base_name(wildcards.method) == "hgcd" else [own]
    return [json.dumps({"execution": each} if each else {}) for each in executions]


def replay_source(wildcards):
    return vault_folder(CONFIG, game(wildcards)) if RUN.vaults else own_experts(wildcards)


def launch(wildcards):
    """A resource, not a param: moving StarCraft II's interpreter reruns nothing."""
    return json.dumps({"starcraft": RUN.starcraft.model_dump()} if wildcards.backend == "starcraft" else {})


def for_each_game(seats, *patterns, seeds="seeds", methods=None, splits=("",), needed=None):
    """An input function, so that a selection that lacks what a target needs fails only if that target is wanted."""

    def paths(wildcards):
        try:
            require_selected(CONFIG, seats, needed)
        except UserError as error:
            sys.exit(f"diffplay: {error}")
        return [
            path
            for name in CONFIG.games(seats)
            for pattern in patterns
            for path in expand(
                pattern,
                folder=[CONFIG.folders[name] + split for split in splits],
                method=methods or CONFIG.methods(seats),
                seed=range(getattr(CONFIG.sizes[name], seeds)),
                backend=CONFIG.backend(name),
            )
        ]

    return paths


def battles(needed=None):
    """The inputs of every report on the battles."""
    models = for_each_game("team", rules.evaluate.output[0], splits=SPLITS, needed=needed)
    anchors = for_each_game("team", rules.anchors.output[0])
    replays = for_each_game("team", rules.replay.output.outcomes, splits=SPLITS)
    return {"outcomes": lambda wildcards: models(wildcards) + anchors(wildcards), "replays": replays}


def reporting(command, module, **options):
    """The params of a report's rule. Its named inputs and its first output become options too."""
    return {
        "command": command,
        "options": lambda wildcards, input, output: as_arguments(dict(input.items()) | options | {"out": output[0]}),
        "compared": json.dumps(options),  # Snakemake overlooks changes in a param that takes `input`
        "code": code(f"report.{module}"),
    }
