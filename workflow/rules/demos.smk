rule demos:
    input:
        experts=rules.experts.output,
    output:
        "<game>/demos.h5",
    log:
        "<game>/logs/demos.log",
    benchmark:
        "<game>/logs/demos.tsv"
    priority: 2
    conda:
        "../../envs/demos.yaml"
    resources:
        **needs("demos"),
    params:
        episodes=lambda w: sizes(w).demos,
        code=code("stages.demos", game_code, expert_code),
    shell:
        "diffplay demos --experts {input.experts:q} --episodes {params.episodes}"
        " --device {resources.device} --out {output:q} > {log:q} 2>&1"
