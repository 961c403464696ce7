"""Say what a run of the workflow will need on this machine."""

import os
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from diffplay.errors import UserError
from diffplay.forecast.calibration import calibrate, config_of
from diffplay.forecast.rates import at_once, cost, duration, wall_time
from diffplay.plan import VARIABLE, Plan


def dry_run(arguments: list[str]) -> Plan:
    if any(word.partition("=")[0] in ("-d", "--directory") for word in arguments):
        raise UserError("estimate takes no --directory: run it in that folder")
    with TemporaryDirectory() as folder:
        path, command = Path(folder, "plan.json"), [sys.executable, "-m", "snakemake", *arguments, "--dry-run"]
        environment = os.environ | {VARIABLE: str(path)}
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        if done.returncode or not path.exists():
            ours = re.search(r"^diffplay: (?!left out)(.*)", done.stderr, re.MULTILINE)
            raise UserError(ours[1] if ours else f"Snakemake says:\n{done.stdout}{done.stderr}")
        return Plan.load(path)


def size(count: float) -> str:
    return f"{count / 1e9:.1f} GB" if count >= 1e9 else f"{count / 1e6:.0f} MB"


def run(arguments: list[str]) -> None:
    plan = dry_run(arguments)
    print(f"{len(plan.jobs)} jobs to run, and {plan.up_to_date} up to date", flush=True)
    if not plan.jobs:
        return
    config, rates = config_of(plan.config), calibrate(plan, afresh=True)
    seconds, disk = zip(*(cost(job, config, rates) for job in plan.jobs), strict=True)
    rules = defaultdict(list)
    for job, each in zip(plan.jobs, seconds, strict=True):
        rules[job.rule if job.game else "reports"].append(each)
    print(f"\n{'Rule':16}{'Jobs':>6}{'In all':>14}{'Longest':>14}")
    for rule, times in sorted(rules.items(), key=lambda item: -sum(item[1])):
        print(f"{rule:16}{len(times):6}{duration(sum(times)):>14}{duration(max(times)):>14}")
    together = at_once(plan, round(sum(job.mem_mb for job in plan.jobs) / len(plan.jobs)))
    largest = 1e6 * max((each.memory_mb for each in rates.values()), default=300)
    print(f"\nTime    about {duration(wall_time(plan.jobs, list(seconds), together))}, with {together} jobs at once")
    print(f"Memory  {size(largest)} for the largest job, and up to {size(together * largest)} in all")
    print(f"Disk    {size(sum(disk))}, of {size(shutil.disk_usage('results').free)} free")
