"""The real game, one episode at a time, through a child process that is replaced whenever it misbehaves."""

import json
import logging
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import weakref
from contextlib import suppress
from typing import Any

import numpy as np

from diffplay.errors import UserError
from diffplay.games.base import Restarted
from diffplay.games.battle import worker
from diffplay.games.battle.base import Battle, units_in
from diffplay.games.battle.starts import Starts
from diffplay.games.battle.units import CLASSES, STEP_LIMIT
from diffplay.settings import Launch

log = logging.getLogger(__name__)
TRIES = 3  # at one episode


class Crash(Exception):
    pass


def end_group(process: subprocess.Popen[bytes], link: socket.socket, scratch: str) -> None:
    """The game is the worker's child, and smacv2 ends it only on a clean exit."""
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    link.close()
    shutil.rmtree(scratch, ignore_errors=True)


class Worker:
    def __init__(self, launch: Launch) -> None:
        found = shutil.which(os.path.expanduser(launch.python))  # noqa: PTH111 - a Path would drop the ./ of ./python
        if not found:
            raise UserError(
                f'StarCraft II needs an interpreter with smacv2, and there is no "{launch.python}". Build an'
                " environment from envs/smacv2.yaml, and name its python in the config as starcraft: {python: PATH}"
            )
        self.link, far_end = socket.socketpair()
        self.link.settimeout(launch.deadline)
        self.replies, scratch = self.link.makefile(), tempfile.mkdtemp(prefix="diffplay-")
        with far_end:
            process = subprocess.Popen(
                [found, worker.__file__, str(far_end.fileno())],
                stdin=subprocess.PIPE,
                pass_fds=[far_end.fileno()],
                env=os.environ | {"TMPDIR": scratch},
                start_new_session=True,
            )
        self.close = weakref.finalize(self, end_group, process, self.link, scratch)  # also runs at exit

    def ask(self, command: str, **arguments: Any) -> dict[str, Any]:
        try:
            self.link.sendall(json.dumps([command, arguments]).encode() + b"\n")
            reply = json.loads(self.replies.readline())
        except TimeoutError:
            raise Crash(f"no answer to {command} in {self.link.gettimeout():g} s") from None
        except OSError, ValueError:
            raise Crash(f"the worker died during {command}") from None
        if "fault" in reply:
            raise Crash(reply["fault"])
        return reply


def require_installed(race: str, launch: Launch) -> None:
    probe = Worker(launch)
    try:
        probe.ask("check", race=race)
    except Crash as crash:
        raise UserError(
            f"{launch.python} cannot start StarCraft II: {crash}. docs/battles.md says how to install the game, its"
            " map, and the Python environment in envs/smacv2.yaml"
        ) from None
    finally:
        probe.close()


class StarCraft(Battle):
    engine = "StarCraft II"
    max_copies = 1

    def __init__(self, race: str, max_reward: float, observations: str, launch: Launch) -> None:
        super().__init__(race, max_reward)
        require_installed(race, launch)
        self.rules = {"max_reward": max_reward, "observations": observations}
        self.launch, self.unfinished = launch, False
        self.worker: Worker | None = None

    def close(self) -> None:
        if self.worker:
            self.worker.close()
        self.worker = None

    def spawn(self, starts: Starts) -> None:
        if self.unfinished:  # smacv2 would launch a second game beside the first
            self.close()
        self.starts, self.crashes, self.unfinished = starts, 0, True
        self.begin()

    def begin(self) -> None:
        (kinds,), (places,), (seed,) = self.starts
        classes = CLASSES[self.race]
        try:
            if not self.worker:
                self.worker = Worker(self.launch)
                self.worker.ask("open", race=self.race, classes=classes, seed=int(seed % 2**31), **self.rules)
            self.show(self.worker.ask("reset", team=[classes[kind] for kind in kinds], places=places.tolist()))
            health, _, spawned = units_in(self.states)
            if health.min() < 0.999 or (np.sort(spawned.reshape(2, -1)) != np.sort(kinds)).any():
                raise Crash("the units that spawned are not the ones asked for, at full health")
            self.steps = 0
        except Crash as crash:
            self.recover(crash)

    def recover(self, crash: Crash) -> None:
        self.close()
        self.crashes += 1
        if self.crashes == TRIES:
            raise UserError(f"StarCraft II failed {TRIES} times in one episode. The last time: {crash}")
        log.warning("StarCraft II failed, so the episode starts again: %s", crash)
        self.begin()

    def show(self, reply: dict[str, Any]) -> None:
        self.observations[0], self.states[0], self.masks[0] = reply["observations"], reply["state"], reply["mask"]

    def advance(self, actions: np.ndarray) -> np.ndarray:
        assert self.worker
        try:
            reply = self.worker.ask("step", actions=actions[0].tolist())
        except Crash as crash:
            self.recover(crash)
            raise Restarted from crash
        self.show(reply)
        self.over[0], self.won[0], self.unfinished = reply["over"], reply["won"], not reply["over"]
        self.terminated[0] = reply["won"] or (reply["over"] and self.steps < STEP_LIMIT)  # a timeout has no flag
        return np.array([reply["reward"]])

    def facts(self) -> dict[str, np.ndarray]:
        return super().facts() | {"crashes": np.array([self.crashes])}
