"""The error that users can act on."""

from collections.abc import Collection
from difflib import get_close_matches


class UserError(ValueError):
    """A fault in a config, a file or an argument. It is shown as one line, with no traceback."""


def require_known(kind: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        hint = "".join(f' (did you mean "{match}"?)' for match in get_close_matches(str(name), list(known), n=1))
        raise UserError(f'unknown {kind} "{name}"{hint}; choose from: {", ".join(known)}')
