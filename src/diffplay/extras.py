"""The optional parts of an installation. pyproject.toml has the packages behind each."""

from importlib.util import find_spec

from diffplay.errors import UserError

AGILERL = ["agilerl", "peft", "transformers"]  # it imports the other two, and declares neither
IMPORTS = {
    "mpe": ["mpe2"],
    "maddpg": AGILERL,
    "connect4": [*AGILERL, "pygame"],
    "holdem": ["rlcard", "pygame", "pip", "setuptools"],
    "atari": ["ale_py", "multi_agent_ale_py", "supersuit", "pygame"],
    "battle": ["numba", "tensorstore"],
    "wrappers": ["supersuit"],
    "tensorboard": ["tensorboard"],
    "slurm": ["snakemake_executor_plugin_slurm"],
}


def lacking(extra: str | None, subject: str) -> str:
    """What to tell the user if this extra is not installed. A name that is no extra needs nothing."""
    if all(map(find_spec, IMPORTS.get(extra or "", []))):
        return ""
    flag = "--ignore-requires-python " * ("agilerl" in IMPORTS[extra or ""])  # its metadata stops at Python 3.13
    return f"{subject} needs the extra {extra}: pip install {flag}'diffplay[{extra}]'"


def require(extra: str | None, subject: str) -> None:
    if complaint := lacking(extra, subject):
        raise UserError(complaint)
