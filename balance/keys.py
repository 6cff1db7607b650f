"""Keys: each is declared once, and validation, help and the manual all read that declaration."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, ClassVar, Self

import numpy as np

from balance.dice.codes import Code
from balance.errors import InputError, at_key, quote_value, suggest_word, within
from balance.kinds import Choice, Flag, Kind, Name, Number, Text, Whole, slugify


@lru_cache(maxsize=4096)
def _read_text(kind: Kind, text: str) -> Any:
    """Every cell of a sweep reads the same few texts."""
    return kind.read(text)


@dataclass(frozen=True)
class Key:
    kind: Kind
    default: Any
    help: str
    ruling: bool = False
    unset: str | None = None  # the word for None, where the key may be left without a value
    options: tuple[Any, ...] = ()  # the values that a player chooses between, where the choice is his

    @property
    def accepts(self) -> str:
        return self.kind.accepts + (f", or {self.unset}" if self.unset else "")

    def unsets(self, value: Any) -> bool:
        return bool(self.unset) and (value is None or slugify(value) in ("none", slugify(self.unset)))

    def doubt(self, name: str, value: Any) -> str:
        """A warning where a reader would take "none" for zero, or nothing."""
        if self.unset in (None, "none") or isinstance(self.kind, Text) or value is None or slugify(value) != "none":
            return ""
        return f'{name} = "none" means {self.unset}, not zero; write "{self.unset}" to say so, or give a figure'

    def read(self, name: str, value: Any) -> Any:
        """Somebody may be called None, so a key that holds a name leaves that word for its reader to look up first."""
        if self.unsets(value) and (value is None or not isinstance(self.kind, Name)):
            return None
        with within(at_key(name, value)):
            return _read_text(self.kind, value) if type(value) is str else self.kind.read(value)

    def show(self, value: Any) -> Any:
        """A value as it stands in a table, in a form that reads back the same."""
        if value is None:
            return self.unset
        return value if isinstance(value, int | float) else str(value)


def key(
    default: Any,
    help: str = "",
    *,
    low: float = 0,
    high: float = 1000,
    choices: Sequence[str] = (),
    ruling: bool = False,
    kind: Kind | None = None,
    unset: str | None = None,
    options: Sequence[Any] = (),
) -> Any:
    """Declare a key that a study can set or sweep.

    The default gives its kind: true or false, a number from `low` to `high`, one of `choices`, or a die code.
    A `ruling` settles something that the rule text leaves open; reports list it.
    `options` are the values that a player may choose between, for best play.
    """
    if isinstance(default, np.generic):
        default = default.item()
    if kind is None:
        by_type = {bool: Flag(), int: Whole(low, high), float: Number(low, high)}
        kind = Choice(tuple(choices)) if choices else by_type.get(type(default), Code(modifier=True, signed=True))
    declared = Key(kind, None, help, ruling, unset or ("none" if default is None else None))
    chosen = tuple(declared.read("an option", each) for each in options)
    return Key(kind, declared.read("the default", default), help, ruling, declared.unset, chosen)


def list_keys(holder: type) -> Mapping[str, Key]:
    """The keys that a class declares or inherits."""
    return _collect_keys(holder)


@cache
def _collect_keys(holder: type) -> Mapping[str, Key]:
    attributes = {name: value for base in reversed(holder.__mro__) for name, value in vars(base).items()}
    return {name: value for name, value in attributes.items() if isinstance(value, Key)}


_defaults: Any = cache(lambda holder: {name: each.default for name, each in _collect_keys(holder).items()})


def refuse_unknown_key(name: str, known: Sequence[str] | Mapping[str, Any]) -> InputError:
    return InputError(f"unknown key {quote_value(name)}. {suggest_word(name, known)}", key=name)


def normalise_keys(table: Any) -> dict[str, Any]:
    """A table with its keys in their one spelling."""
    if not isinstance(table, Mapping):
        raise InputError(f"expected a table of keys, not {quote_value(table)}")
    result: dict[str, Any] = {}
    for name, value in table.items():
        if slugify(name, "_") in result:
            raise InputError(f"{slugify(name, '_')} is given twice")
        result[slugify(name, "_")] = value
    return result


class Keys:
    """A frozen, validated set of values for the keys that its class declares."""

    _derived: ClassVar[tuple[str, ...]] = ()  # further values that `_settle` gives, and that count for equality

    def __init__(self, /, **given: Any) -> None:
        declared = list_keys(type(self))
        values = dict(_defaults(type(self)))
        for name, value in given.items():
            if name not in declared:
                raise refuse_unknown_key(name, declared)
            values[name] = declared[name].read(name, value)
        vars(self).update(values)
        vars(self).update(self._settle())

    @classmethod
    def from_layers(cls, *layers: Mapping[str, Any]) -> Self:
        """From values that were read and settled already. Later layers win."""
        made = object.__new__(cls)
        vars(made).update(_defaults(cls))
        for layer in layers:
            vars(made).update(layer)
        return made

    @classmethod
    def settle(cls, values: Mapping[str, Any]) -> Self:
        """From values that were read already, of which it takes its own. They are checked against each other."""
        made = cls.from_layers({name: values[name] for name in list_keys(cls) if name in values})
        vars(made).update(made._settle())
        return made

    def but(self, /, **changes: Any) -> Self:
        """A copy with some values changed, as they are."""
        return self.from_layers(vars(self), changes)

    def _settle(self) -> dict[str, Any]:
        """Check keys against each other, and return the values of those that follow from others."""
        return {}

    def _list_values(self) -> tuple[Any, ...]:
        return (type(self), *(getattr(self, name) for name in (*list_keys(type(self)), *self._derived)))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} is frozen: {name} can't be set")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Keys) and self._list_values() == other._list_values()

    def __hash__(self) -> int:
        return hash(self._list_values())
