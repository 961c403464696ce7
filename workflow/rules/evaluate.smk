GUIDANCE = [  # Figure 4
    {"weight": "dynamic", "mix": "unconditional"},
    {"weight": 1},
    *({"weight": weight, "mix": mix} for mix in ("unconditional", "opponent") for weight in (0, 0.25, 0.5, 0.75)),
]


rule evaluate:
    input:
        model=rules.train.output,
        experts=rules.experts.output,
    output:
        "<model>/{backend}/outcomes.csv",
    log:
        "<model>/logs/evaluate-{backend}.log",
    benchmark:
        "<model>/logs/evaluate-{backend}.tsv"
    conda:
        "../../envs/evaluate.yaml"
    resources:
        **needs("evaluate"),
    params:
        opponents=opponents,
        variants=lambda w: ["{}"],
        episodes=lambda w: sizes(w).episodes,
        code=code("stages.evaluate", game_code, expert_code, method_code),
    shell:
        "diffplay evaluate --model {input.model:q} --experts {input.experts:q} --opponents {params.opponents}"
        " --variants {params.variants:q} --episodes {params.episodes} --seed {wildcards.seed}"
        " --backend {wildcards.backend} --device {resources.device} --out {output:q} > {log:q} 2>&1"


use rule evaluate as guidance with:
    output:
        "<model>/{backend}/guidance.csv",
    log:
        "<model>/logs/guidance-{backend}.log",
    benchmark:
        "<model>/logs/guidance-{backend}.tsv"
    params:
        opponents=["expert"],
        variants=lambda w: [json.dumps(variant) for variant in GUIDANCE],
        episodes=lambda w: sizes(w).ablation_episodes,
        code=code("stages.evaluate", game_code, expert_code, method_code),


rule anchors:
    input:
        experts=rules.experts.output,
    output:
        "<game>/{backend}/anchors-seed{seed}.csv",
    log:
        "<game>/logs/anchors-seed{seed}-{backend}.log",
    benchmark:
        "<game>/logs/anchors-seed{seed}-{backend}.tsv"
    conda:
        "../../envs/evaluate.yaml"
    resources:
        **needs("anchors"),
    params:
        opponents=opponents,
        episodes=lambda w: sizes(w).episodes,
        code=code("stages.anchors", game_code, expert_code),
    shell:
        "diffplay anchors --experts {input.experts:q} --opponents {params.opponents} --episodes {params.episodes}"
        " --seed {wildcards.seed} --backend {wildcards.backend} --device {resources.device} --out {output:q} > {log:q} 2>&1"
