"""Variants inside a sentence: their names, their shots, and why some are left out."""

from collections.abc import Iterable, Iterator

from balance.analysis import choices
from balance.analysis.comparison import Comparison
from balance.english import join_words
from balance.study.cell import Cell
from balance.wording import phrases, words


def name_variants(cells: Iterable[Cell]) -> str:
    names = dict.fromkeys(phrases.quote_variant(cell.variant) for cell in cells)
    return join_words(names, most=len(names) + 1)


def say_shots(part: Comparison, cell: Cell) -> str:
    count = words.format_figure(part.estimate(cell, "ammo"), "ammo")
    return f"{count} shot{'s' if count != '1' else ''}"


def say_left_out(cells: Iterable[Cell]) -> Iterator[str]:
    """The variants that none of these cells can use, by reason."""
    listed = list(cells)
    usable = {cell.variant for cell in listed if not cell.unavailable}
    reasons = {cell.variant: cell.unavailable for cell in reversed(listed) if cell.variant not in usable}
    for reason in dict.fromkeys(reasons.values()):
        names = name_variants(cell for cell in listed if reasons.get(cell.variant) == reason)
        yield f"{names} can't be used: {reason}."


def say_remarks(cells: Iterable[Cell], sources: bool = True) -> Iterator[str]:
    """Who fires otherwise than his side's rule says, and what was assumed about him and, if asked, his source."""
    listed, noted = list(cells), dict[str, list[Cell]]()
    for cell in listed:
        for entrant in cell.form.lineup:
            of_his_source = entrant.profile.notes if entrant.profile else ()
            for note in (each for each in entrant.notes if sources or each.words not in of_his_source):
                told = note.say("the rule").rstrip(".")  # so that one remark serves for all
                noted.setdefault(f"{entrant.name}{'' if note.follows_name else ':'} {told}.", []).append(cell)
    yield from (
        note if name_variants(where) == name_variants(listed) else f"With {name_variants(where)}, {note}"
        for note, where in noted.items()
    )


def name_dead_options(part: Comparison) -> dict[str, tuple[str, ...]]:
    """Those that a player would never take, each with what he would take instead."""
    keys = choices.list_circumstances(part)
    return choices.find_dead_options(part, lambda cell: phrases.name_option(part, cell, keys))
