"""From a formula's text to its tree. Operators bind and chain as in Python, but no text is ever given to Python."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from balance.errors import InputError

LONGEST = 500
DEEPEST = 30
WORDS = ("and", "or", "not", "if", "else", "true", "false")
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")

_NAME = r"[^\W\d]\w*"
_TOKEN = re.compile(
    rf"(?P<fraction>\d*\.\d+)|(?P<dice>\d+[dD]\d*(?!\w))|(?P<number>\d+)|(?P<name>{_NAME})"
    r"|(?P<sign>//|\*\*|[=!<>]=|<>|=[<>]|&&|\|\||\S)"
)
# Signs as a word processor sets them.
_TYPESET = {**dict.fromkeys("‐‑‒–—―−", "-"), "×": "*", "≤": "<=", "≥": ">=", "≠": "!="}
_SIGNS = ("+", "-", "*", "//", "(", ")", ",", *COMPARISONS)
_ADVICE = {
    **dict.fromkeys(("/", "÷"), "divide with //, which rounds down"),
    **dict.fromkeys(("**", "^"), "there are no powers; multiply with *"),
    **dict.fromkeys(("&", "&&"), "write and"),
    **dict.fromkeys(("|", "||"), "write or"),
    **dict.fromkeys("[]{}", "only round brackets are used"),
    **dict.fromkeys("?:", "choose with A if TEST else B"),
    "%": "there is no remainder; for a % b write a - a // b * b",
    "=": "compare with ==",
    "<>": "write !=",
    "=<": "write <=",
    "=>": "write >=",
    "!": "write not",
    ";": "put commas between a function's values",
}


class FormulaError(InputError):
    """A mistake in a formula. `text[start:end]` is at fault, and is empty where something is missing."""

    def __init__(self, problem: str, text: str, start: int, end: int) -> None:
        super().__init__(problem, text, start, end)
        self.problem, self.text, self.start, self.end = problem, text, start, end

    @staticmethod
    def behind(error: BaseException | None) -> "FormulaError | None":
        """The mistake that an error reports, however many places have been put in front of it."""
        while isinstance(error, InputError) and not isinstance(error, FormulaError):
            error = error.__context__
        return error if isinstance(error, FormulaError) else None

    def __str__(self) -> str:
        shown = "".join(each if each.isprintable() else " " if each.isspace() else "?" for each in self.text[:1000])
        left, right = max(self.start - 60, 0), self.start + 60
        excerpt = ("…" if left else "") + shown[left:right] + ("…" if shown[right:] else "")
        place = f"character {self.start + 1}" if self.start < len(self.text) else "the end"
        return f'at {place} of "{excerpt}": {self.problem}'


@dataclass(frozen=True)
class Node:
    """A token or, with `parts`, a branch of the tree."""

    form: str  # number, dice, name, word or sign; or call, unary, arithmetic, comparison, logic or choice
    word: str
    start: int
    end: int
    parts: tuple["Node", ...] = ()  # where operators chain, the signs stand between the values


def is_name(word: str) -> bool:
    """Whether a formula could use this word, already in lower case, as a name."""
    return re.fullmatch(_NAME, word) is not None and word not in WORDS


def _tokens(text: str) -> Iterator[Node]:
    for match in _TOKEN.finditer(text):
        form, word = str(match.lastgroup), unicodedata.normalize("NFKC", _TYPESET.get(match[0], match[0])).casefold()
        if form == "fraction":
            raise FormulaError("formulas use whole numbers; for half of x write x // 2", text, *match.span())
        if form == "sign" and word not in _SIGNS:
            if word == "=" and not text[: match.start()].strip():
                raise FormulaError("a formula needs no = in front", text, *match.span())
            sign = f'"{match[0]}"' if match[0].isprintable() else f"the hidden character U+{ord(match[0]):04X}"
            raise FormulaError(_ADVICE.get(word, f"{sign} has no meaning in a formula"), text, *match.span())
        yield Node("word" if word in WORDS else form, word, *match.span())
    yield Node("end", "", len(text), len(text))


class _Parser:
    """One method for each level of binding, loosest first."""

    def __init__(self, text: str) -> None:
        self.text, self.ahead, self.depth = text, list(_tokens(text))[::-1], 0

    def take(self, *words: str) -> Node | None:
        return self.ahead.pop() if self.ahead[-1].word in words else None

    def mistake(self, problem: str, at: Node | None = None) -> FormulaError:
        at = at or self.ahead[-1]
        return FormulaError(problem, self.text, at.start, at.end)

    def inner(self, part: Callable[[], Node]) -> Node:
        self.depth += 1
        if self.depth > DEEPEST:
            raise self.mistake(f"it is nested past the limit of {DEEPEST} deep")
        node = part()
        self.depth -= 1
        return node

    def chain(self, form: str, signs: tuple[str, ...], value: Callable[[], Node]) -> Node:
        parts = [value()]
        while sign := self.take(*signs):
            parts += [sign, value()]
        return Node(form, "", parts[0].start, parts[-1].end, tuple(parts)) if parts[1:] else parts[0]

    def prefixed(self, signs: tuple[str, ...], value: Callable[[], Node]) -> Node:
        if sign := self.take(*signs):
            part = self.inner(lambda: self.prefixed(signs, value))
            return Node("unary", sign.word, sign.start, part.end, (part,))
        return value()

    def whole(self) -> Node:
        node = self.choice()
        if self.ahead[-1].word == ")":
            raise self.mistake("this bracket was never opened")
        if self.ahead[-1].form != "end":
            raise self.no_operator()
        return node

    def no_operator(self) -> FormulaError:
        advice = {
            "else": "else needs an if before it, as in A if TEST else B",
            ",": "commas only part a function's values, as in min(a, b), and numbers are written without them",
        }
        return self.mistake(advice.get(self.ahead[-1].word, "expected an operator here, such as + or *"))

    def choice(self) -> Node:
        chosen = self.either()
        if not self.take("if"):
            return chosen
        test = self.either()
        if not self.take("else"):
            raise self.mistake("expected else, as in A if TEST else B")
        other = self.inner(self.choice)
        return Node("choice", "", chosen.start, other.end, (chosen, test, other))

    def either(self) -> Node:
        return self.chain("logic", ("or",), self.both)

    def both(self) -> Node:
        return self.chain("logic", ("and",), lambda: self.prefixed(("not",), self.comparison))

    def comparison(self) -> Node:
        return self.chain("comparison", COMPARISONS, self.sum)

    def sum(self) -> Node:
        return self.chain("arithmetic", ("+", "-"), self.product)

    def product(self) -> Node:
        return self.chain("arithmetic", ("*", "//"), lambda: self.prefixed(("+", "-"), self.value))

    def value(self) -> Node:
        if opening := self.take("("):
            node = self.inner(self.choice)
            return Node("unary", "(", opening.start, self.closing(opening).end, (node,))
        token = self.ahead.pop()
        if token.form == "name" and (opening := self.take("(")):
            parts = [self.inner(self.choice)]
            while self.take(","):
                parts.append(self.inner(self.choice))
            return Node("call", token.word, token.start, self.closing(opening).end, tuple(parts))
        if token.form in ("number", "dice", "name") or token.word in ("true", "false"):
            return token
        if token.word == "if":
            raise self.mistake("the value comes first, as in A if TEST else B", token)
        raise self.mistake("expected a number, a die code or a name", token)

    def closing(self, opening: Node) -> Node:
        if closing := self.take(")"):
            return closing
        raise (
            self.mistake("this bracket is never closed", opening)
            if self.ahead[-1].form == "end"
            else self.no_operator()
        )


def parse(text: str) -> Node:
    if len(text) > LONGEST:
        raise FormulaError(f"it has {len(text):,} characters, past the limit of {LONGEST}", text, LONGEST, len(text))
    return _Parser(text).whole()
