"""The order in which a study is rolled: what is on show comes first, and everything tightens in stages."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import astuple
from functools import partial

from balance.analysis import tables
from balance.analysis.comparison import Comparison
from balance.analysis.csv_file import as_csv
from balance.analysis.sameness import list_same_results
from balance.engine.encounter import Encounter
from balance.english import show_value
from balance.errors import InputError, within
from balance.kinds import Whole
from balance.report import series
from balance.simulate import forecast
from balance.simulate.simulator import Simulator
from balance.study.study import Effort, Part, Study
from balance.wording.trace import tell
from balance.workbench import figures
from balance.workbench.figures import Data
from balance.workbench.incremental import FIRST_TRIALS, Roller, stages

MOST_NOTES = 30


def _runs(parts: Iterable[Part]) -> dict[tuple[Encounter, Effort], None]:
    return {(cell.encounter, part.effort): None for part in parts for cell in part.cells if not cell.unavailable}


def refuse_endless(study: Study) -> None:
    """The command's limits on time. Its forecast takes a second, so it is made only for a run that could pass them."""
    runs = _runs(study.parts)
    forecast.core_seconds(
        [(encounter, Effort(0, 1)) for encounter, _ in sorted(runs, key=lambda run: run[0].work)[-1:]]
    )
    if (
        sum(encounter.work * effort.trials for encounter, effort in runs) * forecast.EACH_TRIAL
        > forecast.LONGEST_RUN / 4
    ):
        Simulator(workers=1).seconds(runs)


class Run:
    def __init__(self, study: Study, roller: Roller, plan: Part, where: Mapping[str, str], metric: str) -> None:
        """`where` and `metric` are what the reader picked, maybe before the study changed under them."""
        self.study, self.roller, self.plan = study, roller, plan
        swept = plan.sweep.values
        self.where = {key: value for key in swept for value in swept[key] if show_value(value) == where.get(key)}
        self.metric = metric if metric in plan.metrics else plan.metric
        self._cells = _runs(sorted(study.parts, key=lambda part: part is not plan))
        self._trials_shown = 0
        roller.keep_only(self._cells)
        self._at_best = {str(number): run for number, run in enumerate(_runs(study.parts)) if run[0].searchers}

    def updates(self) -> Iterator[Data | None]:
        """Each is a short while's work, and holds whatever can now be shown anew."""
        roller, part = self.roller, self._part()
        yield from roller.gradually(lambda: self._heading() | self._lead(part))
        yield from roller.gradually(lambda: self._charts(part) | self._play(part))
        on_show = list(roller.asked)
        for stage in stages():
            self._cells |= roller.asked  # a sentence may compare with what no variant is
            for runs in [on_show, self._cells] if len(on_show) < len(self._cells) / 2 else [self._cells]:
                for run in runs:
                    yield from roller.rolling(run, stage)
                if runs is self._cells or stage > FIRST_TRIALS:
                    yield from roller.gradually(partial(self._figures, self._part(), runs is self._cells))
            if all(map(roller.finished, self._cells | roller.asked)):
                return

    def _heading(self) -> Data:
        study, plan = self.study, self.plan
        return {
            "title": study.title,
            "about": " ".join(dict.fromkeys([study.about, plan.about])).strip(),
            "parts": [part.title for part in study.parts],
            "part": study.parts.index(plan),
            "notes": study.warnings[:MOST_NOTES],
        }

    def _part(self) -> Comparison:
        return Comparison(self.plan, self.roller)  # a new one, since it remembers its figures

    def _lead(self, part: Comparison) -> Data:
        cells = series.drawn_cells(part, self.where)
        self._trials_shown = min((part.tally(cell).trials for cell in cells), default=0)
        return figures.lead(part, self.where, self.metric)

    def _charts(self, part: Comparison) -> Data:
        return {"charts": list(figures.charts(part, self.where, self.metric))}

    def _play(self, part: Comparison) -> Data:
        return {"play": list(figures.play(part, self.where))}

    def _figures(self, part: Comparison, whole: bool) -> Data:
        shown = self._lead(part) | self._charts(part) | self._play(part)
        if not whole:
            return shown
        notes = [*self.study.warnings, *list_same_results(part)]
        return shown | figures.whole(part, self.metric) | {"notes": notes[:MOST_NOTES]}

    @property
    def searches(self) -> int:
        """How many searches for best play are still to be made."""
        return len(self.roller.searches(self._at_best.values()))

    def found(self) -> Data:
        """Those that are made, for the page to hand to the next worker if it ends this one."""
        made = {name: run for name, run in self._at_best.items() if not self.roller.searches([run])}
        return {name: [astuple(each) for each in self.roller.found(*run)] for name, run in made.items()}

    def recall(self, found: Data) -> None:
        for name, each in found.items():
            self.roller.recall(self._at_best[name], each)

    def searched(self, share: float) -> float:
        """The share of all its searches that is done, when so much of the present one is."""
        return min(1 - (self.searches - share) / max(len(self._at_best), 1), 1)

    def progress(self) -> Data:
        roller = self.roller
        done = sum(
            run[1].trials if roller.finished(run) else min(roller.trials(run), run[1].trials) for run in self._cells
        )
        return {
            "share": done / (sum(effort.trials for _, effort in self._cells) or 1),
            "trials": self._trials_shown,
            "of": 0 if self.plan.effort.precision else self.plan.effort.trials,
        }

    def story(self, variant: str, trial: str) -> str:
        cell = self.plan.focused(self.where)[self.plan.sweep.variant(variant)]
        with within(f"trial = {trial}"):
            number = Whole(1, self.plan.effort.trials).read(trial)
        if cell.unavailable:
            raise InputError(f"there is no trial to tell, as the attack is unavailable: {cell.unavailable}")
        return "\n".join(tell(self._part().played(cell), self.study.seed, number - 1)).strip()

    def csv(self) -> str:
        parts = [Comparison(part, self.roller) for part in self.study.parts]
        text = as_csv(*tables.tidy(parts, self.study.in_parts, tables.result_rows, tables.RESULT_COLUMNS))
        return text if text.isascii() else "\ufeff" + text  # the mark tells Excel that it is UTF-8
