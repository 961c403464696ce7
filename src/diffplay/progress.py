"""Progress bars, for a terminal or a notebook. A log gets none."""

from collections.abc import Iterable, Iterator

from tqdm.auto import tqdm

showing: list[str] = []


def progress[Item](items: Iterable[Item], what: str, total: int | None = None) -> Iterator[Item]:
    """Only the outermost loop has a bar: an expert's training, say, and not each rollout within it."""
    showing.append(what)
    try:
        yield from items if len(showing) > 1 else tqdm(items, what, total, leave=False, disable=None)
    finally:
        showing.pop()
