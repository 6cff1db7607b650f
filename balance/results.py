"""What `compare` and `run` return."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from functools import cached_property
from html import escape
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from balance.analysis import choices, review, tables, tactics, worth
from balance.analysis.comparison import Comparison, simulated
from balance.analysis.goals import Goal
from balance.analysis.rulings import rulings_that_matter
from balance.analysis.sameness import warn_of_same_results
from balance.analysis.tables import FIGURES, Row
from balance.analysis.verdicts import judge
from balance.display import answers, figures
from balance.display.shown import Files, Shown, boxed
from balance.frames import frame, wide
from balance.simulate.simulator import Simulator
from balance.study.cell import Cell
from balance.study.study import Study

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_VERDICT = ("name", "verdict", "test", "cell", *FIGURES)
_MOST_ROWS_SHOWN = 200


def _frame(rows: Iterable[Row], *columns: str) -> pd.DataFrame:
    """`columns` stand in for the rows' own when there are no rows."""
    listed = list(rows)
    return frame(listed, list(dict.fromkeys(name for row in listed for name in row)) or columns)


class Results:
    """A study's figures, and the charts and analyses that follow from them.

    Where a method takes `**where`, swept keys pick the situation, as in `skill="6D"`; the study's focus fills in
    the rest. In a study with parts, `part` picks one by title or number, and is otherwise the first.
    """

    def __init__(self, study: Study, simulator: Simulator) -> None:
        self._study = study
        self._parts = simulated(study, simulator)
        for part in self._parts:
            warn_of_same_results(part)

    def _tidy(self, rows_of: Callable[[Comparison, Cell], Iterable[Row]], *columns: str) -> pd.DataFrame:
        return frame(*tables.tidy(self._parts, self._study.in_parts, rows_of, columns))

    def _part(self, part: str | int | None) -> Comparison:
        return self._parts[self._study.parts.index(self._study.part(part))]

    def _at(self, where: dict[str, Any]) -> tuple[Comparison, dict[str, Any]]:
        part = self._part(where.pop("part", None))
        return part, part.sweep.situation(where)

    def _focused(self, where: dict[str, Any]) -> tuple[Comparison, Iterable[Cell]]:
        part, situation = self._at(where)
        return part, part.plan.focused(situation).values()

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each variant, swept combination and metric."""
        return self._tidy(tables.result_rows, *tables.RESULT_COLUMNS)

    @cached_property
    def curves(self) -> pd.DataFrame:
        """In fights of more than one round, the figures as they stand after each."""
        return self._tidy(tables.curve_rows, "metric", "round", *FIGURES, "diff", "diff_low", "diff_high")

    @cached_property
    def medians(self) -> pd.DataFrame:
        """Median rounds to the first and the last down; infinite when half the fights end without one."""
        return self._tidy(tables.median_rows, "metric", *FIGURES)

    @cached_property
    def distributions(self) -> pd.DataFrame:
        """The share of targets at each wound level, and the chance of each total of damage and of shots fired."""
        return self._tidy(tables.distribution_rows, "distribution", "outcome", *FIGURES)

    @cached_property
    def tactics(self) -> pd.DataFrame:
        """A row for each fighter with tactics, in words and as TOML, with each line's share of his rounds.

        For best play there are also the figures of the best single option and as listed, and the gain over the latter.
        """
        named = tactics.with_names(self._parts)
        return self._tidy(
            lambda _, cell: (tactics.row(*each) for each in named[cell]), *tactics.COLUMNS, *tactics.GAINS
        )

    @cached_property
    def checks(self) -> pd.DataFrame:
        """Each `[[check]]`, its verdict, and the cell that decides it."""
        return frame((judge(part, check).row() for part in self._parts for check in part.plan.checks), _VERDICT)

    @cached_property
    def claims(self) -> pd.DataFrame:
        """A row for each test of each `[[claim]]`."""
        rows = (row for claim in review.judged_claims(self._parts) for row in claim.rows())
        return frame(rows, (*_VERDICT, "test_verdict", "note"))

    @cached_property
    def exploits(self) -> pd.DataFrame:
        """Each `[[exploit]]`, confirmed or cleared, its smallest fix, the figure after it, and the rulings it needs."""
        rows = (review.judged_exploit(part, each).row() for part in self._parts for each in part.plan.exploits)
        return frame(rows, (*_VERDICT, "fix", "after", "downs_moved", "needs"))

    def best(self, metric: str | None = None, *, among: str = "variant", part: str | int | None = None) -> pd.DataFrame:
        """The best variant in each situation or, with `among="shots"`, each variant's best value of a swept key."""
        chosen = self._part(part)
        return _frame(choices.best_choices(chosen, chosen.metric(metric), among), "best", "tie", *FIGURES)

    def frontier(self, **where: Any) -> pd.DataFrame:
        """Downs against shots for each option, and whether no other surely gives more for less."""
        return _frame(choices.frontier_rows(*self._at(where)), "option", "downs", "ammo", "on_frontier")

    def never_worth(self, *, part: str | int | None = None) -> pd.DataFrame:
        """The options that another beats, at no greater cost, in every situation."""
        return _frame(choices.never_worth(self._part(part)), "option", "beaten_by")

    def plateau(self, key: str = "shots", metric: str | None = None, *, part: str | int | None = None) -> pd.DataFrame:
        """The value of a swept key past which more gains under 1%; empty where the last value may still help."""
        chosen = self._part(part)
        return _frame(choices.plateaus(chosen, key, chosen.metric(metric)), "variant", key, *FIGURES)

    def exchange_rate(self, metric: str | None = None, **where: Any) -> pd.DataFrame:
        """What each variant is worth as a damage bonus on a single shot; `low` and `high` bound it in pips."""
        part, cells = self._focused(where)
        return _frame(worth.exchange_rates(part, part.metric(metric or part.plan.merit), cells), "variant", "worth")

    def character_points(self, metric: str | None = None, **where: Any) -> pd.DataFrame:
        """The cost and gain of one more die of skill or of a specialisation; `value` is the gain for each point."""
        part, cells = self._focused(where)
        return _frame(worth.character_points(part, part.metric(metric), cells), "variant", "purchase")

    def rulings(self, metric: str | None = None, **where: Any) -> pd.DataFrame:
        """Each ruling changed in turn, by how far it moves the variant that it moves most, and what it reverses."""
        part, cells = self._focused(where)
        return _frame(rulings_that_matter(part, part.metric(metric), cells), "ruling", "changed_to")

    def show(self, *metrics: str, x: str | None = None, **where: Any) -> Shown:
        """A table of some metrics or, along the swept key `x` or `x="round"`, a table and a small chart of each."""
        part, situation = self._at(where)
        return Shown.of(figures.laid_out(part, metrics, x, situation))

    def answer(
        self, metric: str | None = None, *, x: str | None = None, variant: str | None = None, **where: Any
    ) -> Shown:
        """For a designer: the report's opening or, along `x`, where each variant differs most from the baseline."""
        part, situation = self._at(where)
        return Shown.of(answers.answer(part, part.metric(metric), x, variant, situation))

    def nearest(self, metric: str, target: float | str, *, ratio_to: str | None = None, **where: Any) -> Shown:
        """For a designer: the variant nearest a figure or, with `ratio_to`, nearest that multiple of a variant's."""
        part, situation = self._at(where)
        return Shown.of(answers.nearest(part, part.metric(metric), target, ratio_to, situation))

    def advice(self, metric: str | None = None, *, x: str | None = None, **where: Any) -> Shown:
        """For a player: the best option, and how much to declare with each; along `x`, a table of them."""
        part, situation = self._at(where)
        return Shown.of(answers.advised(part, part.metric(metric), x, situation))

    def best_play(self, **where: Any) -> Shown:
        """For a designer: how a sharp player plays, what that gains, and what he never does."""
        part, situation = self._at(where)
        return Shown.of(answers.best_play(part, situation))

    def verdict(
        self,
        metric: str,
        *,
        at_least: float | str | None = None,
        at_most: float | str | None = None,
        raising: str | None = None,
        **where: Any,
    ) -> Shown:
        """Whether each variant meets a goal, and how far the key `raising` can rise before it no longer does."""
        part, situation = self._at(where)
        return Shown.of(answers.verdict(Goal(part, part.metric(metric), at_least, at_most), raising, situation))

    def plot(
        self, metric: str | None = None, ax: "Axes | None" = None, *, x: str | None = None, **where: Any
    ) -> "Axes":
        """A metric along the swept key `x`, or along `x="round"`; ranked bars when nothing is swept."""
        from balance.report import study_charts

        part, situation = self._at(where)
        return study_charts.plot_metric(ax, part, metric, x, situation)

    def plot_best(self, metric: str | None = None, ax: "Axes | None" = None, **where: Any) -> "Axes":
        """A map of the best variant over two swept keys."""
        from balance.report import study_charts

        part, situation = self._at(where)
        return study_charts.plot_best(ax, part, part.metric(metric), situation)

    def plot_frontier(self, ax: "Axes | None" = None, **where: Any) -> "Axes":
        """Downs against shots spent."""
        from balance.report import study_charts

        return study_charts.plot_frontier(ax, *self._at(where))

    def report(
        self, out: str | PathLike[str], formats: Sequence[str] | str = "html,pdf,csv", *, name: str | None = None
    ) -> list[Path]:
        """Write the report into a folder, named after the study or `name`. Returns a file a format, and the index."""
        from balance.report.publish import Folder

        study = copy(self._study)
        study.name = Path(name).name if name else study.name
        written = Folder(out, formats).publish([(study, self._parts)])
        beside = (f"{study.name}.curves.csv", f"{study.name}.medians.csv")
        return Files([path for path in written if path.name not in beside])

    def __repr__(self) -> str:
        return "\n\n".join(
            f"{part.plan.title}\n{wide(part).to_string(index=False, max_rows=_MOST_ROWS_SHOWN)}".lstrip("\n")
            for part in self._parts
        )

    def _repr_html_(self) -> str:
        return "".join(
            boxed(
                f"<p><b>{escape(part.plan.title)}</b></p>" * bool(part.plan.title)
                + wide(part, labelled=True).to_html(index=False, max_rows=_MOST_ROWS_SHOWN, border=0)
            )
            for part in self._parts
        )
