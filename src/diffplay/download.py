"""Downloads that resume, and archives that are checked before they take their name."""

import hashlib
import logging
import zipfile
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

import requests

from diffplay.errors import UserError
from diffplay.files import writing

log = logging.getLogger(__name__)
STALLS = 3  # tries in a row that bring nothing new
TIMEOUT = 60  # seconds of silence


class Unreachable(UserError):
    """A later try may succeed, so what has arrived is worth keeping."""


def download(url: str, part: Path) -> None:
    """Fetch `url` into `part`, carrying on from what an earlier try left there if the file has not changed since."""
    part.parent.mkdir(parents=True, exist_ok=True)
    part.touch()
    version, most, stalls = part.with_suffix(".version"), part.stat().st_size, 0
    while True:
        try:
            return _transfer(url, part, version)
        except requests.RequestException as error:
            size = part.stat().st_size
            most, stalls = max(most, size), 0 if size > most else stalls + 1
            log.warning("stopped at %d bytes: %s", size, error)
            if stalls == STALLS:
                if not size:
                    part.unlink()
                    version.unlink(missing_ok=True)
                raise Unreachable(f"cannot download {url}: {error}") from None


def _transfer(url: str, part: Path, version: Path) -> None:
    headers = {"Accept-Encoding": "identity"}  # so that sizes and ranges count the file's own bytes
    if version.exists() and (validator := version.read_text()):
        headers |= {"Range": f"bytes={part.stat().st_size}-", "If-Range": validator}
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT) as response:
        if response.status_code == requests.codes.range_not_satisfiable:
            version.unlink()
        response.raise_for_status()
        with part.open("ab" if response.status_code == requests.codes.partial_content else "wb") as file:
            version.write_text(response.headers.get("ETag", response.headers.get("Last-Modified", "")))
            file.writelines(response.iter_content(1 << 14))  # raises if it falls short of its stated length
    version.unlink()


def download_folder(url: str, sha256: str, out: Path) -> None:
    """Fetch a zip archive, and unpack the folder in it that has `out`'s name. An empty `sha256` is not compared."""
    part = out.with_name(f".{out.name}.part")
    download(url, part)
    try:
        with part.open("rb") as file:
            found = hashlib.file_digest(file, "sha256").hexdigest()
        log.info("%s has SHA-256 %s", url, found)
        if sha256 and found != sha256.lower():
            raise UserError(f"{url} has SHA-256 {found}, not {sha256}")
        with zipfile.ZipFile(part) as archive, writing(out) as partial, TemporaryDirectory(dir=out.parent) as scratch:
            archive.extractall(scratch)  # checks each member's CRC
            inside = min(Path(scratch).rglob(out.name), key=lambda path: len(path.parts), default=None)
            if inside is None:
                raise UserError(f"{url} holds no folder {out.name}")
            inside.rename(partial)
    except (zipfile.BadZipFile, zlib.error) as error:
        raise UserError(f"{url} is not a whole zip archive: {error}") from None
    finally:
        part.unlink()
