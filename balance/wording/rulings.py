"""Which rulings matter most, and what they reverse."""

from collections.abc import Sequence

from balance.analysis.comparison import Comparison
from balance.analysis.rulings import RulingEffect
from balance.analysis.tables import Row
from balance.english import join_words, show_value
from balance.wording import phrases, words

_STOPS_FIRE = "leaves no action to fire with"


def list_reversals(effect: RulingEffect) -> tuple[str, ...]:
    return tuple(f"{up} overtakes {down}" for up, down in effect.reversals)


def make_ruling_row(effect: RulingEffect) -> Row:
    return {
        "ruling": effect.ruling,
        "changed_to": effect.changed_to,
        "variant": effect.variant,
        **effect.shift.as_columns(),
        "reverses": list_reversals(effect),
        "note": _STOPS_FIRE if effect.stops_fire else "",
    }


def say_top_ruling(part: Comparison, effects: Sequence[RulingEffect]) -> str:
    """`effects` come greatest first."""
    name = part.plan.metric
    aside = "".join(
        f" Setting {each.ruling} to {show_value(each.changed_to)} {_STOPS_FIRE}, and is left aside."
        for each in effects
        if each.stops_fire
    )
    effects = [each for each in effects if not each.stops_fire]
    if not effects or not effects[0].shift.sign:
        return f"No ruling surely moves {words.name_metric(name)} here.{aside}"
    top = effects[0]
    size = abs(top.shift.low if top.shift.value > 0 else top.shift.high)
    rivals = [
        each.ruling
        for each in effects
        if each.ruling != top.ruling and max(abs(each.shift.low), abs(each.shift.high)) >= size
    ]
    close = f" It is too close to rank against {join_words(dict.fromkeys(rivals))}." if rivals else ""
    order = ""
    if reversing := dict.fromkeys(each.ruling for each in effects if each.reversals):
        order = f" The order of the variants changes with {join_words(reversing)}."
    elif len(part.sweep.variants) > 1:
        order = " No ruling surely changes the order of the variants."
    who, shift = phrases.quote_variant(top.variant), words.format_with_margin(top.shift, name, signed=True)
    change = f"changing it to {show_value(top.changed_to)} moves {words.name_metric(name)} by {shift} for {who}"
    return f"The ruling that matters most is {top.ruling}: {change}.{close}{order}{aside}"
