"""Changes to a valid TOML text that leave its comments, order and layout as they were."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from balance.workbench.outline import Address, Node, Outline, Span


def written(value: Any) -> str:
    if isinstance(value, Mapping):
        pairs = ", ".join(f"{_dotted((name,))} = {written(each)}" for name, each in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(written, value))}]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")


def _dotted(address: Address) -> str:
    names = (name for name in address if isinstance(name, str))
    return ".".join(name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else written(name) for name in names)


def _under(node: Node, address: Address) -> bool:
    return node.address[: len(address)] == address


def _spliced(text: str, changes: Iterable[tuple[Span, str]]) -> str:
    for span, new in sorted(changes, reverse=True):
        text = text[: span.start] + new + text[span.end :]
    return text


def _after_line(text: str, place: int, lines: str) -> str:
    before, after = text[:place], text[place:]
    if not before:
        return lines.lstrip("\n") + ("\n" if after.strip() and after[0] != "\n" else "") + after
    return before + ("" if before.endswith("\n") else "\n") + lines + after


def _find(outline: Outline, address: Address) -> Node | None:
    return next((node for node in outline.nodes() if node.address == address), None)


def _holder(outline: Outline, address: Address) -> Node:
    """The innermost section or brackets that the address would be written in."""
    around = (node for node in outline.nodes() if node.address == address[: min(len(node.address), len(address) - 1)])
    return max(around, key=lambda node: len(node.address))


def _outermost(outline: Outline, address: Address) -> list[Node]:
    found: list[Node] = []
    waiting = list(outline.sections)
    for node in waiting:
        (found.append(node) if _under(node, address) else waiting.extend(node.inside))
    return sorted(found, key=lambda node: node.whole)


def _in_brackets(text: str, holder: Node, new: str) -> str:
    if not holder.inside:
        if text[holder.value.start] == "{":
            return _spliced(text, [(holder.value, f"{{ {new} }}")])
        return _spliced(text, [(Span(holder.value.start + 1, holder.value.start + 1), new)])
    last = holder.inside[-1].whole
    indent = text[text.rfind("\n", 0, last.start) + 1 : last.start]
    if not indent.strip() and (rest := re.compile(r"[ \t]*(,?)[ \t]*(#.*)?\n").match(text, last.end)):  # one a line
        comma = (Span(last.end, last.end), "" if rest[1] else ",")
        return _spliced(text, [comma, (Span(rest.end(), rest.end()), f"{indent}{new},\n")])
    return _spliced(text, [(Span(last.end, last.end), f", {new}")])


def _with_section(outline: Outline, address: Address, heading: str, table: Mapping[str, Any]) -> str:
    """After the sections that it has most in common with."""
    kin = next(
        sections
        for length in range(len(address), -1, -1)
        if (sections := [each for each in outline.sections if _under(each, address[:length])])
    )
    lines = "".join(f"{_dotted((name,))} = {written(value)}\n" for name, value in table.items())
    return _after_line(outline.text, kin[-1].whole.end, f"\n{heading}\n{lines}")


def with_value(text: str, address: Address, value: Any) -> str:
    outline = Outline(text)
    if (node := _find(outline, address)) and node.kind != "section":
        return _spliced(text, [(node.value, written(value))])
    if _outermost(outline, address):
        return with_value(without(text, address), address, value)
    holder = _holder(outline, address)
    pair = f"{_dotted(address[len(holder.address) :])} = {written(value)}"
    if holder.kind != "section":
        return _in_brackets(text, holder, pair)
    parent = address[:-1]
    is_new = parent != holder.address and not any(_under(each, parent) for each in holder.inside)
    # Dotted keys suit a variant, but may not add to a table that has headings under it.
    if is_new and ("variant" not in parent[::2] or _outermost(outline, address[: len(holder.address) + 1])):
        return _with_section(outline, parent, f"[{_dotted(parent)}]", {str(address[-1]): value})
    return _after_line(text, holder.whole.end, pair + "\n")


def with_table(text: str, address: Address, table: Mapping[str, Any]) -> str:
    """A new table, under a heading of its own where it can have one."""
    outline = Outline(text)
    if _holder(outline, address).kind != "section" or _outermost(outline, address):
        return with_value(text, address, table)
    return _with_section(outline, address, f"[{_dotted(address)}]", table)


def with_item(text: str, address: Address, item: Any) -> str:
    """One more at the end of a list. Where the text has no such list yet, the item is a table."""
    outline = Outline(text)
    if node := _find(outline, address):
        return _in_brackets(text, node, written(item))
    if _holder(outline, address).kind != "section":
        return with_value(text, address, [item])
    return _with_section(outline, address, f"[[{_dotted(address)}]]", item)


def without(text: str, address: Address) -> str:
    outline = Outline(text)
    nodes = _outermost(outline, address)
    in_sections = {id(pair) for section in outline.sections for pair in section.inside}
    for node in reversed(nodes):
        start, end = node.whole
        if node.kind == "section":
            start -= text.endswith("\n\n", 0, start)
        elif id(node) not in in_sections:
            start, end = _with_its_comma(text, node.whole)
        text = text[:start] + text[end:]
    return text


def _with_its_comma(text: str, span: Span) -> Span:
    line = text.rfind("\n", 0, span.start) + 1
    if comma := re.compile(r"(?:\s|#.*\n)*,[ \t]*").match(text, span.end):
        alone = not text[line : span.start].strip() and re.compile(r"(#.*)?\n").match(text, comma.end())
        return Span(line, alone.end()) if alone else Span(span.start, comma.end())
    before = text[line : span.start].rstrip()
    return Span(line + len(before) - 1, span.end) if before.endswith(",") else span


def renamed(text: str, is_meant: Callable[[Address], bool], name: str) -> str:
    return _spliced(text, [(span, _dotted((name,))) for at, span in Outline(text).names if is_meant(at)])


def raised(text: str, address: Address) -> str:
    """An item of a list, changed round with the one before it."""
    outline = Outline(text if text.endswith("\n") else text + "\n")
    both = (_outermost(outline, (*address[:-1], int(address[-1]) - back)) for back in (1, 0))
    first, second = (Span(nodes[0].whole.start, nodes[-1].whole.end) for nodes in both)
    return _spliced(outline.text, [(first, outline.text[slice(*second)]), (second, outline.text[slice(*first)])])
