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
        MODEL + "/{backend}/outcomes.csv",
    log:
        MODEL + "/logs/evaluate-{backend}.log",
    benchmark:
        MODEL + "/logs/evaluate-{backend}.tsv"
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
        "{DIFFPLAY} evaluate --model {input.model:q} --experts {input.experts:q} --opponents {params.opponents}"
        " --variants {params.variants:q} --episodes {params.episodes} --seed {wildcards.seed}"
        " --backend {wildcards.backend} --device {RUN.device} --out {output:q} > {log:q} 2>&1"


use rule evaluate as guidance with:
    output:
        MODEL + "/{backend}/guidance.csv",
    log:
        MODEL + "/logs/guidance-{backend}.log",
    benchmark:
        MODEL + "/logs/guidance-{backend}.tsv"
    params:
        opponents=["expert"],
        variants=lambda w: [json.dumps(variant) for variant in GUIDANCE],
        episodes=lambda w: sizes(w).ablation_episodes,
        code=code("stages.evaluate", game_code, expert_code, method_code),


rule anchors:
    input:
        experts=rules.experts.output,
    output:
        GAME + "/{backend}/anchors-seed{seed}.csv",
    log:
        GAME + "/logs/anchors-seed{seed}-{backend}.log",
    benchmark:
        GAME + "/logs/anchors-seed{seed}-{backend}.tsv"
    conda:
        "../../envs/evaluate.yaml"
    resources:
        **needs("anchors"),
    params:
        opponents=opponents,
        episodes=lambda w: sizes(w).episodes,
        code=code("stages.anchors", game_code, expert_code),
    shell:
        "{DIFFPLAY} anchors --experts {input.experts:q} --opponents {params.opponents} --episodes {params.episodes}"
        " --seed {wildcards.seed} --backend {wildcards.backend} --device {RUN.device} --out {output:q} > {log:q} 2>&1"
