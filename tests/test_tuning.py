"""Trials, the choice among them, and the settings that a scale takes from it."""

import shutil

import numpy as np
import pandas as pd
import pytest
import yaml
from test_config import ROOT, load
from test_report import ladder, rows, saved

from diffplay.config import load_config
from diffplay.errors import UserError
from diffplay.methods import METHODS
from diffplay.report import tuning
from diffplay.trials import SEED


def test_every_method_has_the_same_trials_on_a_seed_that_no_table_can_have():
    config = load(trials=[{"length": 0.5}, {"lr": "2"}], settings={"dd": {"train": {"length": 100, "lr": 0.01}}})
    push, zerg = config.sizes["push"].settings, config.sizes["zerg"].settings
    assert all(f"{method}-trial2" in push and f"{method}-trial3" not in push for method in METHODS)
    assert [(push[name]["train"]["length"], push[name]["train"]["lr"]) for name in ("dd-trial1", "dd-trial2")] == [
        (50, 0.01),
        (100, 0.02),
    ]
    assert push["dd-trial1"]["train_inverse"]["length"] == push["dd"]["train_inverse"]["length"] / 2
    assert zerg["hgcd-trial1"]["train_inverse"] == zerg["hgcd"]["train_inverse"]
    assert zerg["madiff-d-trial1"]["execution"] == "decentralised"
    with pytest.raises(UserError, match="seeds"):
        load(seeds=SEED + 1)


def test_the_best_trial_is_chosen_and_one_that_still_rises_is_marked(tmp_path):
    luck = np.array([-3.0, 0, 3, 1])  # of the episodes, which the trials share
    scores = {"bc": [1, 4, 3, 2], "dp": [1, 2, 3, 4], "dd": [1, 2, 3, np.array([4, 2, 4, 3])]}
    parts = [
        rows("push", f"{method}-trial{number}", "expert", luck + score)
        for method, own in scores.items()
        for number, score in enumerate(own, 1)
    ]
    files = saved(tmp_path / "ablation.csv", *parts), saved(tmp_path / "ladder.csv", ladder("push", [4, 5, 6], 0))
    trials = load().trials
    tuning.run(*files, trials, "tiny", tmp_path / "tuning.csv")
    chosen = pd.read_csv(tmp_path / "tuning.csv").query("chosen")
    assert chosen.set_index("trial").still_rising.to_dict() == {
        "bc-trial2": False,
        "dp-trial4": True,
        "dd-trial4": False,
    }
    assert chosen.score.iloc[0] == (4 + luck.mean()) / 4

    scales = shutil.copytree(ROOT / "workflow/scales", tmp_path / "scales")
    (scales / "tuned").mkdir(exist_ok=True)
    shutil.copy(tmp_path / "tuning.yaml", scales / "tuned/quick.yaml")
    for tuned in (load_config({}, scales), load(**yaml.safe_load((tmp_path / "tuning.yaml").read_text()))):
        assert tuned.sizes["push"].settings["dp"] == load().sizes["push"].settings["dp-trial4"]
    assert load_config({}, scales).trials == trials
    mine = load_config({"settings": {"dp": {"train": {"length": 7}}}}, scales)
    assert mine.sizes["push"].settings["dp"]["train"]["length"] == 7


def test_standard_has_the_settings_of_its_best_trials():
    table, config = pd.read_csv(ROOT / "workflow/scales/tuned/standard.csv"), load(scale="standard")
    for (game, method), tried in table.groupby(["game", "method"]):
        settings, (best,) = config.sizes[game].settings, tried[tried.chosen].itertuples()
        assert (len(tried), best.score) == (len(config.sizes[game].trials), tried.score.max())
        assert settings[method] == settings[best.trial]
        assert tried.length.tolist() == [settings[trial]["train"]["length"] for trial in tried.trial]


def test_a_paper_variant_has_the_papers_settings_at_any_scale():
    ours, papers = load(scale="standard").sizes, load(scale="paper").sizes
    for game, method in (("push", "ddgil"), ("spread", "dp"), ("tennis", "bc")):
        assert ours[game].settings[f"{method}-paper"] == papers[game].settings[method] != ours[game].settings[method]
