"""A weapon's name, damage, magazine and fire mode, each from its cell."""

import re

from balance.dice.codes import CodeByRange
from balance.errors import InputError
from balance.kinds import Flag, Text, Whole
from balance.study.sheets.typed import NOTE, NOTHING, NUMBER, by_either_mark, number, without_notes

STUN = "stun-only damage is not modelled"
MELEE = "a melee weapon"

_BOTTOMLESS = (*NOTHING, "unlimited", "infinite", "infinity", "inf", "bottomless", "endless", "∞")
# From the slowest to the fastest.
_MODES = {
    "bolt": r"(?:bolt|pump|lever)(?:action)?|manual",
    "semi": r"semi(?:auto(?:matic)?)?|single(?:shot|fire)?|sa|ss|s",
    "burst": r"(?:\d(?:round|rd|shot))?burst(?:fire)?|bf|b",
    "auto": r"(?:full|fully)?auto(?:matic|fire)?|full|fa|a",
}


def read_name(text: str) -> str:
    if not text.strip():
        raise InputError("the weapon has no name")
    # An apostrophe in front keeps a spreadsheet from running the name as a formula.
    return Text().read(re.sub(r"^'(?=[=+\-@])", "", text.strip()))


def check_type(text: str) -> None:
    if re.fullmatch(r"melee(?: weapons?| combat)?", text):
        raise InputError(MELEE)
    if re.fullmatch(r"stun(?:[ -]only)?", text):
        raise InputError(STUN)


def read_damage(text: str) -> str:
    code = without_notes(text)
    if re.search(r"^str|\bstr(?:ength)?\.? ?\+|\+ ?str", text) or code.startswith("+"):
        raise InputError(f"{MELEE}, whose damage adds to Strength")
    # A note may also tell of a stun setting beside the real damage, as in 5D (stun 4D).
    notes = [note for note in NOTE.findall(text) if not re.search(r"\dd|\b(?:setting|or|no|also)\b", note)]
    if any("stun" in part for part in (code, *notes)):
        raise InputError(STUN)
    if any(re.fullmatch(r". ?[-+x×] ?\d+ ?.", note) for note in notes):
        raise InputError("the note may change the damage; write one die code, such as 4D+2")
    if not re.search(r"\d", code):
        raise InputError("no die code; expected one such as 4D or 4D+2")
    return str(CodeByRange().read(code))


def read_dice(text: str) -> str:
    """Damage from a column where a bare number is known to be dice."""
    return read_damage(re.sub(r"^(\d+)(?:[.,]0+)?$", r"\1d", text))


def add_pips(text: str, dice: str) -> str:
    pips = 0 if text in NOTHING else Whole(-2, 2).read(text.replace(",", "."))
    if pips and not dice.removesuffix("D").isdecimal():
        raise InputError(f"it is not clear how these pips add to {dice}; write the whole code in one cell")
    return f"{dice}{pips:+}" if pips else dice


def read_magazine(text: str) -> int | None:
    count = without_notes(text) or text
    if count in _BOTTOMLESS:
        return None
    shots = Whole(1, 100_000)
    if not (match := re.fullmatch(rf"({NUMBER})(?:shots?|rounds?|rds?\.?|charges?)?", count)):
        raise InputError(f'expected {shots.accepts}, or "unlimited"')
    return by_either_mark(lambda decimal: shots.read(number(match[1], decimal)), count)


def read_fire(text: str) -> str | None:
    """The fire mode or, of several, the fastest."""
    modes = without_notes(text)
    if modes in NOTHING:
        return None
    return max(map(_mode, re.split(r"[/,;+&|]| or | and ", modes)), key=list(_MODES).index)


def read_automatic(text: str) -> str | None:
    """The fire mode from a column of yes and no."""
    if text in NOTHING:
        return None
    return "auto" if Flag().read({"y": "yes", "x": "yes", "1": "yes", "n": "no", "0": "no"}.get(text, text)) else "semi"


def _mode(text: str) -> str:
    for mode, spellings in _MODES.items():
        if re.fullmatch(spellings, re.sub(r"[-_ .]", "", text)):
            return mode
    raise InputError("expected semi, burst, auto or bolt")
