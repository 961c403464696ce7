"""Redraw the reference run: the workflow's own reports, in a scratch folder that has only its outcomes."""

import os
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from diffplay.errors import UserError
from diffplay.plan import LATEST, Plan
from diffplay.readiness import ONLY_DRAWING
from diffplay.reference import CONFIG, FOLDER, OUTCOMES, reference_folder, scale_folder
from diffplay.reference.store import unpack
from diffplay.stages.init import set_up

DRAWN = (".csv", ".md", ".tex", ".html", ".pdf", ".png", ".gif")


class Gap(UserError):
    """A table would lack a game or a method."""


def draw_here() -> None:
    command, variables = [sys.executable, "-m", "snakemake"], os.environ | {ONLY_DRAWING: "1"}
    done = subprocess.run(command, env=variables, capture_output=True, text=True)
    if LATEST.exists() and (wanted := [Path(job.outputs[0]) for job in Plan.load(LATEST).jobs if job.game]):
        lacking = min(wanted, key=lambda path: (path.exists(), path.suffix != ".csv", path))
        raise Gap(f"the reference needs each of its targets for each of its games, and lacks {lacking}")
    if done.returncode:
        raise UserError(f"the reference cannot be redrawn. Snakemake says:\n{done.stderr[-3000:]}")


def redraw(reference: Path) -> None:
    with TemporaryDirectory() as name:
        set_up(scratch := Path(name))
        shutil.copyfile(reference / CONFIG, scratch / "config.yaml")
        unpack(reference / OUTCOMES, scratch / scale_folder(reference))
        for own in Path.cwd().iterdir():  # such as plugins, which the config names by a relative path
            if own.name not in ("paper_figures", ".snakemake") and not (scratch / own.name).exists():
                (scratch / own.name).symlink_to(own)
        with chdir(scratch):
            draw_here()
        for kind in ("results", "paper_figures"):
            for file in filter(lambda file: file.suffix in DRAWN, scratch.glob(f"{kind}/*")):
                Path(kind, FOLDER.name).mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, Path(kind, FOLDER.name, file.name))
    print(f"Redrew {FOLDER} and paper_figures/{FOLDER.name}. Begin with {FOLDER / 'report.html'}")


def run() -> None:
    redraw(reference_folder())
