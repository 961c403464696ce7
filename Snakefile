import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.0")

HOME = Path(str(workflow.current_basedir))  # of this file, which a working folder's Snakefile includes
sys.path.insert(0, str(HOME / "src"))


configfile: Path(workflow.basedir) / "config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/running.smk"
include: "workflow/rules/experts.smk"
include: "workflow/rules/demos.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/evaluate.smk"
include: "workflow/rules/ablations.smk"
include: "workflow/rules/badminton.smk"
include: "workflow/rules/battles.smk"
include: "workflow/rules/targets.smk"
include: "workflow/rules/verdicts.smk"
include: "workflow/rules/report.smk"


onstart:
    begin_run()


rule all:
    default_target: True
    input:
        rules.page.output,


rule models:
    input:
        [for_each(about, rules.train.output.model) for about in GROUPS if about.selected],
