"""What only the battles have: data filtered from a replay, and an episode to watch."""

WATCHED = {"terran": "2ma_2mr_1md", "zerg": "2z_2h_1b"}


rule vault:
    output:
        directory("results/downloads/{game}_5_vs_5.vlt"),
    log:
        "results/logs/download-{game}.log",
    conda:
        "../../envs/demos.yaml"
    resources:
        mem_mb=500,
        runtime=240,
    params:
        url=lambda w: RUN.vault_download.url.replace("{game}", w.game),
        sha256=lambda w: RUN.vault_download.sha256.get(w.game, ""),
    shell:
        "diffplay download --url {params.url:q} --sha256={params.sha256:q} --out {output:q} > {log:q} 2>&1"


rule replay:
    input:
        source=replay_source,
    output:
        demos="<scale>/{folder}/demos.h5",
        outcomes="<scale>/{folder}/demos.csv",
    log:
        "<scale>/{folder}/logs/replay.log",
    benchmark:
        "<scale>/{folder}/logs/replay.tsv"
    wildcard_constraints:
        folder=folders_of("team"),
    priority: 2
    conda:
        "../../envs/demos.yaml"
    resources:
        **needs("replay"),
    params:
        game=game,
        split=lambda w: "limited" if w.folder.endswith("-limited") else "full",
        episodes=lambda w: sizes(w).demos,
        settings=lambda w: settings(w, "replay"),
        code=code("stages.replay", game_code),
    shell:
        "diffplay replay --game {params.game} --source {input.source:q} --split {params.split}"
        " --episodes {params.episodes} --settings {params.settings:q} --device {resources.device}"
        " --out {output.demos:q} > {log:q} 2>&1"


rule watch:
    input:
        model=rules.train.output,
    output:
        "<scale>/{folder}/{method}/seed{seed}/{backend}/battle.h5",
    log:
        "<scale>/{folder}/{method}/seed{seed}/logs/watch-{backend}.log",
    conda:
        "../../envs/evaluate.yaml"
    resources:
        **needs("watch"),
        rules=launch,
    params:
        team=lambda w: WATCHED[game(w)],
        settings=lambda w: json.dumps({"execution": "decentralised"}),
        code=code("stages.watch", game_code, method_code),
    shell:
        "diffplay watch --model {input.model:q} --team {params.team} --settings {params.settings:q}"
        " --seed {wildcards.seed} --backend {wildcards.backend} --rules {resources.rules:q}"
        " --device {resources.device} --out {output:q} > {log:q} 2>&1"
