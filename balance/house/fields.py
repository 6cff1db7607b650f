"""The fields of a written rule in each game, and what each may know when it is worked out."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum

from balance.formula import DIE_CODES, Sort

NUMBER, FLAG, CODE = Sort.NUMBER, Sort.FLAG, Sort.CODE
BOTTOMLESS = 1_000_000
MODIFIERS = ("attack_bonus", "harder", "damage_bonus", "dodge_penalty")
ROF_SHOTS = (1, 5, 10, 20, 40, 50)


class Moment(IntEnum):
    """The steps of an attack, in order."""

    MADE = 0  # only the rule's keys are known
    READY = 1
    ENGAGED = 2
    AIMED = 3  # dice may be rolled
    ROLLED = 4


@dataclass(frozen=True)
class Field:
    sort: Sort
    moment: Moment
    default: str  # as a formula; empty where none can say it
    help: str
    own: tuple[str, ...] = ()  # numbers that only the fields which list them may use


@dataclass(frozen=True)
class Form:
    """What a rule for one game may say."""

    game: str
    fields: Mapping[str, Field]
    tables: tuple[str, ...]  # its fields that are not one formula
    names: Mapping[str, tuple[Sort, Moment]]
    functions: Mapping[str, Moment]
    lacks: Mapping[str, str]

    @property
    def meanings(self) -> dict[str, str]:
        """Of every name and function that the game has."""
        own = (name for field in self.fields.values() for name in field.own)
        of_codes = () if DIE_CODES in self.lacks else ("dice", "pips")
        return {name: _MEANINGS[name] for name in (*self.names, *own, "min", "max", "abs", *of_codes, *self.functions)}

    def known(self, field: Field) -> dict[str, Sort]:
        names = {name: sort for name, (sort, since) in self.names.items() if since <= field.moment}
        return names | dict.fromkeys(field.own, NUMBER)

    def granted(self, field: Field) -> list[str]:
        return [name for name, since in self.functions.items() if since <= field.moment]

    def withheld(self) -> dict[str, str]:
        """Why a word that belongs to the language is refused, wherever it is."""
        why = {name: _TOO_EARLY[since] for name, (_, since) in self.names.items()}
        why |= {name: _TOO_EARLY[since] for name, since in self.functions.items()}
        for name in {name for field in self.fields.values() for name in field.own}:
            users = " and ".join(f"`{each}`" for each, field in self.fields.items() if name in field.own)
            why[name] = f"can be used only in {users}"
        return dict.fromkeys(self.fields, "is a field, which formulas can't read") | why | dict(self.lacks)


_MEANINGS = {
    "skill": "The shooter's skill, before any modifier",
    "damage": "The weapon's damage at this range, before any modifier",
    "shooter_strength": "The shooter's Strength",
    "automatic": "Whether the weapon is automatic",
    "loaded": "Shots in the gun before the attack; 1,000,000 when bottomless",
    "range_level": "The range's level: 0 at point-blank, 3 at long",
    "span": "Spaces from the first engaged target to the last",
    "rank": "1 for the first target, 2 for the next",
    "space": "How many spaces this target stands from the first",
    "roll": "The attack roll",
    "level": "The roll's level; Very Easy is 0",
    "wild": "The Wild Die's first face; 0 without one",
    "number": "What it takes to hit this target, after every adjustment",
    "margin": "The roll less the number",
    "all": "Every standing target",
    "nth": "1 for the first hit on this target, 2 for the next",
    "raises": "One for each 4 that this die passes 4 by",
    "ones": "Shooting dice whose first face was 1",
    "min": "The least of some numbers",
    "max": "The greatest of some numbers",
    "abs": "A number without its sign",
    "dice": "A code's whole dice",
    "pips": "A code's size, with 1D as 3",
    "rolled": "A code's total, rolled as plain dice once an attack",
    "total": "A number added up over the engaged targets",
    "highest": "A number's greatest value among the engaged targets",
}
_TOO_EARLY = {
    Moment.READY: "can't be used here, where only the rule's keys can",
    Moment.ENGAGED: "is not known until `engages` has chosen the targets",
    Moment.AIMED: "can't be used in `engages` or `declares`, which come before any die is rolled",
    Moment.ROLLED: "is not known until after the roll, and this field comes before it",
}

D6 = Form(
    "D6",
    fields={
        "needs_automatic": Field(FLAG, Moment.MADE, "true", "Only an automatic weapon can make this attack."),
        "engages": Field(NUMBER, Moment.READY, "1", "How many standing targets are fired on.", ("all",)),
        "declares": Field(NUMBER, Moment.ENGAGED, "1", "Shots that the gun must hold."),
        "attack_bonus": Field(CODE, Moment.AIMED, "0", "Added to the attack's die code."),
        "harder": Field(NUMBER, Moment.AIMED, "0", "Added to each target's number, dodging or not."),
        "chart_by": Field(NUMBER, Moment.ROLLED, "", "The number that picks the chart's row."),
        "hits": Field(NUMBER, Moment.ROLLED, "margin >= 0", "Hits on each target: true, false or a count up to 10."),
        "damage_bonus": Field(CODE, Moment.ROLLED, "0", "Added to the damage of each hit.", ("nth",)),
        "shots": Field(NUMBER, Moment.ROLLED, "", "Shots fired, if not those declared."),
        "dodge_penalty": Field(CODE, Moment.ROLLED, "0", "Taken off the shooter's own dodge."),
        "jams": Field(FLAG, Moment.ROLLED, "false", "The attack stands, but the next action goes on clearing the gun."),
    },
    tables=("about", "game", "keys", "choices", "let", "chart"),
    names={
        **dict.fromkeys(("skill", "damage", "shooter_strength"), (CODE, Moment.READY)),
        "automatic": (FLAG, Moment.READY),
        **dict.fromkeys(("loaded", "range_level"), (NUMBER, Moment.READY)),
        **dict.fromkeys(("span", "rank", "space"), (NUMBER, Moment.ENGAGED)),
        **dict.fromkeys(("roll", "level", "wild", "number", "margin"), (NUMBER, Moment.ROLLED)),
    },
    functions={"total": Moment.ENGAGED, "highest": Moment.ENGAGED, "rolled": Moment.AIMED},
    lacks=dict.fromkeys(("raises", "ones"), 'belongs to Savage Worlds; for that game, add game = "savage"'),
)
SAVAGE = Form(
    "Savage Worlds",
    fields={
        "rof": Field(NUMBER, Moment.READY, "1", "Shooting dice rolled, from 1 to 6."),
        "declares": Field(NUMBER, Moment.READY, "", "Shots fired, if not the book's for that rate of fire."),
        "attack_bonus": Field(NUMBER, Moment.READY, "0", "Added to each die, the Wild Die too."),
        "hits": Field(NUMBER, Moment.ROLLED, "1", "Hits for each die that succeeds, up to 10.", ("raises",)),
        "damage_bonus": Field(NUMBER, Moment.ROLLED, "0", "Added to the damage of each hit.", ("raises",)),
        "jams": Field(FLAG, Moment.ROLLED, "false", "The next action goes on clearing the gun.", ("ones",)),
    },
    tables=("about", "game", "keys", "choices"),
    names={"loaded": (NUMBER, Moment.READY)},
    functions={},
    lacks={DIE_CODES: "belong to D6; a Savage Worlds rule uses whole numbers"},
)
FORMS = {"d6": D6, "savage": SAVAGE, "savage-worlds": SAVAGE}
