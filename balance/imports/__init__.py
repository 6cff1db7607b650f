"""Read weapon lists and characters from other sources. A value that is unclear is left out, with the reason."""

from balance.imports.characters import parse_characters, read_characters
from balance.imports.weapons import read_sheet

__all__ = ["parse_characters", "read_characters", "read_sheet"]
