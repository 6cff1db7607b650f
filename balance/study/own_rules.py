"""The rules that a study writes for itself, and the file that it includes."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from balance.errors import InputError, quoted, within
from balance.files import read_text
from balance.house.written import read_rules
from balance.keys import spelled, unknown_key
from balance.study.rulebook import Entry, Rulebook, written_entry
from balance.study.tactics import BUILT_IN_LISTS, Tactic, read_lists
from balance.study.toml_text import MOST_BYTES, parsed, tidied


def _entries(tables: Any) -> list[Entry]:
    return [written_entry(each) for each in read_rules({} if tables is None else tables)]


@dataclass(frozen=True)
class Included:
    """Another file's rules and tactics. The study's own hide those of the same name."""

    path: Path | None = None
    rules: list[Entry] = field(default_factory=list)
    tactics: Any = None  # as written, since they may name the study's rules

    @classmethod
    def read(cls, path: Path, of_a_study: Collection[str]) -> "Included":
        """The file may be a whole study, and keeps those other keys to itself."""
        with within(f"include: {path}"):
            table = spelled(parsed(tidied(read_text(path, MOST_BYTES))))
            if "include" in table:
                raise InputError(f"it includes {quoted(table['include'])}, but an included file includes no others")
            if unknown := [name for name in table if name not in of_a_study]:
                raise unknown_key(unknown[0], list(of_a_study))
            if not (table.get("rules") or table.get("tactics")):
                raise InputError("it has no [rules.NAME] or [[tactics.NAME]] to bring in")
            return cls(path, _entries(table.get("rules")), table.get("tactics"))

    def rulebook(self, own: Any) -> Rulebook:
        return Rulebook([*self.rules, *_entries(own)])

    def lists(self, own: Any, rulebook: Rulebook) -> Mapping[str, tuple[Tactic, ...]]:
        ours = read_lists(own or {}, rulebook)
        with within(f"include: {self.path}"):
            theirs = read_lists(self.tactics or {}, rulebook)
        # A later list hides an earlier one of the same name.
        return dict(
            {name.casefold(): (name, lines) for name, lines in (BUILT_IN_LISTS | theirs | ours).items()}.values()
        )
