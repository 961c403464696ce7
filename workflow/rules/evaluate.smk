GUIDANCE = [  # Figure 4
    {"weight": "dynamic", "mix": "unconditional"},
    {"weight": 1},
    *({"weight": weight, "mix": mix} for mix in ("unconditional", "opponent") for weight in (0, 0.25, 0.5, 0.75)),
]
WATCHED = {"terran": ("2ma_2mr_1md", 1), "zerg": ("2z_2h_1b", 1), "badminton": ("player", 8)}  # a start, how often


rule evaluate:
    input:
        model=rules.train.output,
        experts=opposing_experts,
    output:
        "<scale>/{folder}/{method}/seed{seed}/{backend}/outcomes.csv",
    log:
        "<scale>/{folder}/{method}/seed{seed}/logs/evaluate-{backend}.log",
    benchmark:
        "<scale>/{folder}/{method}/seed{seed}/logs/evaluate-{backend}.tsv"
    conda:
        "../../envs/evaluate.yaml"
    resources:
        **needs("evaluate"),
        rules=launch,
    params:
        experts=experts_option(),
        variants=ways_to_play,
        episodes=lambda w: sizes(w).episodes,
        code=code("stages.evaluate", game_code, expert_code, method_code),
    shell:
        "diffplay evaluate --model {input.model:q} {params.experts:q} --variants {params.variants:q}"
        " --episodes {params.episodes} --seed {wildcards.seed} --backend {wildcards.backend}"
        " --rules {resources.rules:q} --device {resources.device} --out {output:q} > {log:q} 2>&1"


use rule evaluate as guidance with:
    output:
        "<scale>/{folder}/{method}/seed{seed}/{backend}/guidance.csv",
    log:
        "<scale>/{folder}/{method}/seed{seed}/logs/guidance-{backend}.log",
    benchmark:
        "<scale>/{folder}/{method}/seed{seed}/logs/guidance-{backend}.tsv"
    params:
        experts=experts_option("expert"),
        variants=lambda w: [json.dumps(variant) for variant in GUIDANCE],
        episodes=lambda w: sizes(w).ablation_episodes,
        code=code("stages.evaluate", game_code, expert_code, method_code),


rule anchors:
    input:
        experts=own_experts,
    output:
        "<scale>/{folder}/{backend}/anchors-seed{seed}.csv",
    log:
        "<scale>/{folder}/logs/anchors-seed{seed}-{backend}.log",
    benchmark:
        "<scale>/{folder}/logs/anchors-seed{seed}-{backend}.tsv"
    conda:
        "../../envs/evaluate.yaml"
    resources:
        **needs("anchors"),
        rules=launch,
    params:
        game=game,
        experts=experts_option(),
        episodes=lambda w: sizes(w).episodes,
        code=code("stages.anchors", game_code, expert_code),
    shell:
        "diffplay anchors --game {params.game} {params.experts:q} --episodes {params.episodes}"
        " --seed {wildcards.seed} --backend {wildcards.backend} --rules {resources.rules:q}"
        " --device {resources.device} --out {output:q} > {log:q} 2>&1"


rule watch:
    input:
        model=rules.train.output,
        experts=opposing_experts,
    output:
        "<scale>/{folder}/{method}/seed{seed}/{backend}/watched.h5",
    log:
        "<scale>/{folder}/{method}/seed{seed}/logs/watch-{backend}.log",
    conda:
        "../../envs/evaluate.yaml"
    resources:
        **needs("watch"),
        rules=launch,
    params:
        experts=experts_option(),
        scenario=lambda w: WATCHED[game(w)][0],
        episodes=lambda w: WATCHED[game(w)][1],
        settings=lambda w: ways_to_play(w)[-1],
        code=code("stages.watch", game_code, expert_code, method_code),
    shell:
        "diffplay watch --model {input.model:q} {params.experts:q} --scenario {params.scenario}"
        " --episodes {params.episodes} --settings {params.settings:q}"
        " --seed {wildcards.seed} --backend {wildcards.backend} --rules {resources.rules:q}"
        " --device {resources.device} --out {output:q} > {log:q} 2>&1"
