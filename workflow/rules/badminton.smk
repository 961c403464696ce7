"""From recorded matches to demonstrations and opponents, and matches in place of episodes."""


rule shuttleset:
    output:
        directory("results/downloads/ShuttleSet"),
    log:
        "results/logs/download-shuttleset.log",
    localrule: True  # a cluster's nodes may have no network
    conda:
        "../../envs/demos.yaml"
    resources:
        mem_mb=500,
        runtime=30,
    params:
        url=RUN.shuttleset_url,
        sha256=SHA256,
    shell:
        "diffplay shuttleset --url {params.url:q} --sha256 {params.sha256} --out {output:q} > {log:q} 2>&1"


rule rallies:
    input:
        [] if RUN.shuttleset else rules.shuttleset.output,
    output:
        strokes="<scale>/{folder}/strokes.csv",
        cleaning="<scale>/{folder}/cleaning.csv",
    log:
        "<scale>/{folder}/logs/rallies.log",
    benchmark:
        "<scale>/{folder}/logs/rallies.tsv"
    wildcard_constraints:
        folder=CONFIG.folders["badminton"],
    priority: 3
    conda:
        "../../envs/demos.yaml"
    resources:
        **needs("rallies"),
        matches=RUN.shuttleset or rules.shuttleset.output[0],  # not a param: moving the folder reruns nothing
    params:
        contents=RUN.shuttleset and checksum(Path(RUN.shuttleset)),  # a folder's date misses edits within it
        players=json.dumps(RUN.players),
        settings=lambda w: settings(w, "shuttleset"),
        code=code("stages.rallies"),
    shell:
        "diffplay rallies --matches {resources.matches:q} --players {params.players:q} --settings {params.settings:q}"
        " --out {output.strokes:q} > {log:q} 2>&1"


rule rallynet:
    input:
        strokes=rules.rallies.output.strokes,
    output:
        "<scale>/{folder}/experts.pt",
    log:
        "<scale>/{folder}/logs/rallynet.log",
    benchmark:
        "<scale>/{folder}/logs/rallynet.tsv"
    wildcard_constraints:
        folder=CONFIG.folders["badminton"],
    priority: 3
    conda:
        "../../envs/experts.yaml"
    resources:
        **needs("rallynet"),
    params:
        players=json.dumps(RUN.players),
        settings=lambda w: settings(w, "rallynet"),
        code=code("stages.rallynet", game_code),
    shell:
        "diffplay rallynet --strokes {input.strokes:q} --players {params.players:q} --settings {params.settings:q}"
        " --device {resources.device} --out {output:q} > {log:q} 2>&1"


rule player:
    input:
        strokes=f"<scale>/{CONFIG.folders['badminton']}/strokes.csv",
    output:
        demos="<scale>/{folder}/demos.h5",
        outcomes="<scale>/{folder}/demos.csv",
        profile="<scale>/{folder}/demos.profile.csv",
    log:
        "<scale>/{folder}/logs/player.log",
    wildcard_constraints:
        folder=folders_of("badminton"),
    priority: 2
    conda:
        "../../envs/demos.yaml"
    resources:
        **needs("player"),
    params:
        label=label,
        name=lambda w: RUN.players[label(w)],
        code=code("stages.player"),
    shell:
        "diffplay player --strokes {input.strokes:q} --label {params.label} --name={params.name:q}"
        " --out {output.demos:q} > {log:q} 2>&1"


rule match_anchors:
    input:
        experts=own_experts,
    output:
        "<scale>/{folder}/{backend}/match-anchors-seed{seed}.csv",
    log:
        "<scale>/{folder}/logs/match-anchors-seed{seed}-{backend}.log",
    benchmark:
        "<scale>/{folder}/logs/match-anchors-seed{seed}-{backend}.tsv"
    group:
        if_short("matches")
    conda:
        "../../envs/evaluate.yaml"
    resources:
        **needs("matches"),
    params:
        files=lambda w, input: as_arguments(dict(input.items())),
        label=label,
        opponents=opponents,
        rules=[],
        episodes=lambda w: sizes(w).episodes,
        code=code("stages.matches", game_code, expert_code, lambda w: "diffplay.experts.constant_shot", method_code),
    shell:
        "diffplay matches {params.files:q} --label {params.label} --opponents {params.opponents} {params.rules:q}"
        " --episodes {params.episodes} --seed {wildcards.seed} --device {resources.device} --out {output:q} > {log:q} 2>&1"


use rule match_anchors as matches with:
    input:
        model=rules.train.output.model,
        experts=own_experts,
    output:
        "<scale>/{folder}/{method}/seed{seed}/{backend}/matches.csv",
    log:
        "<scale>/{folder}/{method}/seed{seed}/logs/matches-{backend}.log",
    benchmark:
        "<scale>/{folder}/{method}/seed{seed}/logs/matches-{backend}.tsv"


use rule match_anchors as matches_by_class with:
    input:
        model=rules.train.output.model,
        experts=own_experts,
    output:
        "<scale>/{folder}/{method}/seed{seed}/{backend}/matches-by-class.csv",
    log:
        "<scale>/{folder}/{method}/seed{seed}/logs/matches-by-class-{backend}.log",
    benchmark:
        "<scale>/{folder}/{method}/seed{seed}/logs/matches-by-class-{backend}.tsv"
    params:
        rules=lambda w: ["--rules", '{"by_class": true}'],
