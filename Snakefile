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
include: "workflow/rules/badminton.smk"
include: "workflow/rules/battles.smk"
include: "workflow/rules/report.smk"


TARGETS = {  # by group of games
    "ladder": ["results/table1.csv", "paper_figures/fig4.pdf"],
    "badminton": [
        "results/table2.csv",
        "results/badminton_fidelity.csv",
        "paper_figures/fig5.pdf",
        "paper_figures/fig6.pdf",
        "paper_figures/badminton_rally.gif",
    ],
    "battle": [
        "results/hgcd_table1.csv" if "hgcd" in RUN.methods else "results/hgcd_winrates.csv",
        "paper_figures/hgcd_winrates.pdf",
        "paper_figures/hgcd_fig1.pdf",
        "paper_figures/hgcd_battle.gif",
    ],
}


rule all:
    default_target: True
    input:
        [targets for group, targets in TARGETS.items() if CONFIG.games(group) and CONFIG.methods(group)],
