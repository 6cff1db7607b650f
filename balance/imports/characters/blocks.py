"""Split a stat block into its name, its figures (attributes, skills and so on) and its gear. Prose is not read."""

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
# Landmarks: what one block has only once, so that a repeat shows where another character starts.
_LANDMARKS = re.compile(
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


def mask_brackets(text: str) -> str:
    """Replace the insides of brackets with underscores. The length is kept, so positions match the original."""
    return _BRACKETS.sub(lambda match: f"({'_' * (len(match[0]) - 2)})", text)


def collapse_spaces(text: str) -> str:
    return " ".join(text.split())


def count_landmarks(text: str) -> Counter[str]:
    """Count the landmarks: the things that one block has only once, such as Strength or a list of gear."""
    return Counter(str(match.lastgroup) for match in _LANDMARKS.finditer(mask_brackets(text[:LONGEST_BLOCK])))


def _classify_label(label: re.Match[str], before: str, current: str) -> str:
    """Return the kind of section that a label opens ("figures", "gear" or "prose"), or "" if it opens none.

    `before` is the text before the label on its line, and `current` is the kind of section that the label is in.
    """
    kind, colon, capital = str(label.lastgroup), label[0].endswith(":"), label[0][0].isupper()
    if kind == "attribute":
        return "figures" if current == "prose" else ""
    heads_line = not re.search(r"\w", before)
    if sum((heads_line, colon, capital)) < 2 or not (colon or (heads_line and kind != "figures")):
        return ""
    if kind == "arms" and not (heads_line or before.rstrip().endswith((".", ";", ","))):
        return ""  # as in "Bounty Hunter Armor: +2D"
    if kind == "arms" and not colon and label[0].lower().startswith("armo"):
        return ""
    if kind in ("skills", "arms") and current == "prose" and before:
        return ""  # a bullet among special abilities
    return {"skills": "figures", "arms": "gear"}.get(kind, kind)


@dataclass(frozen=True)
class StatBlock:
    """The text of one character, and the number of the line where it starts."""

    line: int
    text: str

    @cached_property
    def _start(self) -> int:
        """Where the figures start."""
        opening = OPENING.search(mask_brackets(self.text[:LONGEST_BLOCK]))
        return opening.start() if opening else len(self.text)

    @cached_property
    def _heading(self) -> str:
        """The text before the figures that holds the name, perhaps with a mark such as "(Wild Card)"."""
        lead = self.text[: self._start].strip()
        first, _, rest = lead.partition("\n")
        if re.fullmatch(r"[a-z][^.\n]{0,40}\.", rest):  # the name that opens a paragraph, wrapped
            first = f"{first} {rest}"
        first = re.sub(r"(?i)^\W*name\s*:", "", first)
        label = next((each for each in LABEL.finditer(mask_brackets(first)) if each[0].endswith(":")), None)
        return first[: label.start()] if label else first

    @property
    def name(self) -> str:
        mark = rf"(?i)[(\[{{]\s*(?:{_WILD_CARD}|extra)\s*[)\]}}]|[,:-]\s*{_WILD_CARD}\W*$|^\W*{_WILD_CARD}\s*[:-]|^WC\b"
        name = re.sub(mark, " ", self._heading[:1000])
        name = re.split(r"(?<=[a-z]{5})\. ", name)[0]  # a sentence of prose may follow, but "Capt." ends none
        return collapse_spaces(re.sub(r"^[^\w\"'“‘(]+|[\s.,:;#-]+$", "", name))

    @property
    def is_savage(self) -> bool:
        return bool(_SAVAGE.search(self.figures))

    @property
    def wild_card(self) -> bool | None:
        """Whether the block marks a Wild Card or an Extra, or None if it does not say."""
        lead = self.text[: self._start]
        if stated := re.search(rf"(?i)\b{_WILD_CARD}\s*:\s*(yes|no|true|false)\b", f"{lead} {self.figures}"):
            return stated[1].lower() in ("yes", "true")
        signs = rf"(?im)[(\[{{]\s*{_WILD_CARD}\s*[)\]}}]|(?:^|[,:-])[^\w\n]{{0,9}}{_WILD_CARD}[ .]*(?:$|[:-])|\AWC\b"
        if re.search(signs, lead):
            return True
        return False if re.search(r"(?i)[(\[]extra[)\]]", lead) else None

    @cached_property
    def _sections(self) -> list[tuple[str, str]]:
        """The kind ("figures", "gear" or "prose") and the text of each section, from the first figure on."""
        text = self.text[self._start : LONGEST_BLOCK]
        masked = mask_brackets(text)
        cuts = [(0, 0, "figures")]  # where the label starts, where the section's text does, and its kind
        for label in LABEL.finditer(masked):
            before = masked[masked.rfind("\n", 0, label.start()) + 1 : label.start()]
            if kind := _classify_label(label, before, cuts[-1][2]):
                keeps_label = label.lastgroup in ("figures", "attribute") or label[0].lower().startswith("armo")
                cuts.append((label.start(), label.start() if keeps_label else label.end(), kind))
        return [(kind, text[start:end]) for (_, start, kind), (end, _, _) in pairwise([*cuts, (len(text), 0, "")])]

    @cached_property
    def figures(self) -> str:
        """The attributes, skills and other figures on one line, with any such as "Bennies: 2" that precede them."""
        early = [line for line in self.text[: self._start].split("\n")[1:] if _EARLY_FIGURE.match(line)]
        return "; ".join(filter(None, map(collapse_spaces, [*self.list_sections("figures"), *early])))

    def list_sections(self, kind: str) -> list[str]:
        """Return the text of each section of this kind."""
        return [text for each, text in self._sections if each == kind]

    def check(self) -> None:
        """Refuse a block that is too long, or that seems to hold two characters."""
        if len(self.text) > LONGEST_BLOCK:
            raise InputError(f"the block is longer than the limit of {LONGEST_BLOCK:,} characters")
        found = count_landmarks(self.text)
        if found["short"] > 1 or min(found["dexterity"], found["strength"]) > 1:
            raise InputError("it gives the attributes twice; put a blank line between one character and the next")
