rule demos:
    input:
        experts=rules.experts.output,
    output:
        GAME + "/demos.h5",
    log:
        GAME + "/logs/demos.log",
    benchmark:
        GAME + "/logs/demos.tsv"
    priority: 2
    conda:
        "../../envs/demos.yaml"
    resources:
        **needs("demos"),
    params:
        episodes=lambda w: sizes(w).demos,
        code=code("stages.demos", game_code, expert_code),
    shell:
        "{DIFFPLAY} demos --experts {input.experts:q} --episodes {params.episodes}"
        " --device {RUN.device} --out {output:q} > {log:q} 2>&1"
