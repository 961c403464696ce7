rule experts:
    output:
        "<game>/experts.pt",
    log:
        "<game>/logs/experts.log",
    benchmark:
        "<game>/logs/experts.tsv"
    priority: 2  # all else waits on these
    conda:
        "../../envs/experts.yaml"
    resources:
        **needs("experts"),
    params:
        game=game,
        trainer=lambda w: sizes(w).expert,
        settings=lambda w: settings(w, sizes(w).expert),
        code=code("stages.experts", game_code, expert_code),
    shell:
        "diffplay experts --game {params.game} --trainer {params.trainer} --settings {params.settings:q}"
        " --device {resources.device} --out {output:q} > {log:q} 2>&1"


rule ladder:
    input:
        experts=rules.experts.output,
    output:
        "<game>/{backend}/ladder.csv",
    log:
        "<game>/logs/ladder-{backend}.log",
    benchmark:
        "<game>/logs/ladder-{backend}.tsv"
    conda:
        "../../envs/evaluate.yaml"
    resources:
        **needs("ladder"),
    params:
        episodes=lambda w: sizes(w).ladder_episodes,
        code=code("stages.ladder", game_code, expert_code),
    shell:
        "diffplay ladder --experts {input.experts:q} --episodes {params.episodes} --backend {wildcards.backend}"
        " --device {resources.device} --out {output:q} > {log:q} 2>&1"
