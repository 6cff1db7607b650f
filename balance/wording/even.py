"""How many make an even fight."""

from collections.abc import Iterator

from balance.analysis.comparison import Comparison
from balance.analysis.even import Crossing, Even, find_even_fight, find_headcount_key
from balance.analysis.situations import list_drawn
from balance.english import join_words
from balance.wording import phrases
from balance.wording.situations import say_held_keys


def format_count(crossing: Crossing) -> str:
    """Such as "5.4", "over 10" or "under 2"."""
    if crossing.beyond:
        return f"{'over' if crossing.beyond > 0 else 'under'} {crossing.count}"
    return f"{crossing.count:.1f}"


def format_interval(even: Even) -> str:
    least, most = format_count(even.least), format_count(even.most)
    return f"{least} to {most}" if least != most else ""


MOST_EVENS = 3


def say_even_fight(part: Comparison) -> Iterator[str]:
    if not (key := find_headcount_key(part)):
        return
    evens = {variant: even for variant in list_drawn(part) if (even := find_even_fight(part, variant, key))}
    told = {
        variant: f"{format_count(even.count)} with {phrases.quote_variant(variant)}" for variant, even in evens.items()
    }
    what = f"The {phrases.name_key(key)} that makes an even fight, won as often as lost, is"
    if len(told) > MOST_EVENS:  # the section has them all
        first, *others = sorted(told, key=lambda variant: variant != part.plan.baseline)
        others.sort(key=lambda variant: evens[variant].count.size)
        ends = f"from {told[others[0]]} to {told[others[-1]]}"
        yield f"{what} {told[first]}. Under the other variants it runs {ends}.{say_held_keys(part, key)}"
    elif told:
        yield f"{what} {join_words(told.values())}.{say_held_keys(part, key)}"
