"""The user's config, laid over a scale and checked whole before any job. docs/configuration.md describes it."""

import re
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BeforeValidator, Field

from diffplay.additions import Additions, add_all, as_list
from diffplay.claims import own_claims
from diffplay.data.episodes import outline
from diffplay.data.shuttleset_files import ADDRESS, PLAYERS, SHA256, checksum
from diffplay.errors import UserError, require_known, user_code
from diffplay.experts import TRAINERS, trainer_module
from diffplay.games import GAMES, Backend, Group
from diffplay.methods import METHODS, VARIANTS, base_name, method_module
from diffplay.settings import Checked, Integer, Launch, Size, checked
from diffplay.source import settings_class
from diffplay.trials import SEED, USUAL, Trial, trial_name


def as_name(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def as_names(value: Any) -> Any:
    """Names as people type them: one, a list, or a string with commas, in any letter case."""
    names = value.split(",") if isinstance(value, str) else value
    return list(dict.fromkeys(as_name(str(name)) for name in names)) if isinstance(names, list) else names


def as_folder_name(text: str) -> str:
    return re.sub(r"\W+", "_", text)


def as_players(value: Any) -> Any:
    """Names by label, or just names, from which the labels are made."""
    names = value.split(",") if isinstance(value, str) else value
    return {as_folder_name(str(name).strip()): name for name in names} if isinstance(names, list) else names


Label = Annotated[str, BeforeValidator(str), Field(pattern=r"^\w+$")]  # it goes into the names of folders
Folder = Annotated[str, BeforeValidator(lambda given: str(Path(str(given)).expanduser()))]  # 2024 is a name too
AnyCase = BeforeValidator(as_name)
Names = Annotated[list[str], BeforeValidator(as_names), Field(min_length=1)]
Seeds = Annotated[Integer, Field(gt=0, le=SEED)]
EpisodeCount = Annotated[Integer, Field(ge=2, le=100_000)]
USUAL_METHODS = ["bc", "dbc", "dd", "dp", "ddgil", "icq", "madiff", "hgcd"]
PAPERS_METHODS = USUAL_METHODS[:5]  # those of DDGIL's Table 1
MODULES = {  # whatever has settings, but for the methods
    "encoder": "diffplay.encoder",
    "battle": "diffplay.games.battle",
    "replay": "diffplay.data.replay",
    "shuttleset": "diffplay.data.shuttleset",
    **{name: f"diffplay.experts.{name}" for name in TRAINERS},
}


class VaultDownload(Checked):
    url: str = "https://huggingface.co/datasets/InstaDeepAI/og-marl/resolve/main/core/smac_v2/{game}_5_vs_5.zip"
    sha256: dict[str, str] = Field(default_factory=dict)  # by game, where it is known


class Selection(Additions):
    """What to run."""

    scale: Annotated[str, AnyCase] = "quick"
    games: Names | None = None  # without a list, each target has those of its paper
    methods: Names | None = None
    targets: Names | None = None  # what a bare run builds, and so what the claims and the report draw on
    claims: dict[Any, Any] = Field(default_factory=dict)  # the user's own, by name
    backend: Annotated[Backend, AnyCase] = "builtin"
    device: Annotated[Literal["cpu", "cuda", "auto"], AnyCase] = "cpu"
    jobs_per_gpu: Size = 4
    tensorboard: bool = False
    own_demos: dict[Annotated[str, AnyCase], Folder] = Field(default_factory=dict)  # by game, a file
    vaults: Folder | None = None  # a folder of OG-MARL's vaults, or "download"; none means our own replay
    vault_download: VaultDownload = VaultDownload()
    starcraft: Launch = Launch()
    shuttleset: Folder | None = None  # a folder of badminton matches; none means to download ShuttleSet
    shuttleset_url: str = ADDRESS
    players: Annotated[dict[Label, str], BeforeValidator(as_players), Field(min_length=2, max_length=12)] = PLAYERS


class Sizes(Checked):
    """How big to run it. Each of these can differ by game."""

    seeds: Seeds
    episodes: EpisodeCount
    ablation_seeds: Seeds
    ablation_episodes: EpisodeCount
    trial_episodes: EpisodeCount | None = None  # if not as for the ablations
    ladder_episodes: EpisodeCount
    demos: EpisodeCount
    fewer_demos: Annotated[
        list[EpisodeCount], BeforeValidator(lambda given: [given] if type(given) is int else as_list(given))
    ]
    expert: Annotated[str, AnyCase]
    trials: Annotated[list[Trial], Field(min_length=1, max_length=100)] = USUAL
    settings: dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Config:
    selection: Selection
    sizes: dict[str, Sizes]  # by game, with all settings filled in
    folders: dict[str, str]  # by game: its name, with a suffix if its data is not the scale's expert's
    trials: dict[str, dict[str, dict[str, Any]]]  # by game and by a trial's name, what it changes in its method
    own_methods: list[str]  # plugins, and variants that the user's settings define
    in_conda: bool  # whether jobs have environments of their own, so that what is installed here does not matter

    def games(self, group: Group) -> list[str]:
        usual = [game for game in GAMES if game not in ("tag6", "tag10")]
        return [game for game in self.selection.games or usual if GAMES[game].group == group]

    def methods(self, group: Group) -> list[str]:
        """The selected methods that can play the group's games. MADiff is two models."""
        seats = "team" if group == "battle" else "one"
        names = list(self.selection.methods or USUAL_METHODS + self.own_methods)
        if "madiff" in names:
            names.insert(names.index("madiff") + 1, "madiff-d")
        return [name for name in dict.fromkeys(names) if seats in settings_class(method_module(name)).seats]

    def data_sets(self, game: str) -> list[str]:
        """The folders of the game's demonstrations: one, one for each player, or one each of full and limited data."""
        own = self.selection.own_demos.get(game)
        suffixes = {
            "ladder": [f"-from-{as_folder_name(Path(own).stem)}" if own else ""],
            "badminton": [f"-{label}" for label in self.selection.players],
            "battle": ["", "-limited"],
        }
        return [self.folders[game] + suffix for suffix in suffixes[GAMES[game].group]]

    def smaller_sets(self, game: str) -> list[str]:
        """The folders of the first episodes of the game's demonstrations, from the fewest."""
        sizes = self.sizes[game]
        counts = sorted({count for count in sizes.fewer_demos if count < sizes.demos})
        return [f"{self.data_sets(game)[0]}-n{count}" for count in counts if GAMES[game].group == "ladder"]

    def backend(self, game: str) -> Backend:
        """The selected back end, if the game has it."""
        return self.selection.backend if self.selection.backend == GAMES[game].real else "builtin"


def merged(*layers: Any) -> Any:
    """Later layers win. Mappings merge key by key, and anything else is replaced."""
    result: Any = {}
    for layer in layers:
        if isinstance(result, dict) and isinstance(layer, dict):
            result = result | {key: merged(result.get(key), value) for key, value in layer.items()}
        else:
            result = layer
    return result


def by_name(settings: Any) -> Any:
    return {as_name(name): given for name, given in settings.items()} if isinstance(settings, dict) else settings


def layers_for(game: str, source: dict[str, Any]) -> list[dict[str, Any]]:
    """From general to particular: for all games, for this one's family, and for this one."""
    per_game = source.get("per_game", {})
    if not isinstance(per_game, dict) or not all(isinstance(layer, dict) for layer in per_game.values()):
        raise UserError(f"per_game: expected a mapping from games to their keys, got {per_game!r}")
    per_game = {as_name(name): layer for name, layer in per_game.items()}
    for name, layer in per_game.items():
        require_known(
            "game in per_game:", name, dict.fromkeys([*(each.family for each in GAMES.values()), "own", *GAMES])
        )
        for key in layer:
            require_known(f"key in per_game.{name}:", key, Sizes.model_fields)
    general = {key: value for key, value in source.items() if key in Sizes.model_fields}
    layers = [general, per_game.get(GAMES[game].family, {}), per_game.get(game, {})]
    return [layer | {"settings": by_name(layer["settings"])} if "settings" in layer else layer for layer in layers]


def defaults(schema: type[Checked]) -> dict[str, Any]:
    return schema.model_construct().model_dump()


def sizes_for(game: str, *sources: dict[str, Any]) -> Sizes:
    sizes = checked(Sizes, merged(*(layer for source in sources for layer in layers_for(game, source))))
    settings: dict[str, Any] = {}
    modules = MODULES | {name: method_module(name) for name in METHODS}
    for name in dict.fromkeys([*modules, *VARIANTS, *sizes.settings]):
        base = base_name(name) if re.fullmatch(r"\w+-[\w.-]+", name) and base_name(name) in METHODS else name
        require_known("key in settings:", base, modules)
        schema = settings_class(modules[base])
        given = merged(settings.get(base) or defaults(schema), VARIANTS.get(name, {}), sizes.settings.get(name, {}))
        settings[name] = checked(schema, given, f"settings.{name}").model_dump(mode="json")
    if settings["madiff"]["execution"] == settings["madiff-d"]["execution"]:
        raise UserError(
            "settings.madiff.execution: madiff is the centralised model, and madiff-d the decentralised one"
        )
    return sizes.model_copy(update={"settings": settings})


def as_in_paper(game: str, paper: dict[str, Any]) -> dict[str, Any]:
    """Variants that train as at the `paper` scale, on the experts and demonstrations of any other."""
    given = merged(*layers_for(game, paper))["settings"]
    whole = {name: merged(defaults(settings_class(method_module(name))), given[name]) for name in PAPERS_METHODS}
    return {"settings": {f"{name}-paper": settings for name, settings in whole.items()}}


def with_trials(sizes: Sizes, untuned: Sizes) -> tuple[Sizes, dict[str, dict[str, Any]]]:
    """Each trial is a variant. They start from the untuned settings, so that tuning again gives the same result."""
    settings, changes = dict(sizes.settings), {}
    for method, start in untuned.settings.items():
        for number, trial in enumerate(sizes.trials if base_name(method) in METHODS else [], 1):
            name = trial_name(method, number)
            changes[name] = trial.changes(start, settings_class(method_module(method)).held)
            settings[name] = merged(start, changes[name])
    return sizes.model_copy(update={"settings": settings}), changes


def folder_of(game: str, sizes: Sizes, scale: dict[str, Any], selection: Selection) -> str:
    if selection.vaults and GAMES[game].family == "battle":
        uid = sizes.settings["replay"]["uid"]
        return f"{game}-vault" if uid == "Replay" else f"{game}-vault-{uid}"
    if selection.shuttleset and game == "badminton" and checksum(folder := Path(selection.shuttleset)) != SHA256:
        return f"{game}-" + as_folder_name(folder.resolve().name)
    return game if sizes.expert == merged(*layers_for(game, scale))["expert"] else f"{game}-{sizes.expert}"


def load_config(user: dict[str, Any], scales: Path, in_conda: bool = False) -> Config:
    user = {key: value for key, value in user.items() if value is not None}  # as from a key with nothing after it
    for key in user:
        require_known("config key", key, [*Selection.model_fields, *Sizes.model_fields, "per_game"])
    selection = checked(Selection, {key: value for key, value in user.items() if key in Selection.model_fields})
    require_known("scale", selection.scale, sorted(path.stem for path in scales.glob("*.yaml")))
    plugins = add_all(user)
    for name in plugins:
        with user_code(f"plugins: {name}"):
            import_module("diffplay.model").method_class(name)  # late, as only a plugin makes the check need torch
    for game in selection.games or ():
        require_known("game", game, GAMES)
    scale, paper, *tuned = (
        yaml.safe_load(file.read_bytes())
        for name in (selection.scale, "paper", f"tuned/{selection.scale}")
        for file in scales.glob(f"{name}.yaml")
    )
    sizes, trials = {}, {}
    for game in GAMES:
        untuned = sizes_for(game, variants := as_in_paper(game, paper), scale, user)
        chosen = sizes_for(game, variants, scale, *tuned, user) if tuned else untuned
        sizes[game], trials[game] = with_trials(chosen, untuned)
    for game, file in selection.own_demos.items():
        require_known("game in own_demos:", game, [name for name in GAMES if GAMES[name].group == "ladder"])
        if not Path(file).is_file():
            raise UserError(f"own_demos.{game}: there is no file {Path(file).resolve()}")
        sizes[game] = sizes[game].model_copy(update={"demos": outline(file)[0]})
    for game in selection.games or GAMES:
        trainer_module(game, sizes[game].expert)
        for method in selection.methods or ():
            require_known("method", method, [name for name in sizes[game].settings if base_name(name) in METHODS])
    for name, claim in own_claims(selection.claims).items():
        for choice in (each for part in claim.comparisons for each in (part.a, part.b, part.where, part.less)):
            for key, known in (("game", GAMES), ("method", sizes["push"].settings)):
                for value in choice.get(key, ()):
                    require_known(f"{key} in claims.{name}:", value, known)
    built_in = [*VARIANTS, *(f"{name}-paper" for name in PAPERS_METHODS)]
    own = [name for name in by_name(user.get("settings", {})) if "-" in name and name not in built_in]
    folders = {game: folder_of(game, sizes[game], scale, selection) for game in GAMES}
    return Config(selection, sizes, folders, trials, plugins + own, in_conda)
