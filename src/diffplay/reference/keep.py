"""Add the run behind results/report.html to the reference."""

import json
import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from diffplay.additions import as_list
from diffplay.config import as_names
from diffplay.errors import UserError
from diffplay.experts.ladder import Ladder
from diffplay.games import GAMES
from diffplay.origin import ancestry, inputs_of, origin_of
from diffplay.reference import CONFIG, FOLDER, OUTCOMES
from diffplay.reference.redraw import Gap, redraw
from diffplay.reference.store import pack, place, unpack

PAGE = Path("results/report.html")
OF_THIS_MACHINE = ("device", "jobs_per_gpu", "tensorboard", "starcraft")
WAITING = Path(OUTCOMES, "waiting.yaml")  # the config of all the parts, while their tables would have gaps
ANEW = f"To begin a new reference, first delete {FOLDER}"


def joined(kept: dict[str, Any], part: dict[str, Any]) -> dict[str, Any]:
    """The config of a run that has both. One with no list of games, methods or targets has all the usual ones."""
    both: dict[str, Any] = {}
    for key in kept | part:
        old, new = kept.get(key), part.get(key)
        if key in ("games", "methods", "targets"):
            both[key] = old and new and as_names(as_names(old) + as_names(new))
        elif key == "plugins":
            both[key] = list(dict.fromkeys(as_list(old) + as_list(new))) or None
        elif key in ("own_games", "claims"):
            both[key] = (old or {}) | (new or {}) or None
        elif old == new:
            both[key] = old
        else:
            raise UserError(f"this run's `{key}` is {new}, and the reference's is {old}. {ANEW}")
    if both.get("games"):  # in the paper's order, whichever part came first
        both["games"].sort(key=lambda game: [*GAMES, game].index(game))
    return {key: value for key, value in both.items() if value is not None}


def require_same_experts(jobs: dict[Path, dict[str, Any]], files: set[Path], kept: Path) -> None:
    """Other experts are other opponents and other data, so all that came from the kept ones would have to go."""
    for experts in (path for path in jobs if path.name == "experts.pt"):
        if (old := origin_of(kept / experts)).exists() and json.loads(old.read_bytes()) != jobs[experts]:
            stored = (file.relative_to(kept) for file in kept.glob(f"{experts.parent}*/**/*.csv"))
            own = (file for file in stored if f"{file.parts[0]}-".startswith(f"{experts.parent}-"))
            if lost := sorted(set(own) - files - {experts.with_suffix(".checkpoints.csv")}):
                raise UserError(
                    f"this run trained its own experts for {experts.parent}, and lacks {len(lost)} of the reference's"
                    f" files there, such as {lost[0]}. Run in a folder that began with `diffplay restore`. {ANEW}"
                )


def add(jobs: dict[Path, dict[str, Any]], files: set[Path], scale: Path, kept: Path) -> None:
    """The paths are relative to `scale` in this run, and to `kept` in the reference."""
    require_same_experts(jobs, files, kept)
    for path, origin in jobs.items():
        place(origin_of(kept / path)).write_text(json.dumps(origin))
        if path.name == "experts.pt" and GAMES[(ladder := Ladder.load(scale / path)).game].group == "ladder":
            replace(ladder, checkpoints=[each for each in ladder.checkpoints if each.rung]).save(kept / path)
            files = files | {path.with_suffix(".checkpoints.csv")}
    for path in files:
        shutil.copyfile(scale / path, place(kept / path))


def selections(part: dict[str, Any]) -> list[dict[str, Any]]:
    """What the reference could show, from the most: with the parts that are waiting, without them, and as it is."""
    if not (FOLDER / CONFIG).exists():
        return [part]
    earlier = [yaml.safe_load(file.read_bytes()) for file in (FOLDER / WAITING, FOLDER / CONFIG) if file.exists()]
    return [*(joined(config, part) for config in earlier), earlier[-1]]


def draw_first_whole(staged: Path, configs: list[dict[str, Any]]) -> None:
    for number, config in enumerate(configs, 1):
        (staged / CONFIG).write_text(yaml.safe_dump(config, sort_keys=False, default_flow_style=None), encoding="utf-8")
        try:
            return redraw(staged)
        except Gap as gap:
            if number == len(configs):
                raise
            if number == 1:
                shutil.copyfile(staged / CONFIG, staged / WAITING)
                print(f"Some outcomes are kept but not yet shown, since {gap}")


def run() -> None:
    origins = ancestry([PAGE])
    if not (PAGE.exists() and origins):
        raise UserError(f"there is no {PAGE} here. Build it first, with the `targets` that the reference is to have")
    scale = Path("results", origins[PAGE]["arguments"]["scale"])
    jobs = {
        path.relative_to(scale): {key: value for key, value in origin.items() if key != "config"}
        | {"arguments": {"inputs": list(map(str, inputs_of(origin)))}}
        for path, origin in origins.items()
        if path.is_relative_to(scale)
    }
    read = (path for result in origins if not result.is_relative_to(scale) for path in inputs_of(origins[result]))
    files = {path.relative_to(scale) for path in read if path.is_relative_to(scale)}
    own_matches = any(path.name == "strokes.csv" and path.parent.name != "badminton" for path in jobs)
    local = OF_THIS_MACHINE if own_matches else (*OF_THIS_MACHINE, "shuttleset")
    config = {key: value for key, value in origins[PAGE]["config"].items() if key not in local} | {"scale": scale.name}
    configs = selections(config)
    with TemporaryDirectory(dir="results") as scratch:  # so that a failure leaves the old one whole
        kept, staged = Path(scratch, "kept"), Path(scratch, "staged")
        if (FOLDER / CONFIG).exists():
            unpack(FOLDER / OUTCOMES, kept)
        add(jobs, files, scale, kept)
        pack(kept, staged / OUTCOMES)
        draw_first_whole(staged, configs)
        shutil.rmtree(FOLDER / OUTCOMES, ignore_errors=True)
        for name in (OUTCOMES, CONFIG):
            (staged / name).replace(FOLDER / name)
