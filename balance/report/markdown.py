"""A document's answer and main tables as Markdown, for a forum or a pull request."""

import re
from collections.abc import Iterator, Sequence

from balance.report.document import Block, Document, Entry, Explorer, Heading, Listing, Paragraph, Points, Table

SIGNATURE = "Made with balance"
_MARKUP = re.compile(
    r"""[\\`*\[\]<>|&~$#@^]
    | (?<![^\W_])_ | _(?![^\W_])      # an underscore inside a word is only an underscore
    | :(?=\S) | (?<=www)\.            # addresses and emoji
    | ^[-+=](?![\d.]) """,
    re.VERBOSE,
)


def as_markdown(document: Document, run: str) -> str:
    """`run` says how the study was run."""
    body = [text for block in _brief(document.blocks) if (text := _block(block))]
    return "\n\n".join([f"# {_text(document.title)}", *body, f"{SIGNATURE}: {_text(run)}"]) + "\n"


def _brief(blocks: Sequence[Block]) -> Iterator[Block]:
    wanted = True
    for block in blocks:
        wanted = block.brief if isinstance(block, Heading) else wanted
        if isinstance(block, Explorer):
            yield from () if block.folded else block.blocks
        elif wanted:
            yield block


def _text(text: str) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"^(\d+)(?=[.)]( |$))", r"\1\\", escaped)  # or it would start a list


def _block(block: Block) -> str:
    match block:
        case Heading():
            return f"{'#' * (block.level + 1)} {_text(block.text)}"
        case Paragraph():
            return _text(block.text)
        case Points():
            return "\n".join(f"- {_text(point)}" for point in block.points)
        case Table() if not block.folded:
            return _table(block)
        case Listing():
            fence = "```" + "`" * max(map(len, re.findall("`+", block.text)), default=0)
            return f"{fence}\n{block.text}\n{fence}"
    return ""


def _entry(entry: Entry) -> str:
    detail = entry.detail if entry.detail[:1] in ("", "±") else f"({entry.detail})"
    return _text(f"{entry.text} {detail}") + " |" * (entry.span - 1)


def _table(table: Table) -> str:
    head = [map(_text, table.columns), ("---:" if width <= 1 else "---" for width in table.widths)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (*head, *(map(_entry, row) for row in table.rows)))
