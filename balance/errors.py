"""The one exception for bad input, and help in wording it."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Something the user gave can't be used. The message says where, why and what would be right."""

    def _render_traceback_(self) -> list[str]:
        """What IPython shows. The message says it all, and ninety lines of our own code would bury it."""
        return [f"InputError: {self}"]


@contextmanager
def within(place: object) -> Iterator[None]:
    """Put the name of a file, variant or key in front of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}" if place else str(error)) from None


def quoted(value: object) -> str:
    """A value as a study file would spell it, cut short if it is long."""
    text = f'"{value}"' if isinstance(value, str) else str(value).lower() if isinstance(value, bool) else str(value)
    return text if len(text) <= 100 else text[:99] + "…"


def suggestion(word: str, known: Iterable[str]) -> str:
    """The nearest known word as a question or, when none is near, the first few choices."""
    names = {name.casefold(): name for name in known}
    if near := difflib.get_close_matches(word[:100].casefold(), names, n=1):
        return f"Did you mean {quoted(names[near[0]])}?"
    choices = list(names.values())
    return f"Choose from: {', '.join(choices[:20]) or 'nothing'}{', …' if choices[20:] else '.'}"


def named(name: object, known: Iterable[str], what: str) -> str:
    """The known name that was meant, whatever its case."""
    names = list(known)
    for candidate in names:
        if candidate.casefold() == " ".join(str(name).split()).casefold():
            return candidate
    raise InputError(f"there is no {what} {quoted(name)}. {suggestion(str(name), names)}")
