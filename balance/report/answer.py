"""The answer, for any situation and metric: what each variant gains and what that costs. It needs only numpy."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from balance.analysis import choices, editions, phrases, words
from balance.analysis.comparison import Comparison
from balance.analysis.estimate import Estimate
from balance.analysis.even import headcount_key
from balance.analysis.verdicts import SHORT_SEARCH
from balance.english import capitalise, count_things, join_words, spell_number
from balance.report import fights, figure_tables, series
from balance.report.document import Block
from balance.report.series import Where
from balance.study.cell import Cell
from balance.study.pitfalls import say_who_is_taken_as_mounted

MOST_TOLD = 3  # variants that get a sentence each
MANY_UNFINISHED = 0.2
_COSTS = ("ammo", "shots_wasted", "defence_penalty")
_DEADLY = ("p_down", "p_kill", "p_wipe", "downs", "kills")


def _gap(part: Comparison, cell: Cell, base: Cell, name: str) -> Estimate:
    return part.estimate(cell, name) - part.estimate(base, name)


def _figure(part: Comparison, cell: Cell, name: str) -> str:
    return words.figure(part.estimate(cell, name), name)


def _more(gap: Estimate, thing: str) -> str:
    size = words.number(abs(gap.value))
    return f"{size} {'more' if gap.sign > 0 else 'fewer'} {thing}{'s' * (size != '1')}"


def price(part: Comparison, cell: Cell, base: Cell, name: str) -> str:
    """What a cell pays over another in shots and dodge, as the end of a sentence."""
    shots, dodge = (_gap(part, cell, base, each) for each in ("ammo", "defence_penalty"))
    costs = []
    if name not in ("ammo", "shots_wasted"):
        costs.append(_more(shots, "shot") if shots.sign else f"{'about ' * bool(shots.value)}as many shots")
    if name != "defence_penalty" and dodge.known:
        if dodge.sign:
            costs.append(f"{_more(dodge, 'pip')} of dodge given up")
        elif part.estimate(cell, "defence_penalty").value:
            costs.append(f"{'about ' * bool(dodge.value)}as much dodge given up")
        elif shots.sign > 0:
            costs.append("no loss of dodge")
    paid = f", {'for' if max(shots.sign, dodge.sign) > 0 else 'with'} {' and '.join(costs)}" if costs else ""
    if name in _COSTS and _gap(part, cell, base, merit := part.plan.merit).sign:  # then the gain is the other half
        paid += f"; {words.noun(merit)} goes from {_figure(part, base, merit)} to {_figure(part, cell, merit)}"
    jams = name != "p_jam" and part.estimate(cell, "p_jam").value > 0
    return paid + (f"; its chance of a jam is {_figure(part, cell, 'p_jam')}" if jams else "")


def change(part: Comparison, cell: Cell, base: Cell, name: str, deadliest: bool = False) -> str:
    """One cell against another: the gain and its price."""
    who, other, gap = phrases.option(part, cell), phrases.option(part, base), _gap(part, cell, base, name)
    before, after, paid = _figure(part, base, name), _figure(part, cell, name), price(part, cell, base, name)
    if not gap.sign:
        figures = f"{after} for both" if before == after else f"{after} against {before}"
        return f"{who} can't be told from {other} in {words.noun(name)} ({figures}){paid}."
    if before == after:  # a sure change that rounding hides
        after += f" ({words.figure(gap, name, signed=True)})"
    verb = "raises" if gap.sign > 0 else "lowers"
    if deadliest or name not in _DEADLY:
        first = ("is the deadliest: it " if name in _DEADLY else "does most: it ") * deadliest
        return f"{who} {first}{verb} {words.noun(name)} from {before} with {other} to {after}{paid}."
    verdict = "deadlier" if gap.sign > 0 else "less deadly"
    return f"{who} is {verdict} than {other}: it {verb} {words.noun(name)} from {before} to {after}{paid}."


def _against(part: Comparison, ranked: list[Cell], base: Cell, name: str) -> Iterator[str]:
    """Gains first, the greatest leading; then losses; then those that make no sure difference."""
    signs = {cell: part.lead(cell, base, name).sign for cell in ranked if cell is not base}
    gains, losses, level = ([cell for cell in signs if signs[cell] == sign] for sign in (1, -1, 0))
    losses.sort(key=lambda cell: part.lead(cell, base, name).value)
    moved, leaders = [*gains, *losses], part.leaders(gains, name)
    # Of many, the two ends tell the most.
    told = moved if len(moved) <= MOST_TOLD else [moved[0], losses[0] if gains and losses else moved[-1]]
    for cell in told:
        sentence = change(part, cell, base, name, deadliest=leaders == [cell] and len(gains) > 1)
        if cell is moved[0] and (close := [phrases.option(part, each) for each in leaders if each not in told]):
            sentence += f" It is too close to rank against {join_words(close)}."
        if cell is told[-1] and (between := len(moved) - len(told)):
            sentence += f" {capitalise(spell_number(between))} others lie between these two."
        yield sentence
    if len(level) == 1:
        yield change(part, level[0], base, name)
    elif level:
        who = join_words(phrases.option(part, cell) for cell in level)
        figure = _figure(part, base, name)
        yield f"{who} can't be told from {phrases.option(part, base)} in {words.noun(name)} ({figure})."


def _alone(part: Comparison, cell: Cell, name: str) -> str:
    shots = _figure(part, cell, "ammo")
    paid = f", for {shots} shot{'s' * (shots != '1')}" * (name != "ammo")
    return f"{words.noun(name)} under {phrases.option(part, cell)} is {_figure(part, cell, name)}{paid}."


def _missing(part: Comparison, cells: Sequence[Cell], name: str) -> Iterator[str]:
    reasons: dict[str, list[str]] = {}
    for cell in cells:
        if not part.estimate(cell, name).known:
            why = "nobody goes down" if name in cell.encounter.metrics else "this fight does not measure it"
            what = f"can't be used here ({cell.unavailable})" if cell.unavailable else f"can give no figure: {why}"
            reasons.setdefault(what, []).append(phrases.option(part, cell))
    yield from (f"{join_words(who)} {what}." for what, who in reasons.items())


def _unfinished(part: Comparison, cells: Sequence[Cell], name: str) -> Iterator[str]:
    """A low chance of winning may only mean that the fights were cut off."""
    ranked = part.ranked(cells, "p_draw") if name in ("p_win", "p_loss") else []
    if ranked and part.estimate(worst := ranked[-1], "p_draw").value >= MANY_UNFINISHED:
        share, rounds = _figure(part, worst, "p_draw"), count_things(worst.encounter.rounds, "round")
        who = phrases.option(part, worst)
        yield f"With {who}, {share} of fights are neither won nor lost when they end, after at most {rounds}."


def _thrift(part: Comparison, cells: Sequence[Cell]) -> Iterator[str]:
    ranked, thrifty = part.ranked(cells, "ammo_per_down"), part.leaders(cells, "ammo_per_down")
    if ranked and ranked[-1] not in thrifty:
        least, most = (_figure(part, cell, "ammo_per_down") for cell in (ranked[0], ranked[-1]))
        who = join_words((phrases.option(part, cell) for cell in thrifty), "or", 4)
        dearest = phrases.option(part, ranked[-1])
        least = "about " * (len(thrifty) > 1) + least
        yield f"Each target down costs from {least} shots with {who} to {most} with {dearest}."


def _ranking(part: Comparison, where: Where, name: str, key: str) -> Iterator[str]:
    cells = (series.cells_at(part, {**where, key: value}).values() for value in part.sweep.values[key])
    order = part.ranked(dict.fromkeys(cell for each in cells for cell in each if key in cell.swept), name)

    def named(cell: Cell) -> str:
        under = f" under {phrases.option(part, cell)}" * (len(part.sweep.variants) > 1)
        return phrases.phrase(key, cell.swept[key]) + under

    if len(order) > 1:
        leaders = part.leaders(order, name)
        first, last = (_figure(part, cell, name) for cell in (order[0], order[-1]))
        who = join_words(map(named, leaders), most=3) + ", too close to rank" * (len(leaders) > 1)
        end = f"; at the other end is {named(order[-1])}, at {last}" * (order[-1] not in leaders)
        rest = {each: where[each] for each in part.sweep.shared if each != key}
        yield phrases.opening(rest, f"the {words.extreme(name)} here, {first}, is with {who}{end}.")


def sentences(part: Comparison, where: Where | None = None, metric: str | None = None) -> list[str]:
    """The answer in one situation, headline first."""
    where, name = {**part.plan.focus, **(where or {})}, metric or part.plan.metric
    cells = series.cells_at(part, where)
    base, ranked = cells[part.plan.baseline], part.ranked(cells.values(), name)
    if base in ranked and len(ranked) > 1:
        told = list(_against(part, ranked, base, name))
    else:
        told = [_alone(part, cell, name) for cell in dict.fromkeys(ranked[:1] + ranked[-1:])]
    first, *rest = (
        *told,
        *_missing(part, list(cells.values()), name),
        *_unfinished(part, list(cells.values()), name),
        *fights.who_pays(part, where),
        *_thrift(part, list(cells.values())),
        *([] if part.is_reliable(*cells.values()) else [SHORT_SEARCH]),
        *(f"{each}." for each in [say_who_is_taken_as_mounted(list(cells.values()))] if each),
    )
    ranking = _ranking(part, where, name, key) if (key := series.ranked_key(part)) else ()
    return [
        *ranking,
        phrases.opening({key: where[key] for key in part.common}, first),
        *(phrases.opening({}, each) for each in rest),
    ]


def _order(part: Comparison, name: str) -> Iterator[str]:
    if "edition" in part.sweep.shared and (order := editions.changes_of_order(part, name, series.drawn_cells(part))):
        home = phrases.EDITION_NAMES[part.plan.focus["edition"]]
        leaders = [
            {cell.variant for cell in part.leaders(series.drawn_cells(part, {"edition": each}), name)}
            for each in part.sweep.values["edition"]
        ]
        top = leaders[0] if len(leaders[0]) == 1 and all(each == leaders[0] for each in leaders) else ()
        always = "".join(f" In every one, {phrases.quoted(each)} leads." for each in top)
        told = editions.summary(order, name, home)
        yield f"{told}{always}{figure_tables.held(part, 'edition')}"


def _asked(part: Comparison) -> list[str]:
    """The swept keys that are a part's question: those that a shooter spends by, or any if there is one variant."""
    return [key for key in series.axes_of(part) if key in choices.SPENDING or len(part.sweep.variants) == 1]


def headline(part: Comparison) -> str:
    """A part's one sentence. Where it sweeps the edition, or what a shooter spends, that is its question."""
    name = part.plan.metric
    return next(chain(_order(part, name), _trend(part, name, _asked(part))), "") or sentences(part)[0]


def main_table(part: Comparison, where: Where | None = None, metric: str | None = None) -> list[Block]:
    """The figures in one situation: a table, then its small print."""
    key, where, name = series.ranked_key(part), where or {}, metric or part.plan.metric
    if key:
        return list(figure_tables.ranking(part, key, figure_tables.FIRST_RANKED, where, name))
    return [*figure_tables.comparison(part, where, name), *fights.falls_table(part, where)]


def _shares(counts: Counter[str]) -> str:
    return join_words(f"{what} in {count:,}" for what, count in counts.items() if count)


def _record(part: Comparison, variant: str, name: str) -> Iterator[str]:
    """How often a variant is above and below the baseline."""
    pairs = [(cell, base) for cell in part.sweep.by_variant[variant] if (base := part.plan.baseline_of(cell))]
    gaps = [_gap(part, cell, base, name) for cell, base in pairs]
    above, below = ("deadlier", "less deadly") if name in _DEADLY else ("higher", "lower")
    found = Counter({above: 0, below: 0})
    found.update({1: above, -1: below, 0: "too close to call"}[gap.sign] for gap in gaps if gap.known)
    if len(gaps) > 1 and (count := found.total()):
        who = phrases.quoted(variant)
        subject = who if name in _DEADLY else f"{words.noun(name)} with {who}"
        shares = f"{max(found, key=found.__getitem__)} in every one" if len(+found) == 1 else _shares(found)
        cases = f"{count_things(count, 'case')} {'swept' if count == len(gaps) else 'where both have a figure'}"
        yield f"Against {phrases.quoted(part.plan.baseline)}, over the {cases}, {subject} is {shares}."


def _trend(part: Comparison, name: str, keys: Iterable[str]) -> Iterator[str]:
    """What the baseline gains from one end of a key to the other."""
    for key in (key for key in keys if not series.is_ranked(part, key)):
        values = series.along(part, key)[0]
        cells = part.ranked((series.cells_at(part, {key: each})[part.plan.baseline] for each in values), name)
        cells = sorted((cell for cell in cells if key in cell.swept), key=lambda cell: values.index(cell.swept[key]))
        if cells and (sign := _gap(part, cells[-1], cells[0], name).sign):
            first, last = cells[0], cells[-1]
            ends = phrases.span(key, first.swept[key], last.swept[key])
            figures = (
                f"from {_figure(part, first, name)} to {_figure(part, last, name)}{price(part, last, first, name)}"
            )
            moves = f"{'raises' if sign > 0 else 'lowers'} {words.noun(name)} {figures}"
            yield f"For {phrases.quoted(first.variant)}, going from {ends} {moves}.{figure_tables.held(part, key)}"


def _winners(part: Comparison, name: str) -> Iterator[str]:
    keys = choices.circumstances(part)
    contests = [part.ranked(cells, name) for cells in part.situations(keys).values()]
    if len(contests) < 2:
        return
    leaders = [{cell.variant for cell in part.leaders(cells, name)} for cells in contests if len(cells) > 1]
    wins = Counter(min(each) for each in leaders if len(each) == 1)
    found = Counter({phrases.quoted(variant): count for variant, count in wins.most_common(3)})
    found["another"] = wins.total() - found.total()
    open_ones = {
        "it is too close to call": len(leaders) - wins.total(),
        "there is no second attack to compare": len(contests) - len(leaders),
    }
    rest = "".join(f"; in {count:,} {why}" for why, count in open_ones.items() if count)
    best = f"is the best choice for {words.noun(name)}"
    what = best if choices.players_choice(part) else f"gives the {words.extreme(name)}"
    if wins:
        who, shares = next(iter(found)), _shares(found)
        shares = f"{who} in every one" if found[who] == len(contests) else shares
        yield f"Of the {len(contests):,} situations swept, {who} {what}{shares.removeprefix(who)}{rest}."


def overall(part: Comparison, metric: str | None = None) -> list[str]:
    """What holds over the whole sweep."""
    name, rivals = metric or part.plan.metric, [each for each in part.sweep.variants if each != part.plan.baseline]
    if len(rivals) < MOST_TOLD:
        found = [sentence for variant in rivals for sentence in _record(part, variant, name)]
    else:
        found = [] if series.axes_of(part) == ["edition"] else list(_winners(part, name))  # `_order` has said it
    if dead := [each for each in choices.dead_options(part) if each in map(phrases.quoted, part.sweep.variants)]:
        why = "as another option does more at no greater cost"
        found.append(f"Never worth a player's taking in the situations swept, {why}: {join_words(dead)}.")
    axes = series.axes_of(part)
    sole = len(axes) == 1 and axes[0] not in ("edition", headcount_key(part))  # those have sentences of their own
    return [*_order(part, name), *_trend(part, name, axes if sole else _asked(part)), *found]
