"""ShuttleSet's files: where the published ones are, and how to know them."""

import hashlib
from pathlib import Path

ADDRESS = "https://raw.githubusercontent.com/wywyWang/CoachAI-Projects/39bbf3fd99b0b709ff6d1647383959b6fa5f5b74"
SHA256 = "8aeec64929b6bbdd2cb0c51b88b9a08e9e6dcbc49512534102700effd60a5028"
PLAYERS = {"K": "Kento MOMOTA", "C": "CHOU Tien Chen", "V": "Viktor AXELSEN"}  # our reading of the paper's initials


def checksum(folder: Path) -> str:
    """The SHA-256 of what `sha256sum` prints for the sorted CSV files under set/."""
    lines = []
    for name in sorted(path.relative_to(folder).as_posix() for path in folder.glob("set/**/*.csv")):
        with (folder / name).open("rb") as file:
            lines.append(f"{hashlib.file_digest(file, 'sha256').hexdigest()}  {name}\n")
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def source_name(folder: Path) -> str:
    return "ShuttleSet" if checksum(folder) == SHA256 else f"the matches in {folder.resolve().name}"
