"""Checks, claims, exploits and styles of play, as a study file states them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from balance.errors import InputError, named, quoted, within
from balance.keys import Keys, key, spelled
from balance.kinds import Anything, Number, Text
from balance.study.cell import Cell
from balance.study.sweep import Sweep, flattened, listed

# What a percentile can be taken of.
SPREADS = ("damage", "ammo", "bonus", "rounds_to_down", "rounds_to_wipe")
MOST_FIXES = 60


@dataclass(frozen=True)
class Bound(Number):
    """A number, or a percentage such as "60%"."""

    low: float = -1_000_000
    high: float = 1_000_000

    def read(self, value: Any) -> float:
        if isinstance(value, str) and value.strip().endswith("%"):
            return super().read(value.strip()[:-1]) / 100
        return super().read(value)


def metric_of(name: Any, cells: list[Cell]) -> str:
    """A metric that all of these cells have."""
    shared = [each for each in cells[0].encounter.metrics if all(each in cell.encounter.metrics for cell in cells)]
    return named(name, shared, "metric")


class Stated(Keys):
    """Something that a study says about a metric, over part of its sweep."""

    name: str = key(None, "What to call it.", kind=Text())
    metric: str = key(None, "The metric.", kind=Text())
    variant: Any = key(None, "A variant's name, or a list of them.", kind=Anything(), unset="all")
    where: Any = key(None, "The part of the sweep: a table of keys, each with a value or a list.", kind=Anything())

    cells: list[Cell]

    @classmethod
    def of(cls, table: Any, sweep: Sweep, number: int) -> Self:
        kind = cls.__name__.lower()
        with within(f"{kind} {number}"):
            stated = cls(**spelled(table))
        with within(f"{kind} {quoted(stated.name) if stated.name else number}"):
            if stated.metric is None:
                raise InputError('no metric is given; add one, such as metric = "p_down"')
            vars(stated)["cells"] = stated._matching(sweep)
            vars(stated).update(stated._against(sweep), name=stated.name or f"{kind} {number}")
        return stated

    def _matching(self, sweep: Sweep) -> list[Cell]:
        variants = sweep.variants if self.variant is None else [sweep.variant(name) for name in listed(self.variant)]
        with within("where"):
            where = flattened(self.where or {})
            where.pop("return_fire", None)
            wanted = {name: [sweep.shown(name, value) for value in listed(values)] for name, values in where.items()}
        cells = [cell for variant in dict.fromkeys(variants) for cell in sweep.by_variant[variant]]
        cells = [cell for cell in cells if all(cell.value(name) in values for name, values in wanted.items())]
        if not cells:
            had = "; ".join(
                f"{name} takes {', '.join(map(str, sweep.values[name]))}" for name in wanted if name in sweep.values
            )
            asked = ", ".join(f"{name} = {quoted(values)}" for name, values in where.items()) or "it"
            raise InputError(f"no row of the results matches {asked}" + (f" ({had})" if had else ""))
        if all(cell.unavailable for cell in cells):
            raise InputError(f"no row has figures, since the attack is unavailable: {cells[0].unavailable}")
        return [cell for cell in cells if not cell.unavailable]

    def _against(self, sweep: Sweep) -> dict[str, Any]:
        """Check names against the study, and return them as it spells them."""
        return {"metric": metric_of(self.metric, self.cells)}


class Style(Stated):
    """A kind of game, as the figure that a rule should come nearest to."""

    target: float = key(None, "The figure to come nearest to.", kind=Bound())

    def _settle(self) -> dict[str, Any]:
        if self.target is None:
            raise InputError("no target is given; add one, such as target = 0.5")
        return {}


class Check(Stated):
    at_least: float | None = key(None, "The lowest figure that passes.", kind=Bound())
    at_most: float | None = key(None, "The highest figure that passes.", kind=Bound())
    per: str | None = key(None, "Divide by this other metric.", kind=Text())
    percentile: float | None = key(None, f"Take this percentile of {', '.join(SPREADS)}.", kind=Number(1, 99))
    minus: Any = key(None, "Subtract this variant's figure; with a list, the highest of theirs.", kind=Anything())
    ratio_to: Any = key(None, "Divide by this variant's figure; with a list, the highest of theirs.", kind=Anything())
    change_along: str | None = key(None, "Take the change from each value of this swept key to the next.", kind=Text())
    holds_in: str = key("every", "Whether every matching cell must pass, or some.", choices=("every", "some"))

    rivals: list[str]
    steps: list[tuple[Cell, Cell | None]]  # each cell that is judged, and the one before it along `change_along`

    def _settle(self) -> dict[str, Any]:
        if self.at_least is None and self.at_most is None:
            raise InputError("no bound is given; add at_least, at_most or both")
        if self.at_least is not None and self.at_most is not None and self.at_least > self.at_most:
            raise InputError(f"at_least = {self.at_least} is above at_most = {self.at_most}; swap them")
        if self.minus and self.ratio_to:
            raise InputError("minus and ratio_to are both given; keep one")
        if self.percentile and (self.per or self.minus or self.ratio_to or self.change_along):
            raise InputError("a percentile is checked by itself; remove per, minus, ratio_to and change_along")
        return {}

    def _against(self, sweep: Sweep) -> dict[str, Any]:
        rivals = [sweep.variant(name) for name in listed(self.minus or self.ratio_to or [])]
        others = [other for cell in self.cells for name in rivals for other in sweep.counterparts(cell, name)]
        if rivals and all(other.unavailable for other in others):
            raise InputError(f"{quoted(rivals[0])} has no figures in the rows that this is about")
        cells = self.cells + others
        metric = self.metric_in(cells)
        along = self.change_along and named(self.change_along, self.cells[0].swept, "swept key")
        steps = self._steps(along) if along else [(cell, None) for cell in self.cells]
        per = self.per and metric_of(self.per, cells)
        return {"metric": metric, "per": per, "rivals": rivals, "change_along": along, "steps": steps}

    def metric_in(self, cells: list[Cell]) -> str:
        """The metric as the study spells it, once the bounds are seen to suit it."""
        metric = named(self.metric, SPREADS, "spread") if self.percentile else metric_of(self.metric, cells)
        if metric.removeprefix("return_fire.").startswith("p_") and not (self.per or self.ratio_to):
            for name in ("at_least", "at_most"):
                if abs(bound := getattr(self, name) or 0) > 1:
                    raise InputError(
                        f'{name} = {bound}: {metric} is a chance from 0 to 1; write {bound / 100:g} or "{bound}%"'
                    )
        return metric

    def _steps(self, along: str) -> list[tuple[Cell, Cell | None]]:
        steps: list[tuple[Cell, Cell | None]] = []
        last: dict[tuple[Any, ...], Cell] = {}
        for cell in self.cells:
            line = (cell.variant, *(value for name, value in cell.swept.items() if name != along))
            if line in last:
                steps.append((cell, last[line]))
            last[line] = cell
        if not steps:
            raise InputError(f"change_along = {quoted(along)}: the matching rows hold only one value of it")
        return steps


class Claim(Check):
    """A check whose failure is a finding. Claims that share a name are judged together."""

    source: str | None = key(None, "Who makes the claim.", kind=Text())


class Exploit(Check):
    """A check that a healthy game passes, with the changes to try when it fails."""

    fixes: Mapping[str, list[Any]] = key(
        None, "Keys to change, each with values to try, mildest first.", kind=Anything()
    )

    def _against(self, sweep: Sweep) -> dict[str, Any]:
        with within("fixes"):
            given = {
                name: listed(values) for name, values in flattened(self.fixes or {}).items() if name != "return_fire"
            }
            if sum(map(len, given.values())) > MOST_FIXES:
                raise InputError(f"more values than the limit of {MOST_FIXES}")
            fixes = {name: [sweep.shown(name, value) for value in values] for name, values in given.items()}
        return {**super()._against(sweep), "fixes": fixes}
