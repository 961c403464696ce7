# The named targets are shared by all scales and selections. This input is newer than any that another one built.
SELECTION = stamp(Path("results/.selection"), CONFIG)
LADDERS = for_each_game("ladder", rules.ladder.output[0])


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
        mem_mb=1000,
        runtime=10,
    params:
        **reporting("experts-table", "experts", scale=RUN.scale),
    shell:
        "diffplay {params.command} {params.options:q} > {log:q} 2>&1"


use rule experts_table as table1 with:
    input:
        SELECTION,
        rules.experts_table.output,
        outcomes=for_each_game("ladder", rules.evaluate.output[0], rules.anchors.output[0]),
        ladders=LADDERS,
    output:
        multiext("results/table1", ".csv", ".md", ".tex"),
    log:
        "results/logs/table1.log",
    params:
        **reporting("table1", "table1", scale=RUN.scale, note=set_up_note(CONFIG)),


use rule experts_table as fig4 with:
    input:
        SELECTION,
        outcomes=for_each_game("ladder", rules.guidance.output[0], seeds="ablation_seeds", methods=["ddgil"]),
        ladders=LADDERS,
    output:
        multiext("paper_figures/fig4", ".pdf", ".png"),
    log:
        "results/logs/fig4.log",
    params:
        **reporting("fig4", "fig4", scale=RUN.scale, note=set_up_note(CONFIG)),


use rule experts_table as table2 with:
    input:
        SELECTION,
        "results/badminton_cleaning.csv",
        **rallies(),
    output:
        multiext("results/table2", ".csv", ".md", ".tex"),
    log:
        "results/logs/table2.log",
    params:
        **reporting("table2", "table2", scale=RUN.scale),


use rule experts_table as badminton_fidelity with:
    input:
        SELECTION,
        **rallies(),
    output:
        "results/badminton_fidelity.csv",
    log:
        "results/logs/badminton_fidelity.log",
    params:
        **reporting("fidelity", "fidelity", scale=RUN.scale),


use rule experts_table as fig5 with:
    input:
        SELECTION,
        **rallies(),
    output:
        multiext("paper_figures/fig5", ".pdf", ".png"),
    log:
        "results/logs/fig5.log",
    params:
        **reporting("fig5", "fig5", scale=RUN.scale),


use rule experts_table as fig6 with:
    input:
        SELECTION,
        **rallies(),
    output:
        multiext("paper_figures/fig6", ".pdf", ".png"),
    log:
        "results/logs/fig6.log",
    params:
        **reporting("fig6", "fig6", scale=RUN.scale),


use rule experts_table as badminton_rally with:
    input:
        SELECTION,
        episode=watched("badminton", "ddgil"),
    output:
        "paper_figures/badminton_rally.gif",
    log:
        "results/logs/badminton_rally.log",
    params:
        **reporting("rally", "rally", scale=RUN.scale),


rule badminton_cleaning:
    input:
        SELECTION,
        counts=for_each_game("badminton", rules.rallies.output.cleaning, whole=True),
    output:
        "results/badminton_cleaning.csv",
    log:
        "results/logs/badminton_cleaning.log",
    conda:
        "../../envs/report.yaml"
    resources:
        mem_mb=100,
        runtime=10,
    shell:
        "cp {input.counts:q} {output:q} 2> {log:q}"


use rule experts_table as hgcd_winrates with:
    input:
        SELECTION,
        **battles(),
    output:
        "results/hgcd_winrates.csv",
    log:
        "results/logs/hgcd_winrates.log",
    params:
        **reporting("hgcd-winrates", "hgcd_winrates", scale=RUN.scale),


use rule experts_table as hgcd_table1 with:
    input:
        SELECTION,
        rules.hgcd_winrates.output,
        **battles(needed="hgcd"),
    output:
        multiext("results/hgcd_table1", ".csv", ".md", ".tex"),
    log:
        "results/logs/hgcd_table1.log",
    params:
        **reporting("hgcd-table1", "hgcd_table1", scale=RUN.scale),


use rule experts_table as hgcd_winrates_figure with:
    input:
        SELECTION,
        **battles(),
    output:
        multiext("paper_figures/hgcd_winrates", ".pdf", ".png"),
    log:
        "results/logs/hgcd_winrates_figure.log",
    params:
        **reporting("hgcd-winrates-figure", "hgcd_bars", scale=RUN.scale),


use rule experts_table as hgcd_fig1 with:
    input:
        [],
    output:
        multiext("paper_figures/hgcd_fig1", ".pdf", ".png"),
    log:
        "results/logs/hgcd_fig1.log",
    params:
        **reporting("hgcd-fig1", "hgcd_fig1"),


use rule experts_table as hgcd_battle with:
    input:
        SELECTION,
        episode=watched("battle", "hgcd"),
    output:
        "paper_figures/hgcd_battle.gif",
    log:
        "results/logs/hgcd_battle.log",
    params:
        **reporting("battle", "battle", scale=RUN.scale),
