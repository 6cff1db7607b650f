"""A table of a study as it was typed, right or wrong, that knows its own address."""

from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any

from balance.kinds import slug
from balance.workbench.outline import Address


class Table(Mapping[str, Any]):
    """Keys are looked up in their one spelling. Whatever is not a table is an empty one."""

    def __init__(self, value: Any, address: Address = ()) -> None:
        self.address, self.is_given = address, isinstance(value, dict)
        self.typed: dict[str, Any] = value if self.is_given else {}
        self._spellings = {slug(name, "_"): name for name in self.typed}

    def __getitem__(self, name: str) -> Any:
        return self.typed[self._spellings[name]]

    def __iter__(self) -> Iterator[str]:
        return iter(self._spellings)

    def __len__(self) -> int:
        return len(self._spellings)

    def at(self, name: str) -> Address:
        return (*self.address, self._spellings.get(name, name))

    def table(self, name: str) -> "Table":
        return Table(self.get(name), self.at(name))

    def tables(self, name: str) -> list["Table"]:
        """Those of a list such as [[variant]], which may also be written as one [variant]."""
        value = self.get(name)
        if isinstance(value, list):
            return [Table(each, (*self.at(name), place)) for place, each in enumerate(value) if isinstance(each, dict)]
        return [self.table(name)] if isinstance(value, dict) else []

    def named(self) -> dict[str, "Table"]:
        """The tables inside it, such as fighters, by their names as typed."""
        return {name: Table(each, (*self.address, name)) for name, each in self.typed.items() if isinstance(each, dict)}

    def inner(self) -> list[str]:
        """The keys that hold tables."""
        return [name for name, value in self.items() if isinstance(value, dict)]


def fresh_name(name: str, taken: Any, joint: str = " ") -> str:
    known = {slug(each) for each in taken}
    return next(
        each for number in count(1) if slug(each := f"{name}{joint}{number}" if number > 1 else name) not in known
    )


def value_at(value: Any, address: Address) -> Any:
    try:
        for step in address:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value
