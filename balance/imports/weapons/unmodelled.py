"""Recognise the weapons that are not read from a file: melee, stun-only, blast and harmless ones.

Each `_classify_` function takes a cell's normalised text, and returns one of `CAUSES`, or "" if it sees no sign of any.
"""

import html
import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from balance.imports.text import BLANKS, NOTE, normalise, strip_notes
from balance.imports.weapons.cells import CODES

MELEE = "a melee weapon"
STRENGTH = f"{MELEE}, whose damage adds to Strength"
STUN = "stun-only damage, which is not read from a file"
BLAST = "a blast weapon, which is not read from a file"
HARMLESS = "it does no damage"
CAUSES = (MELEE, STRENGTH, STUN, BLAST, HARMLESS)  # the first that holds is the one given


# Without accents, in the languages that Foundry comes in.
_MELEE = re.compile(
    r"\b(?:melee|brawl\w*|(?<!fire )fighting|light ?sab(?:er|re)s?|hand to hand|close combat|unarmed|martial arts"
    r"|cuerpo a cuerpo|pelea\w*|corps a corps|combat rapproche|corpo a corpo|mischia|nahkampf\w*|kampfen|lutar"
    r"|armes? blanches?|armas? (?:blanca|branca)s?|sabres? laser|sables? de luz|lichtschwert\w*|\w* ?wrecz|narstrid"
    r"|ближн\w+|рукопаш\w+)\b"
)
_RANGED = re.compile(r"\b(?:ranged|blasters?|firearms?|shooting|rifles?|pistols?)\b")
_EXPLOSIVE = re.compile(
    r"\b(?:e[xs]plosi[vf]\w*|grenades?|\w*grana[dt][ae]\w?|demolitions?|demolicion\w*|detonators?|spreng\w+|гранат\w*)\b"
    r"|^blast$"
)
_STR = r"(?:str|strength|st|fue|fuerza|for|force|forza|stä|stärke|physique)\b\.?"
_ADDS_STRENGTH = re.compile(rf"^@?str|\b{_STR}(?: damage)? ?\+|(?:\+|\bplus|\badds?(?: to)?) ?@?(?:str|strength)\b|^\+")
_STRENGTH_NOTE = re.compile(rf"(?:\+|plus|adds?(?: to)?) ?{_STR}.*|{_STR}(?: ?\+ ?[\dd+ ]*)?(?: damage)?")
_STUN = (
    r"(?:stun\w*|ion|ioni[sz]\w+|emp|entangl\w+|ensnar\w+|snares?|non-? ?lethal|knock-?out|tranq\w*|paraly\w+"
    r"|aturd\w+|etourd\w+|étourd\w+|betäub\w+)"
)
_LETHAL = r"(?:normal|lethal|kill|regular|standard|physical|energy|real|blaster)"
_STUNS = re.compile(
    rf"\b{_STUN}\b|\bdroids?(?: \w+){{0,2}} only|\bonly(?: \w+){{0,3}} droids?"
    r"|\b(?:vs\.?|versus|against|to) droids?|^\W*droids?\W*$"
)
_STUN_SETTING = re.compile(
    rf"(?:\b(?:or|also|and|plus|no|not|can|cannot|may|has|with|without|optional)|^ ?/|(?<![\w-]){_LETHAL} ?[/,&+])"
    rf" ?(?:(?:be )?set (?:to|for|on) )?{_STUN}"
    rf"|{_STUN}(?:[ -](?:setting|option\w*|capable|available)|(?: or| and| ?[/,]) ?{_LETHAL})"
)
_OWN_DICE = re.compile(r"\dd(?![\d+ ]*(?:rounds?|minutes?|hours?|turns?))")
_AREA = re.compile(
    r"\b(?:[sml]bt|cone|(?:small|medium|large|sm|med|lg)\.? (?:burst|blast|template)|(?:burst|blast|stream) template"
    r"|(?<!no )(?:blast|burst) radius|\d ?m\w* (?:radius|blast)|blast:? \d+)\b"
)


def _simplify(text: str) -> str:
    """Remove accents, and turn punctuation into spaces, such as the dot of "OD6S.MELEE"."""
    letters = "".join(letter for letter in unicodedata.normalize("NFD", text) if not unicodedata.combining(letter))
    return re.sub(r"[\W_]+", " ", letters).strip()


def _is_stun_only(words: str) -> bool:
    """True of "stun" and "droids only", but not of "or stun", "stun setting" or "stun 4D"."""
    if _OWN_DICE.search(words):
        return False
    return bool(_STUNS.search(words if re.search(r"\bonly\b", words) else _STUN_SETTING.sub(" ", words)))


def _classify_name(text: str) -> str:
    if re.search(r"\+ ?str(?:ength)?\b|\bstr(?:ength)? ?\+", text):
        return STRENGTH
    if re.search(r"\b(?:stun|stunner|stungun|ion|ioni[sz]ation)\b", _simplify(_STUN_SETTING.sub(" ", text))):
        return STUN
    return BLAST if re.search(r"\b(?:grenade|detonator)s?\b", _simplify(text)) else ""


def _classify_type(text: str) -> str:
    words = _simplify(strip_notes(text) or text)
    # Of "blaster; melee combat", as for a rifle with a bayonet, the first counts.
    if (melee := _MELEE.search(words)) and not _RANGED.search(words[: melee.start()]):
        return MELEE
    if not _RANGED.search(words) and _MELEE.search(_simplify(text)):
        return MELEE
    if _is_stun_only(text):
        return STUN
    return BLAST if _EXPLOSIVE.search(_simplify(text)) else ""


def _classify_damage(text: str) -> str:
    code, notes = strip_notes(text), [note[1:-1].strip() for note in NOTE.findall(text)]
    if _ADDS_STRENGTH.search(code) or any(map(_STRENGTH_NOTE.fullmatch, notes)):
        return STRENGTH
    lead = CODES.match(code)
    if any(map(_is_stun_only, notes)) or (_is_stun_only(code[lead.end() :]) if lead else _STUNS.search(code)):
        return STUN
    if (lead and lead[0].count("/") == 3) or _AREA.search(text):
        return BLAST
    harmless = r"\b(?:no|not|non)[ -](?:\w+ )?damag|\bstrength of\b|\bharmless"
    return HARMLESS if re.search(harmless, text) else ""


def _classify_range(text: str) -> str:
    if re.fullmatch(r"touch|reach\b.*", text) or _MELEE.fullmatch(_simplify(strip_notes(text))):
        return MELEE
    return BLAST if _AREA.search(text) else ""


def _classify_notes(text: str) -> str:
    for note in re.split(r"[,;.] ?|/", text):
        if re.fullmatch(r"melee(?: weapon| only)?", note):
            return MELEE
        if re.fullmatch(
            rf"(?:{_STUN}(?: damage)?|droids?)[ -]only|only {_STUN}(?: damage)?|non-? ?lethal(?: damage)?", note
        ):
            return STUN
    return BLAST if _AREA.search(text) else ""


def _classify_section(text: str) -> str:
    title = re.sub(r" weapons$", "", _simplify(text))
    if _MELEE.fullmatch(title):
        return MELEE
    return BLAST if _EXPLOSIVE.fullmatch(title) else ""


def _make_flag_classifier(cause: str) -> Callable[[str], str]:
    """Make a classifier that gives this cause unless the cell is blank, zero or a no."""
    return lambda text: "" if re.fullmatch(r"no?|false|none|off|[0/.,\[\] -]*m?", text) or text in BLANKS else cause


def extract_damage_line(description: str) -> str:
    """Return what follows "Damage:" in a description, which may be HTML. The rest of a description is ignored."""
    if "amage" not in description and "AMAGE" not in description:
        return ""
    lines = re.sub(r"(?i)<(?:/p|br|/li|/div|/tr|/h\d)\b[^<>]*>", "\n", description)
    text = html.unescape(re.sub(r"<[^<>]*>", " ", lines))
    line = re.search(r"(?im)(?:^|[.;,|])[^\w\n]{0,20}damage\W{0,3}?:\s*([^\n]{0,200})", text)
    return re.split(r"\.\s|[.;,]?\s[A-Z][\w ]{2,20}:", line[1])[0].strip() if line else ""


_CLASSIFIERS: dict[str, Callable[[str], str]] = {
    "type": _classify_type,
    "damage": _classify_damage,
    "dice": _classify_damage,
    "name": _classify_name,
    "range": _classify_range,
    "short": _classify_range,
    "notes": _classify_notes,
    "description": _classify_damage,
    "section": _classify_section,
    "melee": _make_flag_classifier(STRENGTH),
    "stun_only": _make_flag_classifier(STUN),
    "blast": _make_flag_classifier(BLAST),
}


@lru_cache(maxsize=4096)
def find_cause(field: str, text: str) -> str:
    """Return why this cell marks its weapon as one of those, or "" if it does not."""
    return _CLASSIFIERS[field](normalise(text)) if field in _CLASSIFIERS else ""
