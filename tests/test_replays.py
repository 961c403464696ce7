"""The battles' data: OG-MARL's vaults, their download, our own replay, and the filter."""

import hashlib
import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import tensorstore

from diffplay.cli import main
from diffplay.data import vault
from diffplay.data.episodes import Episodes
from diffplay.data.replay import Settings, percentage_filter
from diffplay.data.vault import Vault
from diffplay.download import download_folder
from diffplay.errors import UserError
from diffplay.experts import ppo
from diffplay.experts.history import History
from diffplay.experts.ladder import Ladder
from diffplay.games import make_game
from diffplay.games.battle.units import labels

DATA = Path(__file__).parent / "data/smacv2"
TERRAN = DATA / "vaults/terran_5_vs_5.vlt"


@pytest.mark.parametrize("uid", ["Replay", "Edge"])
@pytest.mark.parametrize("race", ["terran", "zerg"])
@pytest.mark.parametrize("rows_at_once", [50, 20_000])
def test_a_vault_gives_what_is_expected(race, uid, rows_at_once, monkeypatch):
    monkeypatch.setattr(vault, "SLICE", rows_at_once)
    expected = json.loads((DATA / "expected.json").read_text())[f"{race}_5_vs_5"][uid]
    truth, found = pd.DataFrame(expected["episodes"]), Vault(DATA / f"vaults/{race}_5_vs_5.vlt", race, uid)
    assert found.rules == {"max_reward": pytest.approx(expected["max_reward"]), "observations": "plain"}
    assert found.starts.tolist() == truth.start.tolist()
    assert found.returns == pytest.approx(truth["return"], abs=1e-4)
    for percent in (25, 50, 100):
        keep = percentage_filter(found.returns, found.facts["team"], labels(race), Settings(keep=percent / 100))
        assert np.flatnonzero(keep).tolist() == expected.get(f"top_{percent}_percent", truth.index.tolist())
        episodes, kept = found.read(keep), truth[keep]
        assert episodes.facts["team"].tolist() == kept.label.tolist()
        assert (episodes.facts["result"] > 0).tolist() == kept.won.tolist()
        for slot, track in enumerate(episodes.imitated):
            assert np.bincount(track.episode).tolist() == kept.length.tolist()
            assert np.bincount(track.episode, track.rewards) == pytest.approx(kept["return"], abs=1e-4)
            assert track.truncated.tolist() == kept.timed_out.tolist()
            assert track.observations[track.step == 0, 79:].argmax(1).tolist() == [
                kinds[slot] for kinds in kept.unit_types
            ]
            assert track.action_mask[np.arange(len(track.step)), track.actions].all()
            assert track.observations[:, 76] == pytest.approx(episodes.imitated[0].states[:, 7 * slot])


def rewritten(folder, change):
    """A copy of the terran vault, with `change` applied to its dictionary of arrays."""
    source = Vault(TERRAN, "terran", "Replay")
    arrays = {f"{name}.": source.rows(name, 0, 589)[None] for name in source.arrays}
    change(arrays)
    for key, values in (arrays | {"vault_index": np.array([589])}).items():
        store = {"driver": "ocdbt", "base": f"file://{folder}/Replay", "path": key}
        spec = {"driver": "zarr", "kvstore": store}
        tensorstore.open(spec, create=True, shape=values.shape, dtype=values.dtype).result().write(values).result()
    return folder


def with_ids(arrays, ids):
    arrays["observations."] = np.concatenate([np.tile(ids, (1, 589, 1, 1)), arrays["observations."]], 3)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda arrays: arrays["terminals."].fill(0), "has no episode ends"),
        (lambda arrays: arrays["terminals."][0, :400].fill(0), "lacks episode ends.*limit is 200"),
        (lambda arrays: arrays["rewards."].fill(0), "has no rewards"),
        (lambda arrays: arrays.pop("infos.state."), 'has no "infos.state."'),
        (lambda arrays: arrays.update({"observations.": np.zeros((1, 589, 3, 30))}), r"not terran_5_vs_5.*\(3, 30\)"),
        (lambda arrays: with_ids(arrays, np.zeros((5, 5))), "start with no agent's id"),
    ],
)
def test_a_faulty_vault_is_refused(tmp_path, change, complaint):
    with pytest.raises(UserError, match=complaint):
        Vault(rewritten(tmp_path, change), "terran", "Replay")


def test_the_other_race_a_wrong_uid_and_a_damaged_vault_are_refused(tmp_path):
    for folder, race, uid, complaint in [
        (TERRAN, "zerg", "Replay", "is not zerg_5_vs_5"),
        (DATA / "vaults/zerg_5_vs_5.vlt", "terran", "Edge", "is not terran_5_vs_5"),
        (TERRAN, "terran", "replay", 'did you mean "Replay"'),
        (tmp_path, "terran", "Replay", "there is no OG-MARL vault at"),
    ]:
        with pytest.raises(UserError, match=complaint):
            Vault(folder, race, uid)
    copy = shutil.copytree(TERRAN, tmp_path / "a #1 50% copy")
    assert len(Vault(copy, "terran", "Replay").returns) == 12
    largest = max((copy / "Replay/d").iterdir(), key=lambda path: path.stat().st_size)
    largest.write_bytes(largest.read_bytes()[:100])
    with pytest.raises(UserError, match="is damaged"):
        Vault(copy, "terran", "Replay")


def test_ids_are_stripped_and_blanking_is_noticed(tmp_path):
    everything = np.ones(12, bool)
    named = Vault(rewritten(tmp_path / "ids", lambda arrays: with_ids(arrays, np.eye(5))), "terran", "Replay")
    plain = Vault(TERRAN, "terran", "Replay").read(everything).agents["agent_3"].observations
    assert (named.read(everything).agents["agent_3"].observations == plain).all()
    blanked = rewritten(tmp_path / "blanked", lambda arrays: arrays["observations."][0, ::10, :, 4:12].fill(0))
    assert Vault(blanked, "terran", "Replay").read(everything).rules["observations"] == "native"


def test_the_filter_restricts_teams_first_and_breaks_ties_by_age():
    returns, teams = np.array([5, 9, 5, 1, 2, 8.0]), np.array(list("aaabbc"))

    def kept(allowed, **settings):
        return np.flatnonzero(percentage_filter(returns, teams, list(allowed), Settings(**settings))).tolist()

    assert kept("abc", keep=0.5) == [0, 1, 5]
    assert kept("ab", keep=0.5) == [0, 1, 2]
    assert kept("ab", keep=0.5, cut="by_team") == [0, 1, 4]
    assert percentage_filter(np.arange(100.0), np.full(100, "a"), ["a"], Settings(keep=0.07)).sum() == 7
    with pytest.raises(UserError, match="no episode of the teams d"):
        kept("d")


def test_limited_data_holds_only_the_seen_teams(tmp_path):
    out, seen = tmp_path / "demos.h5", ["2ma_3mr", "3ma_2mr"]
    main(["replay", "--game", "terran", "--source", str(TERRAN), "--split", "limited", "--out", str(out),
          "--settings", json.dumps({"keep": 1, "seen": seen})])  # fmt: skip
    demos, listed = Episodes.load(out), pd.read_csv(tmp_path / "demos.csv")
    assert set(demos.facts["team"]) == set(seen)
    assert demos.facts["team"].tolist() == listed.team[listed.kept].tolist()
    assert (len(listed), demos.rules["max_reward"], demos.team) == (12, 555, make_game("terran").team)


def test_our_replay_runs_from_the_start_of_training_to_its_end():
    game = make_game("terran")
    settings = ppo.Settings(rounds=30, copies=64, width=32, lr=5e-3, gamma=0.99, gae_lambda=0.9, checkpoints=8)
    history = History(game, Ladder("terran", "ppo", list(ppo.train(game, settings, "cpu"))), 600, "cpu")
    assert len(history.returns) == 600
    assert history.returns[:20].mean() < 4.5 < 7 < history.returns[-100:].mean()
    keep = history.returns > np.median(history.returns)
    episodes = history.read(keep)
    track = episodes.agents["agent_4"]
    assert np.bincount(track.episode, track.rewards) == pytest.approx(history.returns[keep], abs=1e-4)
    assert (episodes.facts["team"] == history.facts["team"][keep]).all()
    assert episodes.origin["engine"] == "built-in simulator, not StarCraft II"


@pytest.fixture
def archive(tmp_path, server):
    zipped = Path(shutil.make_archive(tmp_path / "served", "zip", TERRAN.parent, TERRAN.name))
    server.files["/terran.zip"] = zipped.read_bytes()
    return f"{server.url}/terran.zip", tmp_path / "downloads" / TERRAN.name


def assert_whole(out):
    assert [path.name for path in out.parent.iterdir()] == [out.name]
    assert len(Vault(out, "terran", "Replay").returns) == 12


@pytest.mark.parametrize("ranges", [True, False])
def test_a_download_that_is_cut_off_carries_on(archive, server, ranges):
    (url, out), server.cuts, server.ranges = archive, [1 << 14, 1 << 15], ranges
    download_folder(url, hashlib.sha256(server.files["/terran.zip"]).hexdigest(), out)
    assert server.starts == ([0, 1 << 14, 3 << 14] if ranges else [0, 0, 0])
    assert_whole(out)


@pytest.mark.parametrize("changed", [True, False])
def test_a_later_run_resumes_unless_the_file_has_changed(archive, server, changed):
    (url, out), server.cuts = archive, [1 << 16, 0, 0, 0]
    with pytest.raises(UserError, match="cannot download"):
        download_folder(url, "", out)
    assert not out.exists()
    server.files["/terran.zip"] = b"a prefix" * changed + server.files["/terran.zip"]
    download_folder(url, "", out)
    assert server.starts[-1] == (0 if changed else 1 << 16)
    assert_whole(out)


def test_a_bad_download_leaves_nothing(archive, server):
    url, out = archive
    whole = server.files["/terran.zip"]
    server.files["/flipped.zip"] = whole[:5000] + bytes([whole[5000] ^ 1]) + whole[5001:]
    server.files["/page.zip"] = b"<html>Sign in</html>"
    for name, sha256, folder, complaint in [
        ("terran", "ab", out, "has SHA-256 [0-9a-f]{64}, not ab"),
        ("terran", "", out.with_name("zerg.vlt"), "holds no folder zerg.vlt"),
        ("flipped", "", out, "not a whole zip archive"),
        ("page", "", out, "not a whole zip archive"),
        ("absent", "", out, "cannot download.*404"),
    ]:
        with pytest.raises(UserError, match=complaint):
            download_folder(url.replace("terran", name), sha256, folder)
        assert not list(out.parent.iterdir())
