"""The jobs of a run, which the workflow writes down for `diffplay estimate` and `diffplay status`."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from diffplay.files import writing

LATEST = Path("results/.run.json")  # locked for as long as its run lasts
VARIABLE = "DIFFPLAY_PLAN"  # names a file to which a dry run is to write


@dataclass
class Job:
    rule: str
    game: str | None
    method: str | None
    outputs: list[str]
    log: str
    params: dict[str, Any]  # those that say how much it plays
    fewer_demos: int  # 0 if it has them all
    threads: int
    mem_mb: int


@dataclass
class Plan:
    config: dict[str, Any]  # as the user gave it
    jobs: list[Job]  # that are to run
    up_to_date: int  # jobs
    cores: int  # 0 on a cluster
    limits: dict[str, int]  # of mem_mb and gpu, for the jobs that run at once

    def save(self, path: Path) -> None:
        with writing(path) as partial:
            partial.write_text(json.dumps(asdict(self), default=str))

    @classmethod
    def load(cls, path: Path) -> Plan:
        saved = json.loads(path.read_bytes())
        return cls(**saved | {"jobs": [Job(**job) for job in saved["jobs"]]})


def wanted_at() -> Path | None:
    return Path(os.environ[VARIABLE]) if VARIABLE in os.environ else None
