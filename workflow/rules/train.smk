rule encoder:
    input:
        demos=rules.demos.output,
    output:
        GAME + "/encoder.pt",
    log:
        GAME + "/logs/encoder.log",
    benchmark:
        GAME + "/logs/encoder.tsv"
    priority: 2
    conda:
        "../../envs/train.yaml"
    resources:
        **needs("encoder"),
    params:
        settings=lambda w: settings(w, "encoder"),
        code=code("stages.encoder"),
    shell:
        "{DIFFPLAY} encoder --demos {input.demos:q} --settings {params.settings:q}"
        " --device {RUN.device} --out {output:q} > {log:q} 2>&1"


rule train:
    input:
        demos=rules.demos.output,
        encoder=rules.encoder.output,
    output:
        MODEL + "/model.pt",
    log:
        MODEL + "/logs/train.log",
    benchmark:
        MODEL + "/logs/train.tsv"
    conda:
        "../../envs/train.yaml"
    resources:
        **needs("train"),
    params:
        settings=lambda w: settings(w, w.method),
        code=code("stages.train", method_code),
    shell:
        "{DIFFPLAY} train --method {wildcards.method} --demos {input.demos:q} --encoder {input.encoder:q}"
        " --settings {params.settings:q} --seed {wildcards.seed} --device {RUN.device} --out {output:q} > {log:q} 2>&1"
