"""The rules that a study writes for itself, and the file that it includes."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from balance.errors import InputError, quote_value, within
from balance.files import read_text
from balance.games.common.trait_definition import TraitDefinition
from balance.keys import normalise_keys, refuse_unknown_key
from balance.study.rulebook import Rulebook, RuleEntry, define_entry, read_definitions
from balance.study.tactics import Tactic, read_built_in_lists, read_lists
from balance.study.toml_text import MOST_BYTES, normalise_newlines, parse_toml
from balance.study.traits import TraitBook, read_own_traits


def _read_entries(tables: Any) -> list[RuleEntry]:
    return [define_entry(each) for each in read_definitions({} if tables is None else tables)]


@dataclass(frozen=True)
class Included:
    """Another file's rules, traits and tactics. The study's own hide those of the same name."""

    path: Path | None = None
    rules: list[RuleEntry] = field(default_factory=list)
    tactics: Any = None  # as written, since they may name the study's rules
    traits: list[TraitDefinition] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path, of_a_study: Collection[str]) -> "Included":
        """The file may be a whole study, and keeps those other keys to itself."""
        with within(f"include: {path}"):
            table = normalise_keys(parse_toml(normalise_newlines(read_text(path, MOST_BYTES))))
            if "include" in table:
                raise InputError(
                    f"it includes {quote_value(table['include'])}, but an included file includes no others"
                )
            if unknown := [name for name in table if name not in of_a_study]:
                raise refuse_unknown_key(unknown[0], list(of_a_study))
            if not (table.get("rules") or table.get("tactics") or table.get("traits")):
                raise InputError("it has no [rules.NAME], [traits.NAME] or [[tactics.NAME]] to bring in")
            return cls(
                path, _read_entries(table.get("rules")), table.get("tactics"), read_own_traits(table.get("traits"))
            )

    def make_trait_book(self, own: Any) -> TraitBook:
        return TraitBook([*self.traits, *read_own_traits(own)])

    def make_rulebook(self, own: Any) -> Rulebook:
        return Rulebook([*self.rules, *_read_entries(own)])

    def read_lists(self, own: Any, rulebook: Rulebook) -> Mapping[str, tuple[Tactic, ...]]:
        ours = read_lists(own or {}, rulebook)
        with within(f"include: {self.path}"):
            theirs = read_lists(self.tactics or {}, rulebook)
        # A later list hides an earlier one of the same name.
        return dict(
            {name.casefold(): (name, lines) for name, lines in (read_built_in_lists() | theirs | ours).items()}.values()
        )
