"""Why a check came out as it did, as a sentence."""

import math

from balance.analysis.verdicts import Verdict
from balance.english import join_words
from balance.study.checks import Check
from balance.study.metrics import list_metrics
from balance.wording import phrases, words
from balance.wording.verdicts import (
    format_deciding_figure,
    format_value,
    warn_of_short_search,
)

_SPREADS = {
    "damage": "damage",
    "ammo": "number of shots fired",
    "bonus": "damage bonus in pips",
    "rounds_to_down": "number of rounds to the first down",
    "rounds_to_wipe": "number of rounds to the last down",
}


def _say_measure(check: Check) -> str:
    if check.percentile:
        return f"the {'median ' if check.percentile == 50 else ''}{_SPREADS[check.metric]}"
    what = words.name_metric(check.metric)
    if check.per == "p_hit" and check.metric in ("p_down", "p_kill"):
        return f"{what} after a hit"
    if check.per in list_metrics() and (unit := list_metrics()[check.per].unit):
        return f"{what} for each {unit}"
    return f"{what}, divided by {words.name_metric(check.per)}," if check.per else what


def _format_unsigned(verdict: Verdict, value: float) -> str:
    """A figure or a bound without its sign, and a round percentage without its zero."""
    return format_value(verdict, value, times="").lstrip("+").replace(".0%", "%")


def _say_finding(verdict: Verdict) -> str:
    check, telling = verdict.check, verdict.telling
    who, what, value = phrases.quote_variant(telling.cell.variant), _say_measure(check), telling.figure.value
    rival = join_words(map(phrases.quote_variant, check.rivals), "and", 4)
    rival = f"the highest of {rival}" if check.rivals[1:] else rival
    if not telling.figure.known:
        return f"there is no figure for {what} with {who}"
    if math.isinf(value) or (check.percentile and math.isinf(telling.figure.high)):
        return f"{what} with {who}{f' against {rival}' if rival else ''} is {format_deciding_figure(verdict)}"
    size = _format_unsigned(verdict, abs(value))
    if check.change_along:
        moves = f"{'rises' if value > 0 else 'falls'} by {size}" if value else "does not change"
        over = f"the {'lead' if check.minus else 'ratio'} of {who} over {rival} in {what}"
        step = phrases.say_value(check.change_along, telling.cell.swept[check.change_along])
        return f"{over if rival else f'{what} with {who}'} {moves} on the way up to {step}"
    if check.minus:
        gap = f"{size} {'higher' if value > 0 else 'lower'}" if value else "no higher"
        return f"{what} is {gap} with {who} than with {rival}"
    if check.ratio_to:
        return f"{what} with {who} is {size} times that with {rival}"
    if check.percentile and check.percentile != 50:
        return f"{what} with {who} is {size} or less in {check.percentile:g}% of trials"
    return f"{what} is {size} with {who}"


def say_demand(verdict: Verdict) -> str:
    """What passes: "at least 50%", "no lower"."""
    check = verdict.check
    least, most = check.at_least, check.at_most
    if (check.minus or check.change_along) and {least, most} == {0, None}:
        if check.change_along:
            return "no fall" if least == 0 else "no rise"
        return "no less" if least == 0 else "no more"

    def format_bound(value: float) -> str:
        signed = check.minus or check.change_along
        return format_value(verdict, value) if signed else _format_unsigned(verdict, value)

    if least is not None and most is not None:
        limits = f"{format_bound(least)} to {format_bound(most)}"
    else:
        limits = f"at least {format_bound(least)}" if least is not None else f"at most {format_bound(most or 0)}"
    if check.ratio_to and {least, most} == {1, None}:
        return "no less" if least == 1 else "no more"
    return f"{limits} times" if check.ratio_to else limits


def say_reason(verdict: Verdict) -> str:
    """The case that decides a check, its figure, and what the check asks."""
    count, every = len(verdict.findings), verdict.check.holds_in == "every"
    where = {key: value for key, value in verdict.telling.cell.swept.items() if key != verdict.check.change_along}
    if count == 1:
        return f"{phrases.lead_with_situation(where, _say_finding(verdict))}; the test asks for {say_demand(verdict)}."
    case = f"In the {'least' if every else 'most'} favourable of {count:,} cases"
    if where:
        case += f" ({phrases.say_situation(where)})"
    cases = "each case" if every else "one case or more"
    return f"{case}, {_say_finding(verdict)}; the test asks for {say_demand(verdict)} in {cases}."


def say_small_print(verdict: Verdict) -> str:
    """The figure's interval, and the cases that the check leaves out."""
    figure = verdict.telling.figure
    low, high = format_value(verdict, figure.low), format_value(verdict, figure.high)
    notes = []
    if low != high and math.isfinite(figure.high):
        notes.append(f"95% interval: {format_value(verdict, figure.low, unit='')} to {high}.")
    if doubt := warn_of_short_search(verdict):
        notes.append(doubt)
    blanks = [f"{verdict.blanks:,} cases with no figure"] if verdict.blanks else []
    if left := [*blanks, *verdict.check.passed_over]:
        notes.append(f"It passes over {join_words(left, most=4)}.")
    return " ".join(notes)
