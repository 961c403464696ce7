"""Set up a working folder, whose Snakefile runs the installed workflow."""

import shutil
from pathlib import Path

from diffplay.errors import UserError
from diffplay.home import HOME

SNAKEFILE = """# Runs diffplay's workflow on the config.yaml beside this file. Your own rules can go below.
from diffplay.home import HOME


include: HOME / "Snakefile"


rule everything:  # Snakemake takes no default target from an included file
    default_target: True
    input:
        rules.all.input,
"""


def set_up(folder: Path) -> None:
    for name in ("Snakefile", "config.yaml", "profiles"):
        if (folder / name).exists():
            raise UserError(f"{folder / name} is already there, and was left as it is")
    shutil.copytree(HOME / "profiles", folder / "profiles")
    shutil.copyfile(HOME / "config.yaml", folder / "config.yaml")
    (folder / "Snakefile").write_text(SNAKEFILE, encoding="utf-8")


def run(folder: Path) -> None:
    set_up(folder)
    print(f"Set up {folder}. In there, edit config.yaml, and run: snakemake results/table1.csv")
