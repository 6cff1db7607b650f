"""The sections that weigh the variants: what they cost, what they are worth, and which rulings matter."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.analysis import choices, editions, phrases, words, worth
from balance.analysis.comparison import Comparison
from balance.analysis.estimate import Estimate
from balance.analysis.tables import Row
from balance.engine.metrics import metric
from balance.english import capitalise, join_words, show_value
from balance.report import chart_sections, rule_words, series
from balance.report.document import Block, Entry, Heading, Paragraph, Points, table
from balance.report.figure_tables import cell_badge, held
from balance.study.cell import Cell
from balance.study.rulebook import D6

MOST_DEAD = 8
SAME_TACTICS = " Best play is not searched for again: all keep the tactics that were found."


def _estimate(row: Row) -> Estimate:
    return Estimate(row["value"], row["low"], row["high"])


def _searched(part: Comparison) -> bool:
    return any(cell.encounter.searchers for cell in part.plan.cells)


def what_to_choose(part: Comparison, level: int) -> Iterator[Block]:
    blocks = [*chart_sections.trade_off(part), *chart_sections.leader_maps(part)]
    dead = [
        f"{option} is never worth taking: in each situation it loses to {join_words(rivals, 'or', 3)}."
        for option, rivals in choices.dead_options(part).items()
    ]
    if len(dead) > MOST_DEAD:
        dead[MOST_DEAD - 1 :] = [f"{len(dead) - MOST_DEAD + 1} more options are never worth taking."]
    if points := [*dead, *_plateaus(part)]:
        blocks.append(Points(points))
    if dead:
        measure = f"Judged on {words.noun(part.plan.merit)}, shots, dodge given up and enemies kept from firing"
        blocks.append(Paragraph(f"{measure}, in every situation swept, among one player's options.", small=True))
    if blocks:
        yield Heading("What to choose" if choices.players_choice(part) else "Gain against price", level)
        yield from blocks


def _plateaus(part: Comparison) -> Iterator[str]:
    for key in (key for key in choices.SPENDING if len(part.sweep.values.get(key, ())) > 1):
        found: dict[str, list[str]] = {}
        for row in choices.plateaus(part, key, part.plan.merit):
            if all(row.get(name, value) == value for name, value in part.plan.focus.items() if name != key):
                finding = (
                    f"going past {phrases.phrase(key, row[key])} gains under 1%"
                    if row[key] is not None
                    else f"more may still help at the highest value of {phrases.key_name(key)} swept"
                )
                found.setdefault(finding, []).append(phrases.quoted(row["variant"]))
        rest = held(part, key, *(name for name in part.sweep.values if name not in part.sweep.shared))
        yield from (f"For {join_words(who)}, {finding}.{rest}" for finding, who in found.items())


def worth_of_rules(part: Comparison, level: int) -> Iterator[Block]:
    merit, shown = part.plan.merit, series.drawn_cells(part)
    shown = [cell for cell in shown if not cell.encounter.named]
    rates = list(worth.exchange_rates(part, merit, shown))
    bought = list(worth.character_points(part, merit, shown)) if part.sweep.game is D6 else []
    # That a single shot is as good as a single shot goes without saying.
    plain = {cell.variant for cell in shown if (rule := cell.encounter.rule) and rule_words.is_plain(rule)}
    rates = [row for row in rates if row["variant"] not in plain or row["worth"] != worth.NO_BETTER]
    badges = {cell.variant: cell_badge(part, cell) for cell in shown}
    yield from [Heading("What each rule is worth", level)] if rates or bought else []
    where = f"{held(part)}{series.undrawn(part)}{SAME_TACTICS * _searched(part)}"
    if rates:
        yield Paragraph(
            f"The damage bonus that one ordinary shot would need to match it in {words.noun(merit)}.{where}"
        )
        yield table({"Variant": 2, "It is": 5}, [[badges[row["variant"]], row["worth"]] for row in rates])
    if bought:
        unit = ", in percentage points," * metric(merit).probability
        yield Paragraph(f"What one Character Point (CP) adds to {words.noun(merit)}{unit} by the die it buys.{where}")
        gains = {
            (row["variant"], row["purchase"]): Entry(
                words.with_margin(gain, merit, True).removesuffix(" points") if gain.sign else "no sure gain",
                f"a die costs {row['points']} CP",
            )
            for row, gain in zip(bought, map(_estimate, bought), strict=True)
        }
        kinds = dict.fromkeys(kind for _, kind in gains)
        rows: list[list[Entry | str]] = [
            [badges[variant], *(gains.get((variant, kind), words.MISSING) for kind in kinds)]
            for variant in dict.fromkeys(variant for variant, _ in gains)
        ]
        yield table({"Variant": 1.5, **{capitalise(kind): 1 for kind in kinds}}, rows)


def other_editions(parts: Sequence[Comparison]) -> tuple[list[str], list[Block]]:
    """Whether each comparison keeps its order in the other editions: a sentence for each, and a table of changes."""
    said, rows, groups = [], list[list[Entry | str]](), []
    for part in parts:
        if order := editions.changes_of_order(part, part.plan.metric, series.drawn_cells(part)):
            title = f"{part.plan.title}: " * (len(parts) > 1)
            said.append(f"{title}{editions.summary(order, part.plan.metric)}{held(part, 'edition')}")
            changes = [(phrases.EDITION_NAMES[each], editions.overtakes(up)) for each, up in order.items() if up]
            if title and changes:
                rows.append([Entry(part.plan.title, span=2)])
            rows += [[*each] for each in changes]
            groups += [len(changes) + bool(title)] * bool(changes)
    if said and any(_searched(part) and "edition" not in part.sweep.values for part in parts):
        said.append(SAME_TACTICS.strip())
    return said, [replace(table({"Edition": 2, "What changes places": 6}, rows), keep=groups)] if rows else []


def ruled_on(part: Comparison) -> list[Cell]:
    """The cells that each ruling is tried on. A party's fight is slow, so there it is the baseline and the two ends."""
    cells = series.drawn_cells(part)
    if not any(cell.encounter.named for cell in cells):
        return cells
    ranked = part.ranked(cells, part.plan.metric)
    return [cell for cell in cells if cell.variant == part.plan.baseline or cell in ranked[:1] + ranked[-1:]]


def ruling_sentence(part: Comparison, rows: Sequence[Row]) -> str:
    name = part.plan.metric
    aside = "".join(
        f" Setting {row['ruling']} to {show_value(row['changed_to'])} {row['note']}, and is left aside."
        for row in rows
        if row["note"]
    )
    rows = [row for row in rows if not row["note"]]
    if not rows or not _estimate(rows[0]).sign:
        return f"No ruling surely moves {words.noun(name)} here.{aside}"
    top, shift = rows[0], words.with_margin(_estimate(rows[0]), name, signed=True)
    size = abs(top["low"] if top["value"] > 0 else top["high"])
    rivals = [
        row["ruling"]
        for row in rows
        if row["ruling"] != top["ruling"] and max(abs(row["low"]), abs(row["high"])) >= size
    ]
    close = f" It is too close to rank against {join_words(dict.fromkeys(rivals))}." if rivals else ""
    reversing = dict.fromkeys(row["ruling"] for row in rows if row["reverses"])
    order = (
        f" The order of the variants changes with {join_words(reversing)}."
        if reversing
        else " No ruling surely changes the order of the variants." * (len(part.sweep.variants) > 1)
    )
    who = phrases.quoted(top["variant"])
    change = f"changing it to {show_value(top['changed_to'])} moves {words.noun(name)} by {shift} for {who}"
    return f"The ruling that matters most is {top['ruling']}: {change}.{close}{order}{aside}"


def _first_of(changes: Sequence[str]) -> Entry:
    return Entry(changes[0], f"and {len(changes) - 1} more" * (len(changes) > 1)) if changes else Entry(words.MISSING)


def rulings(part: Comparison, rows: Sequence[Row], level: int) -> Iterator[Block]:
    name = part.plan.metric
    yield Heading("Rulings that matter", level)
    tried = [phrases.quoted(cell.variant) for cell in ruled_on(part)]
    only = f" Only {join_words(tried, most=10)} were tried." * (1 < len(tried) < len(part.sweep.variants))
    what = "A ruling settles something that the rule text leaves open; the last section lists those in force."
    yield Paragraph(f"{what} {ruling_sentence(part, rows)}{only}{held(part)}{SAME_TACTICS * _searched(part)}")
    moving = [row for row in rows if _estimate(row).sign or row["reverses"]]
    entries: list[list[Entry | str]] = [
        [
            Entry(
                f"{row['ruling']} = {show_value(row['changed_to'])}",
                words.unticked(part.sweep.keys[row["ruling"]].help),
            ),
            row["variant"],
            words.with_margin(_estimate(row), name, signed=True),
            _first_of(row["reverses"]),
        ]
        for row in moving
        if not row["note"]
    ]
    if entries:
        yield table({"Ruling changed": 2.3, "Moves most": 1.2, "By": 1, "Changes of order": 1.6}, entries)
    if idle := [
        name for name in dict.fromkeys(row["ruling"] for row in rows) if name not in {row["ruling"] for row in moving}
    ]:
        yield Paragraph(f"No sure effect here: {join_words(idle, most=30)}.", small=True)
