"""Where a result came from: a JSON file beside it, so that the result's own bytes depend on its inputs alone."""

import json
import os
import platform
import resource
import subprocess
import sys
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from diffplay import __version__
from diffplay.files import FORMAT_VERSION, writing
from diffplay.home import HOME
from diffplay.source import Snapshot


def origin_of(result: Path) -> Path:
    return result.with_name(f"{result.name}.origin.json")


def inputs_of(origin: dict[str, Any]) -> list[Path]:
    """Those among a job's arguments that are results."""
    given = (
        value if isinstance(value, list) else [value] for name, value in origin["arguments"].items() if name != "out"
    )
    return [Path(each) for values in given for each in values if str(each).startswith(("results/", "paper_figures/"))]


def ancestry(results: list[Path]) -> dict[Path, dict[str, Any]]:
    """The origins of these results, and of all that they were made from."""
    found: dict[Path, dict[str, Any]] = {}
    waiting = list(results)
    while waiting:
        if (result := waiting.pop()) not in found and origin_of(result).exists():
            found[result] = json.loads(origin_of(result).read_bytes())
            waiting += inputs_of(found[result])
    return found


def code() -> dict[str, str]:
    """`source` tells apart what the others cannot: edits since the commit, and the user's own modules."""
    found = {"diffplay": __version__, "source": Snapshot().checksum}
    if (HOME / ".git").exists():
        with suppress(OSError, subprocess.CalledProcessError):
            found["commit"] = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=HOME, text=True).strip()
    return found


def packages() -> dict[str, str]:
    """Those that this process has imported."""
    found = {"python": platform.python_version()}
    for name in sorted({name for name in sys.modules if name.isidentifier()} - sys.stdlib_module_names):
        with suppress(ImportError):
            if not name.startswith("_") and name != "diffplay":
                found[name] = str(getattr(sys.modules[name], "__dict__", {}).get("__version__") or version(name))
    return found


def hardware(device: str) -> dict[str, Any]:
    torch = sys.modules.get("torch")
    found = {"system": f"{platform.system()} {platform.machine()}", "cores": os.cpu_count()}
    if torch:
        found |= {"processor": torch.cpu.get_capabilities()["cpu_name"], "threads": torch.get_num_threads()}
    return found | ({"gpu": torch.cuda.get_device_name()} if torch and device == "cuda" else {})


def peak_memory_mb() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // (10**6 if sys.platform == "darwin" else 10**3)


def save_origin(
    result: Path, command: str, arguments: dict[str, Any], config: dict[str, Any], times: dict[str, float]
) -> None:
    origin = {"format_version": FORMAT_VERSION, "command": command, "arguments": arguments, "config": config}
    origin |= {"code": code(), "packages": packages(), "hardware": hardware(arguments.get("device", ""))}
    origin |= {"ended": datetime.now(UTC).isoformat(timespec="seconds")}
    origin |= {name: round(seconds, 2) for name, seconds in times.items()}
    with writing(origin_of(result)) as partial:
        partial.write_text(json.dumps(origin | {"peak_memory_mb": peak_memory_mb()}, indent=1, default=str))
