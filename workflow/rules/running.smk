"""How jobs share a machine or a cluster, and what happens as a run starts."""

import atexit
import os
from contextlib import ExitStack
from importlib import import_module

from snakemake.utils import available_cpu_count

from diffplay import needs as need
from diffplay.jobs import drop_default_rate_limit
from diffplay.locks import locked
from diffplay.plan import LATEST, Job, Plan, wanted_at
from diffplay.readiness import ONLY_DRAWING

WHILE_RUNNING = ExitStack()
atexit.register(WHILE_RUNNING.close)


def needs(stage):
    """The device is a resource, not a param, so that moving to another reruns nothing."""

    def device(wildcards):
        return need.device(stage, CONFIG, game(wildcards))

    def memory(wildcards, attempt):
        return need.memory_mb(stage, CONFIG, game(wildcards), wildcards.get("method")) * (1 + attempt) // 2

    return {
        "mem_mb": memory,
        "runtime": lambda wildcards, attempt: attempt * need.minutes(stage, CONFIG, game(wildcards)),
        "device": device,
        "gpu": lambda wildcards: int(device(wildcards) != "cpu"),
    }


def if_short(stage, group=None):
    """A group, which only a cluster heeds."""
    return lambda wildcards: (group or stage) if need.is_short(stage, CONFIG, game(wildcards)) else None


def every_core(wildcards):
    """For a timing, which uses one and lets no other job run. A cluster keeps jobs apart by itself."""
    return workflow.cores if workflow.local_exec else 1


def limit(resource, amount):
    if amount and resource not in workflow.global_resources:
        workflow.register_resource(resource, amount)


def plan():
    waiting = set(workflow.dag.needrun_jobs(exclude_finished=False))
    jobs = [
        Job(
            job.rule.name,
            GAME_IN.get(job.wildcards.get("folder")),
            job.wildcards.get("method"),
            [*map(str, job.output)],
            str(job.log[0]) if job.log else "",
            {name: job.params.get(name) for name in ("episodes", "experts", "opponents", "variants")},
            int(job.wildcards.folder.rpartition("-n")[2]) if job.wildcards.get("folder") in SMALLER else 0,
            job.threads,
            job.resources.get("mem_mb", 0),
        )
        for job in sorted(waiting, key=str)
        if job.output
    ]
    up_to_date = sum(job not in waiting for job in workflow.dag.jobs if job.output)
    limits = {name: each.value for name, each in workflow.global_resources.items() if name in ("mem_mb", "gpu")}
    cores = min(workflow.nodes or workflow.cores, available_cpu_count()) if workflow.local_exec else 0
    return Plan(GIVEN, jobs, up_to_date, cores, limits)


def begin_run():
    try:
        WHILE_RUNNING.enter_context(locked(LATEST))
        if RUN.device == "cuda" and workflow.local_exec:
            import_module("diffplay.devices").resolve_device(RUN.device)
    except BlockingIOError:
        refuse("another run is going on in this folder. `diffplay status` shows how far it is")
    except UserError as error:
        refuse(error)
    (run := plan()).save(LATEST)
    refuse(ONLY_DRAWING in os.environ and any(job.game for job in run.jobs) and "a redraw lacks some outcomes")
    named = {str(file) for each in REPORTS.values() for file in each.files if not workflow.touch}
    for file in named & {file for job in run.jobs for file in job.outputs}:
        Path(file).unlink(missing_ok=True)  # or a run that fails would leave another's numbers under this name
    drop_default_rate_limit(workflow.scheduler)


if workflow.is_main_process:
    limit("mem_mb", need.machine_memory_mb())  # jobs wait rather than outgrow the machine, whatever --cores says
    limit("gpu", RUN.device != "cpu" and RUN.jobs_per_gpu * import_module("diffplay.devices").cards())
    if path := wanted_at():
        atexit.register(lambda: workflow.dag is not None and plan().save(path))  # a dry run has no hooks
