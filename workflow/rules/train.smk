rule encoder:
    input:
        demos=rules.demos.output,
    output:
        "<game>/encoder.pt",
    log:
        "<game>/logs/encoder.log",
    benchmark:
        "<game>/logs/encoder.tsv"
    priority: 2
    conda:
        "../../envs/train.yaml"
    resources:
        **needs("encoder"),
    params:
        settings=lambda w: settings(w, "encoder"),
        code=code("stages.encoder"),
    shell:
        "diffplay encoder --demos {input.demos:q} --settings {params.settings:q}"
        " --device {resources.device} --out {output:q} > {log:q} 2>&1"


rule train:
    input:
        demos=rules.demos.output,
        encoder=rules.encoder.output,
    output:
        "<model>/model.pt",
    log:
        "<model>/logs/train.log",
    benchmark:
        "<model>/logs/train.tsv"
    conda:
        "../../envs/train.yaml"
    resources:
        **needs("train"),
    params:
        settings=lambda w: settings(w, w.method),
        code=code("stages.train", method_code),
    shell:
        "diffplay train --method {wildcards.method} --demos {input.demos:q} --encoder {input.encoder:q}"
        " --settings {params.settings:q} --seed {wildcards.seed} --device {resources.device} --out {output:q} > {log:q} 2>&1"
