import os
import shutil
import subprocess
import sys
from dataclasses import fields
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from types import SimpleNamespace
from urllib.parse import unquote
from zlib import crc32

import numpy as np
import pytest
import torch

from diffplay import source
from diffplay.data.episodes import Track
from diffplay.games import GAMES
from diffplay.methods import METHODS
from diffplay.readiness import actions_of

torch.set_num_threads(1)
ROOT = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def catalogues_restored():
    """What a test adds to the games and methods goes with it."""
    games, methods = dict(GAMES), list(METHODS)
    yield
    METHODS[:] = methods
    for name in set(GAMES) - set(games):
        del GAMES[name]
    source.PLUGINS.clear()
    source.FOLDERS.clear()
    for cached in (actions_of, source.syntax, source.code_and_imports, source.digest):
        cached.cache_clear()


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def assert_same_episodes():
    def check(first, second):
        assert (list(first.agents), first.primary) == (list(second.agents), second.primary)
        for agent, track in first.agents.items():
            for name in (field.name for field in fields(Track)):
                ours, theirs = getattr(track, name), getattr(second.agents[agent], name)
                if name == "space" or ours is None:
                    assert ours == theirs
                else:
                    np.testing.assert_array_equal(ours[:], theirs[:], err_msg=f"{agent} {name}", strict=True)

    return check


@pytest.fixture
def starcraft(tmp_path, monkeypatch):
    """The folder of an installed StarCraft II, which the packages in stand_in/ pretend to run."""
    home = tmp_path / "StarCraft II"
    (home / "Versions").mkdir(parents=True)
    (home / "Maps/SMAC_Maps").mkdir(parents=True)
    for name in ("faults", "launched", "Maps/SMAC_Maps/32x32_flat.SC2Map"):
        (home / name).touch()
    python = home / "python"
    python.write_text(f'#!/bin/sh\nPYTHONPATH="{Path(__file__).parent / "stand_in"}" exec "{sys.executable}" "$@"\n')
    python.chmod(0o755)
    monkeypatch.setenv("SC2PATH", str(home))
    return home


@pytest.fixture
def server():
    """Serves `files` on this machine, with ranges. Each entry of `cuts` ends one reply after so many bytes."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if (body := served.files.get(unquote(self.path))) is None:
                return self.send_error(404)
            tag, start = f'"{crc32(body)}"', 0
            if served.ranges and self.headers["If-Range"] == tag:
                start = int(self.headers["Range"].removeprefix("bytes=").removesuffix("-"))
            served.starts.append(start)
            self.send_response(416 if start >= len(body) else 206 if start else 200)
            self.send_header("ETag", tag)
            self.send_header("Content-Length", len(body) - start)
            self.end_headers()
            self.wfile.write(body[start:][: served.cuts.pop(0) if served.cuts else None])

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        served = SimpleNamespace(url=f"http://127.0.0.1:{http.server_port}", files={}, cuts=[], starts=[], ranges=True)
        Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        yield served
        http.shutdown()


@pytest.fixture(scope="session")
def shuttleset():
    """The real matches, from the folder that the variable SHUTTLESET names."""
    folder = Path(os.environ.get("SHUTTLESET", "results/downloads/ShuttleSet")).resolve()
    if not (folder / "set").is_dir():
        pytest.skip(f"ShuttleSet is not at {folder}")
    return folder


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "a folder"


@pytest.fixture
def snakemake(folder):
    """Runs the workflow at tiny sizes, in a session of its own so that a job can kill all of it."""

    def run(*arguments, fails=False, more=(), within=folder, home=ROOT):
        where = ["--snakefile", home / "Snakefile", "--directory", within, "--configfile", ROOT / "tests" / "tiny.yaml"]
        command = [sys.executable, "-m", "snakemake", *arguments, *where, *more]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "start_new_session": True}
        done = subprocess.run(command, check=False, **options)
        assert (done.returncode != 0) == fails, done.stdout
        return done.stdout

    return run


@pytest.fixture
def checkout(tmp_path):
    """A copy of the workflow and its source, to edit."""
    for part in ("src", "workflow", "profiles", "envs", "docs"):
        shutil.copytree(ROOT / part, tmp_path / "checkout" / part)
    for part in ("Snakefile", "config.yaml"):
        shutil.copy(ROOT / part, tmp_path / "checkout")
    return tmp_path / "checkout"
