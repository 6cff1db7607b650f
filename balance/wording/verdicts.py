"""A check's test and its figures."""

import math

from balance.analysis.tables import Row
from balance.analysis.verdicts import NOTHING_TO_DIVIDE, Finding, Verdict
from balance.english import join_words
from balance.study.metrics import describe_metric
from balance.wording import words

SHORT_SEARCH = "The search for best play was too short to trust. It needs 1,000 trials or more, and no very large side."

_SPREAD_NAMES = {
    "damage": "damage",
    "ammo": "shots fired",
    "bonus": "the damage bonus in pips",
    "rounds_to_down": "rounds to the first down",
    "rounds_to_wipe": "rounds to the last down",
}


def name_place(finding: Finding) -> str:
    return ", ".join(filter(None, (finding.cell.variant, words.format_keys(finding.cell.swept))))


def format_value(verdict: Verdict, value: float, *, unit: str = words.POINTS, times: str = "×") -> str:
    """`unit` follows a difference between chances, and `times` a ratio."""
    check = verdict.check
    if check.percentile:
        return words.format_number(value)
    chance = (
        describe_metric(check.metric).probability
        and not check.ratio_to
        and (not check.per or describe_metric(check.per).probability)
    )
    chance = chance and not math.isinf(value)
    signed = bool(check.minus or check.change_along)
    return words.format_number(value, chance, signed, unit=unit) + (
        times if check.ratio_to and not math.isnan(value) else ""
    )


def format_deciding_figure(verdict: Verdict) -> str:
    finding = verdict.telling
    figure = finding.figure
    if not figure.known:
        return f"no figure, since {NOTHING_TO_DIVIDE}"
    value, low, high = (format_value(verdict, each) for each in (figure.value, figure.low, figure.high))
    if verdict.check.metric.startswith("rounds_to") and math.isinf(figure.high):
        rounds = finding.cell.encounter.rounds
        if math.isinf(figure.low):
            return "never, since too many fights are lost first"
        least = f"over {rounds}" if figure.low > rounds else f"{low} or more"
        return f"{least}, in fights that were stopped at rounds = {rounds}"
    if math.isinf(figure.value):
        bound = f"{low} or more" if figure.value > 0 else f"{high} or less"
        return f"{value if low == high else bound} (a divisor never came up)"
    ends = " to ".join(format_value(verdict, each, unit="") for each in (figure.low, figure.high))
    return value if low == high else f"{value} ({ends})"


def _say_subject(verdict: Verdict) -> str:
    """What is measured, and for whom."""
    check = verdict.check
    if check.percentile:
        which = "median" if check.percentile == 50 else f"percentile {check.percentile}"
        what = f"{which} of {_SPREAD_NAMES[check.metric]}"
    else:
        what = " ÷ ".join(words.label_metric(name) for name in (check.metric, check.per) if name)
    who = join_words(dict.fromkeys(cell.variant for cell in check.cells), most=4)
    if check.rivals:
        others = check.rivals[0] if len(check.rivals) == 1 else f"the best of {len(check.rivals)} others"
        who += f" {'minus' if check.minus else '÷'} {others}"
    step = f", change with each step of {check.change_along}" if check.change_along else ""
    return f"{what[0].upper()}{what[1:]} ({who}){step}"


def _say_limits(verdict: Verdict) -> str:
    bounds = {"at least": verdict.check.at_least, "at most": verdict.check.at_most}
    return " and ".join(f"{word} {format_value(verdict, bound)}" for word, bound in bounds.items() if bound is not None)


def say_test(verdict: Verdict) -> str:
    cases = f", in {'all' if verdict.check.holds_in == 'every' else 'any of'} {len(verdict.findings)} cases"
    blanks = [f"{verdict.blanks:,} more (no figure, since {NOTHING_TO_DIVIDE})"] if verdict.blanks else []
    left = [*blanks, *verdict.check.passed_over]
    besides = f" It passes over {join_words(left, most=4)}." if left else ""
    test = f"{_say_subject(verdict)}: {_say_limits(verdict)}{cases if verdict.findings[1:] else ''}."
    return f"{test}{besides} {warn_of_short_search(verdict)}".strip()


def warn_of_short_search(verdict: Verdict) -> str:
    return "" if verdict.telling.reliable else SHORT_SEARCH


def make_check_row(verdict: Verdict) -> Row:
    telling = verdict.telling
    return {
        "name": verdict.check.name,
        "verdict": verdict.outcome,
        "test": say_test(verdict),
        "cell": name_place(telling),
        **telling.figure.as_columns(),
    }


def say_verdict(study: str, verdict: Verdict) -> str:
    """As the command prints it."""
    word = "worst" if verdict.check.holds_in == "every" else "best"
    return (
        f"{verdict.outcome.upper()}  {study}: {verdict.check.name}\n  {say_test(verdict)}\n"
        f"  The {word} cell is {name_place(verdict.telling)}: {format_deciding_figure(verdict)}."
    )
