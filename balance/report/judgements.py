"""The sections that judge: checks, claims, exploits and styles of play."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from balance.analysis import phrases, review, words
from balance.analysis.comparison import Comparison
from balance.analysis.review import JudgedClaim, JudgedExploit, dependence
from balance.analysis.verdicts import Verdict
from balance.engine.metrics import metric
from balance.english import join_words, show_value
from balance.report import chart_sections, figure_tables
from balance.report.document import Block, Entry, Heading, Paragraph, Points, table
from balance.report.figure_tables import Rows
from balance.report.reasons import reason, small_print

WORST_EXPLOITS = 3
MOST_NAMED = 12
FAR = 0.1  # of a style's target
OUR_THRESHOLDS = "The thresholds are ours, not the authors': each is in the study's text, where you can change it."
_TONES = {"passes": "good", "holds": "good", "cleared": "good", "fails": "bad", "confirmed": "bad"}


def _standing(word: str) -> Entry:
    return Entry(word, tone=_TONES.get(word, "unsure"))


def _quoted(names: Sequence[str]) -> str:
    return join_words((f"“{name}”" for name in names), most=MOST_NAMED)


def tally(noun: str, standings: Sequence[str]) -> str:
    """Such as "of 4 claims, 3 hold and 1 fails"."""
    plural = {"holds": "hold", "fails": "fail", "depends": "depend", "passes": "pass"}
    counts = {word: standings.count(word) for word in (*_TONES, "depends", "undecided") if word in standings}

    def verb(word: str, count: int) -> str:
        return (word if count == 1 else plural[word]) if word in plural else f"{'is' if count == 1 else 'are'} {word}"

    if len(counts) == 1:
        subject = f"All {len(standings)} {noun}s" if standings[1:] else f"The {noun}"
        return f"{subject} {verb(standings[0], len(standings))}."
    shares = join_words(f"{count} {verb(word, count)}" for word, count in counts.items())
    return f"Of {len(standings)} {noun}s, {shares}."


def tally_by_name(noun: str, standings: Sequence[tuple[str, str]]) -> str:
    """A tally that names those which came out badly."""
    if len(standings) == 1:
        return tally(f"{noun} “{standings[0][0]}”", [standings[0][1]])
    headings: Mapping[str, str] = {"fails": "Failing", "confirmed": "Confirmed", "undecided": "Undecided"}
    named = {heading: [name for name, each in standings if each == word] for word, heading in headings.items()}
    lists = (f" {heading}: {_quoted(names)}." for heading, names in named.items() if names)
    return tally(noun, [each for _, each in standings]) + "".join(lists)


def checks(verdicts: Sequence[Verdict]) -> Iterator[Block]:
    if verdicts:
        yield Heading("Balance checks", brief=True)
        rows: Rows = [
            [each.check.name, _standing(each.outcome), Entry(reason(each), small_print(each))] for each in verdicts
        ]
        yield table({"Check": 2.6, "Verdict": 1.3, "Why": 7}, rows)


def failing_claims(claims: Sequence[JudgedClaim]) -> Iterator[Block]:
    if failing := [claim for claim in claims if claim.standing == "fails"]:
        yield Heading("The claims that fail", 2, brief=True)
        deciding = (next(each for each in claim.verdicts if review.standing(each) == "fails") for claim in failing)
        yield Points([f"“{verdict.check.name}”. {reason(verdict)}" for verdict in deciding])


def scorecard(claims: Sequence[JudgedClaim]) -> Iterator[Block]:
    if not claims:
        return
    yield Heading("Scorecard of claims")
    yield Paragraph(
        "A claim depends when it holds in some cases and fails in others, and is undecided when its threshold lies "
        f"inside the 95% interval. One with several tests stands as its weakest does. {OUR_THRESHOLDS}"
    )
    for source in dict.fromkeys(claim.source for claim in claims):
        own = [claim for claim in claims if claim.source == source]
        rows: Rows = []
        for claim in own:
            for place, verdict in enumerate(claim.verdicts):
                first: list[Entry | str] = [claim.name, _standing(claim.standing)] if place == 0 else ["", ""]
                alone = tally("test", [review.standing(verdict)]).replace("The", "This") * (len(claim.verdicts) > 1)
                notes = " ".join(filter(None, (dependence(verdict) or alone, small_print(verdict))))
                rows.append([*first, Entry(reason(verdict), notes)])
        if source:
            yield Heading(source, 2)
        yield replace(table({"Claim": 2.6, "Verdict": 1.3, "Why": 7}, rows), keep=[len(each.verdicts) for each in own])


def _keys(keys: Mapping[str, Any]) -> str:
    return " and ".join(f"{name} = {show_value(value)}" for name, value in keys.items())


def worst_exploits(judged: Sequence[JudgedExploit]) -> Iterator[Block]:
    def sentence(each: JudgedExploit) -> str:
        after = each.after and each.after.number(each.after.telling.figure.value)
        fix = f"With {_keys(each.fix)} the figure is {after}." if after else "No fix tried removes it."
        return f"{each.before.check.name}. {reason(each.before)} {fix}"

    confirmed = [each for each in judged if each.standing == "confirmed"]
    unusual = [f"“{each.before.check.name}” ({_keys(each.needs)})" for each in confirmed if each.needs]
    worst = sorted((each for each in confirmed if not each.needs), key=lambda each: -abs(each.downs_moved))
    if confirmed:
        yield Heading("The worst exploits", brief=True)
        only = [f"Only under an unusual ruling: {join_words(unusual, most=MOST_NAMED)}."] * bool(unusual)
        yield Points([*map(sentence, worst[:WORST_EXPLOITS]), *only])
    if worst:
        ranked = "Those under the default rulings are ranked by how far the fix moves the number of targets down."
        yield Paragraph(ranked, small=True)


def exploits(judged: Sequence[JudgedExploit]) -> Iterator[Block]:
    if not judged:
        return
    yield Heading("Suspected exploits and traps")
    yield Paragraph(
        f"{tally('suspicion', [each.standing for each in judged])} Each has a test that a healthy game passes. "
        "The fix is the smallest of the changes listed in the study that passes it: "
        "one key before two, milder before stronger."
    )

    def fix(each: JudgedExploit) -> Entry | str:
        if each.after:
            return Entry(_keys(each.fix), f"Then: {each.after.figure(each.after.telling)}")
        return "none of those tried" if each.standing == "confirmed" else words.MISSING

    def row(each: JudgedExploit) -> list[Entry | str]:
        name = Entry(each.before.check.name, f"Needs {_keys(each.needs)}." if each.needs else "")
        return [name, _standing(each.standing), Entry(reason(each.before), small_print(each.before)), fix(each)]

    for title, needs in (("Under the default rulings", False), ("Only under an unusual ruling", True)):
        if rows := [row(each) for each in judged if bool(each.needs) == needs]:
            yield from [Heading(title, 2)] * any(each.needs for each in judged)
            yield table({"Suspicion": 2.4, "Verdict": 1.5, "Why": 5.2, "Fix": 2.6}, rows)


def styles(part: Comparison, said: str = "") -> Iterator[Block]:
    """`said` is what the report has opened with."""
    if not part.plan.styles:
        return
    rows: Rows = []
    groups = []
    for style in part.plan.styles:
        near = review.nearest(part, style)
        target = words.number(style.target, metric(style.metric).probability).replace(".0%", "%")
        far = near and abs(part.estimate(near[0], style.metric).value - style.target) > FAR * abs(style.target)
        notes = ["No rule comes close."] * bool(far) + ["These are too close to rank."] * (len(near) > 1)
        aim = Entry(f"{metric(style.metric).label} near {target}", " ".join(notes))
        picks: Rows = [
            [
                figure_tables.badge(
                    part, cell.variant, phrases.situation(phrases.own_keys(part, cell, style.where or ()))
                ),
                words.with_margin(part.estimate(cell, style.metric), style.metric),
            ]
            for cell in near
        ] or [[words.MISSING, words.MISSING]]
        rows += [[style.name, aim, *picks[0]], *(["", "", *pick] for pick in picks[1:])]
        groups.append(len(picks))
    yield Heading("Which rule to play", brief=True)
    about = part.plan.about * (part.plan.about != said)
    yield Paragraph(f"{about} For each kind of game, the rule that comes nearest to its aim:".strip())
    yield replace(table({"Game": 1.1, "Aim": 2.2, "Rule": 2.2, "It gives": 1}, rows), keep=groups)
    yield chart_sections.side_by_side(part, part.plan.styles[0].metric, figure_tables.scenario(part))
