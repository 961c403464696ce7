"""The command line: one subcommand per step of the workflow, so that any job can be rerun by hand."""

import argparse
import json
import logging
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from diffplay.errors import UserError


def count(text: str) -> int:
    if whole(text) == 0:
        raise ValueError(text)
    return int(text)


def whole(text: str) -> int:
    if int(text) < 0:
        raise ValueError(text)
    return int(text)


def json_object(text: str) -> dict[str, Any]:
    if not isinstance(parsed := json.loads(text), dict):
        raise ValueError(text)
    return parsed


OPTIONS: dict[str, dict[str, Any]] = {
    "game": {"help": "such as push"},
    "trainer": {"help": "such as ppo"},
    "method": {"help": "such as ddgil"},
    "experts": {"type": Path, "help": "a file written by `experts`"},
    "demos": {"type": Path, "help": "a file written by `demos`"},
    "encoder": {"type": Path, "help": "a file written by `encoder`"},
    "model": {"type": Path, "help": "a file written by `train`"},
    "outcomes": {"type": Path, "nargs": "+", "help": "files written by `evaluate` and `anchors`"},
    "ladders": {"type": Path, "nargs": "+", "help": "files written by `ladder`"},
    "settings": {"type": json_object, "default": {}, "help": "those that differ from the defaults, as JSON"},
    "variants": {"type": json_object, "nargs": "+", "default": [{}], "help": "settings to play under, each as JSON"},
    "opponents": {"nargs": "+", "default": ["expert"], "help": "any of expert, medium and weak"},
    "episodes": {"type": count, "default": 200, "help": "how many to play"},
    "seed": {"type": whole, "default": 0, "help": "of the random streams"},
    "tuning": {"action": "store_true", "default": False, "help": "play episodes that no table uses"},
    "backend": {"choices": ["builtin", "pettingzoo"], "default": "builtin", "help": "which games to play on"},
    "device": {"choices": ["cpu", "cuda", "auto"], "default": "cpu", "help": "where networks run"},
    "scale": {"help": "the scale to name in the output"},
    "note": {"default": "", "help": "a sentence on the set-up, printed under the output"},
    "out": {"type": Path, "help": "the file to write"},
}
PLAY = "episodes seed tuning backend device"
COMMANDS = {  # name: the module whose `run` it calls, the options that it passes, and what it does
    "experts": ("stages.experts", "game trainer settings device", "train a game's experts and rank them"),
    "ladder": ("stages.ladder", "experts episodes backend device", "measure the experts' strength"),
    "demos": ("stages.demos", "experts episodes seed device", "record the expert's play"),
    "encoder": ("stages.encoder", "demos settings device", "fit the encoder that a game's methods share"),
    "train": ("stages.train", "method demos encoder settings seed device", "train one method"),
    "evaluate": ("stages.evaluate", f"model experts opponents variants {PLAY}", "play a model against the experts"),
    "anchors": ("stages.anchors", f"experts opponents {PLAY}", "play the expert and random play likewise"),
    "experts-table": ("report.experts", "ladders scale", "write the table of the experts' strength"),
    "table1": ("report.table1", "outcomes ladders scale note", "write DDGIL's Table 1 as .csv, .md and .tex"),
    "fig4": ("report.fig4", "outcomes ladders scale note", "draw DDGIL's Figure 4 as .pdf and .png"),
}


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("diffplay", description="One step of the diffplay workflow.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (_, options, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        for option in [*options.split(), "out"]:
            command.add_argument(f"--{option}", required="default" not in OPTIONS[option], **OPTIONS[option])
    arguments = vars(parser.parse_args(argv))
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("diffplay").setLevel(logging.INFO)
    try:
        import_module(f"diffplay.{COMMANDS[arguments.pop('command')][0]}").run(**arguments)
    except (UserError, FileNotFoundError, IsADirectoryError, PermissionError) as error:
        sys.exit(f"diffplay: {error}")
