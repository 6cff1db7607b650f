"""The last section of a report: how it was run, and how to run it again."""

import re
from collections.abc import Iterator, Sequence

from balance import __version__
from balance.analysis import words
from balance.analysis.comparison import Comparison
from balance.analysis.sameness import list_same_results
from balance.engine.metrics import THEIRS
from balance.english import join_words, show_value
from balance.listings.weapon import ListedWeapon
from balance.report.document import Block, Heading, Listing, Paragraph, Points, table
from balance.report.fights import entrants
from balance.report.figure_tables import Rows
from balance.study.cell import Cell
from balance.study.rulebook import D6
from balance.study.study import Study

MOST_NOTES = 30


def section(study: Study, parts: Sequence[Comparison]) -> Iterator[Block]:
    cells = [cell for part in parts for cell in part.plan.cells]
    yield Heading("How this was run")
    trials = sorted({part.effort.trials for part in parts if not part.effort.precision})
    precisions = sorted({part.effort.precision for part in parts if part.effort.precision})
    efforts = [f"for {' to '.join(dict.fromkeys(f'{each:,}' for each in trials[:1] + trials[-1:]))} trials"] * bool(
        trials
    )
    effort = " or ".join(efforts + [f"until every chance is known to ±{each:g}" for each in precisions])
    how = f"Each of the {len(cells):,} cells (a variant in one combination of the sweep) was run {effort}"
    how = f"{how}, and every variant met the same dice" if cells[1:] else f"It was run {effort}"
    yield Paragraph(f"balance {__version__}, seed {study.seed}. {how}.")
    warned = [*study.warnings, *(each for part in parts for each in list_same_results(part))]
    if notes := [*map(words.unticked, warned), *_weapon_notes(parts), *_unavailable(parts)]:
        yield Points(notes[:MOST_NOTES] + [f"And {len(notes) - MOST_NOTES:,} more."] * (len(notes) > MOST_NOTES))
    yield Heading("Rulings in force", 2)
    rows: Rows = []
    for name, each in {name: each for part in parts for name, each in part.sweep.keys.items() if each.ruling}.items():
        values = dict.fromkeys(show_value(value) for cell in cells if (value := cell.value(name)) is not None)
        if "." not in name or any(name in cell.given for cell in cells):
            rows.append([name, ", ".join(values), words.unticked(each.help)])
    yield table({"Ruling": 2, "In force": 1.6, "Meaning": 6}, rows)
    yield Heading("The study", 2)
    file = f"{study.name}.toml"
    typed = file if re.fullmatch(r"[\w.-]+", file) else f'"{file}"'  # the quotes that every shell takes
    files = [path.name for path in (study.sheet_path, study.characters_path, study.included.path) if path]
    needs = f", with {join_words(files)} where it looks for {'them' if files[1:] else 'it'}" * bool(files)
    yield Paragraph(f"To run it again, save this text as {file}{needs}, then: balance report {typed}{study.flags}")
    yield Listing(study.text.strip(), file=file)


def _weapons(cell: Cell) -> Iterator[ListedWeapon]:
    if cell.encounter.named:
        return (each.weapon for each in entrants(cell) if each.weapon)
    names = (cell.value(key) for key in ("weapon", THEIRS + "weapon"))
    return (cell.armoury.find(name) for name in names if name not in (None, "none"))


def _weapon_notes(parts: Sequence[Comparison]) -> Iterator[str]:
    weapons = (each for part in parts if part.sweep.game is D6 for cell in part.plan.cells for each in _weapons(cell))
    silent = dict.fromkeys(each.name for each in weapons if "automatic" not in each.keys())  # noqa: SIM118
    if silent:
        yield f"No fire mode is listed for {join_words(silent)}, so the study's key “automatic” decides."


def _unavailable(parts: Sequence[Comparison]) -> Iterator[str]:
    reasons: dict[str, list[str]] = {}
    for cell in (cell for part in parts for cell in part.plan.cells if cell.unavailable):
        reasons.setdefault(cell.variant, []).append(cell.unavailable)
    for variant, found in reasons.items():
        yield f"{variant} is unavailable in {len(found):,} of its cells: {join_words(dict.fromkeys(found), 'or', 3)}."
