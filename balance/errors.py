"""The one exception for bad input, and help in wording it."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple


class Place(NamedTuple):
    """One step of the way to a mistake, such as a file, a variant or a key."""

    words: str  # as the message says it
    key: str = ""
    value: object = None  # what the key was given, where that is known
    title: str = ""  # the user's own name for a variant, a rule, a list or a check


def at_key(name: str, value: object) -> Place:
    return Place(f"{name} = {quote_value(value)}", name, value)


def at_title(kind: str, title: object) -> Place:
    return Place(f"{kind} {quote_value(title)}", title=str(title))


class InputError(ValueError):
    """Something the user gave can't be used. The message says where, why and what would be right."""

    def __init__(self, *args: object, key: str = "", word: object = None, line: int | None = None) -> None:
        """Code that needs to know what is wrong reads these and `path`, and never the message.

        `key` is one that the message names by itself, `word` a name that nothing has, and `line` where TOML is broken.
        """
        super().__init__(*args)
        self.path: tuple[Place, ...] = (Place(key, key),) if key else ()  # the outermost place first
        self.word, self.line = word, line

    def _render_traceback_(self) -> list[str]:
        """What IPython shows. The message says it all, and ninety lines of our own code would bury it."""
        return [f"InputError: {self}"]


@contextmanager
def within(place: object) -> Iterator[None]:
    """Put the name of a file, variant or key in front of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        step = place if isinstance(place, Place) else Place(str(place or ""), key=str(place or ""))
        placed = InputError(f"{step.words}: {error}" if step.words else str(error), word=error.word, line=error.line)
        placed.path = (step, *error.path) if step.words else error.path
        raise placed from None


def quote_value(value: object) -> str:
    """A value as a study file would spell it, cut short if it is long."""
    text = f'"{value}"' if isinstance(value, str) else str(value).lower() if isinstance(value, bool) else str(value)
    return text if len(text) <= 100 else text[:99] + "…"


def find_nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that a slip of the keys could have turned into this one."""
    names = {name.casefold(): name for name in known}
    near = difflib.get_close_matches(word[:100].casefold(), names, n=1)
    return names[near[0]] if near else None


def suggest_word(word: str, known: Iterable[str]) -> str:
    """The nearest known word as a question or, when none is near, the first few choices."""
    choices = list({name.casefold(): name for name in known}.values())
    if nearest := find_nearest(word, choices):
        return f"Did you mean {quote_value(nearest)}?"
    return f"Choose from: {', '.join(choices[:20]) or 'nothing'}{', …' if choices[20:] else '.'}"


def find_name(name: object, known: Iterable[str], what: str) -> str:
    """The known name that was meant, whatever its case."""
    names = list(known)
    for candidate in names:
        if candidate.casefold() == " ".join(str(name).split()).casefold():
            return candidate
    raise InputError(f"there is no {what} {quote_value(name)}. {suggest_word(str(name), names)}", word=name)
