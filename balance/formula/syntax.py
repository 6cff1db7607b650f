"""Parse a formula's text into a tree. Operators bind and chain as in Python, but Python never evaluates the text."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from balance.errors import InputError

MAX_LENGTH = 500
MAX_DEPTH = 30
KEYWORDS = ("and", "or", "not", "if", "else", "true", "false")
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")

_NAME = r"[^\W\d]\w*"
_TOKEN = re.compile(
    rf"(?P<fraction>\d*\.\d+)|(?P<dice>\d+[dD]\d*(?!\w))|(?P<number>\d+)|(?P<name>{_NAME})"
    r"|(?P<sign>//|\*\*|[=!<>]=|<>|=[<>]|&&|\|\||\S)"
)
# The signs that a word processor puts in place of the typed ones.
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
    def find_behind(error: BaseException | None) -> "FormulaError | None":
        """Return the FormulaError that an error wraps, or None. `within` wraps an error each time it adds a place."""
        while isinstance(error, InputError) and not isinstance(error, FormulaError):
            error = error.__context__
        return error if isinstance(error, FormulaError) else None

    def __str__(self) -> str:
        printable = "".join(each if each.isprintable() else " " if each.isspace() else "?" for each in self.text[:1000])
        left, right = max(self.start - 60, 0), self.start + 60
        excerpt = ("…" if left else "") + printable[left:right] + ("…" if printable[right:] else "")
        place = f"character {self.start + 1}" if self.start < len(self.text) else "the end"
        return f'at {place} of "{excerpt}": {self.problem}'


@dataclass(frozen=True)
class Node:
    """A token, or a branch of the tree if it has `parts`. `start` and `end` are its position in the text."""

    form: str  # number, dice, name, word or sign; or call, unary, arithmetic, comparison, logic or choice
    word: str
    start: int
    end: int
    parts: tuple["Node", ...] = ()  # where operators chain, the signs stand between the values


def is_name(word: str) -> bool:
    """Whether a formula could use this word, already in lower case, as a name."""
    return re.fullmatch(_NAME, word) is not None and word not in KEYWORDS


def _tokenise(text: str) -> Iterator[Node]:
    """Yield the tokens and then one of form "end". A sign that formulas lack is refused, with advice."""
    for match in _TOKEN.finditer(text):
        form, word = str(match.lastgroup), unicodedata.normalize("NFKC", _TYPESET.get(match[0], match[0])).casefold()
        if form == "fraction":
            raise FormulaError("formulas use whole numbers; for half of x write x // 2", text, *match.span())
        if form == "sign" and word not in _SIGNS:
            if word == "=" and not text[: match.start()].strip():
                raise FormulaError("a formula needs no = in front", text, *match.span())
            sign = f'"{match[0]}"' if match[0].isprintable() else f"the hidden character U+{ord(match[0]):04X}"
            raise FormulaError(_ADVICE.get(word, f"{sign} has no meaning in a formula"), text, *match.span())
        yield Node("word" if word in KEYWORDS else form, word, *match.span())
    yield Node("end", "", len(text), len(text))


class _Parser:
    """A recursive-descent parser, with one method for each level of precedence, loosest first."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.ahead = list(_tokenise(text))[::-1]  # the tokens not yet consumed, with the next one last
        self.depth = 0

    def accept(self, *words: str) -> Node | None:
        """Consume and return the next token if it is one of these words."""
        return self.ahead.pop() if self.ahead[-1].word in words else None

    def make_error(self, problem: str, at: Node | None = None) -> FormulaError:
        """Make an error that points at a node, or by default at the next token."""
        at = at or self.ahead[-1]
        return FormulaError(problem, self.text, at.start, at.end)

    def parse_nested(self, parse_part: Callable[[], Node]) -> Node:
        """Call a parsing method one level deeper, within the limit on nesting."""
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise self.make_error(f"it is nested past the limit of {MAX_DEPTH} deep")
        node = parse_part()
        self.depth -= 1
        return node

    def parse_chain(self, form: str, signs: tuple[str, ...], parse_operand: Callable[[], Node]) -> Node:
        """Parse operands joined by any of these signs, as in `a + b - c`. A lone operand is returned as it is."""
        parts = [parse_operand()]
        while sign := self.accept(*signs):
            parts += [sign, parse_operand()]
        return Node(form, "", parts[0].start, parts[-1].end, tuple(parts)) if len(parts) > 1 else parts[0]

    def parse_prefixed(self, signs: tuple[str, ...], parse_operand: Callable[[], Node]) -> Node:
        """Parse an operand with any number of these signs in front, as in `-x` or `not x`."""
        if sign := self.accept(*signs):
            part = self.parse_nested(lambda: self.parse_prefixed(signs, parse_operand))
            return Node("unary", sign.word, sign.start, part.end, (part,))
        return parse_operand()

    def parse_formula(self) -> Node:
        """Parse the whole text, and refuse anything left over."""
        node = self.parse_choice()
        if self.ahead[-1].word == ")":
            raise self.make_error("this bracket was never opened")
        if self.ahead[-1].form != "end":
            raise self.make_operator_error()
        return node

    def make_operator_error(self) -> FormulaError:
        """Make the error for a token that stands where an operator should."""
        advice = {
            "else": "else needs an if before it, as in A if TEST else B",
            ",": "commas only part a function's values, as in min(a, b), and numbers are written without them",
        }
        return self.make_error(advice.get(self.ahead[-1].word, "expected an operator here, such as + or *"))

    def parse_choice(self) -> Node:
        """Parse `A if TEST else B`, or just `A`."""
        chosen = self.parse_or()
        if not self.accept("if"):
            return chosen
        test = self.parse_or()
        if not self.accept("else"):
            raise self.make_error("expected else, as in A if TEST else B")
        other = self.parse_nested(self.parse_choice)
        return Node("choice", "", chosen.start, other.end, (chosen, test, other))

    def parse_or(self) -> Node:
        return self.parse_chain("logic", ("or",), self.parse_and)

    def parse_and(self) -> Node:
        return self.parse_chain("logic", ("and",), lambda: self.parse_prefixed(("not",), self.parse_comparison))

    def parse_comparison(self) -> Node:
        return self.parse_chain("comparison", COMPARISONS, self.parse_sum)

    def parse_sum(self) -> Node:
        return self.parse_chain("arithmetic", ("+", "-"), self.parse_product)

    def parse_product(self) -> Node:
        return self.parse_chain("arithmetic", ("*", "//"), lambda: self.parse_prefixed(("+", "-"), self.parse_value))

    def parse_value(self) -> Node:
        """Parse a number, die code, name, `true` or `false`, a function call, or a formula in brackets."""
        if opening := self.accept("("):
            node = self.parse_nested(self.parse_choice)
            return Node("unary", "(", opening.start, self.expect_closing_bracket(opening).end, (node,))
        token = self.ahead.pop()
        if token.form == "name" and (opening := self.accept("(")):
            parts = [self.parse_nested(self.parse_choice)]
            while self.accept(","):
                parts.append(self.parse_nested(self.parse_choice))
            return Node("call", token.word, token.start, self.expect_closing_bracket(opening).end, tuple(parts))
        if token.form in ("number", "dice", "name") or token.word in ("true", "false"):
            return token
        if token.word == "if":
            raise self.make_error("the value comes first, as in A if TEST else B", token)
        raise self.make_error("expected a number, a die code or a name", token)

    def expect_closing_bracket(self, opening: Node) -> Node:
        if closing := self.accept(")"):
            return closing
        if self.ahead[-1].form == "end":
            raise self.make_error("this bracket is never closed", opening)
        raise self.make_operator_error()


def parse(text: str) -> Node:
    """Return the formula's tree, or raise a FormulaError. Names and types are checked later, by `Meaning`."""
    if len(text) > MAX_LENGTH:
        raise FormulaError(
            f"it has {len(text):,} characters, past the limit of {MAX_LENGTH}", text, MAX_LENGTH, len(text)
        )
    return _Parser(text).parse_formula()
