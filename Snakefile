import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.0")

HOME = Path(workflow.basedir)
sys.path.insert(0, str(HOME / "src"))


configfile: HOME / "config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/experts.smk"
include: "workflow/rules/demos.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/evaluate.smk"
include: "workflow/rules/battles.smk"
include: "workflow/rules/report.smk"


HGCD_TARGETS = [
    "results/hgcd_table1.csv",
    "paper_figures/hgcd_winrates.pdf",
    "paper_figures/hgcd_fig1.pdf",
    "paper_figures/hgcd_battle.gif",
]


rule all:
    default_target: True
    input:
        ["results/table1.csv", "paper_figures/fig4.pdf"] if CONFIG.games("one") and CONFIG.methods("one") else [],
        HGCD_TARGETS if CONFIG.games("team") and "hgcd" in RUN.methods else [],
