"""Where each table, key and value stands in a valid TOML text, so that one can be changed and the rest left alone.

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
_PLAIN = re.compile(rf"{_STRING}|[^,\]}}#\n]*[^,\]}}#\s]")
_GAP = re.compile(r"(?:\s|#.*)*")
_REST_OF_LINE = re.compile(r".*\n?")


class Span(NamedTuple):
    start: int
    end: int


@dataclass
class Node:
    """A section is a heading and its lines, a pair `key = value`, and an item one of an array's values."""

    kind: Literal["section", "pair", "item"]
    address: Address
    whole: Span  # for a section or one of its pairs, to the end of the last line
    value: Span = Span(0, 0)  # noqa: RUF009
    inside: list["Node"] = field(default_factory=list)


class Outline:
    def __init__(self, text: str) -> None:
        self.text = text
        self.names: list[tuple[Address, Span]] = []  # each place where a key's name is written
        self.sections = [Node("section", (), Span(0, 0))]
        self._counts: dict[Address, int] = {}
        self._at = 0
        while self._take(_GAP).end < len(text):
            start = text.rfind("\n", 0, self._at) + 1
            if text[self._at] == "[":
                self.sections.append(Node("section", self._heading(), Span(start, start)))
                end = self._take(_REST_OF_LINE).end
            else:
                self.sections[-1].inside.append(pair := self._pair(self.sections[-1].address))
                pair.whole = Span(start, end := self._take(_REST_OF_LINE).end)
            self.sections[-1].whole = Span(self.sections[-1].whole.start, end)

    def nodes(self) -> list[Node]:
        """Outermost first."""
        found = list(self.sections)
        for node in found:
            found.extend(node.inside)
        return found

    def _take(self, pattern: re.Pattern[str], group: int = 0) -> Span:
        match = pattern.match(self.text, self._at)
        assert match
        self._at = match.end()
        return Span(*match.span(group))

    def _skip(self, letter: str) -> bool:
        found = self.text.startswith(letter, self._at)
        self._at += len(letter) * found
        return found

    def _dotted(self, address: Address) -> Address:
        while True:
            span = self._take(_NAME, 1)
            name = self.text[slice(*span)]
            address += (tomllib.loads(f"name = {name}")["name"] if name[0] in "\"'" else name,)
            self.names.append((address, span))
            if not self._skip("."):
                return address
            if address in self._counts:
                address += (self._counts[address] - 1,)

    def _heading(self) -> Address:
        self._at += 1
        if not self._skip("["):
            return self._dotted(())
        address = self._dotted(())
        self._counts[address] = self._counts.get(address, 0) + 1
        return (*address, self._counts[address] - 1)

    def _pair(self, holder: Address) -> Node:
        start, address = self._at, self._dotted(holder)
        self._skip("=")
        self._take(_GAP)
        return self._value("pair", address, start)

    def _value(self, kind: Literal["pair", "item"], address: Address, start: int) -> Node:
        begins, inside = self._at, list[Node]()
        if closing := "]" if self._skip("[") else "}" if self._skip("{") else "":
            while self._take(_GAP) and not self._skip(closing):
                if self._skip(","):
                    continue
                is_table = closing == "}"
                inside.append(
                    self._pair(address) if is_table else self._value("item", (*address, len(inside)), self._at)
                )
        else:
            self._take(_PLAIN)
        return Node(kind, address, Span(start, self._at), Span(begins, self._at), inside)
