"""The checked config, and the functions of wildcards that the rules share."""

import json

from snakemake.settings.types import DeploymentMethod

from diffplay.config import MODULES, load_config
from diffplay.data.shuttleset_files import SHA256, checksum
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
GAME_IN = {folder: game for game in GAMES for folder in (CONFIG.folders[game], *CONFIG.data_sets(game))}
shell.prefix(shell_prefix(in_conda=DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method))


pathvars:
    scale=f"results/{RUN.scale}",  # holds no wildcard, since one inside a pathvar escapes its constraints


wildcard_constraints:
    folder="|".join(GAME_IN),
    method=r"[\w.-]+",
    seed=r"\d+",
    backend="builtin|pettingzoo|starcraft",


def folders_of(*groups):
    return "|".join(folder for name in GAMES if GAMES[name].group in groups for folder in CONFIG.data_sets(name))


def game(wildcards):
    return GAME_IN[wildcards.folder]


def sizes(wildcards):
    return CONFIG.sizes[game(wildcards)]


def label(wildcards):
    """Of a badminton player."""
    return wildcards.folder.rpartition("-")[2]


def opponents(wildcards):
    if game(wildcards) == "badminton":
        return [other for other in RUN.players if other != label(wildcards)]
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
    return method_module(wildcards.method) if wildcards.get("method") else ""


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


def for_each_game(group, *patterns, seeds="seeds", methods=None, whole=False, needed=None):
    """An input function, so that a selection that lacks what a target needs fails only if that target is wanted.

    The paths are for each of a game's data sets, or with `whole` for its own folder.
    """

    def paths(wildcards):
        try:
            require_selected(CONFIG, group, needed)
        except UserError as error:
            sys.exit(f"diffplay: {error}")
        return [
            path
            for name in CONFIG.games(group)
            for pattern in patterns
            for path in expand(
                pattern,
                folder=CONFIG.folders[name] if whole else CONFIG.data_sets(name),
                method=methods or CONFIG.methods(group),
                seed=range(getattr(CONFIG.sizes[name], seeds)),
                backend=CONFIG.backend(name),
            )
        ]

    return paths


def battles(needed=None):
    """The inputs of every report on the battles."""
    models = for_each_game("battle", rules.evaluate.output[0], needed=needed)
    anchors = for_each_game("battle", rules.anchors.output[0], whole=True)
    replays = for_each_game("battle", rules.replay.output.outcomes)
    return {"outcomes": lambda wildcards: models(wildcards) + anchors(wildcards), "replays": replays}


def rallies():
    """The inputs of every report on badminton."""
    played = for_each_game("badminton", rules.matches.output[0], rules.controls.output[0])
    return {"outcomes": played, "real": for_each_game("badminton", rules.player.output.outcomes)}


def watched(group, method):
    """The first model's recording, by that method if it is selected."""

    def path(wildcards):
        methods = [method] if method in RUN.methods else None
        return for_each_game(group, rules.watch.output[0], methods=methods)(wildcards)[0]

    return path


def reporting(command, module, **options):
    """The params of a report's rule. Its named inputs and its first output become options too."""
    return {
        "command": command,
        "options": lambda wildcards, input, output: as_arguments(dict(input.items()) | options | {"out": output[0]}),
        "compared": json.dumps(options),  # Snakemake overlooks changes in a param that takes `input`
        "code": code(f"report.{module}"),
    }
