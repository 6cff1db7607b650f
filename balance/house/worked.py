"""What a written rule does at each margin, as a small table, so that a slip is seen before the rule is trusted."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from typing import Any
from zlib import crc32

import numpy as np

from balance.dice.codes import DieCode, PerTrial
from balance.engine.character import BaseRule
from balance.errors import InputError, within
from balance.house.fields import BOTTOMLESS, D6, ROF_SHOTS
from balance.house.reckoning import Evaluator
from balance.house.written import LET, Written

MISSED_BY, PASSED_BY = 10, 30  # the margins that are worked
MOST_RAISES = 6
FACES = range(1, 7)
THROWS = 64  # of the rule's own dice, for each face of the Wild Die
MOST_SHOWN = 5  # targets


@dataclass(frozen=True)
class ExampleTable:
    """All of it is plain text."""

    name: str
    about: str
    text: str  # the rule as its author wrote it, in TOML
    caption: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


class SampleAttack:
    """An attack by a full gun at targets that neither dodge nor have cover. Its trials are throws of the dice."""

    def __init__(self, scenario: Any) -> None:
        self.scenario, self.loaded = scenario, scenario.magazine or BOTTOMLESS
        self.roll: PerTrial = None
        self.number: PerTrial = None
        self.notes: dict[str, PerTrial] = {}

    def engage(self, count: int) -> None:
        self.space = np.array(self.scenario.spaces[: min(count, self.scenario.reach or count)], np.int32)[:, None]
        self.rank = np.arange(1, len(self.space) + 1)[:, None]
        self.standing = self.rank > 0

    @property
    def margin(self) -> PerTrial:
        return self.roll - self.number

    def wild(self) -> PerTrial:
        return 0 if self.scenario.wild_die == "off" else np.repeat(FACES, THROWS)

    def dice(self, code: DieCode, name: str) -> PerTrial:
        """The lowest throw, the highest, and others between, the same for each face of the Wild Die."""
        share = np.random.default_rng(crc32(name.encode())).choice(np.linspace(0, 1, 31), THROWS)
        share[:2] = 0, 1
        return (np.maximum(code.dice, 0) * (1 + 5 * np.tile(share, len(FACES)))).round().astype(np.int32) + code.pips

    def note(self, name: str, value: PerTrial) -> None:
        self.notes[name] = value


def worked(rule: BaseRule, scenario: Any) -> ExampleTable | None:
    """The table for a rule with its keys as they are set, or None when the rule is not a written one."""
    written = getattr(rule, "Written", None)
    if not isinstance(written, Written):
        return None
    with within(f'rule "{written.name}"'):
        return (_by_margin if written.game == D6.game else _by_raises)(rule, scenario)


def _by_margin(rule: Any, scenario: Any) -> ExampleTable:
    written: Written = rule.Written
    attack = SampleAttack(scenario)
    before = Evaluator(rule, attack)
    attack.engage(before.of("engages", 1))
    declared, targets = before.of("declares", 1), len(attack.rank)
    attack.number = np.maximum(
        np.zeros((targets, len(FACES) * THROWS), int) + scenario.number + before.of("harder", 0), 1
    )
    said = [f"It declares {declared:,} shot{'s' * (declared != 1)}"]
    if "attack_bonus" in written.formulas:
        said.append(f"adds {_said([before.of('attack_bonus')], 1)} to the attack")
    said.append(f"is rolled against {_said([attack.number], targets)}")
    rows: dict[int, dict[str, str]] = {}
    for margin in range(max(-MISSED_BY, -int(attack.number[0].min())), PASSED_BY + 1):
        attack.roll, attack.notes, rows[margin] = attack.number[0] + margin, {}, {}
        with suppress(InputError):  # past a limit, at a margin that the study may never reach
            rows[margin] = _row(Evaluator(rule, attack), attack, declared)
    caption = f"{', '.join(said[:-1])} and {said[-1]}. The gun is full, and nobody dodges or has cover."
    if targets > 1:
        caption += " The margin is over the first target; where the targets fare differently, slashes part them."
        caption += f" Only the first {MOST_SHOWN} of {targets} are shown." * (targets > MOST_SHOWN)
    return _table(written, caption, "margin", rows)


def _row(after: Evaluator, attack: SampleAttack, declared: int) -> dict[str, str]:
    after.after_the_roll()
    targets, formulas = len(attack.rank), after.written.formulas
    row = {name.removeprefix(LET): _said([value], targets) for name, value in attack.notes.items() if LET in name}
    hits = after.of("hits", attack.margin >= 0) * 1
    outcome = {"hits": _said([hits], targets)}
    if "damage_bonus" in formulas:
        nths = range(1, int(np.max(hits)) + 1)
        outcome["damage bonus"] = _said([after.of("damage_bonus", nth=nth) for nth in nths], targets, hits)
    outcome["shots"] = _said([np.minimum(after.of("shots", declared), attack.loaded)], 1)
    for label in ("dodge_penalty", "jams"):
        if label in formulas:
            outcome[label.replace("_", " ")] = _said([after.of(label)], 1)
    return {LET * (name in outcome) + name: text for name, text in row.items()} | outcome


def _by_raises(rule: Any, scenario: Any) -> ExampleTable:
    written: Written = rule.Written
    reckoning = Evaluator(rule, SampleAttack(scenario))
    rof = reckoning.of("rof", 1)
    shots, bonus = reckoning.of("declares", ROF_SHOTS[rof - 1]), reckoning.of("attack_bonus", 0)
    caption = f"A full gun fires {shots:,} shot{'s' * (shots != 1)} at ROF {rof}"
    caption += f", with {bonus:+} on each die." if bonus else "."
    if "jams" in written.formulas:
        ones = [count for count in range(rof + 1) if reckoning.of("jams", ones=count)]
        caption += f" It jams when {_either(ones)} of the Shooting dice show a 1." if ones else " It never jams."
    rows: dict[int, dict[str, str]] = {}
    for raises in range(MOST_RAISES + 1):
        rows[raises] = {}
        with suppress(InputError):
            hits, more = int(reckoning.of("hits", 1, raises=raises)), reckoning.of("damage_bonus", raises=raises)
            rows[raises] = {"hits": str(hits)} | (
                {} if more is None else {"damage bonus": f"{more:+}" if hits else "–"}
            )
    return _table(written, caption + " Each row is one die that succeeds.", "raises", rows)


def _table(written: Written, caption: str, by: str, rows: Mapping[int, Mapping[str, str]]) -> ExampleTable:
    """Neighbouring rows that say the same are joined."""
    lines, columns = [], next((tuple(row) for row in rows.values() if row), ("hits",))
    for cells, same in groupby(rows, key=lambda number: tuple(rows[number].values())):
        numbers = list(same)
        lines.append((_range(numbers[0], numbers[-1]), *(cells or ["past a limit"] * len(columns))))
    return ExampleTable(written.name, written.about, written.text, caption, (by, *columns), tuple(lines))


def _said(each_hit: list[PerTrial], targets: int, hits: PerTrial = None) -> str:
    """A value in words, with what it is on the faces of the Wild Die where it differs from the usual."""
    faces = defaultdict(list)
    for face in FACES:
        trials = slice((face - 1) * THROWS, face * THROWS)
        rows = range(min(targets, MOST_SHOWN))
        texts = [", ".join(_hit_by_hit(each_hit, hits, (row, trials), targets)) or "–" for row in rows]
        faces[texts[0] if len(set(texts)) == 1 else " / ".join(texts)].append(face)
    usual, *others = sorted(faces, key=lambda text: -len(faces[text]))
    return "; ".join([usual, *(f"{text} on a Wild Die of {_either(faces[text])}" for text in others)])


def _hit_by_hit(each_hit: list[PerTrial], hits: PerTrial, where: tuple[int, slice], targets: int) -> list[str]:
    def part(value: PerTrial) -> list[Any]:
        return list(np.broadcast_to(value, (targets, len(FACES) * THROWS))[where].tolist())

    texts = []
    for value in each_hit if hits is None else each_hit[: max(part(hits))]:
        if isinstance(value, DieCode):
            sizes = sorted(zip(part(value.in_pips), part(value.dice), part(value.pips), strict=True))
            ends = (DieCode(dice, pips) if dice or pips else "none" for _, dice, pips in (sizes[0], sizes[-1]))
            texts.append(_range(*ends))
        elif isinstance((values := part(value))[0], bool):
            texts.append("yes" if all(values) else "by the dice" if any(values) else "no")
        else:
            texts.append(_range(min(values), max(values)))
    return texts[:1] if len(set(texts)) == 1 else texts


def _range(low: object, high: object) -> str:
    return str(low) if low == high else f"{low} to {high}"


def _either(numbers: Iterable[int]) -> str:
    *others, last = map(str, numbers)
    return f"{', '.join(others)} or {last}" if others else last
