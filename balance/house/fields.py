"""The fields of a written rule in each game, and what each may know when it is worked out."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum

from balance.formula import DIE_CODES, Sort

NUMBER, FLAG, CODE = Sort.NUMBER, Sort.FLAG, Sort.CODE
BOTTOMLESS = 1_000_000
MOST_HITS = 10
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


AFTER_THE_ROLL = Field(NUMBER, Moment.ROLLED)
_TOO_EARLY = {
    Moment.READY: "can't be used here, where only the rule's keys can",
    Moment.ENGAGED: "is not known until `engages` has chosen the targets",
    Moment.AIMED: "can't be used in `engages` or `declares`, which come before any die is rolled",
    Moment.ROLLED: "is not known until after the roll, and this field comes before it",
}

D6 = Form(
    "D6",
    fields={
        "needs_automatic": Field(FLAG, Moment.MADE),
        "engages": Field(NUMBER, Moment.READY, ("all",)),
        "declares": Field(NUMBER, Moment.ENGAGED),
        "attack_bonus": Field(CODE, Moment.AIMED),
        "harder": Field(NUMBER, Moment.AIMED),
        "chart_by": AFTER_THE_ROLL,
        "hits": AFTER_THE_ROLL,
        "damage_bonus": Field(CODE, Moment.ROLLED, ("nth",)),
        "shots": AFTER_THE_ROLL,
        "dodge_penalty": Field(CODE, Moment.ROLLED),
        "jams": Field(FLAG, Moment.ROLLED),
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
        **dict.fromkeys(("rof", "declares", "attack_bonus"), Field(NUMBER, Moment.READY)),
        **dict.fromkeys(("hits", "damage_bonus"), Field(NUMBER, Moment.ROLLED, ("raises",))),
        "jams": Field(FLAG, Moment.ROLLED, ("ones",)),
    },
    tables=("about", "game", "keys", "choices"),
    names={"loaded": (NUMBER, Moment.READY)},
    functions={},
    lacks={DIE_CODES: "belong to D6; a Savage Worlds rule uses whole numbers"},
)
FORMS = {"d6": D6, "savage": SAVAGE, "savage-worlds": SAVAGE}
