"""Named fighters: their figures, what was assumed of them, and who pays."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from balance.analysis.comparison import Comparison
from balance.analysis.estimate import Estimate
from balance.analysis.fighters import find_likeliest, list_lineup
from balance.analysis.situations import Where, find_cells_at
from balance.engine.keys import BLAST
from balance.english import capitalise, join_words
from balance.study.cell import Cell
from balance.study.keypaths import CARRIES
from balance.study.named import LineupEntry, LineupNote
from balance.study.weapons import MOST_CARRIED
from balance.wording import phrases, words

_UNREMARKABLE = (None, 0, "none", "0D", "character", "bottomless", "as usual")


def say_fighters_keys(cell: Cell, member: LineupEntry, names: Sequence[str]) -> str:
    return capitalise(_say_keys(cell, member, names))


def _say_keys(cell: Cell, member: LineupEntry, names: Sequence[str], under: str = "") -> str:
    """Those that have a say, and are worth a word."""
    values = {name: cell.get_value(f"{member.side}.{member.name}.{under}{name}") for name in names}
    needs = cell.game.needs
    shown = {
        name: value
        for name, value in values.items()
        if value not in _UNREMARKABLE and (name, value) != ("actions", 1)
        if name != "parry" or needs[name].is_met(cell.encounter, member.character)
    }
    return phrases.say_situation(shown)


def say_carried(cell: Cell, member: LineupEntry) -> str:
    """Such as "Also vibro-ax (skill 6D and damage STR+3D+1)"."""
    told = []
    for each in member.weapons[1:]:
        count = f"{vars(each.weapon)['uses']} × " if each.weapon.kind == BLAST else ""
        figures = _say_keys(cell, member, ("skill", "damage"), f"{CARRIES}.{each.name}.")
        told.append(f"{count}{each.listed.name if each.listed else each.name} ({figures})")
    return f"Also {join_words(told, most=MOST_CARRIED)}" if told else ""


def _join_notes(notes: Iterable[LineupNote]) -> str:
    """One fighter's notes. The rules that he can't use for one reason are named together."""
    barred: dict[str, list[str]] = {}
    told = []
    for note in notes:
        if note.barred_rule:
            barred.setdefault(note.words, []).append(note.barred_rule)
        else:
            told.append(words.strip_backticks(note.words.rstrip(".")))
    told += [f"fires single shots in place of {join_words(rules, 'or')}, which {why}" for why, rules in barred.items()]
    return ". ".join([*told[:1], *map(capitalise, told[1:])])


def say_lineup_notes(part: Comparison) -> Iterator[str]:
    """What was assumed of each fighter, or changed to suit his weapon, anywhere in the sweep."""
    notes: dict[str, dict[LineupNote, None]] = {}
    for member in (each for cell in part.plan.cells for each in list_lineup(cell)):
        notes.setdefault(member.name, {}).update(dict.fromkeys(member.notes))
    alike: dict[str, list[str]] = {}
    for name, his in notes.items():
        alike.setdefault(_join_notes(his), []).append(name)
    alike.pop("", None)
    for text, (name, *others) in alike.items():
        yield f"{name}: {text}." + (f" The same goes for {join_words(others, most=12)}." if others else "")


def _format_span(chances: Iterable[Estimate]) -> str:
    ordered = sorted(chances, key=lambda each: each.value)
    return " to ".join(dict.fromkeys(words.format_figure(each, "p_hit") for each in (ordered[0], ordered[-1])))


def say_who_pays(part: Comparison, where: Where) -> Iterator[str]:
    cells = [cell for cell in find_cells_at(part, where).values() if not cell.unavailable]

    def say_under(some: Collection[Cell]) -> str:
        named = join_words((phrases.name_option(part, cell) for cell in some), most=3)
        return f" under {'every variant' if len(some) == len(cells) else named}" if len(cells) > 1 else ""

    for word, what in (("p_fallen", "to fall"), ("p_first_fallen", "to fall first")):
        found: dict[str, dict[Cell, Estimate]] = {}
        for cell in cells:
            if top := find_likeliest(part, cell, word):
                found.setdefault(join_words(top.names, "or"), {})[cell] = top.chance
        level = found.pop("", {})
        told = [
            f"{who}{say_under(chances)} ({_format_span(chances.values())} of fights)"
            for who, chances in sorted(found.items(), key=lambda item: -len(item[1]))
        ]
        if told:
            yield f"Likeliest {what}: {'; '.join(told)}." + (
                f" It is too close to call{say_under(level)}." if level else ""
            )
        elif level:
            yield f"Nobody in the party is surely likelier {what} than the others."
