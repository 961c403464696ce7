"""A job's checkpoint, from which a killed job goes on to the same result as an unbroken one.

The job runs again from its start, and each of its `resumable` loops gets back the state that it had reached.
"""

import logging
import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import torch

from diffplay import torch_files
from diffplay.errors import UserError
from diffplay.source import Snapshot

log = logging.getLogger(__name__)
SECONDS = float(os.environ.get("DIFFPLAY_CHECKPOINT_SECONDS", 120))  # between checkpoints


def state_of(part: Any) -> Any:
    if isinstance(part, np.random.Generator):
        return part.bit_generator.state, seeds_of(part).n_children_spawned
    if isinstance(part, torch.Generator):
        return part.get_state()
    return list(part) if isinstance(part, list) else part.state_dict()


def restore(part: Any, state: Any) -> None:
    if isinstance(part, np.random.Generator):
        part.bit_generator.state, spawned = state
        seeds_of(part).spawn(spawned - seeds_of(part).n_children_spawned)
    elif isinstance(part, torch.Generator):
        part.set_state(state)
    elif isinstance(part, list):
        part[:] = state
    else:
        part.load_state_dict(state)


def seeds_of(rng: np.random.Generator) -> Any:
    return rng.bit_generator.seed_seq


def packed(value: Any) -> Any:
    """With each array as the bytes of a .npy file, since a file that runs no code cannot hold NumPy's objects."""
    if isinstance(value, np.ndarray):
        np.save(file := BytesIO(), value, allow_pickle=False)
        return {"npy": torch.frombuffer(file.getbuffer(), dtype=torch.uint8)}
    if isinstance(value, list) and value and isinstance(value[0], bytes):
        # They have one length. Pickle would copy them thrice.
        return {"bytes": torch.frombuffer(bytearray().join(value), dtype=torch.uint8).view(len(value), -1)}
    return each_of(value, packed)


def unpacked(value: Any) -> Any:
    if isinstance(value, dict) and list(value) == ["npy"]:
        return np.load(BytesIO(value["npy"].numpy()))
    if isinstance(value, dict) and list(value) == ["bytes"]:
        return [row.tobytes() for row in value["bytes"].numpy()]
    return each_of(value, unpacked)


def each_of(value: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(value, dict):
        return {key: change(each) for key, each in value.items()}
    return type(value)(map(change, value)) if isinstance(value, list | tuple) else value


class Checkpoints:
    def __init__(self, path: Path, given: str, device: str) -> None:
        """`given` changes with the job's settings and inputs."""
        self.path, self.given, self.saved_at = path, given, time.monotonic()
        self.generators = [torch.default_generator]
        if device == "cuda":
            card = torch.cuda.current_device()  # which also makes the generators
            self.generators.append(torch.cuda.default_generators[card])
        self.ended: list[tuple[int, list[Any]]] = []  # for each loop so far, its rounds and its state after them
        self.earlier: list[tuple[int, list[Any]]] = []  # the same, from the checkpoint, for the loops still to come
        self.code: Snapshot | None = None

    def load(self) -> list[tuple[int, list[Any]]]:
        self.code = Snapshot()  # only now has the job imported its game and its method
        with suppress(FileNotFoundError, UserError):
            saved = torch_files.load(self.path, "checkpoint")
            if saved["identity"] == (self.given, self.code.digest):
                return unpacked(saved["loops"])
        if self.path.exists():
            log.info("starting afresh: %s is damaged, or was made with other settings, inputs or code", self.path)
        return []

    def __call__(self, count: int, state: tuple[Any, ...]) -> Iterator[int]:
        if not self.code:
            self.earlier = self.load()
        parts, first = [*state, *self.generators], 0
        if self.earlier:
            first, states = self.earlier.pop(0)
            for part, saved in zip(parts, states, strict=True):
                restore(part, saved)
            if not self.earlier:
                log.info("resumed after %d of %d", first, count)
        for done in range(first + 1, count + 1):
            yield done
            if time.monotonic() - self.saved_at >= SECONDS:
                self.save([*self.ended, (done, [state_of(part) for part in parts])])
        self.ended.append((count, [state_of(part) for part in parts]))

    def save(self, loops: list[tuple[int, list[Any]]]) -> None:
        assert self.code
        torch_files.save(self.path, "checkpoint", {"identity": (self.given, self.code.digest), "loops": packed(loops)})
        self.saved_at = time.monotonic()
