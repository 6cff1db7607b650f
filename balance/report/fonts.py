"""Fonts for names in any script: the chart font first, then those on this computer."""

from functools import cache

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

CHART_FONT = "DejaVu Sans"


@cache
def _read_characters(path: str) -> frozenset[int]:
    try:
        return frozenset(FT2Font(path).get_charmap())
    except (OSError, RuntimeError):  # removed since matplotlib listed it
        return frozenset()


@cache
def find_family_with(character: str) -> str | None:
    """A font family that can draw a character, if any can."""
    if character.isascii() or not character.isprintable():
        return CHART_FONT
    # Last Resort has a box for every character.
    fonts = [
        font for font in font_manager.fontManager.ttflist if "lastresort" not in font.name.lower().replace(" ", "")
    ]
    fonts.sort(key=lambda font: (font.name != CHART_FONT, font.style != "normal", "Sans" not in font.name, font.name))
    return next((font.name for font in fonts if ord(character) in _read_characters(font.fname)), None)


def list_fallbacks(text: str) -> list[str]:
    """The further families that a text needs."""
    return sorted({family for each in set(text) if (family := find_family_with(each)) and family != CHART_FONT})


def warn_of_missing_characters(text: str) -> str:
    """What to tell the user when no font has some of a text's characters, or nothing."""
    lost = [each for each in dict.fromkeys(text) if not find_family_with(each)]
    if not lost:
        return ""
    shown = ", ".join(f"{each} (U+{ord(each):04X})" for each in lost[:3])
    if len(lost) > 3:
        shown += f" and {len(lost) - 3} more"
    return (
        f"No font on this computer has {shown}, so PDFs and plots show boxes there. "
        "Install one that does, such as Noto Sans for that script."
    )
