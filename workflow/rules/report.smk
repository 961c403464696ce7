# The named targets are shared by all scales and selections. This input is newer than any that another one built.
SELECTION = stamp(Path("results/.selection"), CONFIG)
LADDERS = for_each_game(rules.ladder.output[0])


rule experts_table:
    input:
        SELECTION,
        ladders=LADDERS,
    output:
        "results/experts.csv",
    log:
        "results/logs/experts.log",
    conda:
        "../../envs/report.yaml"
    resources:
        mem_mb=500,
        runtime=10,
    params:
        scale=RUN.scale,
        code=code("report.experts"),
    shell:
        "diffplay experts-table --ladders {input.ladders:q} --scale {params.scale} --out {output:q} > {log:q} 2>&1"


rule table1:
    input:
        SELECTION,
        rules.experts_table.output,
        outcomes=for_each_game(rules.evaluate.output[0], rules.anchors.output[0]),
        ladders=LADDERS,
    output:
        csv="results/table1.csv",
        md="results/table1.md",
        tex="results/table1.tex",
    log:
        "results/logs/table1.log",
    conda:
        "../../envs/report.yaml"
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        scale=RUN.scale,
        note=set_up_note(CONFIG),
        code=code("report.table1"),
    shell:
        "diffplay table1 --outcomes {input.outcomes:q} --ladders {input.ladders:q} --scale {params.scale}"
        " --note {params.note:q} --out {output.csv:q} > {log:q} 2>&1"


rule fig4:
    input:
        SELECTION,
        outcomes=for_each_game(rules.guidance.output[0], seeds="ablation_seeds", methods=["ddgil"]),
        ladders=LADDERS,
    output:
        pdf="paper_figures/fig4.pdf",
        png="paper_figures/fig4.png",
    log:
        "results/logs/fig4.log",
    conda:
        "../../envs/report.yaml"
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        scale=RUN.scale,
        note=set_up_note(CONFIG),
        code=code("report.fig4"),
    shell:
        "diffplay fig4 --outcomes {input.outcomes:q} --ladders {input.ladders:q} --scale {params.scale}"
        " --note {params.note:q} --out {output.pdf:q} > {log:q} 2>&1"
