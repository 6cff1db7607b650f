"""What best play says of a rule: how much a sharp player gains, and which choices are traps."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from balance.analysis import phrases, words
from balance.analysis.tactics import Tactics, roll_rivals
from balance.engine.character import RoundPlan
from balance.engine.metrics import metric
from balance.english import join_words
from balance.search.choices import Choice, list_choices
from balance.study.cell import Cell
from balance.study.lines import why_not
from balance.wording.tactics import falls_through

LARGE_CHANCE, LARGE_SHARE = 0.1, 0.2  # a gain that is a finding: in a chance, or as a share of any other figure
RELOADING = 0.1  # the share of his rounds that may fall to his usual way only because the gun is short
_USES = {"damage": "steps spent on damage", "strafe": "strafing", "suppress": "covering fire"}


def _lines_taken(tactics: Tactics) -> Iterator[tuple[RoundPlan, float]]:
    character = tactics.character
    return (each for each in zip((*character.lines, character.usual), tactics.shares, strict=True) if each[1])


def _way(line: RoundPlan) -> str:
    return line.rule.name if line.rule else line.do.replace("-", " ")


def ways(tactics: Tactics) -> dict[str, float]:
    """The share of his rounds that goes on each rule, and on each thing other than firing."""
    shares = dict.fromkeys(map(_way, tactics.given.options), 0.0)
    for line, share in _lines_taken(tactics):
        shares[_way(line)] = shares.get(_way(line), 0) + share
    return shares


def switches(tactics: Tactics) -> bool:
    """Whether he has more to choose from than one rule and a single shot."""
    return len({line.rule.name for line in tactics.given.options if line.rule}) > 2


def main_ways(every: Sequence[Tactics]) -> list[str]:
    """Which way of firing one fighter uses most, and where. `every` is he in each situation."""
    places: dict[str, list[Cell]] = {}
    for each in every:
        shares = ways(each)
        places.setdefault(max(shares, key=shares.__getitem__), []).append(each.cell)

    def where(cells: list[Cell]) -> str:
        seen = {key: list(dict.fromkeys(cell.swept[key] for cell in cells)) for key in cells[0].swept}
        only = [
            phrases.any_of(key, own) for key, own in seen.items() if {each.cell.swept[key] for each in every} - {*own}
        ]
        return f", all with {join_words(only)}" if only else ""

    first = every[0].cell
    who = f"{every[0].given.name} under" if first.encounter.named else "A sharp player with"
    return [
        f"{'He' if number else f'{who} {phrases.quoted(first.variant)}'} relies most on {way} "
        f"in {len(cells)} of {len(every)} situations{where(cells)}."
        for number, (way, cells) in enumerate(sorted(places.items(), key=lambda each: -len(each[1])))
    ]


def _offered(tactics: Tactics) -> Iterator[RoundPlan]:
    """An attack that his gun can't pay for is no trap."""
    encounter = tactics.cell.encounter
    band, foes = (encounter.sides[side] for side in sorted(encounter.sides, key=lambda side: side != tactics.side))
    scenario = encounter.game.scenario.between(
        tactics.given, foes.members[0], band.settings, foes.layout, band.settings.distance
    )
    return (line for line in tactics.given.options if line.rule and not why_not(encounter.game, line.rule, scenario))


def _chosen(tactics: Tactics) -> Iterator[RoundPlan]:
    character = tactics.character
    usual = falls_through(character) or tactics.shares[-1] > RELOADING
    return (line for line, _ in _lines_taken(tactics) if usual or line is not character.usual)


def traps(every: Sequence[Tactics]) -> list[str]:
    """The choices that one fighter never takes in some cells, and that do measurably worse in each when he must.

    They are rules, or choices within a rule that is no trap itself.
    """
    offered: dict[Choice, bool] = {}  # whether it is a trap wherever it is offered
    for each in every:
        taken = {choice for line in _chosen(each) for choice in list_choices(line)}
        for choice in dict.fromkeys(choice for line in _offered(each) for choice in list_choices(line)):
            offered[choice] = offered.get(choice, True) and choice in each.found.traps and choice not in taken
    rules = Counter(choice.rule for choice in offered)
    unused: dict[tuple[str, str], list[Any]] = {}
    for (rule, key, value), is_a_trap in offered.items():
        if is_a_trap and rule != "single" and not (key and offered[Choice(rule)]):
            unused.setdefault((rule, key), []).append(value)
    several = len(rules.keys() - {"single"}) > 1
    found = []
    for (rule, key), values in unused.items():
        if key == "use" and set(values) <= set(_USES):
            said = [_USES[each] for each in values]
        elif key == "max_steps" and values == [0, 1, 2]:
            said = ["a cap on steps"]
        else:
            said = [phrases.any_of(key, values)] if key else []
        found += [f"{rule} with {each}" if several else each for each in said] or [rule]
    return found


def _is_large(tactics: Tactics) -> bool:
    chance = metric(tactics.goal.metric).probability
    least = LARGE_CHANCE if chance else LARGE_SHARE * tactics.figure(tactics.as_listed).value
    return tactics.gain_over(tactics.as_listed).low > least


def gains(every: Sequence[Tactics]) -> list[str]:
    """Sentences on what best play gains over playing as listed, the greatest gain first."""
    roll_rivals(every)
    ranked = sorted(every, key=lambda each: -each.gain_over(each.as_listed).value)
    if not ranked:
        return []
    top, name = ranked[0], ranked[0].goal.metric
    if top.gain_over(top.as_listed).sign <= 0:
        return [f"Best play can't be told from play as listed in {words.noun(name)}."]

    def under(each: Tactics) -> str:
        his = f" for {each.given.name}" * each.cell.encounter.named
        return phrases.option(each.part, each.cell) + his

    before, after = (words.figure(top.figure(fight), name) for fight in (top.as_listed, None))
    close = [
        under(each) for each in ranked[1:] if (top.gain_over(top.as_listed) - each.gain_over(each.as_listed)).sign <= 0
    ]
    where = (
        f"Best play gains most under {under(top)}, where it"
        if ranked[1:] and not close
        else f"Under {under(top)}, best play"
    )
    lines = top.given.lines
    listed = " as listed" if any(line.condition for line in lines) else f" (“{lines[0].words}”)" if lines else ""
    said = [f"{where} takes {words.noun(name)} from {before}{listed} to {after}."]
    if large := [under(each) for each in ranked if _is_large(each)]:
        size = f"{100 * LARGE_CHANCE:g} points" if metric(name).probability else f"{LARGE_SHARE:.0%}"
        whose = f" under {join_words(large, most=10)}" * (len(ranked) > 1)
        said[0] += (
            f" The gain is large (over {size}){whose}{', so the obvious use is a poor guide there' * (not lines)}."
        )
    return said
