"""Locate each table, key and value in a valid TOML text, so that one can be changed and the rest left alone.

tomlkit is not used for this because it gathers scattered [[tables]] together, away from their comments, and adds a
table to one made by dotted keys under the wrong heading.
"""

import re
import tomllib
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Address = tuple[str | int, ...]  # such as ("variant", 0, "rule")

_STRING = r'''"""(?:\\[\s\S]|[^\\])*?"{3,5}|\'\'\'[\s\S]*?\'{3,5}|"(?:\\.|[^"\\])*"|'[^']*\''''
_NAME = re.compile(rf"[ \t]*({_STRING}|[\w-]+)[ \t]*")
_SCALAR = re.compile(rf"{_STRING}|[^,\]}}#\n]*[^,\]}}#\s]")
_GAP = re.compile(r"(?:\s|#.*)*")
_REST_OF_LINE = re.compile(r".*\n?")


class Span(NamedTuple):
    """The part of a text from `start` up to, but not including, `end`."""

    start: int
    end: int


@dataclass
class TomlNode:
    """A "section" (a heading and its lines), a "pair" (`key = value`) or an "item" (one value of an array)."""

    kind: Literal["section", "pair", "item"]
    address: Address
    whole: Span  # for a section or one of its pairs, to the end of the last line
    value: Span = Span(0, 0)  # noqa: RUF009
    inside: list["TomlNode"] = field(default_factory=list)


class Outline:
    """The sections of a TOML text, each with its pairs. The first holds the pairs that come before any heading."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.names: list[tuple[Address, Span]] = []  # each place where a key's name is written
        self.sections = [TomlNode("section", (), Span(0, 0))]
        self._counts: dict[Address, int] = {}  # how many [[tables]] each address has had so far
        self._at = 0  # the position of the next character to parse
        while self._consume(_GAP).end < len(text):
            start = text.rfind("\n", 0, self._at) + 1
            if text[self._at] == "[":
                self.sections.append(TomlNode("section", self._parse_heading(), Span(start, start)))
                end = self._consume(_REST_OF_LINE).end
            else:
                self.sections[-1].inside.append(pair := self._parse_pair(self.sections[-1].address))
                pair.whole = Span(start, end := self._consume(_REST_OF_LINE).end)
            self.sections[-1].whole = Span(self.sections[-1].whole.start, end)

    def list_nodes(self) -> list[TomlNode]:
        """Return every node, breadth first, so that each comes before those inside it."""
        found = list(self.sections)
        for node in found:
            found.extend(node.inside)
        return found

    def _consume(self, pattern: re.Pattern[str], group: int = 0) -> Span:
        """Move past a pattern that must match here, and return the span of one of its groups."""
        match = pattern.match(self.text, self._at)
        assert match
        self._at = match.end()
        return Span(*match.span(group))

    def _accept(self, letter: str) -> bool:
        """Move past this character if it comes next, and return whether it did."""
        found = self.text.startswith(letter, self._at)
        if found:
            self._at += len(letter)
        return found

    def _parse_key(self, address: Address) -> Address:
        """Parse a key, which may be dotted, and return `address` extended by it."""
        while True:
            span = self._consume(_NAME, 1)
            name = self.text[slice(*span)]
            address += (tomllib.loads(f"name = {name}")["name"] if name[0] in "\"'" else name,)
            self.names.append((address, span))
            if not self._accept("."):
                return address
            if address in self._counts:
                address += (self._counts[address] - 1,)

    def _parse_heading(self) -> Address:
        """Parse `[table]` or `[[table]]` up to its closing bracket, and return the table's address."""
        self._at += 1
        if not self._accept("["):
            return self._parse_key(())
        address = self._parse_key(())
        self._counts[address] = self._counts.get(address, 0) + 1
        return (*address, self._counts[address] - 1)

    def _parse_pair(self, parent: Address) -> TomlNode:
        start, address = self._at, self._parse_key(parent)
        self._accept("=")
        self._consume(_GAP)
        return self._parse_value("pair", address, start)

    def _parse_value(self, kind: Literal["pair", "item"], address: Address, start: int) -> TomlNode:
        """Parse a value, with all that an array or inline table holds. `start` is where its pair or item starts."""
        begins, inside = self._at, list[TomlNode]()
        closing = ""
        if self._accept("["):
            closing = "]"
        elif self._accept("{"):
            closing = "}"
        if closing:
            while self._consume(_GAP) and not self._accept(closing):
                if self._accept(","):
                    continue
                if closing == "}":
                    inside.append(self._parse_pair(address))
                else:
                    inside.append(self._parse_value("item", (*address, len(inside)), self._at))
        else:
            self._consume(_SCALAR)
        return TomlNode(kind, address, Span(start, self._at), Span(begins, self._at), inside)
