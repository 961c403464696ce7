"""Make the run behind results/report.html the reference."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from diffplay.errors import UserError
from diffplay.origin import ancestry, inputs_of
from diffplay.reference import CONFIG, FOLDER, OUTCOMES, redraw
from diffplay.reference.store import contents, pack

PAGE = Path("results/report.html")
OF_THIS_MACHINE = ("device", "jobs_per_gpu", "tensorboard", "starcraft")


def run() -> None:
    origins = ancestry([PAGE])
    if not (PAGE.exists() and origins):
        raise UserError(f"there is no {PAGE} here. Build it first, with the `targets` that the reference is to have")
    scale, store = Path("results", origins[PAGE]["arguments"]["scale"]), FOLDER / OUTCOMES
    jobs = {path: origin for path, origin in origins.items() if path.is_relative_to(scale)}
    own_matches = any(path.name == "strokes.csv" and path.parent.name != "badminton" for path in jobs)
    local = OF_THIS_MACHINE if own_matches else (*OF_THIS_MACHINE, "shuttleset")
    config = {key: value for key, value in origins[PAGE]["config"].items() if key not in local} | {"scale": scale.name}
    read = {path for result in origins.keys() - jobs.keys() for path in inputs_of(origins[result])}
    files = [path for path in read if path.is_relative_to(scale)]
    if lost := [name for name, _ in contents(store) if scale / name not in read]:
        raise UserError(
            f"this run lacks {len(lost)} of the reference's files, such as {lost[0]}. To add to it, run `diffplay"
            f" restore` and include its games and targets. To replace it, first delete {FOLDER}"
        )
    portable = {
        path: {key: value for key, value in origin.items() if key != "config"}
        | {"arguments": {"inputs": list(map(str, inputs_of(origin)))}}
        for path, origin in jobs.items()
    }
    FOLDER.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=FOLDER) as scratch:  # so that a failure leaves the old one whole
        pack(files, portable, scale, packed := Path(scratch, OUTCOMES))
        shutil.rmtree(store, ignore_errors=True)
        packed.rename(store)
    (FOLDER / CONFIG).write_text(yaml.safe_dump(config, sort_keys=False, default_flow_style=None), encoding="utf-8")
    redraw.run()
