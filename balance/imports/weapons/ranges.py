"""Range bands, in metres, from one cell such as 3-10/30/60 or from a cell each."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from balance.errors import InputError
from balance.imports.typed import NOTE, NUMBER, by_either_mark, number, without_notes
from balance.kinds import Number

Bands = tuple[float, float, float]

TABLE_INCH = "table inch"  # of Savage Worlds, where each stands for two yards
_METRES = {
    **dict.fromkeys(("m", "meter", "meters", "metre", "metres", "м"), 1.0),
    **dict.fromkeys(("km", "kilometer", "kilometers", "kilometre", "kilometres"), 1000.0),
    **dict.fromkeys(("ft", "foot", "feet", "'"), 0.3048),
    **dict.fromkeys(("yd", "yds", "yard", "yards"), 0.9144),
    **dict.fromkeys(("mile", "miles"), 1609.344),
    TABLE_INCH: 1.83,
}
_INCHES = ("", "in", "inch", "inches", '"', "''", "”", "′′")
# The game's own measures have no length in metres, but must not pass for a mere note.
UNITS = (*_METRES, "squares", "sq", "hex", "hexes", "spaces", "zones", "units", "paces", "inches", "in", "cm", '"')
_UNIT = r"[^\W\d]+|''|′′|['\"”]"
_BAND = re.compile(rf"(?:{NUMBER}(?:{_UNIT})? ?(?:-|to) ?)?(?P<end>{NUMBER})(?P<unit>{_UNIT})?\.?")
_MONTH = r"(?:jan|feb|m[aä]r|mrz|apr|avr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_DATE = re.compile(
    rf"\d+[-. /]+{_MONTH}.*|{_MONTH}[-. /]+\d.*|\d{{4}}([-/.])\d\d?\1\d\d?(?:[ t].*)?|\d\d?\.\d\d?\.\d\d(?:\d\d)?"
    # Excel rewrites 10/30/60 as 10/30/1960, which would pass for a range.
    r"|(?:(?:0?[1-9]|1[0-2])[-/][0-3]?\d|[0-3]?\d[-/](?:0?[1-9]|1[0-2]))[-/](?:19[3-9]|20[0-4])\d"
)
_DISTANCE = Number(0.1, 1_000_000)


class End(NamedTuple):
    """Where a band ends, as typed."""

    number: str
    unit: str


def read_range(text: str, unit: str, inches: bool) -> Bands:
    """All three bands from one cell. `unit` is the heading's, and with `inches` a bare number is a table inch."""
    if listed := re.fullmatch(r"\[([^\[\]]*)\]( ?[a-z]*)", text):  # a list may start with the minimum
        parts = re.split(r"[,;/]", listed[1])
        text = "/".join(parts[len(parts) == 4 :]) + (listed[2] or (" m" if not (inches or unit) else ""))
    text, unit = _bare(text, unit)
    parts = re.split(r"[/|;\\]", text)
    if len(parts) != 3:
        raise InputError("expected where short, medium and long range end, such as 3-10/30/60")
    ends = [_end(part) for part in parts]

    def closed_from(first: int) -> Bands:
        closing = [""] * first + [ends[-1].unit] * (3 - first)
        return bands([End(end.number, end.unit or closing[at] or unit) for at, end in enumerate(ends)], inches)

    # A closing unit covers as many bands as still rise: all of 1/2/4 km, but one of 100/500/1.2 km.
    for first in (0, 1):
        with suppress(_Falling):
            return closed_from(first)
    return closed_from(2)


def read_end(text: str, unit: str) -> End:
    """One band from a cell of its own."""
    text, unit = _bare(text, unit)
    end = _end(text)
    return End(end.number, end.unit or unit)


def unit_named(text: str) -> str:
    """The unit that a text such as "(in feet)" gives, if it is nothing more."""
    word = text.strip("()[]. ").removeprefix("in ").removeprefix("space ")
    return word if word in UNITS else ""


def bands(ends: Sequence[End], inches: bool) -> Bands:
    ends = [End(end.number, TABLE_INCH) if inches and end.unit in _INCHES else end for end in ends]

    def read(decimal: str) -> Bands:
        short, medium, long = (_metres(end, decimal) for end in ends)
        if not short <= medium <= long:
            raise _Falling("short, medium and long range must not fall")
        return short, medium, long

    return by_either_mark(read, "/".join(map(" ".join, ends)))


class _Falling(InputError):
    pass


def _bare(text: str, unit: str) -> tuple[str, str]:
    """A cell without its notes, and the unit: the one that a note gives, or else the heading's."""
    for note in NOTE.findall(text):
        unit = unit_named(note) or unit
    text = without_notes(text)
    if _DATE.fullmatch(text):
        raise InputError("a spreadsheet turned the range into a date; type it again with its unit, as in 3-10/30/60 m")
    return text, unit


def _end(text: str) -> End:
    if not (band := _BAND.fullmatch(text.strip())):
        raise InputError("expected a distance for each of short, medium and long range, such as 30, 3-10 or 1.5 km")
    return End(band["end"], band["unit"] or "")


def _metres(end: End, decimal: str) -> float:
    if end.unit and end.unit not in _METRES:
        raise InputError(f'"{end.unit}" can\'t be turned into metres; use m, km, feet, yards or miles')
    # To the centimetre, so that a printed band never looks like thousands.
    return _DISTANCE.read(round(number(end.number, decimal) * _METRES.get(end.unit, 1), 2))
