rule experts:
    output:
        GAME + "/experts.pt",
    log:
        GAME + "/logs/experts.log",
    benchmark:
        GAME + "/logs/experts.tsv"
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
        "{DIFFPLAY} experts --game {params.game} --trainer {params.trainer} --settings {params.settings:q}"
        " --device {RUN.device} --out {output:q} > {log:q} 2>&1"


rule ladder:
    input:
        experts=rules.experts.output,
    output:
        GAME + "/{backend}/ladder.csv",
    log:
        GAME + "/logs/ladder-{backend}.log",
    benchmark:
        GAME + "/logs/ladder-{backend}.tsv"
    conda:
        "../../envs/evaluate.yaml"
    resources:
        **needs("ladder"),
    params:
        episodes=lambda w: sizes(w).ladder_episodes,
        code=code("stages.ladder", game_code, expert_code),
    shell:
        "{DIFFPLAY} ladder --experts {input.experts:q} --episodes {params.episodes} --backend {wildcards.backend}"
        " --device {RUN.device} --out {output:q} > {log:q} 2>&1"
