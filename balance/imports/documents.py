"""JSON and YAML as plain lists and mappings, and the things that they list."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from balance.errors import InputError
from balance.imports.typed import cell_text, shown

MOST_DEPTH = 50
MOST_VALUES = 1_000_000  # in a YAML file, with its aliases written out

Record = Mapping[str, Any]


class Document(NamedTuple):
    place: str  # such as "line 7"
    value: Any
    fault: str = ""
    keys: tuple[str, ...] = ()  # that it is filed under, from the top: ("pistols", "wasp")


class PastLimit(InputError):
    pass


_TOO_DEEP = f"the file is nested deeper than the limit of {MOST_DEPTH} levels"


def at(value: Any, path: str) -> Any:
    """What lies at a dotted path, or None."""
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: Any, path: str) -> str:
    return cell_text(at(value, path))


def records(value: Any) -> list[dict[str, Any]]:
    """The mappings in a list."""
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def is_foundry(record: Record) -> bool:
    fields = record.get("system") or record.get("data")
    return "_id" in record or "_key" in record or ("type" in record and isinstance(fields, dict))


def foundry_fields(record: Record) -> Any:
    return record.get("system") or record.get("data")  # "data" in older files


def things(documents: Iterable[Document], is_thing: Callable[[Record], bool]) -> Iterator[Document]:
    """The wanted mappings, whatever lists and mappings they are filed in, and their neighbours that have a name."""

    def search(document: Document, depth: int, listed: bool) -> Iterator[Document]:
        place, value, fault, keys = document
        if depth > MOST_DEPTH:
            raise PastLimit(_TOO_DEEP)
        if fault or (isinstance(value, dict) and is_thing(value)):
            yield document
            return
        pairs = value.items() if isinstance(value, dict) else enumerate(value, 1) if isinstance(value, list) else ()
        inner = [(key, each) for key, each in pairs if each and isinstance(each, list | dict)]
        among = any(isinstance(each, dict) and is_thing(each) for _, each in inner)
        found = False
        for key, each in inner:
            step, filed = (f"item {key}", keys) if isinstance(key, int) else (shown(key), (*keys, key))
            for thing in search(Document(f"{place}, {step}".lstrip(", "), each, "", filed), depth + 1, among):
                found = True
                yield thing
        if listed and not found and isinstance(value, dict) and "name" in value:
            yield document

    for document in documents:
        for thing in search(document, 0, False):
            yield thing if thing.place else thing._replace(place="item 1")


def is_json(text: str) -> bool:
    return bool(re.match(r'[\s\[]*+\{\s*+"|\s*+(?:\[\s*+\]|\{\s*+\})\s*+$|(?:\s*+\[){9}', text))


def json_documents(text: str) -> list[Document]:
    """One JSON value, or a Foundry pack with one a line."""
    whole = _json("", text)
    if not whole.fault:
        return [] if at(whole.value, "$$deleted") else [whole]
    lines = [(number, line) for number, line in enumerate(re.split(r"\r\n?|\n", text), 1) if line.strip()]
    if not any(line.startswith('{"') and line.rstrip().endswith("}") for _, line in lines[:20]):
        raise InputError(f"this is not valid JSON: {whole.value}")
    # Foundry saves a change or a deletion by adding a line with the same id.
    each_line = (_json(f"line {number}", line) for number, line in lines)
    latest = {text_at(each.value, "_id") or each.place: each for each in each_line}
    return [each for each in latest.values() if not at(each.value, "$$deleted")]


def _json(place: str, text: str) -> Document:
    try:
        return Document(place, json.loads(text))
    except RecursionError:
        raise PastLimit(_TOO_DEEP) from None
    except ValueError as error:
        return Document(place, str(error), "it is not a whole JSON item")


def yaml_documents(text: str) -> list[Document]:
    """Every scalar stays as typed, so 010 is not octal and No is not false. No tag is obeyed."""
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        values = list(_yaml_values(YAML(typ="base").parse(text)))
    except YAMLError as error:
        line = f"line {mark.line + 1}: " if (mark := getattr(error, "problem_mark", None)) else ""
        raise InputError(
            f"{line}this is not valid YAML: {getattr(error, 'problem', 'it holds a control character')}"
        ) from None
    return [Document(f"document {n}" if values[1:] else "", value) for n, value in enumerate(values, 1)]


def _yaml_values(events: Iterator[Any]) -> Iterator[Any]:
    """Built from the parser's events, so that the limits hold before anything large or deep is made."""
    anchors: dict[str, tuple[Any, int]] = {}
    count = 0

    def build(event: Any, depth: int) -> Any:
        nonlocal count
        kind, before = type(event).__name__, count
        if kind == "AliasEvent" and event.anchor not in anchors:
            raise InputError(f"line {event.start_mark.line + 1}: the alias names nothing that comes before it")
        count += anchors[event.anchor][1] if kind == "AliasEvent" else 1
        if count > MOST_VALUES:
            raise PastLimit(f"with its aliases written out, the file is past the limit of {MOST_VALUES:,} values")
        if depth > MOST_DEPTH:
            raise PastLimit(_TOO_DEEP)
        if kind == "AliasEvent":
            return anchors[event.anchor][0]
        if kind == "ScalarEvent":
            value = None if not event.style and event.value in ("", "~", "null") else event.value
        else:
            parts = []
            while not type(inner := next(events)).__name__.endswith("EndEvent"):
                parts.append(build(inner, depth + 1))
            value = parts if kind == "SequenceStartEvent" else _mapping(parts, event.start_mark.line + 1)
        if event.anchor:
            anchors[event.anchor] = value, count - before
        return value

    for event in events:
        if type(event).__name__ == "DocumentStartEvent":
            yield build(next(events), 0)


def _mapping(parts: list[Any], line: int) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in zip(map(cell_text, parts[::2]), parts[1::2], strict=True):
        if key in mapping:
            raise InputError(f"the mapping at line {line} has the key {shown(key)} twice; rename or delete one")
        mapping[key] = value
    merged = mapping.pop("<<", None)
    for other in records(merged if isinstance(merged, list) else [merged]):
        mapping = other | mapping
    return mapping
