for name, each in REPORTS.items():

    rule:
        name:
            name
        input:
            SELECTION,
            each.along,
            **each.inputs,
        output:
            each.files,
        log:
            f"results/logs/{name}.log",
        localrule: True
        conda:
            "../../envs/report.yaml"
        resources:
            mem_mb=1000,
            runtime=10,
        params:
            **reporting(each.command, each.options),
        shell:
            "diffplay {params.command} {params.options:q} > {log:q} 2>&1"
