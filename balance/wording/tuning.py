"""The rows of `tune`, each with a note on what was tried."""

from collections.abc import Iterator

from balance.analysis.tables import Row
from balance.analysis.tuning import Tuning, ValueSearch
from balance.english import join_words


def _list_notes(search: ValueSearch, stopped: int) -> Iterator[str]:
    if not search.judged:
        yield f"no value could be tried ({search.why})"
        return
    if search.found is None:
        yield f"none from {search.judged[0]} to {search.judged[-1]} {'surely ' if search.close else ''}meets the goal"
        if stopped:
            yield f"stopped at {search.last}, after {stopped} values, and larger ones were not tried"
    if not search.reliable:
        yield "the search for best play was too short to trust"
    if search.close:
        yield f"too close to call: {join_words(search.close)}"
    if search.untried:
        yield f"could not try {join_words(search.untried, most=4)} ({search.why})"


def make_tuning_rows(tuning: Tuning) -> Iterator[Row]:
    for situation, search in tuning.searches.items():
        yield {
            "variant": tuning.variant,
            **dict(situation),
            tuning.key: search.found,
            "metric": tuning.metric,
            **search.figure.as_columns(),
            "note": "; ".join(_list_notes(search, tuning.stopped_after)),
        }
