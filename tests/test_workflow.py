"""The real workflow, as a user runs it."""

import json
import re
import shutil
import subprocess
import sys
from functools import partial
from importlib.metadata import version
from pathlib import Path

import pandas as pd
import psutil
import pytest
from test_reference import diffplay
from toy_matches import random_matches

ROOT = Path(__file__).parent.parent
COLUMNS = (
    "game,opponent,method,metric,mean,stderr,ci_low,ci_high,normalized,draws,seeds,episodes,"
    "published,published_spread,scale"
)


def written(folder):
    return {
        path: path.stat().st_mtime_ns for path in folder.glob("results/quick/**/*") if path.suffix in (".pt", ".csv")
    }


def test_a_bad_config_stops_the_run_in_one_line(snakemake, folder):
    said = snakemake("results/table1.csv", "--config", "games=[push,tagg]", fails=True)
    assert said.splitlines()[-1].startswith('diffplay: unknown game "tagg"')
    assert "Traceback" not in said
    assert not (folder / "results").exists()


@pytest.mark.parametrize(
    ("config", "complaint"),
    [
        ("games=push", "needs one of these among the games: terran, zerg"),
        ("methods=[bc,icq]", "needs hgcd among the methods"),
        ("vaults=nowhere", "there is no OG-MARL vault at nowhere/zerg_5_vs_5.vlt"),
        ("settings={replay: {seen: [5ma]}}", 'unknown zerg team "5ma"'),
        ("targets=[table1,fig44]", 'unknown target "fig44" (did you mean "fig4"?)'),
        ("backend=starcraft", "envs/smacv2.yaml"),
    ],
)
def test_what_the_battles_lack_stops_the_run_before_any_job(snakemake, folder, config, complaint):
    said = snakemake("results/hgcd_table1.csv", "--config", config, fails=True)
    assert complaint in said.splitlines()[-1]
    assert not (folder / "results/quick").exists()


def test_a_method_that_cannot_play_a_game_says_why_before_any_job(snakemake, folder):
    said = snakemake("results/table2.csv", "--config", "methods=[bc,ddgil_exact]", fails=True)
    assert "ddgil_exact cannot play badminton: its denoiser has a closed form only" in said.splitlines()[-1]
    assert not (folder / "results/quick").exists()


def test_the_scheduler_sleeps_while_jobs_run(folder):
    folder.mkdir()
    (folder / "config.yaml").write_text("games: push")
    waits = "rule wait:\n    output: 'w{n}'\n    shell: 'sleep {wildcards.n}; touch {output}'"
    (folder / "Snakefile").write_text(f"include: {str(ROOT / 'Snakefile')!r}\n{waits}")
    command = [sys.executable, "-m", "snakemake", "w2", "w0", "--cores", "1", "--verbose"]
    said = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=True)
    assert said.stdout.count("Resources before job selection") == 2


def test_a_timing_has_every_core(snakemake):
    assert "threads: 7" in snakemake("results/quick/tag/bc/seed0/acting_cost.csv", "--cores", "7", "--dry-run")


def test_without_a_folder_or_a_download_the_error_names_the_key_and_the_address(snakemake, server):
    address = f"shuttleset_url={server.url}"
    said = snakemake("results/badminton_cleaning.csv", "--config", address, fails=True)
    assert f"cannot download {server.url}/LICENSE" in said
    assert "--config shuttleset=DIR" in said


def test_an_edit_within_a_folder_of_matches_reaches_the_counts(snakemake, folder, tmp_path):
    for rallies in (30, 31):
        matches = random_matches(tmp_path / "my club", rallies)
        snakemake("results/badminton_cleaning.csv", "--config", f"shuttleset={matches}")
        assert pd.read_csv(folder / "results/badminton_cleaning.csv").rallies[0] == 3 * rallies


def test_jobs_are_held_within_the_machines_memory_whatever_the_cores(snakemake):
    said = snakemake("results/quick/push/experts.pt", "--cores", "64")
    limit, need = (int(re.search(pattern, said)[1]) for pattern in (r"Provided resources: \D*(\d+)", r"mem_mb=(\d+)"))
    assert 0 < need <= limit < psutil.virtual_memory().total / 1e6


def test_a_second_checkout_runs_its_own_source(checkout):
    (checkout / "src/diffplay/stages/experts.py").write_text(
        "def run(out, **options):\n    out.write_text('mine')\n    out.with_suffix('.checkpoints.csv').touch()\n"
    )
    (checkout / "src/numpy.py").write_text("raise SystemExit('a neighbour of the package came before the library')")
    command = [
        sys.executable,
        "-c",
        "import numpy, snakemake.cli; snakemake.cli.main()",
        "results/quick/push/experts.pt",
    ]
    subprocess.run(command, cwd=checkout, check=True)
    assert (checkout / "results/quick/push/experts.pt").read_bytes() == b"mine"


def test_a_table_follows_its_selection_and_only_what_changed_reruns(snakemake, folder, checkout):
    def build(*config, options=()):
        usual = ["--config", "games=push", "seeds=1", "methods=[bc,dp]"]
        return snakemake("results/table1.csv", *options, *usual, *config, home=checkout)

    def table(*config):
        build(*config)
        return pd.read_csv(folder / "results/table1.csv")

    def would_run(*config):
        return set(re.findall(r"output: results/quick/([^,\n]*)", build(*config, options=["--dry-run"])))

    def of(method, seed=0):
        return {f"push/{method}/seed{seed}/model.pt", f"push/{method}/seed{seed}/builtin/outcomes.csv"}

    first, before = table(), written(folder)
    assert ",".join(first.columns).startswith(COLUMNS)
    assert set(table("methods=bc").method) == {"bc", "expert", "random"}
    pd.testing.assert_frame_equal(table(), first)
    assert written(folder) == before

    origin = json.loads((folder / "results/table1.csv.origin.json").read_text())
    assert (origin["config"]["seeds"], origin["packages"]["pandas"]) == (1, pd.__version__)
    origin = json.loads((folder / "results/quick/push/dp/seed0/model.pt.origin.json").read_text())
    assert origin["arguments"]["settings"]["extra_steps"] == 1
    assert (origin["code"]["diffplay"], origin["hardware"]["cores"]) == (version("diffplay"), psutil.cpu_count())

    dp = checkout / "src/diffplay/methods/dp.py"
    dp.write_text(dp.read_text(encoding="utf-8") + "# a remark\n", encoding="utf-8")
    for path in [*checkout.rglob("*.py"), *checkout.rglob("*.smk"), folder / "results/quick/push/demos.h5"]:
        path.touch()
    assert would_run("device=auto", "tensorboard=true") == set()
    assert would_run("settings={dp: {history: 3}}") == of("dp")
    assert would_run("seeds=2") == of("bc", 1) | of("dp", 1) | {"push/builtin/anchors-seed1.csv"}
    assert {path.split("/")[0] for path in would_run("games=[push,spread]")} == {"spread-maddpg"}
    with (checkout / "src/diffplay/report/published.csv").open("a") as printed:
        printed.write("\n")
    assert "rule table1:" in build(options=["--dry-run"])
    dp.write_text(dp.read_text(encoding="utf-8") + "UNUSED = 1\n", encoding="utf-8")
    assert would_run() == of("dp")


@pytest.mark.slow
def test_every_target_builds_and_one_rule_reruns_alone(snakemake, folder, tmp_path):
    snakemake = partial(snakemake, more=["--config", f"shuttleset={random_matches(tmp_path / 'my club')}"])
    snakemake("--cores", "8")
    matches = pd.read_csv(folder / "results/table2.csv")
    assert (len(matches), matches.published.notna().any()) == (2 * 8, False)
    assert (folder / "results/quick/badminton-my_club-A/demos.h5").exists()
    table, before = pd.read_csv(folder / "results/table1.csv"), written(folder)
    assert len(table) == (5 * 3 + 2) * 7
    for name in (*(f"table{number}" for number in range(1, 12)), "controls"):
        assert set(pd.read_csv(folder / f"results/{name}.csv").scale) == {"quick"}
    for name in (*(f"fig{number}" for number in range(1, 9)), "controls"):
        assert (folder / f"paper_figures/{name}.pdf").read_bytes().startswith(b"%PDF")
    assert pd.read_csv(folder / "results/table10.csv").query("game == 'tag'").demos.tolist() == [2, 4]
    assert table.score.notna().all()
    assert len(pd.read_csv(folder / "results/hgcd_table1.csv")) == 2 * (2 + 6)
    assert (folder / "paper_figures/hgcd_battle.gif").read_bytes().startswith(b"GIF")
    for name in ("hgcd_table1.csv", "hgcd_table1.md", "hgcd_table1.tex", "hgcd_winrates.csv"):
        assert "built-in simulator, not StarCraft II" in (folder / "results" / name).read_text(encoding="utf-8")
    assert "Nothing to be done" in snakemake("--dry-run")
    tests = pd.read_csv(folder / "results/claims.tests.csv")
    assert set(tests.id) >= {"d17", "d18", "d19", "mine"}  # most others need games that are not among these
    assert (folder / "results/report.html").read_text(encoding="utf-8").count("<img") == 14
    diffplay("keep", folder)
    for table in (folder / "results").glob("*.csv"):
        kept = pd.read_csv(folder / "results/reference" / table.name)
        pd.testing.assert_frame_equal(kept.select_dtypes(int), pd.read_csv(table).select_dtypes(int))

    model = folder / "results/quick/tag/ddgil/seed0/model.pt"
    weights = model.read_bytes()
    snakemake(model.relative_to(folder), "--force", "--allowed-rules", "train", "--cores", "1")
    rewritten = {path for path, time in written(folder).items() if before[path] != time}
    assert rewritten == {model, model.with_suffix(".curve.csv")}
    assert model.read_bytes() == weights


@pytest.mark.slow
def test_tuning_covers_each_group_of_games_and_the_papers_settings_stand_beside_ours(snakemake, folder, tmp_path):
    given = [f"shuttleset={random_matches(tmp_path / 'my club')}", "games=[push,badminton,zerg]", "methods=bc"]
    given += ["trials=[{length: 1}, {length: 2}]", "settings={bc-paper: {train: {length: 2}}}"]
    snakemake("results/tuning.csv", "results/paper_settings.csv", "--config", *given)
    table = pd.read_csv(folder / "results/tuning.csv")
    assert (table.length.tolist(), table.chosen.sum(), table.score.notna().all()) == ([5, 10] * 3, 3, True)
    beside = pd.read_csv(folder / "results/paper_settings.csv").query("opponent == 'expert'")
    assert beside.set_index("method").published.dropna().to_dict() == {"bc": 0.79, "bc-paper": 0.79}


@pytest.mark.slow
def test_the_real_games_evaluate_the_same_models(snakemake, folder):
    selection = ("results/table1.csv", "--config", "games=[push,connect4,boxing]", "methods=bc", "seeds=1")
    snakemake(*selection)
    fast, before = pd.read_csv(folder / "results/table1.csv"), written(folder)
    snakemake(*selection, "backend=pettingzoo")
    real = pd.read_csv(folder / "results/table1.csv")
    assert before.items() < written(folder).items()
    assert "pettingzoo back end" in (folder / "results/table1.md").read_text(encoding="utf-8")
    # Only the particle twins draw their starts differently.
    assert real[real.game != "push"].score.tolist() == fast[fast.game != "push"].score.tolist()


@pytest.mark.slow
def test_a_downloaded_vault_is_played_on_starcraft(snakemake, folder, server, starcraft, tmp_path):
    archive = shutil.make_archive(tmp_path / "served", "zip", ROOT / "tests/data/smacv2/vaults", "terran_5_vs_5.vlt")
    server.files["/terran.zip"], server.cuts = Path(archive).read_bytes(), [100_000]
    (starcraft / "faults").write_text("crash")
    changes = {
        "vault_download": {"url": server.url + "/{game}.zip"},
        "starcraft": {"python": str(starcraft / "python")},
    }
    options = [f"{key}={json.dumps(value)}" for key, value in changes.items()]
    snakemake(
        "results/hgcd_table1.csv",
        "--config",
        "games=terran",
        "methods=[bc,hgcd]",
        "vaults=download",
        "backend=starcraft",
        *options,
    )
    rates = pd.read_csv(folder / "results/hgcd_winrates.csv")
    assert set(rates.method) == {"bc", "hgcd", "random", "replay"}
    assert set(rates.set_up) == {"Played on: StarCraft II. Data: OG-MARL's Replay (StarCraft II)."}
    assert {path.name for path in (folder / "results/quick").iterdir()} == {"terran-vault", "terran-vault-limited"}
    outcomes = [pd.read_csv(path) for path in folder.glob("results/quick/**/starcraft/*.csv")]
    assert sum(each.crashes.sum() for each in outcomes) >= 1
    assert {len(each) % 40 for each in outcomes} == {0}
