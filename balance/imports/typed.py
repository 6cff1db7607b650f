"""How people type in cells: notes in brackets, dashes, and thousands and decimal marks."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import TypeVar

from balance.errors import InputError, quoted
from balance.kinds import Flag, Text

T = TypeVar("T")

NOTE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
NOTHING = ("", "-", "--", "n/a", "na")
UNSAVED = " (no saved result)"  # follows a formula that a workbook never worked out
NUMBER = r"(?:\d[\d.,' ]*|[.,]\d+)"


def cell_text(value: object) -> str:
    """A value from a workbook or a pack as it would be typed."""
    if isinstance(value, list):
        return "/".join("…" if isinstance(each, list | dict) else cell_text(each) for each in value)
    if isinstance(value, dict):
        return "…" if value else ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        text = f"{value:.15g}"
        return text + "0" if re.fullmatch(r"\d+\.\d{3}", text) else text  # 1.234 might be taken for thousands
    return "" if value is None else str(value)


def shown(text: str) -> str:
    """Quoted on one line, with nothing in it that a terminal would obey."""
    letters = " ".join(text[:200].split())
    return quoted("".join(letter if letter.isprintable() else "�" for letter in letters)) if letters else "nothing"


def read_name(text: str, of: str) -> str:
    if not text.strip():
        raise InputError(f"the {of} has no name")
    # An apostrophe in front keeps a spreadsheet from running the name as a formula.
    return Text().read(re.sub(r"^'(?=[=+\-@])", "", text.strip()))


def label(name: str, place: str) -> str:
    """A name or, when there is none that can be shown, the place in the file."""
    try:
        return read_name(name, "row")
    except InputError:
        return place


def read_yes(text: str) -> bool:
    """A yes or a no, as people tick a column."""
    return text in ("y", "x", "1", "✓", "✔") or (text not in ("n", "0", "none", *NOTHING) and Flag().read(text))


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """In lower case, with one kind of space, dash and apostrophe, and no footnote marks."""
    text = re.sub("[*†‡¹²³⁴-⁹\u200b\ufeff]", "", text)
    text = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    return " ".join(re.sub("[‐-―−]", "-", text).split()).removeprefix("'")


def without_notes(text: str) -> str:
    return " ".join(NOTE.sub(" ", text).split())


def number(text: str, decimal: str) -> float:
    """A number with this decimal mark. Any other mark must stand between thousands."""
    whole, _, fraction = text.strip().partition(decimal)
    if not re.fullmatch(r"\d*|[1-9]\d{0,2}(?:[.,' ]\d{3})+", whole) or not re.fullmatch(r"\d*", fraction):
        raise InputError("its thousands and decimal marks don't make a number")
    return float("0" + re.sub(r"\D", "", whole) + "." + fraction)


def by_either_mark(read: Callable[[str], T], text: str) -> T:
    """What `read` makes of a text with a decimal point or a decimal comma, provided that only one thing fits."""
    if "." not in text and "," not in text:
        return read(".")
    readings = []
    for decimal in ".,":
        with suppress(InputError):
            readings.append(read(decimal))
    if not readings:
        return read("," if re.search(r",\d\d?\b", text) else ".")  # fails again, in the likelier words
    # Nobody counts shots or metres to three decimals, as 1,000 or 2,500 would then be.
    if readings[0] != readings[-1] and not (re.search(r",\d00\b", text) and not re.search(r"km|kilo|mile", text)):
        raise InputError("the mark could be for thousands or for decimals; write 1500 or 1.5, not 1.500")
    return readings[0]
