"""Weapon lists and characters from other sources. A value is read rightly, or left out with the reason."""

from balance.imports.characters import characters_in, read_characters
from balance.imports.weapons import read_sheet

__all__ = ["characters_in", "read_characters", "read_sheet"]
