"""Give this working folder the reference run's experts, so that what is run here can be added to it."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from diffplay.reference import FOLDER, OUTCOMES, reference_folder, scale_folder
from diffplay.reference.store import unpack


def run() -> None:
    if reference_folder() != FOLDER:
        shutil.copytree(reference_folder(), FOLDER, dirs_exist_ok=True)
    with TemporaryDirectory() as kept:
        unpack(FOLDER / OUTCOMES, Path(kept))
        for experts in sorted(Path(kept).glob("*/experts.pt")):
            here = scale_folder(FOLDER) / experts.parent.name
            if (here / experts.name).exists():
                print(f"{here} already has experts, and is left as it is")
                continue
            here.mkdir(parents=True, exist_ok=True)
            for file in experts.parent.glob("experts.*"):
                shutil.copyfile(file, here / file.name)
            print(f"{here} now has the reference's experts")
