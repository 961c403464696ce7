"""The workflow when it is killed, when a job fails, and on a cluster."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import torch
from test_workflow import ROOT

from diffplay.locks import is_locked, locked
from diffplay.plan import LATEST

TABLE = ("results/table1.csv", "--config", "games=push", "methods=[bc,ddgil]", "seeds=1")
STAND_INS = Path(__file__).parent / "stand_in"


def scores(folder):
    return {path.relative_to(folder): path.read_text() for path in folder.glob("results/**/*.csv")}


def status(folder):
    return subprocess.check_output([sys.executable, "-m", "diffplay", "status"], cwd=folder, text=True)


@pytest.mark.slow
def test_a_run_that_is_killed_and_moved_in_every_stage_ends_as_an_unbroken_one(snakemake, folder, monkeypatch):
    table = (*TABLE, "demos=10010")  # two batches
    snakemake(*table, more=["--cores", "8"])
    here = folder.with_name("killed")
    for stage in ("experts", "demos", "train", "evaluate"):
        with monkeypatch.context() as patch:
            patch.setenv("PYTHONPATH", str(STAND_INS / "fuse"), prepend=os.pathsep)
            patch.setenv("FUSE", stage)
            snakemake(*table, more=["--cores", "1"], within=here, fails=True)
        assert len(list(here.rglob("[!.]*.resume"))) == 1
        here = here.rename(f"{here} in {stage}")
    assert re.search(r"has stopped.*\n.* 0 failed, 1 interrupted\n\ninterrupted: .*outcomes.csv", status(here))
    snakemake(*table, more=["--cores", "1"], within=here)
    assert scores(here) == scores(folder)
    assert sum("resumed after" in log.read_text() for log in here.rglob("logs/*.log")) == 4
    assert not [path for pattern in ("*.resume", ".partial*", "*.lock") for path in (here / "results").rglob(pattern)]


@pytest.mark.slow
def test_a_nan_stops_its_job_alone_and_leaves_no_table(snakemake, folder):
    snakemake(*TABLE, "methods=bc")
    said = snakemake(*TABLE, "settings={bc: {train: {lr: 1e30}}}", fails=True)
    assert re.search(complaint := r"the policy loss is (nan|inf) at step 2, .*is lr=1e\+30 too high", said)
    assert (folder / "results/quick/push/ddgil/seed0/builtin/outcomes.csv").exists()
    assert not list(folder.glob("results/table1.[cmt]??"))  # nor the earlier selection's
    assert re.search(
        rf"3 done, 0 running, 2 waiting, 1 failed\n\nfailed: \S*bc/seed0/model.pt\n.*{complaint}", status(folder)
    )


def test_a_second_run_in_a_folder_is_refused(snakemake, folder):
    with locked(folder / LATEST):
        assert "another run is going on in this folder" in snakemake(*TABLE, fails=True)
    assert not (folder / "results/quick").exists()


def test_a_job_waits_for_one_that_outlived_its_run(tmp_path):
    out = tmp_path / "game.csv"
    command = [sys.executable, "-m", "diffplay", "describe", "--game", "push", "--out", out]
    with locked(out):
        job = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        assert "waiting for another process" in job.stderr.readline()
        out.write_text("from the settings of an earlier run")
    job.communicate()
    assert (pd.read_csv(out).game[0], is_locked(out)) == ("push", False)


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_the_gpu_profile_never_falls_back_to_the_cpu(snakemake, folder):
    said = snakemake(*TABLE, more=["--profile", ROOT / "profiles/gpu"], fails=True)
    assert said.splitlines()[-1] == "diffplay: device: cuda was asked for, and torch finds no GPU"
    assert not (folder / "results/quick").exists()


def test_jobs_are_limited_by_the_cards(snakemake, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(
        "import torch\ntorch.cuda.is_available, torch.cuda.device_count = lambda: True, lambda: 3"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    said = snakemake("results/quick/push/experts.pt", "--profile", ROOT / "profiles/gpu", "--config", "jobs_per_gpu=2")
    assert re.search(r"Provided resources: .*gpu=\D*6\b", said)
    assert re.search(r"resources: .*device=cpu.*gpu=0", said)  # these experts need none


@pytest.mark.slow
def test_a_cluster_gives_the_same_scores(snakemake, folder, tmp_path, monkeypatch):
    table = (*TABLE, "device=auto")
    snakemake(*table)
    (queue := tmp_path / "queue").mkdir()
    monkeypatch.setenv("QUEUE", str(queue))
    monkeypatch.setenv("PATH", str(STAND_INS / "slurm"), prepend=os.pathsep)
    monkeypatch.setenv("DIFFPLAY_CHECKPOINT_SECONDS", "0")
    # The first try at training DDGIL leaves a checkpoint and no model, as it would at a time limit.
    (model := tmp_path / "cluster/results/quick/push/ddgil/seed0").mkdir(parents=True)
    (tmp_path / "sitecustomize.py").write_text(TIME_LIMIT.format(mark=str(tmp_path / "limit reached")))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    quickly = ["--slurm-init-seconds-before-status-checks", "1", "--seconds-between-status-checks", "1"]
    snakemake(*table, more=["--profile", ROOT / "profiles/slurm", *quickly], within=tmp_path / "cluster")
    assert scores(tmp_path / "cluster") == scores(folder)
    assert "resumed after" in (model / "logs/train.log").read_text()

    def asked(comment):
        """Minutes, megabytes and GPUs."""
        pattern = rf"--comment {comment}.* -t (\d+) --mem (\d+) .*--cpus-per-task=1 (.*)"
        found = re.findall(pattern, "".join(path.read_text() for path in queue.glob("*.options")))
        return sorted((int(minutes), int(memory), rest.count("--gpus=1")) for minutes, memory, rest in found)

    assert asked("rule_experts") == [(20, 1400, 0)]
    assert asked("rule_train.*ddgil") == [(15, 4400, 1), (30, 6600, 1)]
    assert asked("rule_evaluate") == [(2 * 15, 4400, 1)]  # both, one after the other


TIME_LIMIT = """
import os, sys

def watch(event, arguments):
    if event == "os.rename" and str(arguments[1]).endswith("ddgil/seed0/model.pt") and not os.path.exists({mark!r}):
        open({mark!r}, "w").close()
        os._exit(1)

sys.addaudithook(watch)
"""
