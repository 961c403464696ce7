"""DDGIL's Appendix D and our controls: other ways to play the models, and what they cost."""

GUIDANCE = [  # Figure 4
    {"weight": "dynamic", "mix": "unconditional"},
    {"weight": 1},
    *({"weight": weight, "mix": mix} for mix in ("unconditional", "opponent") for weight in (0, 0.25, 0.5, 0.75)),
]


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


use rule evaluate as ablation with:
    output:
        "<scale>/{folder}/{method}/seed{seed}/{backend}/ablation.csv",
    log:
        "<scale>/{folder}/{method}/seed{seed}/logs/ablation-{backend}.log",
    benchmark:
        "<scale>/{folder}/{method}/seed{seed}/logs/ablation-{backend}.tsv"
    params:
        experts=experts_option("expert"),
        variants=ways_to_play,
        episodes=lambda w: sizes(w).ablation_episodes,
        code=code("stages.evaluate", game_code, expert_code, method_code),


use rule evaluate as trial with:
    output:
        "<scale>/{folder}/{method}/seed{seed}/{backend}/trial.csv",
    log:
        "<scale>/{folder}/{method}/seed{seed}/logs/trial-{backend}.log",
    benchmark:
        "<scale>/{folder}/{method}/seed{seed}/logs/trial-{backend}.tsv"
    params:
        experts=experts_option("expert"),
        episodes=lambda w: sizes(w).trial_episodes or sizes(w).ablation_episodes,


rule controls:
    input:
        model=rules.train.output.model,
        retrained=expand("<scale>/{folder}/{method}-c{c}/seed{seed}/model.pt", c=[0, 1], allow_missing=True),
        experts=own_experts,
    output:
        outcomes="<scale>/{folder}/{method}/seed{seed}/{backend}/controls.csv",
        weights="<scale>/{folder}/{method}/seed{seed}/{backend}/weights.csv",
    log:
        "<scale>/{folder}/{method}/seed{seed}/logs/controls-{backend}.log",
    benchmark:
        "<scale>/{folder}/{method}/seed{seed}/logs/controls-{backend}.tsv"
    priority: 1  # long, so not to be left until last
    conda:
        "../../envs/evaluate.yaml"
    resources:
        **needs("controls"),
    params:
        experts=experts_option(),
        episodes=lambda w: sizes(w).ablation_episodes,
        code=code("stages.controls", game_code, expert_code),
    shell:
        "diffplay controls --model {input.model:q} --retrained {input.retrained:q} {params.experts:q}"
        " --episodes {params.episodes} --seed {wildcards.seed} --backend {wildcards.backend}"
        " --device {resources.device} --out {output.outcomes:q} > {log:q} 2>&1"


rule acting_cost:
    input:
        model=rules.train.output.model,
    output:
        "<scale>/{folder}/{method}/seed{seed}/acting_cost.csv",
    log:
        "<scale>/{folder}/{method}/seed{seed}/logs/acting_cost.log",
    threads: every_core
    priority: -1
    group:
        if_short("evaluate", "acting_cost")
    conda:
        "../../envs/evaluate.yaml"
    resources:
        **needs("evaluate"),
    params:
        device=RUN.device,
        code=code("stages.acting_cost", game_code, method_code),
    shell:
        "diffplay acting-cost --model {input.model:q} --device {params.device} --out {output:q} > {log:q} 2>&1"


rule training_cost:
    input:
        demos=fitting_demos,
        encoder=rules.encoder.output,
    output:
        "<scale>/{folder}/{method}/seed{seed}/training_cost.csv",
    log:
        "<scale>/{folder}/{method}/seed{seed}/logs/training_cost.log",
    threads: every_core
    priority: -1
    conda:
        "../../envs/evaluate.yaml"
    resources:
        **needs("train"),
    params:
        device=RUN.device,
        settings=lambda w: settings(w, w.method),
        code=code("stages.training_cost", method_code),
    shell:
        "diffplay training-cost --method {wildcards.method} --demos {input.demos:q} --encoder {input.encoder:q}"
        " --settings {params.settings:q} --seed {wildcards.seed} --device {params.device} --out {output:q} > {log:q} 2>&1"
