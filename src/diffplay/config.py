"""The user's config, laid over a scale and checked whole before any job. docs/configuration.md describes it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BeforeValidator, Field

from diffplay.errors import UserError, require_known
from diffplay.experts import TRAINERS, trainer_module
from diffplay.games import GAMES, Backend
from diffplay.methods import METHODS, method_module
from diffplay.settings import Checked, checked
from diffplay.source import settings_class


def as_name(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def as_names(value: Any) -> Any:
    """Names as people type them: one, a list, or a string with commas, in any letter case."""
    names = value.split(",") if isinstance(value, str) else value
    return list(dict.fromkeys(as_name(str(name)) for name in names)) if isinstance(names, list) else names


AnyCase = BeforeValidator(as_name)
Names = Annotated[list[str], BeforeValidator(as_names), Field(min_length=1)]
Seeds = Annotated[int, Field(gt=0, le=100)]
EpisodeCount = Annotated[int, Field(ge=2, le=100_000)]
GAMES_AND_FAMILIES = list(dict.fromkeys([*(entry.family for entry in GAMES.values()), *GAMES]))
MODULES = {  # whatever has settings
    "encoder": "diffplay.encoder",
    **{name: f"diffplay.experts.{name}" for name in TRAINERS},
    **{name: method_module(name) for name in METHODS},
}


class Selection(Checked):
    """What to run."""

    scale: Annotated[str, AnyCase]
    games: Names
    methods: Names
    backend: Annotated[Backend, AnyCase]
    device: Annotated[Literal["cpu", "cuda", "auto"], AnyCase]


class Sizes(Checked):
    """How big to run it. Each of these can differ by game."""

    seeds: Seeds
    episodes: EpisodeCount
    ablation_seeds: Seeds
    ablation_episodes: EpisodeCount
    ladder_episodes: EpisodeCount
    demos: EpisodeCount
    expert: Annotated[str, AnyCase]
    settings: dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Config:
    selection: Selection
    sizes: dict[str, Sizes]  # by game, with all settings filled in
    folders: dict[str, str]  # by game: its name, with a suffix if the expert is not the scale's


def merged(*layers: Any) -> Any:
    """Later layers win. Mappings merge key by key, and anything else is replaced."""
    result: Any = {}
    for layer in layers:
        if isinstance(result, dict) and isinstance(layer, dict):
            result = result | {key: merged(result.get(key), value) for key, value in layer.items()}
        else:
            result = layer
    return result


def layers_for(game: str, source: dict[str, Any]) -> list[dict[str, Any]]:
    """From general to particular: for all games, for this one's family, and for this one."""
    per_game = source.get("per_game", {})
    if not isinstance(per_game, dict) or not all(isinstance(layer, dict) for layer in per_game.values()):
        raise UserError(f"per_game: expected a mapping from games to their keys, got {per_game!r}")
    for name, layer in per_game.items():
        require_known("game in per_game:", name, GAMES_AND_FAMILIES)
        for key in layer:
            require_known(f"key in per_game.{name}:", key, Sizes.model_fields)
    general = {key: value for key, value in source.items() if key in Sizes.model_fields}
    return [general, per_game.get(GAMES[game].family, {}), per_game.get(game, {})]


def sizes_for(game: str, *sources: dict[str, Any]) -> Sizes:
    sizes = checked(Sizes, merged(*(layer for source in sources for layer in layers_for(game, source))))
    for name in sizes.settings:
        require_known("key in settings:", name, MODULES)
    settings = {}
    for name, module in MODULES.items():
        schema = settings_class(module)
        given = merged(schema().model_dump(), sizes.settings.get(name, {}))
        settings[name] = checked(schema, given, f"settings.{name}").model_dump()
    return sizes.model_copy(update={"settings": settings})


def load_config(user: dict[str, Any], scales: Path) -> Config:
    for key in user:
        require_known("config key", key, [*Selection.model_fields, *Sizes.model_fields, "per_game"])
    selection = checked(Selection, {key: value for key, value in user.items() if key in Selection.model_fields})
    require_known("scale", selection.scale, sorted(path.stem for path in scales.glob("*.yaml")))
    for game in selection.games:
        require_known("game", game, GAMES)
    for method in selection.methods:
        require_known("method", method, METHODS)
    scale = yaml.safe_load((scales / f"{selection.scale}.yaml").read_bytes())
    sizes = {game: sizes_for(game, scale, user) for game in GAMES}
    for game in selection.games:
        trainer_module(game, sizes[game].expert)
    usual = {game: merged(*layers_for(game, scale))["expert"] == sizes[game].expert for game in GAMES}
    return Config(selection, sizes, {game: game if usual[game] else f"{game}-{sizes[game].expert}" for game in GAMES})
