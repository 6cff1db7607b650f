"""The form's edits, made in the study's text, with the changes elsewhere that each calls for."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from typing import Any

from balance.errors import InputError, quoted
from balance.kinds import slug
from balance.study.keypaths import SIDES
from balance.workbench import toml_edit
from balance.workbench.cards import Edit
from balance.workbench.outline import Address
from balance.workbench.table import Table, value_at

_BARE = re.compile(r"true|false|0|-?[1-9]\d{0,18}|-?(0|[1-9]\d{0,9})\.\d{0,3}[1-9]")
# By what is renamed, the keys whose values name it.
_MENTIONS = {"variant": ("baseline", "variant", "minus", "ratio_to"), "rules": ("rule",), "tactics": ("tactics",)}


def edited(text: str, edits: Iterable[Edit]) -> str:
    try:
        astray = _focus_astray(text)
        for each in edits:
            text = _made(text, each["do"], tuple(each["address"]), each.get("value"))
        # The focus only says which situation comes first, so it gives way when a sweep loses that situation.
        for address in _focus_astray(text) - astray:
            text = toml_edit.without(text, address)
    except (tomllib.TOMLDecodeError, LookupError, RecursionError):
        raise InputError("The form can't make that change in this text; make it in the study's text instead.") from None
    return text


def _typed(value: Any) -> Any:
    """Numbers and flags go without quotes, as a person would write them in the file."""
    if isinstance(value, list):
        return [_typed(each) for each in value]
    return tomllib.loads(f"value = {value}")["value"] if _BARE.fullmatch(value := value.strip()) else value


def _value(text: str, address: Address) -> Any:
    return value_at(tomllib.loads(text), address)


def _made(text: str, do: str, address: Address, value: Any) -> str:
    if do == "add":
        if isinstance(lone := _value(text, address), dict):  # [variant], where [[variant]] is needed for a second
            text = toml_edit.with_item(toml_edit.without(text, address), address, lone)
        return toml_edit.with_item(text, address, _typed(value) if isinstance(value, str) else value)
    if do == "raise":
        return toml_edit.raised(text, address)
    if do == "rename":
        return _renamed(text, address, value)
    if do == "table":
        return toml_edit.with_table(text, address, value)
    before = _variants_name(text, address)
    if do == "remove":
        text = toml_edit.without(text, address)
    else:
        text = toml_edit.with_value(text, address, _typed(value) if do == "type" else value)
    if before and (after := _variants_name(text, address)):
        text = _mentions_changed(text, _MENTIONS["variant"], before, after)
    return text


def _variants_name(text: str, address: Address) -> str | None:
    """The name of the variant whose `name` or `rule` is at the address, unless another has it too."""
    if len(address) < 3 or slug(address[-3]) != "variant" or slug(address[-1]) not in ("name", "rule"):
        return None
    names = [str(each.get("name", each.get("rule"))) for each in map(Table, _value(text, address[:-2]) or ())]
    own = names[int(address[-2])]
    return own if [*map(str.casefold, names)].count(own.casefold()) == 1 else None


def _leaves(value: Any, address: Address = ()) -> Iterator[tuple[Address, Any]]:
    if isinstance(value, dict | list):
        for step, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(each, (*address, step))
    else:
        yield address, value


def _mentions_changed(text: str, keys: Iterable[str], old: str, new: str) -> str:
    for address, value in _leaves(tomllib.loads(text)) if old != new else ():
        key = next(step for step in reversed(address) if isinstance(step, str))
        if slug(key, "_") in keys and slug(value) == slug(old):
            text = toml_edit.with_value(text, address, new)
    return text


def _renamed(text: str, address: Address, name: str) -> str:
    *holder, old = address
    if not name or any(slug(each) == slug(name) for each in _value(text, tuple(holder)) or () if each != old):
        raise InputError(f"{quoted(name)} is taken; choose another name." if name else "A name can't be empty.")
    kind = slug(holder[-1])
    if kind in SIDES or isinstance(holder[-1], int):
        # A fighter is also named in variants, checks and the focus; a chart's column is in all its rows.
        same = (
            (lambda at: at[-2:] == address[-2:])
            if kind in SIDES
            else (lambda at: at[:-2] == address[:-2] and at[-1] == old)
        )
        text = toml_edit.renamed(text, same, name)
        for at, value in _leaves(tomllib.loads(text)):
            if str(at[-1]) in ("metric", "per", "change_along") and str(value).startswith(f"{kind}.{old}."):
                text = toml_edit.with_value(text, at, value.replace(f".{old}.", f".{name}.", 1))
        return _mentions_changed(text, ("targeting",) * (kind in SIDES), str(old), name)
    text = toml_edit.renamed(text, lambda at: at == address, name)
    unnamed = [each for each in Table(tomllib.loads(text)).tables("variant") if "name" not in each]
    if kind == "rules" and any(slug(each.get("rule")) == slug(old) for each in unnamed):
        text = _mentions_changed(text, _MENTIONS["variant"], str(old), slug(name))
    return _mentions_changed(text, _MENTIONS.get(kind, ()), str(old), name)


def _focus_astray(text: str) -> set[Address]:
    """The keys of a focus whose values are in no sweep."""
    study, astray = Table(tomllib.loads(text)), set[Address]()
    for part in study.tables("part") or [study]:
        holders = [each.table("scenario") for each in (study, part)] + study.tables("variant") + part.tables("variant")
        given = [leaf for holder in holders for leaf in _leaves(holder.typed)]
        swept = {(_dotted(at), slug(value)) for at, value in given if isinstance(at[-1], int) or slug(value) == "all"}
        for at, value in _leaves(part.table("focus").typed):
            if not {(_dotted(at), slug(value)), (_dotted(at), "all")} & swept:
                astray.add((*part.at("focus"), *at))
    return astray


def _dotted(address: Address) -> str:
    return slug(".".join(step for step in address if isinstance(step, str)))
