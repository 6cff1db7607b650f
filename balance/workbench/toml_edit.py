"""Edit a valid TOML text, leaving its comments, order and layout as they were. Each edit returns the new text."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from balance.workbench.outline import Address, Outline, Span, TomlNode


def format_toml(value: Any) -> str:
    """Return a value as TOML, on one line."""
    if isinstance(value, Mapping):
        pairs = ", ".join(f"{_format_key((name,))} = {format_toml(each)}" for name, each in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(format_toml, value))}]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")


def _format_key(address: Address) -> str:
    """Return an address as a dotted key, without its list indexes."""
    names = (name for name in address if isinstance(name, str))
    return ".".join(name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else format_toml(name) for name in names)


def _is_under(node: TomlNode, address: Address) -> bool:
    """Whether the node is at this address or inside it."""
    return node.address[: len(address)] == address


def _replace_spans(text: str, changes: Iterable[tuple[Span, str]]) -> str:
    """Replace each span with its new text, last first so that the earlier positions stay valid."""
    for span, new in sorted(changes, reverse=True):
        text = text[: span.start] + new + text[span.end :]
    return text


def _insert_lines(text: str, place: int, lines: str) -> str:
    """Insert whole lines at a position where a line ends, or at the top of the text."""
    before, after = text[:place], text[place:]
    if not before:
        return lines.lstrip("\n") + ("\n" if after.strip() and after[0] != "\n" else "") + after
    return before + ("" if before.endswith("\n") else "\n") + lines + after


def _find_node(outline: Outline, address: Address) -> TomlNode | None:
    return next((node for node in outline.list_nodes() if node.address == address), None)


def _find_container(outline: Outline, address: Address) -> TomlNode:
    """Return the innermost section, array or inline table in which this address would be written."""
    around = (
        node for node in outline.list_nodes() if node.address == address[: min(len(node.address), len(address) - 1)]
    )
    return max(around, key=lambda node: len(node.address))


def _find_outermost(outline: Outline, address: Address) -> list[TomlNode]:
    """Return the outermost nodes at or under an address, in the text's order. A table may be in several places."""
    found: list[TomlNode] = []
    waiting = list(outline.sections)
    for node in waiting:
        if _is_under(node, address):
            found.append(node)
        else:
            waiting.extend(node.inside)
    return sorted(found, key=lambda node: node.whole)


def _append_in_brackets(text: str, container: TomlNode, new: str) -> str:
    """Add an item to an array, or a pair to an inline table, following its layout."""
    if not container.inside:
        if text[container.value.start] == "{":
            return _replace_spans(text, [(container.value, f"{{ {new} }}")])
        return _replace_spans(text, [(Span(container.value.start + 1, container.value.start + 1), new)])
    last = container.inside[-1].whole
    indent = text[text.rfind("\n", 0, last.start) + 1 : last.start]
    # If the last one has a line to itself, so does the new one.
    if not indent.strip() and (rest := re.compile(r"[ \t]*(,?)[ \t]*(#.*)?\n").match(text, last.end)):
        comma = (Span(last.end, last.end), "" if rest[1] else ",")
        return _replace_spans(text, [comma, (Span(rest.end(), rest.end()), f"{indent}{new},\n")])
    return _replace_spans(text, [(Span(last.end, last.end), f", {new}")])


def _add_section(outline: Outline, address: Address, heading: str, table: Mapping[str, Any]) -> str:
    """Add a section after the last of those whose addresses have most in common with its own."""
    related = next(
        sections
        for length in range(len(address), -1, -1)
        if (sections := [each for each in outline.sections if _is_under(each, address[:length])])
    )
    lines = "".join(f"{_format_key((name,))} = {format_toml(value)}\n" for name, value in table.items())
    return _insert_lines(outline.text, related[-1].whole.end, f"\n{heading}\n{lines}")


def set_value(text: str, address: Address, value: Any) -> str:
    """Set the value at an address, replacing whatever is there."""
    outline = Outline(text)
    if (node := _find_node(outline, address)) and node.kind != "section":
        return _replace_spans(text, [(node.value, format_toml(value))])
    if _find_outermost(outline, address):
        return set_value(remove(text, address), address, value)
    container = _find_container(outline, address)
    pair = f"{_format_key(address[len(container.address) :])} = {format_toml(value)}"
    if container.kind != "section":
        return _append_in_brackets(text, container, pair)
    parent = address[:-1]
    is_new = parent != container.address and not any(_is_under(each, parent) for each in container.inside)
    # Dotted keys suit a variant, but may not add to a table that has headings under it.
    if is_new and ("variant" not in parent[::2] or _find_outermost(outline, address[: len(container.address) + 1])):
        return _add_section(outline, parent, f"[{_format_key(parent)}]", {str(address[-1]): value})
    return _insert_lines(text, container.whole.end, pair + "\n")


def add_table(text: str, address: Address, table: Mapping[str, Any]) -> str:
    """Add a table, under a heading of its own if it can have one."""
    outline = Outline(text)
    if _find_container(outline, address).kind != "section" or _find_outermost(outline, address):
        return set_value(text, address, table)
    return _add_section(outline, address, f"[{_format_key(address)}]", table)


def append_item(text: str, address: Address, item: Any) -> str:
    """Add an item to the end of a list. Unless the list is already written in brackets, the item must be a table."""
    outline = Outline(text)
    if node := _find_node(outline, address):
        return _append_in_brackets(text, node, format_toml(item))
    if _find_container(outline, address).kind != "section":
        return set_value(text, address, [item])
    return _add_section(outline, address, f"[[{_format_key(address)}]]", item)


def remove(text: str, address: Address) -> str:
    """Remove everything at or under an address."""
    outline = Outline(text)
    nodes = _find_outermost(outline, address)
    in_sections = {id(pair) for section in outline.sections for pair in section.inside}
    for node in reversed(nodes):
        start, end = node.whole
        if node.kind == "section":
            if text.endswith("\n\n", 0, start):  # the blank line above a heading goes with it
                start -= 1
        elif id(node) not in in_sections:
            start, end = _extend_over_comma(text, node.whole)
        text = text[:start] + text[end:]
    return text


def _extend_over_comma(text: str, span: Span) -> Span:
    """Widen the span of something in brackets to cover its comma, and its whole line if it is alone there."""
    line = text.rfind("\n", 0, span.start) + 1
    if comma := re.compile(r"(?:\s|#.*\n)*,[ \t]*").match(text, span.end):
        alone = not text[line : span.start].strip() and re.compile(r"(#.*)?\n").match(text, comma.end())
        return Span(line, alone.end()) if alone else Span(span.start, comma.end())
    before = text[line : span.start].rstrip()
    return Span(line + len(before) - 1, span.end) if before.endswith(",") else span


def rename_keys(text: str, matches: Callable[[Address], bool], name: str) -> str:
    """Give a new name to every key whose address `matches` accepts."""
    return _replace_spans(text, [(span, _format_key((name,))) for at, span in Outline(text).names if matches(at)])


def move_up(text: str, address: Address) -> str:
    """Swap an item of a list with the one before it."""
    outline = Outline(text if text.endswith("\n") else text + "\n")
    both = (_find_outermost(outline, (*address[:-1], int(address[-1]) - back)) for back in (1, 0))
    first, second = (Span(nodes[0].whole.start, nodes[-1].whole.end) for nodes in both)
    return _replace_spans(outline.text, [(first, outline.text[slice(*second)]), (second, outline.text[slice(*first)])])
