rule experts:
    output:
        "<scale>/{folder}/experts.pt",
    log:
        "<scale>/{folder}/logs/experts.log",
    benchmark:
        "<scale>/{folder}/logs/experts.tsv"
    wildcard_constraints:
        folder=folders_of("ladder", "battle"),
    priority: 2  # all else waits on these
    conda:
        "../../envs/experts.yaml"
    resources:
        **needs("experts"),
    params:
        game=game,
        trainer=lambda w: sizes(w).expert,
        settings=lambda w: settings(w, sizes(w).expert),
        rules=lambda w: json.dumps(sizes(w).settings.get(GAMES[game(w)].family, {})),
        code=code("stages.experts", game_code, expert_code),
    shell:
        "diffplay experts --game {params.game} --trainer {params.trainer} --settings {params.settings:q}"
        " --rules {params.rules:q} --device {resources.device} --out {output:q} > {log:q} 2>&1"


rule ladder:
    input:
        experts=rules.experts.output,
    output:
        "<scale>/{folder}/{backend}/ladder.csv",
    log:
        "<scale>/{folder}/logs/ladder-{backend}.log",
    benchmark:
        "<scale>/{folder}/logs/ladder-{backend}.tsv"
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
