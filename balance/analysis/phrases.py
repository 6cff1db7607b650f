"""Keys and their values in the words of the table: "three targets side by side", not "layout XXX"."""

from collections.abc import Iterable, Mapping
from typing import Any

from balance.analysis.comparison import Comparison
from balance.engine.metrics import THEIRS
from balance.english import capitalise, count_things, join_words, pluralise_name, show_value, spell_number
from balance.study.cell import Cell
from balance.study.keypaths import SIDES, split

# In the flat form these describe those who are fired on, so under `return_fire` they are ours.
DEFENCES = {"targets", "layout", "dodge", "dodge_mode", "cover", "strength", "armour", "hightech_armour", "toughness"}
DEFENCES |= {"target_scale", "target_wild_card", "target_spirit", "leader", "body_points", "resilient"}
EDITION_NAMES = {
    "star-wars-2e": "Star Wars second edition",
    "star-wars-1e": "Star Wars first edition",
    "open-d6": "OpenD6",
    "open-d6-body-points": "OpenD6 with Body Points",
    "mini-six": "Mini Six",
}
_EDITION_TICKS = {"star-wars-2e": "Star Wars 2e", "star-wars-1e": "Star Wars 1e", "open-d6-body-points": "Body Points"}
_NAMES = {
    "layout": "targets and spacing",
    "targets": "number of targets",
    THEIRS + "layout": "our number and spacing",
    THEIRS + "targets": "number on our side",
    "loaded": "shots loaded",
    "max_steps": "cap on steps",
    "rof": "ROF",
    "max_rof": "maximum ROF",
    "ap": "AP",
    **{name: name.capitalize() for name in ("strength", "spirit", "toughness", "vigor", "gunnery", "bennies")},
    "target_spirit": "targets' Spirit",
    "hightech_armour": "high-tech armour",
    "character_points": "Character Points",
    "force_points": "Force Points",
}
_FORMS = {
    "range": "{} range",
    "distance": "a distance of {} m",
    "advance": "an advance of {} m a round",
    "magazine": "a magazine of {}",
    "max_steps": "a cap of {} on steps",
    "weapon": "the {}",
    "leader": "a leader of {} Spirit",
    "level": "{} fire",
    "tactics": "{} tactics",
    "rule": "the {} rule",
}
_COUNTED = {
    "shots": "shot",
    "rounds": "round",
    "actions": "action",
    "spare_magazines": "spare magazine",
    "character_points": "Character Point",
    "force_points": "Force Point",
}
_SAID = {
    ("play", "best"): "best play",
    ("play", "listed"): "play as listed",
    **{("edition", key): f"the rules of {name}" for key, name in EDITION_NAMES.items()},
    ("bennies", "1"): "one Benny",
    ("initiative", "shooter"): "our side acting first",
    ("initiative", "targets"): "the enemy acting first",
    ("initiative", "random"): "random initiative",
    ("magazine", "bottomless"): "a bottomless gun",
    ("max_steps", "none"): "no cap on steps",
    ("wild_card", "true"): "a Wild Card firing",
    ("wild_card", "false"): "an Extra firing",
    ("target_wild_card", "true"): "Wild Cards as targets",
    ("target_wild_card", "false"): "Extras as targets",
    ("mounted", "true"): "a mounted gun",
    ("mounted", "false"): "an unmounted gun",
    ("automatic", "true"): "an automatic weapon",
    ("automatic", "false"): "a weapon that is not automatic",
    ("shorting", "one-class"): "a gun that runs short losing one ROF",
    ("shorting", "affordable"): "a gun that runs short firing the ROF that it can pay for",
    ("penalty_lasts", "round"): "a dodge penalty that ends with the round",
    ("penalty_lasts", "next-turn"): "a dodge penalty that lasts until the next turn",
    ("strafe_width", "paid"): "strafing paid for by the space",
    ("strafe_width", "free"): "strafing of any width for free",
    ("dodge_mode", "when-it-helps"): "a dodge only when it helps",
    ("dodge_mode", "when-it-pays"): "a dodge only when it pays",
    ("wound_costs_attacks", "true"): "wounds that cost the round's attacks",
    ("wound_costs_attacks", "false"): "wounds that cost only dice",
}


def key_name(key: str) -> str:
    """A key inside a heading or a sentence."""
    side, fighter, word = split(key)
    if side in SIDES:
        counted = fighter and word == "count"
        return f"number of {pluralise_name(fighter)}" if counted else f"{fighter or f'the {side}'}'s {key_name(word)}"
    bare = key.removeprefix(THEIRS)
    if key in _NAMES or bare == key:
        return _NAMES.get(key, key.replace("_", " "))
    return f"{'our' if bare in DEFENCES else 'their'} {key_name(bare)}"


def _gap(layout: str) -> int | None:
    """The empty spaces between neighbours, if that is even."""
    gaps = {len(gap) for gap in layout.split("X")[1:-1]}
    return gaps.pop() if len(gaps) == 1 else None


def _row(layout: str, who: str) -> str:
    count, gap = layout.count("X"), _gap(layout)
    if count == 1:
        return who
    if gap is None:
        return f"{who} over {len(layout)} spaces ({layout})"
    return f"{who} {count_things(gap, 'space')} apart" if gap else f"{who} side by side"


def tick(key: str, value: Any) -> str:
    """A value on an axis or over a column, where the key is named nearby."""
    bare, text = key.removeprefix(THEIRS), show_value(value)
    if bare == "layout" and set(text) <= {"X", "."}:
        count, gap = text.count("X"), _gap(text)
        return str(count) if count == 1 or gap == 0 else f"{count}, {gap} apart" if gap else text
    if bare == "edition":
        return _EDITION_TICKS.get(text) or EDITION_NAMES.get(text, text)
    if bare == "initiative":
        return {"shooter": "ours", "targets": "theirs"}.get(text, text)
    return {"true": "yes", "false": "no"}[text] if isinstance(value, bool) else text


def phrase(key: str, value: Any) -> str:
    """A key and its value, to follow "with"."""
    side, fighter, word = split(key)
    if fighter and word == "count" and isinstance(value, int):
        return f"{spell_number(value)} {fighter if value == 1 else pluralise_name(fighter)}"
    if side in SIDES:
        return f"{phrase(word, value)} for {fighter or f'the {side}'}"
    bare, text = key.removeprefix(THEIRS), show_value(value)
    if bare in ("targets", "layout") and text != "none":
        layout = text if bare == "layout" else "X" * value
        count = layout.count("X")
        who = count_things(count, "target") if bare == key else f"{spell_number(count)} on our side"
        return _row(layout, who) if bare == "layout" else who
    if bare != key:
        return f"{phrase(bare, value)} for {'us' if bare in DEFENCES else 'them'}"
    if (key, text) in _SAID:
        return _SAID[key, text]
    if text in ("none", "false"):
        return f"no {key_name(key)}"
    if isinstance(value, int) and key == "bennies":
        return f"{spell_number(value)} Bennies"
    if isinstance(value, int) and key == "loaded":
        return f"{count_things(value, 'shot')} loaded"
    if isinstance(value, int) and key in _COUNTED:
        return count_things(value, _COUNTED[key])
    return key_name(key) if value is True else _FORMS[key].format(text) if key in _FORMS else f"{key_name(key)} {text}"


def any_of(key: str, values: Iterable[Any]) -> str:
    """Such as "skill 4D, 6D or 8D": the words that the phrases share are said once."""
    said = [phrase(key, value).split() for value in values]
    before, after = list[str](), list[str]()
    while min(map(len, said)) > 1 and len({each[0] for each in said}) == 1:
        before, said = [*before, said[0][0]], [each[1:] for each in said]
    while min(map(len, said)) > 1 and len({each[-1] for each in said}) == 1:
        after, said = [said[0][-1], *after], [each[:-1] for each in said]
    return " ".join([*before, join_words(map(" ".join, said), "or"), *after])


def span(key: str, first: Any, last: Any) -> str:
    """Such as "one Benny to three Bennies for Doc", to follow "from"."""
    side, fighter, word = split(key)
    if side in SIDES and word != "count":
        return f"{span(word, first, last)} for {fighter or f'the {side}'}"
    return f"{phrase(key, first)} to {phrase(key, last)}"


def situation(where: Mapping[str, Any]) -> str:
    """Such as "skill 6D, medium range and three targets"."""
    return join_words((phrase(key, value) for key, value in where.items()), most=40)


def opening(where: Mapping[str, Any], sentence: str) -> str:
    """A sentence led by its situation. A variant's name keeps its case, so only our own first words get a capital."""
    if where:
        return f"With {situation(where)}, {sentence}"
    return capitalise(sentence) if sentence.startswith(("the ", "their ", "there ")) else sentence


def own_keys(part: Comparison, cell: Cell, besides: Iterable[str]) -> dict[str, Any]:
    """The swept keys that have a say in a cell, but for some."""
    wanted = set(cell.swept).difference(besides)
    taken = part.sweep.keys_of(cell.variant) if wanted else set()
    return {key: value for key, value in cell.swept.items() if key in wanted and key in taken}


def quoted(variant: str) -> str:
    """A name of several words would run into its sentence."""
    return f"“{variant}”" if " " in variant else variant


def option(part: Comparison, cell: Cell, besides: Iterable[str] | None = None, quote: bool = True) -> str:
    """A variant's name, with the swept values that not all variants have."""
    own = own_keys(part, cell, part.common if besides is None else besides)
    name = quoted(cell.variant) if quote else cell.variant
    return f"{name} ({situation(own)})" if own else name
