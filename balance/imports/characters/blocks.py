"""A stat block as its name, its figures and its gear. Prose is not read."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from balance.errors import InputError

LONGEST_BLOCK = 20_000

ATTRIBUTE = r"dexterity|agility|strength|knowledge|mechanical|perception|technical|dex|agi|str|kno|mec|per|tec"
ALL_STATS = r"all\s+(?:other\s+)?(?:stats|attributes|skills)(?:\s+(?:and|&)\s+\w+)?(?:\s+(?:are|at))?:?\s+"
_TRAIT = r"(?:agility|smarts|spirit|strength|vigou?r)\s*+:?\s*+1?d\d"
_SAVAGE = re.compile(r"(?i)\b(?:smarts|spirit|vigou?r|shooting)\s*+:?\s*+1?d\d|\bagility\s*+:?\s*+d\d|\btoughness\s*+:")
_IN_PROSE = "".join(
    rf"(?<!\b{word}\s)" for word in ("his", "her", "its", "their", "has", "had", "with", "of", "a", "to")
)
# Where the figures start.
OPENING = re.compile(
    rf"(?i)\b(?=[adkmpstv]){_IN_PROSE}(?:attributes\s*+:|{ALL_STATS}\d|(?:{ATTRIBUTE})\s*+:?\s*+\d+d|{_TRAIT})"
)
# What a block has once only.
_ONCE = re.compile(
    rf"(?i)\b(?=[adegst]){_IN_PROSE}(?:(?P<short>{ALL_STATS}\d)|(?P<toughness>toughness\s*+:?\s*+\d)"
    r"|(?:(?P<dexterity>dexterity|agility|dex|agi)|(?P<strength>strength|str))\s*+:?\s*+\d*d(?![a-z])"
    r"|(?P<gear>equipment|gear)\s*+:|(?<!force\s)(?<!special\s)(?P<skills>skills)\s*+:)"
)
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
LABEL = re.compile(
    r"(?im)\b(?:" + "|".join(f"(?P<{kind}>{words})" for kind, words in _LABELS.items()) + r")(?:\s*+:|[ ]*+$)"
    r"|^(?-i:(?P<attribute>DEXTERITY|AGILITY|STRENGTH))(?=:? \d+d)"  # ends any prose above it
)
_EARLY_FIGURE = re.compile(rf"(?i)\W*(?:{_LABELS['figures']}|skills) ?:")
_BRACKETS = re.compile(r"[(\[](?:[^()\[\]]|[(\[][^()\[\]]{0,200}+[)\]]){0,600}+[)\]]")
_WILD_CARD = r"(?:wild[\s-]*card|wc)"


def masked(text: str) -> str:
    """The same length, with the insides of brackets blotted out."""
    return _BRACKETS.sub(lambda match: f"({'_' * (len(match[0]) - 2)})", text)


def flat(text: str) -> str:
    return " ".join(text.split())


def marks(text: str) -> Counter[str]:
    """How often the text has each thing that a block has once only."""
    return Counter(str(match.lastgroup) for match in _ONCE.finditer(masked(text[:LONGEST_BLOCK])))


def _headed_by(label: re.Match[str], before: str, current: str) -> str:
    """The kind of section that a label opens, if it is one. `before` is the start of its line."""
    kind, colon, capital = str(label.lastgroup), label[0].endswith(":"), label[0][0].isupper()
    if kind == "attribute":
        return "figures" if current == "prose" else ""
    heads_line = not re.search(r"\w", before)
    if heads_line + colon + capital < 2 or not (colon or (heads_line and kind != "figures")):
        return ""
    if kind == "arms" and not (heads_line or before.rstrip().endswith((".", ";", ","))):
        return ""  # as in "Bounty Hunter Armor: +2D"
    if kind == "arms" and not colon and label[0].lower().startswith("armo"):
        return ""
    if kind in ("skills", "arms") and current == "prose" and before:
        return ""  # a bullet among special abilities
    return {"skills": "figures", "arms": "gear"}.get(kind, kind)


@dataclass(frozen=True)
class Block:
    line: int
    text: str

    @cached_property
    def _start(self) -> int:
        """Where the figures start."""
        opening = OPENING.search(masked(self.text[:LONGEST_BLOCK]))
        return opening.start() if opening else len(self.text)

    @cached_property
    def _heading(self) -> str:
        lead = self.text[: self._start].strip()
        first, _, rest = lead.partition("\n")
        if re.fullmatch(r"[a-z][^.\n]{0,40}\.", rest):  # the name that opens a paragraph, wrapped
            first = f"{first} {rest}"
        first = re.sub(r"(?i)^\W*name\s*:", "", first)
        label = next((each for each in LABEL.finditer(masked(first)) if each[0].endswith(":")), None)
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
        signs = rf"(?im)[(\[{{]\s*{_WILD_CARD}\s*[)\]}}]|(?:^|[,:-])[^\w\n]{{0,9}}{_WILD_CARD}[ .]*(?:$|[:-])|\AWC\b"
        return True if re.search(signs, lead) else False if re.search(r"(?i)[(\[]extra[)\]]", lead) else None

    @cached_property
    def _sections(self) -> list[tuple[str, str]]:
        """Each stretch of text from the figures on, and whether it is figures, gear or prose."""
        text = self.text[self._start : LONGEST_BLOCK]
        hidden = masked(text)
        cuts = [(0, 0, "figures")]  # where the label starts, where the section's text does, and its kind
        for label in LABEL.finditer(hidden):
            before = hidden[hidden.rfind("\n", 0, label.start()) + 1 : label.start()]
            if kind := _headed_by(label, before, cuts[-1][2]):
                stays = label.lastgroup in ("figures", "attribute") or label[0].lower().startswith("armo")
                cuts.append((label.start(), label.start() if stays else label.end(), kind))
        return [(kind, text[start:end]) for (_, start, kind), (end, _, _) in pairwise([*cuts, (len(text), 0, "")])]

    @cached_property
    def figures(self) -> str:
        """The attributes, skills and other figures, on one line. Those such as "Bennies: 2" may come first."""
        early = [line for line in self.text[: self._start].split("\n")[1:] if _EARLY_FIGURE.match(line)]
        return "; ".join(filter(None, map(flat, [*self.parts("figures"), *early])))

    def parts(self, kind: str) -> list[str]:
        return [text for each, text in self._sections if each == kind]

    def check(self) -> None:
        if len(self.text) > LONGEST_BLOCK:
            raise InputError(f"the block is longer than the limit of {LONGEST_BLOCK:,} characters")
        found = marks(self.text)
        if found["short"] > 1 or min(found["dexterity"], found["strength"]) > 1:
            raise InputError("it gives the attributes twice; put a blank line between one character and the next")
