"""Why a check came out as it did, as a sentence."""

import math

from balance.analysis import phrases, words
from balance.analysis.verdicts import Verdict
from balance.english import join_words
from balance.study.checks import Check

_SPREADS = {
    "damage": "the damage",
    "ammo": "the number of shots fired",
    "bonus": "the damage bonus in pips",
    "rounds_to_down": "the number of rounds to the first down",
    "rounds_to_wipe": "the number of rounds to the last down",
}
_EACH = {"rounds_fought": "round", "dice_rolled": "die rolled", "hits": "hit", "downs": "down", "kills": "kill"}
_EACH |= {"ammo": "shot", "reloads": "reload"}


def _measure(check: Check) -> str:
    if check.percentile:
        return _SPREADS[check.metric].replace("the ", "the median ", check.percentile == 50)
    what = words.noun(check.metric)
    if check.per == "p_hit" and check.metric in ("p_down", "p_kill"):
        return f"{what} after a hit"
    if check.per in _EACH:
        return f"{what} for each {_EACH[check.per]}"
    return f"{what}, divided by {words.noun(check.per)}," if check.per else what


def _plain(verdict: Verdict, value: float) -> str:
    """A figure or a bound without its sign, and a round percentage without its zero."""
    return verdict.number(value).lstrip("+").replace(".0%", "%")


def _finding(verdict: Verdict) -> str:
    check, telling = verdict.check, verdict.telling
    who, what, value = phrases.quoted(telling.cell.variant), _measure(check), telling.figure.value
    rival = join_words(map(phrases.quoted, check.rivals), "and", 4)
    rival = f"the highest of {rival}" if check.rivals[1:] else rival
    if not telling.figure.known:
        return f"there is no figure for {what} with {who}"
    if math.isinf(value) or (check.percentile and math.isinf(telling.figure.high)):
        return f"{what} with {who}{f' against {rival}' * bool(rival)} is {verdict.figure(telling)}"
    size = _plain(verdict, abs(value))
    if check.change_along:
        moves = f"{'rises' if value > 0 else 'falls'} by {size}" if value else "does not change"
        over = f"the {'lead' if check.minus else 'ratio'} of {who} over {rival} in {what}"
        step = phrases.phrase(check.change_along, telling.cell.swept[check.change_along])
        return f"{over if rival else f'{what} with {who}'} {moves} on the way up to {step}"
    if check.minus:
        gap = f"{size} {'higher' if value > 0 else 'lower'}" if value else "no higher"
        return f"{what} is {gap} with {who} than with {rival}"
    if check.ratio_to:
        return f"{what} with {who} is {size.removesuffix('×')} times that with {rival}"
    if check.percentile and check.percentile != 50:
        return f"{what} with {who} is {size} or less in {check.percentile:g}% of trials"
    return f"{what} is {size} with {who}"


def demand(verdict: Verdict) -> str:
    """What passes: "at least 50%", "no lower"."""
    check = verdict.check
    least, most = check.at_least, check.at_most
    if (check.minus or check.change_along) and {least, most} == {0, None}:
        if check.change_along:
            return "no fall" if least == 0 else "no rise"
        return "no less" if least == 0 else "no more"

    def bound(value: float) -> str:
        signed = check.minus or check.change_along
        return verdict.number(value) if signed else _plain(verdict, value).removesuffix("×")

    if least is not None and most is not None:
        limits = f"{bound(least)} to {bound(most)}"
    else:
        limits = f"at least {bound(least)}" if least is not None else f"at most {bound(most or 0)}"
    if check.ratio_to and {least, most} == {1, None}:
        return "no less" if least == 1 else "no more"
    return limits + " times" * bool(check.ratio_to)


def reason(verdict: Verdict) -> str:
    """The case that decides a check, its figure, and what the check asks."""
    count, every = len(verdict.findings), verdict.check.holds_in == "every"
    where = {key: value for key, value in verdict.telling.cell.swept.items() if key != verdict.check.change_along}
    if count == 1:
        return f"{phrases.opening(where, _finding(verdict))}; the test asks for {demand(verdict)}."
    case = f"In the {'least' if every else 'most'} favourable of {count:,} cases"
    case += f" ({phrases.situation(where)})" * bool(where)
    cases = "each case" if every else "one case or more"
    return f"{case}, {_finding(verdict)}; the test asks for {demand(verdict)} in {cases}."


def small_print(verdict: Verdict) -> str:
    """The figure's interval, and the cases that the check leaves out."""
    figure = verdict.telling.figure
    low, high = verdict.number(figure.low), verdict.number(figure.high)
    notes = [f"95% interval: {low.removesuffix(' points')} to {high}."] * (low != high and math.isfinite(figure.high))
    left = [f"{verdict.blanks:,} cases with no figure"] * bool(verdict.blanks) + list(verdict.check.passed_over)
    notes += filter(None, [verdict.doubt])
    return " ".join(notes + [f"It passes over {join_words(left, most=4)}."] * bool(left))
