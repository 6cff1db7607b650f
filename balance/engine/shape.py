"""Which encounters can be fought in one block: those of one shape, which differ only in numbers."""

from collections.abc import Hashable, Set
from dataclasses import replace
from functools import lru_cache

from balance.engine.character import Character, RoundPlan, SideSpec
from balance.engine.encounter import Encounter
from balance.engine.keys import BLAST
from balance.keys import Keys


@lru_cache(maxsize=4096)
def find_shape(encounter: Encounter) -> Hashable:
    """All that is left of an encounter without the game's `numbers`, the rules' numbers, and the size of each group."""
    if encounter.has_code:
        return encounter
    party, enemy, numbers = encounter.party, encounter.enemy, encounter.game.numbers
    sides = _of_side(party, enemy, numbers), _of_side(enemy, party, numbers)
    # The rolls of those whom a blast catches go by their places, which must then be the same in every cell.
    counts = tuple(list_counts(encounter)) if BLAST in encounter.kinds else ()
    return encounter.game, encounter.metrics, encounter.on_a_line, counts, *sides


def list_counts(encounter: Encounter) -> list[int]:
    return [group.count for group in encounter.characters]


def has_room_for(first: Encounter, other: Encounter) -> bool:
    """A block's rows are its first encounter's, so no other may have a larger group."""
    return all(most >= count for most, count in zip(list_counts(first), list_counts(other), strict=True))


def _of_side(side: SideSpec, foes: SideSpec, numbers: Set[str]) -> Hashable:
    return _of_keys(side.settings, numbers), *(_of_character(each, foes, numbers) for each in side.groups)


def _of_character(character: Character, foes: SideSpec, numbers: Set[str]) -> Hashable:
    keys = (_of_keys(each, numbers) for each in (character.body, character.conduct, *character.weapons))
    traits = tuple(each.shape for each in character.traits)
    who = character.name, character.count > 0, character.first_choice
    return *who, traits, *keys, *(_of_plan(plan, foes) for plan in character.plans)


def _of_keys(keys: Keys, numbers: Set[str]) -> Hashable:
    """Whether a number is given at all is a matter of shape."""
    return frozenset((name, value is None if name in numbers else value) for name, value in vars(keys).items())


def _of_plan(plan: RoundPlan, foes: SideSpec) -> Hashable:
    aimed_at = None
    if isinstance(places := plan.targeting, range):  # they move as groups change in size
        plan, aimed_at = replace(plan, targeting=range(0)), foes.group_at[places.start] if places else None
    fallbacks = tuple(_of_plan(each, foes) for each in plan.fallbacks)
    return replace(plan, rule=None, fallbacks=()), plan.rule and plan.rule.shape, aimed_at, fallbacks
