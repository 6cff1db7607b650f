"""Paths as users type them."""

import os
from contextlib import suppress
from pathlib import Path

from balance.errors import InputError, quote_value

LONGEST_NAME = 255


def expand_path(typed: str | os.PathLike[str]) -> Path:
    """`~/` is the home folder, but `~draft` is just a name. A path that no file could have is refused.

    What is returned can be asked whether it exists without an error.
    """
    if not isinstance(typed, str | os.PathLike):
        raise InputError(f"expected a path, not {quote_value(typed)}")
    path = Path(typed)
    if path.parts[:1] == ("~",) or not os.path.lexists(path):
        path = Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib's raises where there is no such user)
    try:
        if any(len(os.fsencode(name)) > LONGEST_NAME for name in path.parts):  # even below a folder yet to be made
            raise ValueError("a name in it is too long")
        with suppress(FileNotFoundError, NotADirectoryError):
            path.stat()
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"{quote_value(str(typed))} can't be used as a path: {str(reason).lower()}") from None
    return path
