"""What a tree means: each branch is checked for the sort of value it needs, and becomes a function of the names."""

import operator
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import reduce
from typing import Any, Protocol

from balance.dice.codes import DieCode, PerTrial
from balance.errors import quoted, suggestion
from balance.formula import arithmetic
from balance.formula.arithmetic import LARGEST, add, choose, multiply, subtract
from balance.formula.syntax import FormulaError, Node

MOST_DICE = 100
ALWAYS = ("min", "max", "abs", "dice", "pips")
OF_AN_ATTACK = ("rolled", "total", "highest")
DIE_CODES = "die codes"  # withheld where a game has none

_ON_NUMBERS = {"+": add, "-": subtract, "*": multiply, "//": arithmetic.divide}
_COMPARE = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le}
_COMPARE |= {">": operator.gt, ">=": operator.ge}


class Sort(Enum):
    NUMBER = "a whole number"
    FLAG = "true or false"
    CODE = "a die code"


class Engagement(Protocol):
    """What `rolled`, `total` and `highest` need."""

    @property
    def standing(self) -> PerTrial:
        """Flags with a row for each engaged target, and a column for each trial or just one."""

    def rolled(self, code: DieCode, place: int) -> PerTrial:
        """The total of the roll that is written at this place in the text."""


@dataclass(frozen=True)
class Term:
    sort: Sort
    node: Node
    run: Callable[[Mapping[str, Any], Any], Any]  # given the names' values and the engagement
    fixed: bool = False  # it is the same whatever it is given


class Meaning:
    def __init__(
        self, text: str, names: Mapping[str, Sort], granted: Collection[str], withheld: Mapping[str, str]
    ) -> None:
        self.text, self.names, self.functions, self.withheld = text, names, (*ALWAYS, *granted), withheld
        self.used: dict[str, Sort] = {}
        self.called: set[str] = set()

    def of(self, node: Node, wanted: Sort | None = None) -> Term:
        forms = {
            "number": self.number,
            "dice": self.dice,
            "word": self.truth,
            "name": self.name,
            "call": self.call,
            "unary": self.unary,
            "arithmetic": self.arithmetic,
            "comparison": self.comparison,
            "logic": self.logic,
            "choice": self.choice,
        }
        term = forms[node.form](node)
        return self.as_a(wanted, term) if wanted else term

    def mistake(self, problem: str, node: Node) -> FormulaError:
        return FormulaError(problem, self.text, node.start, node.end)

    def applied(self, sort: Sort, node: Node, function: Callable[..., Any], *terms: Term) -> Term:
        runs = [term.run for term in terms]

        def run(values: Mapping[str, Any], engagement: Any) -> Any:
            try:
                return function(*[each(values, engagement) for each in runs])
            except OverflowError:
                raise self.mistake(f"this comes to more than the limit of {LARGEST:,}", node) from None

        # What is fixed is worked out now, so that its mistakes show when the file is read.
        return _fixed(sort, node, run({}, None)) if all(term.fixed for term in terms) else Term(sort, node, run)

    def as_a(self, wanted: Sort, term: Term) -> Term:
        if term.sort is wanted:
            return term
        if term.sort is Sort.CODE:
            written = " ".join(self.text[term.node.start : term.node.end].split())
            advice = "; dice(…) gives its whole dice, and pips(…) its size with 1D as 3"
            raise self.mistake(f"{quoted(written)} is a die code, where a number belongs{advice}", term.node)
        if wanted is Sort.CODE:
            return self.applied(wanted, term.node, lambda pips: DieCode(0, arithmetic.number(pips)), term)
        return self.applied(wanted, term.node, arithmetic.flag if wanted is Sort.FLAG else arithmetic.number, term)

    def number(self, node: Node) -> Term:
        if int(node.word) > LARGEST:
            raise self.mistake(f"this is past the limit of {LARGEST:,}", node)
        return _fixed(Sort.NUMBER, node, int(node.word))

    def dice(self, node: Node) -> Term:
        count, sides = node.word.split("d")
        if DIE_CODES in self.withheld:
            raise self.mistake(f"{DIE_CODES} {self.withheld[DIE_CODES]}", node)
        if sides not in ("", "6"):
            raise self.mistake("a die code has only six-sided dice, as in 2D", node)
        if int(count) > MOST_DICE:
            raise self.mistake(f"this is past the limit of {MOST_DICE} dice", node)
        return _fixed(Sort.CODE, node, DieCode(int(count)))

    def truth(self, node: Node) -> Term:
        return _fixed(Sort.FLAG, node, node.word == "true")

    def name(self, node: Node) -> Term:
        name = node.word
        if name not in self.names:
            raise self.mistake(self.unknown(name, self.text[node.start :]), node)
        sort = self.used[name] = self.names[name]
        plain: Any = {Sort.NUMBER: arithmetic.number, Sort.FLAG: arithmetic.flag, Sort.CODE: arithmetic.code}[sort]
        return Term(sort, node, lambda values, _: plain(values[name]))

    def unknown(self, name: str, onwards: str) -> str:
        joined = re.split(r"[^\w-]", onwards)[0].replace("-", "_").casefold()
        if joined in self.names:
            return f"a hyphen subtracts, so write {joined}"
        if name in self.withheld and name not in OF_AN_ATTACK:
            return f"{quoted(name)} {self.withheld[name]}"
        if name in self.functions:
            return f"{quoted(name)} is a function, and needs brackets: {name}(…)"
        if re.fullmatch(r"d\d*", name) and DIE_CODES in self.withheld:
            return f"{DIE_CODES} {self.withheld[DIE_CODES]}"
        if name in ("d", "d6"):
            return "one die is written 1D"
        return f"there is no name {quoted(name)}. {suggestion(name, self.names)}"

    def unary(self, node: Node) -> Term:
        (part,) = node.parts
        if node.word == "not":
            return self.applied(Sort.FLAG, node, lambda flag: flag ^ True, self.of(part, Sort.FLAG))
        term = self.of(part)
        if node.word == "(":
            return Term(term.sort, node, term.run, term.fixed)
        return self.operation(node, node.word, _fixed(Sort.NUMBER, node, 0), term)

    def arithmetic(self, node: Node) -> Term:
        term = self.of(node.parts[0])
        for sign, part in zip(node.parts[1::2], node.parts[2::2], strict=True):
            term = self.operation(Node(node.form, "", node.start, part.end), sign.word, term, self.of(part))
        return term

    def operation(self, node: Node, sign: str, left: Term, right: Term) -> Term:
        each = _ON_NUMBERS[sign]
        if sign == "//" or Sort.CODE not in (left.sort, right.sort):
            return self.applied(Sort.NUMBER, node, each, self.as_a(Sort.NUMBER, left), self.as_a(Sort.NUMBER, right))
        if sign == "*":
            code, times = (left, right) if left.sort is Sort.CODE else (right, left)
            terms = code, self.as_a(Sort.NUMBER, times)
            return self.applied(Sort.CODE, node, lambda a, n: DieCode(each(a.dice, n), each(a.pips, n)), *terms)
        terms = self.as_a(Sort.CODE, left), self.as_a(Sort.CODE, right)
        return self.applied(Sort.CODE, node, lambda a, b: DieCode(each(a.dice, b.dice), each(a.pips, b.pips)), *terms)

    def comparison(self, node: Node) -> Term:
        tests = [_COMPARE[sign.word] for sign in node.parts[1::2]]

        def holds(*values: PerTrial) -> PerTrial:
            return reduce(operator.and_, (test(*values[at : at + 2]) for at, test in enumerate(tests)))

        return self.applied(Sort.FLAG, node, holds, *(self.of(part, Sort.NUMBER) for part in node.parts[::2]))

    def logic(self, node: Node) -> Term:
        join = operator.and_ if node.parts[1].word == "and" else operator.or_
        terms = (self.of(part, Sort.FLAG) for part in node.parts[::2])
        return self.applied(Sort.FLAG, node, lambda *flags: reduce(join, flags), *terms)

    def choice(self, node: Node) -> Term:
        chosen, test, other = self.of(node.parts[0]), self.of(node.parts[1], Sort.FLAG), self.of(node.parts[2])
        if Sort.CODE in (chosen.sort, other.sort):
            terms = self.as_a(Sort.CODE, chosen), test, self.as_a(Sort.CODE, other)
            return self.applied(Sort.CODE, node, _choose_code, *terms)
        terms = self.as_a(Sort.NUMBER, chosen), test, self.as_a(Sort.NUMBER, other)
        term = self.applied(Sort.NUMBER, node, choose, *terms)
        return self.as_a(Sort.FLAG, term) if chosen.sort is other.sort is Sort.FLAG else term

    def call(self, node: Node) -> Term:
        name = node.word
        if name not in self.functions:
            raise self.mistake(self.no_function(name), Node("name", name, node.start, node.start + len(name)))
        self.called.add(name)
        if name in ("min", "max"):
            if len(node.parts) < 2:
                raise self.mistake(f"{name} takes two or more values, with commas between them", node)
            pick = arithmetic.least if name == "min" else arithmetic.greatest
            return self.applied(Sort.NUMBER, node, pick, *(self.of(part, Sort.NUMBER) for part in node.parts))
        if len(node.parts) > 1:
            raise self.mistake(f"{name} takes one value", node)
        term = self.of(node.parts[0], Sort.CODE if name in ("dice", "pips", "rolled") else Sort.NUMBER)
        engagement = Term(Sort.NUMBER, node, lambda _, engagement: engagement)
        functions: dict[str, Callable[..., Any]] = {
            "abs": abs,
            "dice": lambda code: code.dice,
            "pips": lambda code: add(multiply(code.dice, 3), code.pips),
            "rolled": lambda code, engagement: arithmetic.number(engagement.rolled(code, node.start)),
            "total": lambda value, engagement: arithmetic.total(value, engagement.standing),
            "highest": lambda value, engagement: arithmetic.highest(value, engagement.standing),
        }
        return self.applied(Sort.NUMBER, node, functions[name], term, *([engagement] if name in OF_AN_ATTACK else []))

    def no_function(self, name: str) -> str:
        if name in OF_AN_ATTACK:
            return f"{name}(…) " + self.withheld.get(name, "belongs to a D6 rule's attack, and can't be used here")
        if name in ("floor", "int", "rounddown", "ceil", "ceiling", "roundup", "round"):
            return f"there is no function {quoted(name)}; a // b rounds down, and (a + b - 1) // b rounds up"
        return f"there is no function {quoted(name)}. {suggestion(name, self.functions)}"


def _fixed(sort: Sort, node: Node, value: Any) -> Term:
    return Term(sort, node, lambda _, __: value, fixed=True)


def _choose_code(chosen: DieCode, test: PerTrial, other: DieCode) -> DieCode:
    return DieCode(choose(chosen.dice, test, other.dice), choose(chosen.pips, test, other.pips))
