"""The rule files that come with the package. Each holds one rule, and has its name."""

import tomllib
from functools import cache
from pathlib import Path

from balance.house.written import Written, read_rules

BOOKS = Path(__file__).parent / "books"  # what the base games already offer
COPIES = Path(__file__).parent / "copies"  # built-in rules as formulas, for a designer to start from


@cache
def shelved(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


@cache
def read_shelved(path: Path) -> Written:
    (written,) = read_rules(tomllib.loads(path.read_text(encoding="utf-8"))["rules"])
    return written
