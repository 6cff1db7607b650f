"""Pasted text as stat blocks, and a block as its name, its figures and its gear. Prose is not read."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from balance.errors import InputError

LONGEST_BLOCK = 20_000

ATTRIBUTE = r"dexterity|agility|strength|knowledge|mechanical|perception|technical|dex|agi|str|kno|mec|per|tec"
ALL_STATS = r"all\s+(?:other\s+)?(?:stats|attributes|skills)(?:\s+(?:and|&)\s+\w+)?(?:\s+(?:are|at))?:?\s+"
_TRAIT = r"(?:agility|smarts|spirit|strength|vigou?r)\s*+:?\s*+1?d\d"
_SAVAGE = re.compile(r"(?i)\b(?:smarts|spirit|vigou?r|shooting)\s*+:?\s*+1?d\d|\bagility\s*+:?\s*+d\d|\btoughness\s*+:")
# Where the figures start.
_OPENING = re.compile(rf"(?i)\b(?:attributes\s*+:|{ALL_STATS}\d|(?:{ATTRIBUTE})\s*+:?\s*+\d+d|{_TRAIT})")
# What a block has once only.
_ONCE = {
    "dexterity": r"(?:dexterity|agility|dex|agi)\s*+:?\s*+\d*d(?![a-z])|" + ALL_STATS + r"\d",
    "strength": r"(?:strength|str)\s*+:?\s*+\d*d(?![a-z])|" + ALL_STATS + r"\d",
    "toughness": r"toughness\s*+:?\s*+\d",
    "gear": r"(?:equipment|gear)\s*+:",
    "skills": r"(?<!force )(?<!special )skills\s*+:",
}
_MARKS = {mark: re.compile(rf"(?i)\b(?:{pattern})") for mark, pattern in _ONCE.items()}
_LABELS = {
    "prose": r"special\s+(?:abilit(?:y|ies)|skills|rules)|natural\s+abilities|story\s+factors|force\s+(?:skills|powers)"
    r"|capsule|(?:physical\s+)?description|background|personality|objectives?|quote|notes?|tactics|history|edges"
    r"|hindrances|powers|(?:dis)?advantages|languages|treasure|quirk|type|species|race",
    "figures": r"attributes|move|pace|parry|toughness|bennies|charisma"
    r"|(?:character|force|fate|dark\s+side|body)\s+points?|strength\s+damage|wild\s+card",
    "skills": r"skills",
    "gear": r"equipment|gear|possessions|inventory",
    "arms": r"(?:ranged\s+|melee\s+)?weapons?|armou?r",
}
_LABEL = re.compile(
    r"(?im)\b(?:" + "|".join(f"(?P<{kind}>{words})" for kind, words in _LABELS.items()) + r")(?:\s*+:|[ ]*+$)"
)
_BRACKETS = re.compile(r"[(\[](?:[^()\[\]]|[(\[][^()\[\]]{0,200}+[)\]]){0,600}+[)\]]")
_WILD_CARD = r"(?:wild[\s-]*card|wc)"


def masked(text: str) -> str:
    """The same length, with the insides of brackets blotted out."""
    return _BRACKETS.sub(lambda match: f"({'_' * (len(match[0]) - 2)})", text)


def flat(text: str) -> str:
    return " ".join(text.split())


@dataclass(frozen=True)
class Block:
    line: int
    text: str

    @cached_property
    def _start(self) -> int:
        """Where the figures start: at the head of a line or sentence if any do, since prose may quote one."""
        hidden = masked(self.text[:LONGEST_BLOCK])
        starts = [match.start() for match in _OPENING.finditer(hidden)]
        heads = (
            start for start in starts if re.search(r"(?:^|\n|[.:;,] )[^\w\n]*$", hidden[max(0, start - 20) : start])
        )
        first = next(heads, starts[0] if starts else len(hidden))
        # Flattened text has no heads of lines, so the attributes just before that one belong to it.
        while earlier := [
            start for start in starts if start < first and not re.search(r"[a-z]{2}\.|\n", hidden[start:first])
        ]:
            first = earlier[0]
        return first

    @cached_property
    def _heading(self) -> str:
        lead = self.text[: self._start].strip()
        first, _, rest = lead.partition("\n")
        if re.fullmatch(r"[a-z][^.\n]{0,40}\.", rest):  # the name that opens a paragraph, wrapped
            first = f"{first} {rest}"
        first = re.sub(r"(?i)^\W*name\s*:", "", first)
        label = next((each for each in _LABEL.finditer(masked(first)) if each[0].endswith(":")), None)
        return first[: label.start()] if label else first

    @property
    def name(self) -> str:
        mark = rf"(?i)[(\[{{]\s*(?:{_WILD_CARD}|extra)\s*[)\]}}]|[,:-]\s*{_WILD_CARD}\W*$|^\W*{_WILD_CARD}\s*[:-]|^WC\b"
        name = re.sub(mark, " ", self._heading[:1000])
        name = re.split(r"(?<=[a-z]{5})\. ", name)[0]  # a sentence of prose may follow, but "Capt." ends none
        return flat(re.sub(r"^[^\w\"'“‘(]+|[\s.,:;#-]+$", "", name))

    @property
    def is_savage(self) -> bool:
        return bool(_SAVAGE.search(self.figures))

    @property
    def wild_card(self) -> bool | None:
        lead = self.text[: self._start]
        if said := re.search(rf"(?i)\b{_WILD_CARD}\s*:\s*(yes|no|true|false)\b", f"{lead} {self.figures}"):
            return said[1].lower() in ("yes", "true")
        marks = rf"(?im)[(\[{{]\s*{_WILD_CARD}\s*[)\]}}]|(?:^|[,:-])[^\w\n]{{0,9}}{_WILD_CARD}[ .]*(?:$|[:-])|\AWC\b"
        return True if re.search(marks, lead) else False if re.search(r"(?i)[(\[]extra[)\]]", lead) else None

    @cached_property
    def _sections(self) -> list[tuple[str, str]]:
        text = self.text[:LONGEST_BLOCK]
        hidden = masked(text)
        cuts = [(0, 0, "prose")]
        for label in _LABEL.finditer(hidden):
            if cuts[-1][0] <= self._start <= label.start() and (self._start, self._start, "figures") not in cuts:
                cuts.append((self._start, self._start, "figures"))
            before = hidden[hidden.rfind("\n", 0, label.start()) + 1 : label.start()]
            kind, colon, capital = str(label.lastgroup), label[0].endswith(":"), label[0][0].isupper()
            heads_line = not re.search(r"\w", before)
            if not (heads_line and (capital or colon)) and not (colon and capital):
                continue
            if not colon and (kind in ("figures", "arms") or re.fullmatch(r"(?i)type|race|notes?", label[0].strip())):
                continue
            # Among special abilities, "Natural Armor:" and a bullet's "Weapons:" head nothing.
            if kind in ("skills", "arms") and cuts[-1][2] == "prose" and before.strip() and label.start() > self._start:
                continue
            if kind == "arms" and not (heads_line or before.rstrip().endswith((".", ";", ","))):
                continue
            keeps_label = kind == "figures" or label[0].lower().startswith("armo")
            kind = {"skills": "figures", "arms": "gear"}.get(kind, kind)
            cuts.append((label.start(), label.start() if keeps_label else label.end(), kind))
        cuts = sorted({*cuts, (self._start, self._start, "figures")}, key=lambda cut: (*cut[:2], cut[2] != "prose"))
        return [(kind, text[start:end]) for (_, start, kind), (end, _, _) in pairwise([*cuts, (len(text), 0, "")])]

    @cached_property
    def figures(self) -> str:
        """The attributes, skills and other figures, on one line."""
        return "; ".join(flat(text) for kind, text in self._sections if kind == "figures" and text.strip())

    def parts(self, kind: str) -> list[str]:
        return [text for each, text in self._sections if each == kind]

    def check(self) -> None:
        if len(self.text) > LONGEST_BLOCK:
            raise InputError(f"the block is longer than the limit of {LONGEST_BLOCK:,} characters")
        if _repeats(masked(self.text)) >= {"dexterity", "strength"} and not re.search(rf"(?i){ALL_STATS}", self.text):
            raise InputError("it gives the attributes twice; put a blank line between one character and the next")
        if len(re.findall(rf"(?i){ALL_STATS}\d", self.text)) > 1:
            raise InputError('it says "all stats" twice; put a blank line between one character and the next')


def _marks(text: str) -> set[str]:
    return {mark for mark, pattern in _MARKS.items() if pattern.search(text)}


def _repeats(text: str) -> set[str]:
    """The marks that come twice. "All stats are 2D except Strength 3D" is once."""
    short = bool(re.search(rf"(?i){ALL_STATS}\d", text))
    found = {mark: pattern.findall(text) for mark, pattern in _MARKS.items()}
    return {
        mark
        for mark, each in found.items()
        if len(each)
        > 1 + (short and sum("all" in one.lower() for one in each) == 1 and mark in ("dexterity", "strength"))
    }


def _tidy(text: str) -> str:
    """With one kind of line end, space and dash, and without Markdown's emphasis or a PDF's broken words."""
    text = unicodedata.normalize("NFKC", re.sub("[¹²³⁴-⁹™]", "", text))
    text = re.sub(r"\r\n?|[\v\f\x85\u2028\u2029]", "\n", text)
    text = re.sub("\xad\n?|[\u200b\ufeff*†‡]|__", "", text)
    text = re.sub(r"[^\S\n]+", " ", re.sub("[‐-―−]", "-", text))
    return re.sub(r"(?m)^[ >]+| $", "", text)


def blocks(text: str) -> Iterator[Block]:
    """A blank line parts blocks, but one that parts the pieces of a block does no harm."""
    text = _tidy(text)
    if len(text) <= LONGEST_BLOCK and _is_one_block(text):
        yield Block(text[: len(text) - len(text.lstrip())].count("\n") + 1, re.sub(r"\n+", "\n", text.strip()))
        return
    block, marks, title = None, set[str](), None
    line, seen = 1, 0
    for match in re.finditer(r"[^\n]++(?:\n[^\n]++)*+", text):
        line, seen = line + text.count("\n", seen, match.start()), match.start()
        paragraph, opening = match[0], re.sub(r"^\W+", "", match[0][:100])
        hidden = masked(paragraph[:LONGEST_BLOCK])
        own = _marks(hidden)
        labelled = bool(
            _OPENING.match(opening) or ((label := _LABEL.match(opening)) and (label[0].endswith(":") or not own))
        )
        has_figures = own or (re.search(r"(?i)\b(?:\d+d|d\d+)\b", hidden) and not paragraph.rstrip().endswith("."))
        whole = marks >= {"dexterity", "strength"}
        if (
            block
            and not own & marks
            and len(block.text) <= LONGEST_BLOCK
            and (labelled or (has_figures and not whole and not own))
        ):
            block, marks = Block(block.line, f"{block.text}\n{paragraph}"), marks | own
        elif has_figures:
            if block:
                yield block
            block = Block(title.line, f"{title.text}\n{paragraph}") if title and labelled else Block(line, paragraph)
            marks, title = own, None
        elif (
            not labelled
            and re.fullmatch(r"[^\n]{0,59}[^\n.!?](?:\n.*)?", paragraph, re.DOTALL)
            and re.search(r"\w", opening)
        ):
            title = Block(line, paragraph)
    if block:
        yield block


def _is_one_block(text: str) -> bool:
    hidden = masked(text)
    if not _marks(hidden) or _repeats(hidden):
        return False
    # A name above figures, after a block that is already whole, starts another.
    for gap in re.finditer(r"\n\n+([^\n\d:,;()]{1,60})\n(?=[^\n]*\d+[dD]\b)", hidden):
        if {"gear", "dexterity"} <= _marks(hidden[: gap.start()]) and not _LABEL.match(gap[1]) and gap[1][0].isupper():
            return False
    return True
