"""Warnings about a formula that is valid, but that a spreadsheet would read in another way."""

from collections.abc import Iterator

from balance.formula.syntax import Node, walk


def list_misreadings(text: str, tree: Node) -> Iterator[str]:
    """`not` takes in the whole sum or comparison after it, where a spreadsheet's NOT stops at its closing bracket."""

    def show(start: int, end: int) -> str:
        return " ".join(text[start:end].split())

    for node in walk(tree):
        if node.form != "unary" or node.word != "not":
            continue
        first = whole = node.parts[0]
        while first.form in ("arithmetic", "comparison"):
            first = first.parts[0]
        if first is not whole and first.word == "(":
            kept = f"NOT({show(whole.start, whole.end)})"
            other = f"({show(node.start, first.end)}) {show(first.end, whole.end)}"
            yield (
                f'"{show(node.start, node.end)}" is read as "{kept}", but a spreadsheet would read it as "{other}". '
                "Write whichever of those you mean."
            )
