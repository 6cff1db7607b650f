"""Split pasted text into stat blocks. Blank lines separate the blocks, but may also occur inside one."""

import re
import unicodedata
from collections.abc import Iterator

from balance.imports.characters.blocks import LABEL, LONGEST_BLOCK, OPENING, StatBlock, count_landmarks, mask_brackets

_COMPLETE_BLOCK = {"dexterity", "strength"}
_DICE = re.compile(r"(?i)\b(?:\d+d|d\d+)\b")
_SKILL = re.compile(r"(?i)(?:[a-z()-]+ ){0,2}[a-z()-]+:? \d*d")
_TITLE = re.compile(r"(?=.*\w).{0,59}[^\n.!?](?:\n|$)")
_NAME_OVER_FIGURES = re.compile(r"[A-Z][^\n\d:,;()]{0,59}\n[^\d\n].*(?:\d[dD]\b|\bd\d)")


def split_blocks(text: str) -> Iterator[StatBlock]:
    """Yield each character's block.

    A paragraph joins the block before it if it has no name of its own and repeats none of that block's landmarks (see
    `count_landmarks`). A short paragraph with no figures may be the name of the next block.
    """
    text = _tidy(text)
    if len(text) <= LONGEST_BLOCK and _is_one_block(paragraphs := list(_split_paragraphs(text))):
        yield StatBlock(paragraphs[0].line, "\n".join(each.text for each in paragraphs))
        return
    block, seen, title = None, set[str](), None
    for paragraph in _split_paragraphs(text):
        own = _find_landmarks(paragraph)
        opening = re.sub(r"^\W+", "", paragraph.text[:100])
        label = LABEL.match(opening)
        nameless = bool(OPENING.match(opening) or (label and (label[0].endswith(":") or not own)))
        continues = nameless or (_SKILL.match(opening) and "gear" not in seen)
        if block and continues and not own & seen and len(block.text) <= LONGEST_BLOCK:
            block, seen = StatBlock(block.line, f"{block.text}\n{paragraph.text}"), seen | own
        elif own or (_DICE.search(mask_brackets(paragraph.text[:LONGEST_BLOCK])) and not paragraph.text.endswith(".")):
            if block:
                yield block
            block = StatBlock(title.line, f"{title.text}\n{paragraph.text}") if title and nameless else paragraph
            seen, title = own, None
        elif not nameless and _TITLE.match(paragraph.text[:100]):
            title = paragraph
    if block:
        yield block


def _tidy(text: str) -> str:
    """Use one kind of line end, space and dash, and remove emphasis, colour codes and a PDF's soft hyphens."""
    text = unicodedata.normalize("NFKC", re.sub("[¹²³⁴-⁹™]", "", text))
    text = re.sub(r"\r\n?|[\v\f\x85\u2028\u2029]", "\n", text)
    text = re.sub("\x1b\\[[0-9;]*m|\xad\n?|[\u200b\ufeff*†‡]|__", "", text)
    text = re.sub(r"[^\S\n]+", " ", re.sub("[‐-―−]", "-", text))
    return re.sub(r"(?m)^[ >]*+(?:[-=_~]{3,} ?$)?| $", "", text)  # a rule across the page is a blank line


def _split_paragraphs(text: str) -> Iterator[StatBlock]:
    line, seen = 1, 0
    for match in re.finditer(r"[^\n]++(?:\n[^\n]++)*+", text):
        line, seen = line + text.count("\n", seen, match.start()), match.start()
        yield StatBlock(line, match[0])


def _find_landmarks(paragraph: StatBlock) -> set[str]:
    """Return the paragraph's landmarks. The short form, "all stats 2D", stands for both Dexterity and Strength."""
    found = set(count_landmarks(paragraph.text))
    return found | _COMPLETE_BLOCK if "short" in found else found


def _is_one_block(paragraphs: list[StatBlock]) -> bool:
    """Whether the paragraphs are one character: no landmark repeats, and no new name follows a complete block."""
    if max(count_landmarks("\n".join(each.text for each in paragraphs)).values(), default=0) != 1:
        return False
    seen: set[str] = set()
    for each in paragraphs:
        own = _find_landmarks(each)
        if seen >= _COMPLETE_BLOCK and (
            "short" in own or (_NAME_OVER_FIGURES.match(each.text) and not LABEL.match(each.text))
        ):
            return False
        seen |= own
    return True
