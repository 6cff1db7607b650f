"""Whether a comparison keeps its order in the other editions of its game."""

from balance.english import join_words, spell_number
from balance.wording import words
from balance.wording.phrases import name_edition, quote_variant


def say_overtakes(risers: dict[str, list[str]]) -> str:
    """Those that pass the same others are named together."""
    alike: dict[str, list[str]] = {}
    for riser, passed in risers.items():
        alike.setdefault(join_words(map(quote_variant, passed)), []).append(quote_variant(riser))
    return "; ".join(f"{join_words(who)} overtake{'s' if len(who) == 1 else ''} {whom}" for whom, who in alike.items())


def say_changes_of_order(order: dict[str, dict[str, list[str]]], metric: str, home: str = "") -> str:
    """Where the order changes from that of the `home` edition, and where it holds."""
    changing = [name_edition(each) for each, risers in order.items() if risers]
    keeping = [name_edition(each) for each, risers in order.items() if not risers]
    every = f"of the {spell_number(len(order))} other editions"
    if not changing:
        found = f"No variant surely changes places in {f'any {every}' if keeping[1:] else keeping[0]}"
    elif not keeping:
        found = f"Some variants change places in {f'each {every}' if changing[1:] else changing[0]}"
    else:
        found = f"Some variants change places in {join_words(changing)}"
        found += f", but none surely does in {join_words(keeping, 'or')}"
    return f"{found} (ranked by {words.name_metric(metric)}{f', against {home}' if home else ''})."
