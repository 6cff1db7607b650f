"""The sections of a report that draw conclusions."""

from collections.abc import Iterator, Sequence

from balance.analysis import choices, words, worth
from balance.analysis.comparison import Comparison, spoken
from balance.analysis.estimate import Estimate
from balance.analysis.review import JudgedClaim, JudgedExploit, dependence
from balance.analysis.tables import Row
from balance.analysis.verdicts import Verdict
from balance.report import chart_sections, series
from balance.report.answer import badge, held
from balance.report.document import Block, Entry, Heading, Paragraph, Points, table
from balance.study.rulebook import D6

_TONES = {"passes": "good", "holds": "good", "cleared": "good", "fails": "bad", "confirmed": "bad"}


def _standing(word: str) -> Entry:
    return Entry(word, tone=_TONES.get(word, "unsure"))


def _estimate(row: Row) -> Estimate:
    return Estimate(row["value"], row["low"], row["high"])


def what_to_choose(part: Comparison, level: int) -> Iterator[Block]:
    yield Heading("What to choose", level)
    yield from chart_sections.trade_off(part)
    yield from chart_sections.best_maps(part)
    dead = [
        f"{row['option']} is never worth taking: it loses to {words.joined(row['beaten_by'], 'or', 3)}."
        for row in choices.never_worth(part)
    ]
    if len(dead) > 8:
        dead[7:] = [f"{len(dead) - 7} more options are never worth taking."]
    if points := [*dead, *_plateaus(part)]:
        yield Points(points)
    if dead:
        measure = f"Judged on {words.label(part.plan.merit)}, shots, dodge given up and enemies kept from firing"
        yield Paragraph(f"{measure}, in every situation swept.", small=True)


def _plateaus(part: Comparison) -> Iterator[str]:
    for key in (key for key in choices.SPENDING if len(part.sweep.values.get(key, ())) > 1):
        for row in choices.plateaus(part, key, part.plan.merit):
            place = {name: value for name, value in row.items() if name in part.plan.focus and name != key}
            if all(part.plan.focus[name] == value for name, value in place.items()):
                where = f", with {words.setting(place)}" if place else ""
                finding = (
                    "may still help at the highest value swept"
                    if row[key] is None
                    else f"past {row[key]} gains under 1%"
                )
                yield f"For {row['variant']}, raising {key} {finding}{where}."


def worth_of_rules(part: Comparison, level: int) -> Iterator[Block]:
    merit, shown = part.plan.merit, series.drawn_cells(part)
    if not (rates := list(worth.exchange_rates(part, merit, shown))):
        return
    yield Heading("What each rule is worth", level)
    yield Paragraph(f"Measured by {words.label(merit)}.{held(part)}")
    yield table({"Variant": 2.5, "Exchange rate": 4}, [[badge(part, row["variant"]), row["worth"]] for row in rates])
    if part.sweep.game is D6 and (bought := list(worth.character_points(part, merit, shown))):
        yield Paragraph("What each Character Point gains, when spent on one more die of:")
        gains = {
            (row["variant"], row["purchase"]): Entry(
                words.with_margin(_estimate(row), merit, True), f"{row['points']} points a die"
            )
            for row in bought
        }
        kinds = dict.fromkeys(kind for _, kind in gains)
        rows: list[list[Entry | str]] = [
            [badge(part, variant), *(gains.get((variant, kind), words.MISSING) for kind in kinds)]
            for variant in dict.fromkeys(variant for variant, _ in gains)
        ]
        yield table({"Variant": 1.5, **{kind[0].upper() + kind[1:]: 1 for kind in kinds}}, rows)


def ruling_sentence(part: Comparison, rows: Sequence[Row]) -> str:
    name = part.plan.metric
    aside = "".join(
        f" Setting {row['ruling']} to {spoken(row['changed_to'])} {row['note']}, and is left aside."
        for row in rows
        if row["note"]
    )
    rows = [row for row in rows if not row["note"]]
    if not rows or not _estimate(rows[0]).sign:
        return f"No ruling surely moves {words.label(name)} here.{aside}"
    top, shift = rows[0], words.with_margin(_estimate(rows[0]), name, signed=True)
    size = abs(top["low"] if top["value"] > 0 else top["high"])
    rivals = [
        row["ruling"]
        for row in rows
        if row["ruling"] != top["ruling"] and max(abs(row["low"]), abs(row["high"])) >= size
    ]
    close = f" It is too close to rank against {words.joined(dict.fromkeys(rivals))}." if rivals else ""
    reversing = dict.fromkeys(row["ruling"] for row in rows if row["reverses"])
    order = (
        f"The order of the variants changes with {words.joined(reversing)}."
        if reversing
        else "No ruling surely changes the order of the variants."
    )
    change = f"changing it to {spoken(top['changed_to'])} moves {words.label(name)} by {shift} for {top['variant']}"
    return f"The ruling that matters most is {top['ruling']}: {change}.{close} {order}{aside}"


def rulings(part: Comparison, rows: Sequence[Row], level: int) -> Iterator[Block]:
    name = part.plan.metric
    yield Heading("Rulings that matter", level)
    yield Paragraph(f"{ruling_sentence(part, rows)}{held(part)}")
    moving = [row for row in rows if _estimate(row).sign or row["reverses"]]
    entries: list[list[Entry | str]] = [
        [
            f"{row['ruling']} = {spoken(row['changed_to'])}",
            row["variant"],
            words.with_margin(_estimate(row), name, signed=True),
            row["note"] or words.joined(row["reverses"], most=3) or words.MISSING,
        ]
        for row in moving
    ]
    if entries:
        yield table({"Ruling changed": 1.4, "Moves most": 1.3, "By": 1, "Reverses": 1.9}, entries)
    if idle := [
        name for name in dict.fromkeys(row["ruling"] for row in rows) if name not in {row["ruling"] for row in moving}
    ]:
        yield Paragraph(f"No sure effect here: {words.joined(idle, most=30)}.", small=True)


def _where(verdict: Verdict) -> str:
    if len(verdict.findings) == 1:
        return ""
    return f"{'Worst' if verdict.check.holds_in == 'every' else 'Best'}: {verdict.telling.place}"


def _figure(verdict: Verdict) -> Entry:
    return Entry(verdict.figure(verdict.telling), _where(verdict))


def checks(verdicts: Sequence[Verdict]) -> Iterator[Block]:
    if verdicts:
        yield Heading("Balance checks")
        rows: list[list[Entry | str]] = [
            [Entry(each.check.name, each.test), _figure(each), _standing(each.outcome)] for each in verdicts
        ]
        yield table({"Check": 5, "Figure (95% interval)": 4, "Verdict": 1.5}, rows)


def tally(noun: str, standings: Sequence[str]) -> str:
    """Such as "of 4 claims, 3 hold and 1 fails"."""
    plural = {"holds": "hold", "fails": "fail", "depends": "depend", "passes": "pass"}
    counts = {word: standings.count(word) for word in (*_TONES, "depends", "undecided") if word in standings}

    def verb(word: str, count: int) -> str:
        return (word if count == 1 else plural[word]) if word in plural else f"{'is' if count == 1 else 'are'} {word}"

    if len(counts) == 1:
        subject = f"All {len(standings)} {noun}s" if standings[1:] else f"The {noun}"
        return f"{subject} {verb(standings[0], len(standings))}."
    shares = words.joined(f"{count} {verb(word, count)}" for word, count in counts.items())
    return f"Of {len(standings)} {noun}s, {shares}."


def scorecard(claims: Sequence[JudgedClaim], new_page: bool = False) -> Iterator[Block]:
    if not claims:
        return
    yield Heading("Scorecard of claims", new_page=new_page)
    yield Paragraph(
        f"{tally('claim', [claim.standing for claim in claims])} A claim depends when it holds in "
        "some cases and fails in others, and is undecided when its threshold lies inside the 95% interval."
    )
    for source in dict.fromkeys(claim.source for claim in claims):
        rows: list[list[Entry | str]] = []
        for claim in (claim for claim in claims if claim.source == source):
            for place, verdict in enumerate(claim.verdicts):
                first: list[Entry | str] = [claim.name, _standing(claim.standing)] if place == 0 else ["", ""]
                rows.append([*first, Entry(verdict.test, dependence(verdict)), _figure(verdict)])
        if source:
            yield Heading(source, 2)
        yield table({"Claim": 2.6, "Verdict": 1.45, "Test": 4.6, "Figure (95% interval)": 3}, rows)


def fix_of(exploit: JudgedExploit) -> str:
    return " and ".join(f"{name} = {spoken(value)}" for name, value in exploit.fix.items())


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
            return Entry(fix_of(each), f"Then: {each.after.figure(each.after.telling)}")
        return "none of those tried" if each.standing == "confirmed" else words.MISSING

    rows: list[list[Entry | str]] = [
        [Entry(each.before.check.name, each.before.test), _standing(each.standing), _figure(each.before), fix(each)]
        for each in judged
    ]
    yield table({"Suspicion and test": 4.6, "Verdict": 1.5, "Figure (95% interval)": 2.8, "Fix": 2.8}, rows)
