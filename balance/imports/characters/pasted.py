"""Pasted text as stat blocks. A blank line parts them, but one inside a block does no harm."""

import re
import unicodedata
from collections.abc import Iterator

from balance.imports.characters.blocks import LABEL, LONGEST_BLOCK, OPENING, Block, marks, masked

_WHOLE = {"dexterity", "strength"}
_DICE = re.compile(r"(?i)\b(?:\d+d|d\d+)\b")
_SKILL = re.compile(r"(?i)(?:[a-z()-]+ ){0,2}[a-z()-]+:? \d*d")
_TITLE = re.compile(r"(?=.*\w).{0,59}[^\n.!?](?:\n|$)")
_NAME_OVER_FIGURES = re.compile(r"[A-Z][^\n\d:,;()]{0,59}\n[^\d\n].*(?:\d[dD]\b|\bd\d)")


def blocks(text: str) -> Iterator[Block]:
    text = _tidy(text)
    if len(text) <= LONGEST_BLOCK and _is_one_block(paragraphs := list(_paragraphs(text))):
        yield Block(paragraphs[0].line, "\n".join(each.text for each in paragraphs))
        return
    block, has, title = None, set[str](), None
    for paragraph in _paragraphs(text):
        own = _marks(paragraph)
        opening = re.sub(r"^\W+", "", paragraph.text[:100])
        label = LABEL.match(opening)
        nameless = bool(OPENING.match(opening) or (label and (label[0].endswith(":") or not own)))
        goes_on = nameless or (_SKILL.match(opening) and "gear" not in has)
        if block and goes_on and not own & has and len(block.text) <= LONGEST_BLOCK:
            block, has = Block(block.line, f"{block.text}\n{paragraph.text}"), has | own
        elif own or (_DICE.search(masked(paragraph.text[:LONGEST_BLOCK])) and not paragraph.text.endswith(".")):
            if block:
                yield block
            block = Block(title.line, f"{title.text}\n{paragraph.text}") if title and nameless else paragraph
            has, title = own, None
        elif not nameless and _TITLE.match(paragraph.text[:100]):
            title = paragraph
    if block:
        yield block


def _tidy(text: str) -> str:
    """With one kind of line end, space and dash, and without emphasis, colours or a PDF's broken words."""
    text = unicodedata.normalize("NFKC", re.sub("[¹²³⁴-⁹™]", "", text))
    text = re.sub(r"\r\n?|[\v\f\x85\u2028\u2029]", "\n", text)
    text = re.sub("\x1b\\[[0-9;]*m|\xad\n?|[\u200b\ufeff*†‡]|__", "", text)
    text = re.sub(r"[^\S\n]+", " ", re.sub("[‐-―−]", "-", text))
    return re.sub(r"(?m)^[ >]*+(?:[-=_~]{3,} ?$)?| $", "", text)  # a rule across the page is a blank line


def _paragraphs(text: str) -> Iterator[Block]:
    line, seen = 1, 0
    for match in re.finditer(r"[^\n]++(?:\n[^\n]++)*+", text):
        line, seen = line + text.count("\n", seen, match.start()), match.start()
        yield Block(line, match[0])


def _marks(paragraph: Block) -> set[str]:
    found = set(marks(paragraph.text))
    return found | _WHOLE if "short" in found else found


def _is_one_block(paragraphs: list[Block]) -> bool:
    """It has nothing twice, and no name over figures once a block is whole."""
    if max(marks("\n".join(each.text for each in paragraphs)).values(), default=0) != 1:
        return False
    has: set[str] = set()
    for each in paragraphs:
        own = _marks(each)
        if has >= _WHOLE and ("short" in own or (_NAME_OVER_FIGURES.match(each.text) and not LABEL.match(each.text))):
            return False
        has |= own
    return True
