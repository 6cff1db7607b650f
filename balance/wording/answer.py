"""The answer, for any situation and metric: what each variant gains and what that costs. It needs only numpy."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from balance.analysis import choices, editions
from balance.analysis.comparison import Comparison
from balance.analysis.estimate import Estimate
from balance.analysis.even import find_headcount_key
from balance.analysis.situations import (
    Where,
    find_cells_at,
    find_ranked_key,
    is_ranked,
    list_axes,
    list_drawn_cells,
    place_values,
)
from balance.english import capitalise, count_things, join_words, pluralise, spell_number
from balance.games.common.game import Price
from balance.study.cell import Cell
from balance.study.metrics import describe_metric, list_metrics
from balance.study.pitfalls import warn_of_risky_defaults
from balance.wording import phrases, words
from balance.wording.editions import say_changes_of_order
from balance.wording.fighters import say_who_pays
from balance.wording.situations import say_held_keys
from balance.wording.variants import name_dead_options, say_shots
from balance.wording.verdicts import SHORT_SEARCH

MOST_TOLD = 3  # variants that get a sentence each
MANY_UNFINISHED = 0.2


def _measure_gap(part: Comparison, cell: Cell, base: Cell, name: str) -> Estimate:
    return part.estimate(cell, name) - part.estimate(base, name)


def _format_figure(part: Comparison, cell: Cell, name: str) -> str:
    return words.format_figure(part.estimate(cell, name), name)


def _say_extra(price: Price, gap: Estimate) -> str:
    size, unit = words.format_number(abs(gap.value)), describe_metric(price.metric).unit
    amount = f"{size} {'more' if gap.sign > 0 else 'fewer'} {unit if size == '1' else pluralise(2, unit)}"
    return f"{amount} of {price.name}" if price.is_measured else amount


def say_price(part: Comparison, cell: Cell, base: Cell, name: str) -> str:
    """What a cell pays over another, in each of the game's prices, as the end of a sentence."""
    game, merit = part.sweep.game, part.plan.merit
    gaps = {price: _measure_gap(part, cell, base, price.metric) for price in game.prices}
    is_dearer, costs = any(gap.sign > 0 for gap in gaps.values()), []
    asked = [price for price in gaps if name in (price.metric, *price.parts)]
    for price, gap in gaps.items():
        if price in asked or not gap.known:
            continue
        if gap.sign:
            costs.append(_say_extra(price, gap))
        elif not price.spared or part.estimate(cell, price.metric).value:
            costs.append(f"about {price.same}" if gap.value else price.same)
        elif is_dearer:
            costs.append(price.spared)
    paid = f", {'for' if is_dearer else 'with'} {' and '.join(costs)}" if costs else ""
    if asked and _measure_gap(part, cell, base, merit).sign:  # the figure is a price, so the gain is the other half
        before, after = _format_figure(part, base, merit), _format_figure(part, cell, merit)
        paid += f"; {words.name_metric(merit)} goes from {before} to {after}"
    for mishap in game.mishaps:
        if mishap != name and part.estimate(cell, mishap).value > 0:
            paid += f"; {words.name_metric(mishap, 'its')} is {_format_figure(part, cell, mishap)}"
    return paid


def _is_of_deadliness(name: str) -> bool:
    return name in list_metrics() and list_metrics()[name].of_deadliness


def say_change(part: Comparison, cell: Cell, base: Cell, name: str, deadliest: bool = False) -> str:
    """One cell against another: the gain and its price."""
    who, other, gap = (
        phrases.name_option(part, cell),
        phrases.name_option(part, base),
        _measure_gap(part, cell, base, name),
    )
    before, after, paid = (
        _format_figure(part, base, name),
        _format_figure(part, cell, name),
        say_price(part, cell, base, name),
    )
    if not gap.sign:
        figures = f"{after} for both" if before == after else f"{after} against {before}"
        return f"{who} can't be told from {other} in {words.name_metric(name)} ({figures}){paid}."
    if before == after:  # a sure change that rounding hides
        after += f" ({words.format_figure(gap, name, signed=True)})"
    verb = "raises" if gap.sign > 0 else "lowers"
    if deadliest or not _is_of_deadliness(name):
        first = ""
        if deadliest:
            first = "is the deadliest: it " if _is_of_deadliness(name) else "does most: it "
        return f"{who} {first}{verb} {words.name_metric(name)} from {before} with {other} to {after}{paid}."
    verdict = "deadlier" if gap.sign > 0 else "less deadly"
    return f"{who} is {verdict} than {other}: it {verb} {words.name_metric(name)} from {before} to {after}{paid}."


def _say_changes(part: Comparison, ranked: list[Cell], base: Cell, name: str) -> Iterator[str]:
    """Gains first, the greatest leading; then losses; then those that make no sure difference."""
    signs = {cell: part.measure_lead(cell, base, name).sign for cell in ranked if cell is not base}
    gains, losses, level = ([cell for cell in signs if signs[cell] == sign] for sign in (1, -1, 0))
    losses.sort(key=lambda cell: part.measure_lead(cell, base, name).value)
    moved, leaders = [*gains, *losses], part.find_leaders(gains, name)
    # Of many, the two ends tell the most.
    told = moved if len(moved) <= MOST_TOLD else [moved[0], losses[0] if gains and losses else moved[-1]]
    for cell in told:
        sentence = say_change(part, cell, base, name, deadliest=leaders == [cell] and len(gains) > 1)
        if cell is moved[0] and (close := [phrases.name_option(part, each) for each in leaders if each not in told]):
            sentence += f" It is too close to rank against {join_words(close)}."
        if cell is told[-1] and (between := len(moved) - len(told)):
            sentence += f" {capitalise(spell_number(between))} others lie between these two."
        yield sentence
    if len(level) == 1:
        yield say_change(part, level[0], base, name)
    elif level:
        who = join_words(phrases.name_option(part, cell) for cell in level)
        figure = _format_figure(part, base, name)
        yield f"{who} can't be told from {phrases.name_option(part, base)} in {words.name_metric(name)} ({figure})."


def _say_figure(part: Comparison, cell: Cell, name: str) -> str:
    paid = f", for {say_shots(part, cell)}" if name != "ammo" and "ammo" in part.plan.metrics else ""
    figure = _format_figure(part, cell, name)
    return f"{words.name_metric(name)} under {phrases.name_option(part, cell)} is {figure}{paid}."


def _say_missing(part: Comparison, cells: Sequence[Cell], name: str) -> Iterator[str]:
    reasons: dict[str, list[str]] = {}
    for cell in cells:
        if not part.estimate(cell, name).known:
            why = "nobody goes down" if name in cell.encounter.metrics else "this fight does not measure it"
            what = f"can't be used here ({cell.unavailable})" if cell.unavailable else f"can give no figure: {why}"
            reasons.setdefault(what, []).append(phrases.name_option(part, cell))
    yield from (f"{join_words(who)} {what}." for what, who in reasons.items())


def _say_unfinished(part: Comparison, cells: Sequence[Cell], name: str) -> Iterator[str]:
    """A low chance of winning may only mean that the fights were cut off."""
    ranked = part.rank(cells, "p_draw") if name in ("p_win", "p_loss") else []
    if ranked and part.estimate(worst := ranked[-1], "p_draw").value >= MANY_UNFINISHED:
        share, rounds = _format_figure(part, worst, "p_draw"), count_things(worst.encounter.rounds, "round")
        who = phrases.name_option(part, worst)
        yield f"With {who}, {share} of fights are neither won nor lost when they end, after at most {rounds}."


def _say_shots_per_down(part: Comparison, cells: Sequence[Cell]) -> Iterator[str]:
    ranked, thrifty = part.rank(cells, "ammo_per_down"), part.find_leaders(cells, "ammo_per_down")
    if ranked and ranked[-1] not in thrifty:
        least, most = (_format_figure(part, cell, "ammo_per_down") for cell in (ranked[0], ranked[-1]))
        who = join_words((phrases.name_option(part, cell) for cell in thrifty), "or", 4)
        dearest = phrases.name_option(part, ranked[-1])
        if len(thrifty) > 1:
            least = f"about {least}"
        yield f"Each target down costs from {least} shots with {who} to {most} with {dearest}."


def _say_ranking(part: Comparison, where: Where, name: str, key: str) -> Iterator[str]:
    cells = (find_cells_at(part, {**where, key: value}).values() for value in part.sweep.values[key])
    order = part.rank(dict.fromkeys(cell for each in cells for cell in each if key in cell.swept), name)

    def name_cell(cell: Cell) -> str:
        under = f" under {phrases.name_option(part, cell)}" if len(part.sweep.variants) > 1 else ""
        return phrases.say_value(key, cell.swept[key]) + under

    if len(order) > 1:
        leaders = part.find_leaders(order, name)
        first, last = (_format_figure(part, cell, name) for cell in (order[0], order[-1]))
        who = join_words(map(name_cell, leaders), most=3)
        if len(leaders) > 1:
            who += ", too close to rank"
        end = f"; at the other end is {name_cell(order[-1])}, at {last}" if order[-1] not in leaders else ""
        rest = {each: where[each] for each in part.sweep.shared if each != key}
        yield phrases.lead_with_situation(rest, f"the {words.name_extreme(name)} here, {first}, is with {who}{end}.")


def say_answer(part: Comparison, where: Where | None = None, metric: str | None = None) -> list[str]:
    """The answer in one situation, headline first."""
    where, name = {**part.plan.focus, **(where or {})}, metric or part.plan.metric
    cells = find_cells_at(part, where)
    base, ranked = cells[part.plan.baseline], part.rank(cells.values(), name)
    if base in ranked and len(ranked) > 1:
        told = list(_say_changes(part, ranked, base, name))
    else:
        told = [_say_figure(part, cell, name) for cell in dict.fromkeys(ranked[:1] + ranked[-1:])]
    first, *rest = (
        *told,
        *_say_missing(part, list(cells.values()), name),
        *_say_unfinished(part, list(cells.values()), name),
        *say_who_pays(part, where),
        *_say_shots_per_down(part, list(cells.values())),
        *([] if part.is_reliable(*cells.values()) else [SHORT_SEARCH]),
        *(f"{each}." for each in [warn_of_risky_defaults(list(cells.values()))] if each),
    )
    ranking = _say_ranking(part, where, name, key) if (key := find_ranked_key(part)) else ()
    return [
        *ranking,
        phrases.lead_with_situation({key: where[key] for key in part.common}, first),
        *(phrases.lead_with_situation({}, each) for each in rest),
    ]


def _say_order_by_edition(part: Comparison, name: str) -> Iterator[str]:
    if "edition" in part.sweep.shared and (order := editions.find_changes_of_order(part, name, list_drawn_cells(part))):
        home = phrases.name_edition(part.plan.focus["edition"])
        leaders = [
            {cell.variant for cell in part.find_leaders(list_drawn_cells(part, {"edition": each}), name)}
            for each in part.sweep.values["edition"]
        ]
        top = leaders[0] if len(leaders[0]) == 1 and all(each == leaders[0] for each in leaders) else ()
        always = "".join(f" In every one, {phrases.quote_variant(each)} leads." for each in top)
        told = say_changes_of_order(order, name, home)
        yield f"{told}{always}{say_held_keys(part, 'edition')}"


def _find_question_keys(part: Comparison) -> list[str]:
    """The swept keys that are a part's question: those that a shooter spends by, or any if there is one variant."""
    return [key for key in list_axes(part) if key in part.sweep.game.spending_keys or len(part.sweep.variants) == 1]


def say_headline(part: Comparison) -> str:
    """A part's one sentence. Where it sweeps the edition, or what a shooter spends, that is its question."""
    name = part.plan.metric
    return (
        next(chain(_say_order_by_edition(part, name), _say_trend(part, name, _find_question_keys(part))), "")
        or say_answer(part)[0]
    )


def _say_counts(counts: Counter[str]) -> str:
    return join_words(f"{what} in {count:,}" for what, count in counts.items() if count)


def _say_record(part: Comparison, variant: str, name: str) -> Iterator[str]:
    """How often a variant is above and below the baseline."""
    pairs = [(cell, base) for cell in part.sweep.by_variant[variant] if (base := part.plan.find_baseline(cell))]
    gaps = [_measure_gap(part, cell, base, name) for cell, base in pairs]
    above, below = ("deadlier", "less deadly") if _is_of_deadliness(name) else ("higher", "lower")
    found = Counter({above: 0, below: 0})
    found.update({1: above, -1: below, 0: "too close to call"}[gap.sign] for gap in gaps if gap.known)
    if len(gaps) > 1 and (count := found.total()):
        who = phrases.quote_variant(variant)
        subject = who if _is_of_deadliness(name) else f"{words.name_metric(name)} with {who}"
        shares = f"{max(found, key=found.__getitem__)} in every one" if len(+found) == 1 else _say_counts(found)
        cases = f"{count_things(count, 'case')} {'swept' if count == len(gaps) else 'where both have a figure'}"
        yield f"Against {phrases.quote_variant(part.plan.baseline)}, over the {cases}, {subject} is {shares}."


def _say_trend(part: Comparison, name: str, keys: Iterable[str]) -> Iterator[str]:
    """What the baseline gains from one end of a key to the other."""
    for key in (key for key in keys if not is_ranked(part, key)):
        values = place_values(part, key)[0]
        cells = part.rank((find_cells_at(part, {key: each})[part.plan.baseline] for each in values), name)
        cells = sorted((cell for cell in cells if key in cell.swept), key=lambda cell: values.index(cell.swept[key]))
        if cells and (sign := _measure_gap(part, cells[-1], cells[0], name).sign):
            first, last = cells[0], cells[-1]
            ends = phrases.say_span(key, first.swept[key], last.swept[key])
            before, after = _format_figure(part, first, name), _format_figure(part, last, name)
            figures = f"from {before} to {after}{say_price(part, last, first, name)}"
            moves = f"{'raises' if sign > 0 else 'lowers'} {words.name_metric(name)} {figures}"
            held = say_held_keys(part, key)
            yield f"For {phrases.quote_variant(first.variant)}, going from {ends} {moves}.{held}"


def _say_winners(part: Comparison, name: str) -> Iterator[str]:
    keys = choices.list_circumstances(part)
    contests = [part.rank(cells, name) for cells in part.group_by_situation(keys).values()]
    if len(contests) < 2:
        return
    leaders = [{cell.variant for cell in part.find_leaders(cells, name)} for cells in contests if len(cells) > 1]
    wins = Counter(min(each) for each in leaders if len(each) == 1)
    found = Counter({phrases.quote_variant(variant): count for variant, count in wins.most_common(3)})
    found["another"] = wins.total() - found.total()
    open_ones = {
        "it is too close to call": len(leaders) - wins.total(),
        "there is no second attack to compare": len(contests) - len(leaders),
    }
    rest = "".join(f"; in {count:,} {why}" for why, count in open_ones.items() if count)
    best = f"is the best choice for {words.name_metric(name)}"
    what = best if choices.is_players_choice(part) else f"gives the {words.name_extreme(name)}"
    if wins:
        who = next(iter(found))
        if found[who] == len(contests):
            shares = f"{who} {what} in every one"
        else:
            shares = _say_counts(Counter({f"{who} {what}": found.pop(who), **found}))
        yield f"Of the {len(contests):,} situations swept, {shares}{rest}."


def say_overall(part: Comparison, metric: str | None = None) -> list[str]:
    """What holds over the whole sweep."""
    name, rivals = metric or part.plan.metric, [each for each in part.sweep.variants if each != part.plan.baseline]
    if len(rivals) < MOST_TOLD:
        found = [sentence for variant in rivals for sentence in _say_record(part, variant, name)]
    else:
        found = (
            [] if list_axes(part) == ["edition"] else list(_say_winners(part, name))
        )  # `_say_order_by_edition` has said it
    if dead := [each for each in name_dead_options(part) if each in map(phrases.quote_variant, part.sweep.variants)]:
        why = "as another option does more at no greater cost"
        found.append(f"Never worth a player's taking in the situations swept, {why}: {join_words(dead)}.")
    axes = list_axes(part)
    sole = len(axes) == 1 and axes[0] not in ("edition", find_headcount_key(part))  # those have sentences of their own
    return [
        *_say_order_by_edition(part, name),
        *_say_trend(part, name, axes if sole else _find_question_keys(part)),
        *found,
    ]
