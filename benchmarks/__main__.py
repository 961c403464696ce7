"""Measures speed and memory, prints the tables of docs/performance.md, and exits with 1 if a target is missed.

It wants an idle machine, and `pip install -e '.[benchmarks]'`. With no part named, it runs all three.
"""

import sys
from argparse import REMAINDER, ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import peers, stages, whole_run

parser = ArgumentParser("python -m benchmarks", description=__doc__)
parser.set_defaults(groups=[], games=[], methods=None, workflow_only=False, target=None, keep=None, arguments=[])
parts = parser.add_subparsers(dest="part")
part = parts.add_parser("peers", help=peers.__doc__)
part.add_argument("groups", nargs="*", help=f"any of: {', '.join(peers.GROUPS)}")
part = parts.add_parser("stages", help=stages.__doc__.splitlines()[0])
part.add_argument("games", nargs="*", help=f"by default: {', '.join(stages.FAMILIES)}")
part.add_argument("--methods", help="with commas between; by default the papers'")
part.add_argument("--workflow-only", action="store_true", help="which takes a third of the time")
part.add_argument("--target", help="only the stages behind this file, such as results/quick/boxing/demos.h5")
part = parts.add_parser("run", help=whole_run.__doc__)
part.add_argument("--keep", type=Path, help="a new folder in which to leave the results")
part.add_argument("arguments", nargs=REMAINDER, help="as for snakemake; by default results/table1.csv")
given, missed = parser.parse_args(), []

if given.part in (None, "peers"):
    missed += peers.run(given.groups or peers.GROUPS)
if given.part in (None, "stages"):
    missed += stages.run(given.games or stages.FAMILIES, given.methods, given.workflow_only, given.target)
if given.part in (None, "run"):
    with TemporaryDirectory() as scratch:
        missed += whole_run.run(given.keep or Path(scratch), given.arguments or ["results/table1.csv"])
sys.exit(f"Missed: {'; '.join(missed)}" if missed else 0)
