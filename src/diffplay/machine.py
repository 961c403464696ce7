"""What this machine can give the workflow."""

from pathlib import Path

import psutil

CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
SHARE = 0.8  # the rest is for Snakemake and everything else


def memory_mb() -> int:
    stated = [path.read_text().strip() for path in map(Path, CONTAINER_LIMITS) if path.exists()]
    return int(SHARE * min([psutil.virtual_memory().total, *(int(text) for text in stated if text != "max")]) / 1e6)
