"""Every stage of a game through the workflow, the command line and Python, at `quick`'s episodes and ten times those.

Training and a planner's sampling are cut to a few steps, since their lengths do not grow with the episodes.
"""

import json
import logging
import os
import subprocess
import sys
import time
from contextlib import chdir, redirect_stdout
from importlib import import_module
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from diffplay import cli
from diffplay.commands import COMMANDS
from diffplay.config import load_config
from diffplay.games import GAMES
from diffplay.home import HOME
from diffplay.jobs import VARIABLES
from diffplay.plan import LATEST

FAMILIES = ["push", "connect4", "holdem", "boxing", "badminton", "terran"]
TARGETS = {"ladder": "results/table1.csv", "badminton": "results/table2.csv", "battle": "results/hgcd_winrates.csv"}
BRIEF = {"length": 50, "rounds": 10, "hands": 1000, "epochs": 2, "checkpoints": 3, "ranking_episodes": 4}
BRIEF |= {"sampling_steps": 1}
MOST_GROWTH, MOST_MB = 12, 3000
NOISE = 0.1  # seconds, below which a time is too short to divide by


def brief(settings):
    return {key: brief(each) if isinstance(each, dict) else BRIEF.get(key, each) for key, each in settings.items()}


def config(game, methods, times):
    usual = load_config({}, HOME / "workflow/scales").sizes[game]
    own = {"demos": times * usual.demos, "episodes": times * usual.episodes, "ladder_episodes": 4, "seeds": 1}
    matches = {"shuttleset": os.environ["SHUTTLESET"]} if "SHUTTLESET" in os.environ else {}
    return {"games": game, "methods": methods, "settings": brief(usual.settings)} | own | matches


def timed(work, *arguments, **options):
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def words(command, arguments):
    said = [command]
    for name, value in arguments.items():
        if value is not None and value is not False:
            values = value if isinstance(value, list) else [value]
            said += [f"--{name}", *(json.dumps(each) if isinstance(each, dict) else str(each) for each in values)]
    return said


def by_hand(said):
    """Its seconds as a command, and as a function in this interpreter, which has already imported it."""
    variables = os.environ | VARIABLES | {"OMP_NUM_THREADS": "1"}
    shell = timed(
        subprocess.run, [sys.executable, "-m", "diffplay", *said], env=variables, check=True, capture_output=True
    )
    arguments = vars(cli.parser().parse_args(said))
    stage = import_module(f"diffplay.{COMMANDS[arguments.pop('command')].module}")
    del arguments["config"]
    with redirect_stdout(StringIO()):
        return shell, timed(stage.run, **arguments)


def measure(game, methods, times, workflow_only, target):
    """By stage: its first data set's seconds in the workflow, as a command and in Python, and its peak megabytes."""
    found = {}
    with TemporaryDirectory() as folder, chdir(folder), redirect_stdout(StringIO()):
        cli.main(["init", "."])
        Path("config.yaml").write_text(json.dumps(config(game, methods, times)))
        command = [sys.executable, "-m", "snakemake", target or TARGETS[GAMES[game].group], "--cores", "1"]
        if (done := subprocess.run(command, capture_output=True, text=True)).returncode:
            sys.exit(done.stderr)
        ends = sorted((path.stat().st_mtime, path) for path in Path("results").rglob("*.origin.json"))
        starts = [LATEST.stat().st_mtime, *(end for end, _ in ends)]
        jobs = [(path, end - start) for (end, path), start in zip(ends, starts, strict=False)]
        for origin, seconds in [(json.loads(path.read_bytes()), seconds) for path, seconds in sorted(jobs)]:
            command, arguments = origin["command"], origin["arguments"]
            method = arguments.get("method") or Path(arguments.get("model") or "").parent.parent.name
            if (name := f"{command} {method}".strip()) not in found:
                others = [None, None] if workflow_only else by_hand(words(command, arguments))
                found[name] = (seconds, *others, origin["peak_memory_mb"])
        if not workflow_only:
            found["inspect"] = (None, *by_hand(["inspect", str(min(Path("results").rglob("demos.h5")))]), None)
    return found


def run(games, methods, workflow_only, target):
    """Prints a table, and returns the rows that grow too fast or too large."""
    torch.set_num_threads(1)
    logging.disable(logging.INFO)
    print("| Game | Stage | Workflow, s | Command, s | Python, s | Peak, MB |\n|---|---|--:|--:|--:|--:|")
    missed = []
    for game in games:
        usual, large = (measure(game, methods, times, workflow_only, target) for times in (1, 10))
        for stage in usual:
            pairs = list(zip(usual[stage], large[stage], strict=True))
            cells = [
                "" if a is None else f"{a} → {b}" if isinstance(a, int) else f"{a:.1f} → {b:.1f}" for a, b in pairs
            ]
            print(f"| {game} | {stage} | {' | '.join(cells)} |", flush=True)
            too_fast = any(b > MOST_GROWTH * max(a, NOISE) for a, b in pairs if a is not None)
            missed += [f"{game} {stage}"] * (too_fast or (usual[stage][3] or 0) > MOST_MB)
    return missed
