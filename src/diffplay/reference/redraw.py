"""Redraw the reference run: the workflow's own reports, in a scratch folder that has only its outcomes."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from diffplay.errors import UserError
from diffplay.reference import CONFIG, FOLDER, reference_folder
from diffplay.reference.restore import restore
from diffplay.stages.init import set_up

DRAWN = (".csv", ".md", ".tex", ".html", ".pdf", ".png", ".gif")


def run() -> None:
    reference = reference_folder()
    with TemporaryDirectory() as name:
        set_up(scratch := Path(name))
        shutil.copyfile(reference / CONFIG, scratch / "config.yaml")
        restore(reference, scratch)
        command = [
            sys.executable,
            "-m",
            "snakemake",
            "everything",
            "--directory",
            name,
            "--snakefile",
            f"{name}/Snakefile",
        ]
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        if done.returncode:
            raise UserError(f"the reference cannot be redrawn. Snakemake says:\n{done.stdout[-3000:]}")
        for kind in ("results", "paper_figures"):
            for file in filter(lambda file: file.suffix in DRAWN, scratch.glob(f"{kind}/*")):
                Path(kind, FOLDER.name).mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, Path(kind, FOLDER.name, file.name))
    print(f"Redrew {FOLDER} and paper_figures/{FOLDER.name}. Begin with {FOLDER / 'report.html'}")
