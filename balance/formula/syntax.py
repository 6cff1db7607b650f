"""Parse a formula's text into a tree. Operators bind and chain as in Python, but Python never evaluates the text.

A spreadsheet's IF, AND, OR, NOT, = and <> become the same nodes as the words and signs that they stand for.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from balance.errors import InputError

MAX_LENGTH = 500
MAX_DEPTH = 30
KEYWORDS = ("and", "or", "not", "if", "else", "true", "false")
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
HOW_TO_ROUND = "inside ROUNDDOWN(…), ROUNDUP(…) or INT(…)"

_NAME = r"[^\W\d]\w*"
_TOKEN = re.compile(
    rf"(?P<fraction>\d*\.\d+)|(?P<dice>\d+[dD]\d*(?!\w))|(?P<number>\d+)|(?P<name>{_NAME})"
    r"|(?P<sign>//|\*\*|[=!<>]=|<>|=[<>]|&&|\|\||\S)"
)
# The signs that a word processor puts in place of the typed ones.
_TYPESET = {**dict.fromkeys("‐‑‒–—―−", "-"), "×": "*", "≤": "<=", "≥": ">=", "≠": "!=", "÷": "/"}
_SPREADSHEET_SIGNS = {"=": "==", "<>": "!="}
_SIGNS = ("+", "-", "*", "/", "//", "(", ")", ",", ";", *COMPARISONS, *_SPREADSHEET_SIGNS)
_ADVICE = {
    **dict.fromkeys(("**", "^"), "there are no powers; multiply with *"),
    **dict.fromkeys(("&", "&&"), "write and"),
    **dict.fromkeys(("|", "||"), "write or"),
    **dict.fromkeys("[]{}", "only round brackets are used"),
    **dict.fromkeys("?:", "choose with IF(TEST, A, B), or A if TEST else B"),
    "%": "there is no remainder; for a % b write (a - a // b * b)",
    "=<": "write <=",
    "=>": "write >=",
    "!": "write not",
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


def walk(node: Node) -> Iterator[Node]:
    """Yield a node and everything under it."""
    yield node
    for part in node.parts:
        yield from walk(part)


def _explain_decimal(word: str) -> str:
    top, bottom = Fraction(word).as_integer_ratio()
    # Without its brackets, the fraction would change its meaning after a division sign.
    return "formulas use whole numbers; write " + (f"({top} / {bottom}), {HOW_TO_ROUND}" if bottom > 1 else str(top))


def _tokenise(text: str) -> Iterator[Node]:
    """Yield the tokens and then one of form "end". A sign that formulas lack is refused, with advice."""
    for match in _TOKEN.finditer(text):
        form, word = str(match.lastgroup), unicodedata.normalize("NFKC", _TYPESET.get(match[0], match[0])).casefold()
        if form == "fraction":
            raise FormulaError(_explain_decimal(word), text, *match.span())
        if form == "sign" and word not in _SIGNS:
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
        word = signs[0] if form == "logic" else ""
        return Node(form, word, parts[0].start, parts[-1].end, tuple(parts)) if len(parts) > 1 else parts[0]

    def parse_prefixed(self, signs: tuple[str, ...], parse_operand: Callable[[], Node]) -> Node:
        """Parse an operand with any number of these signs in front, as in `-x` or `not x`."""
        if sign := self.accept(*signs):
            part = self.parse_nested(lambda: self.parse_prefixed(signs, parse_operand))
            return Node("unary", sign.word, sign.start, part.end, (part,))
        return parse_operand()

    def parse_formula(self) -> Node:
        """Parse the whole text, and refuse anything left over."""
        semicolons = [token for token in self.ahead if token.word == ";"]
        commas = [token for token in self.ahead if token.word == ","]
        if semicolons and commas:  # where spreadsheets use semicolons, 1,5 is one and a half
            problem = "use commas or semicolons between values, not both; a decimal such as 1,5 is written (3 / 2), "
            raise self.make_error(problem + HOW_TO_ROUND, commas[-1])
        self.accept("=")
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
            ";": "semicolons only part a function's values, as in min(a; b)",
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
        node = self.parse_chain("comparison", (*COMPARISONS, *_SPREADSHEET_SIGNS), self.parse_sum)
        signs = [part for part in node.parts if part.word in _SPREADSHEET_SIGNS]
        if not signs:
            return node
        if len(node.parts) > 3:  # a spreadsheet would compare the first answer with the third value, and not chain
            problem = f"{signs[0].word} compares only two values; write AND(a = b, b = c), or brackets: (a > b) = c"
            raise self.make_error(problem, signs[0])
        left, sign, right = node.parts
        return replace(node, parts=(left, replace(sign, word=_SPREADSHEET_SIGNS[sign.word]), right))

    def parse_sum(self) -> Node:
        return self.parse_chain("arithmetic", ("+", "-"), self.parse_product)

    def parse_product(self) -> Node:
        signs = ("*", "/", "//")
        return self.parse_chain("arithmetic", signs, lambda: self.parse_prefixed(("+", "-"), self.parse_value))

    def parse_value(self) -> Node:
        """Parse a number, die code, name, `true` or `false`, a function call, or a formula in brackets."""
        if opening := self.accept("("):
            node = self.parse_nested(self.parse_choice)
            if self.ahead[-1].word in (",", ";") and self.text[: opening.start].rstrip().casefold().endswith("not"):
                raise self.make_error("NOT takes one value; join several with AND(…) or OR(…)")
            return Node("unary", "(", opening.start, self.expect_closing_bracket(opening).end, (node,))
        token = self.ahead.pop()
        if token.word in ("true", "false") and self.accept("("):
            if closing := self.accept(")"):
                return replace(token, end=closing.end)
            raise self.make_error(f"{token.word.upper()}() has nothing between its brackets")
        if token.word == "not" and self.ahead[-1].word == "(":
            # Only after a sign, as in 2 * NOT(x). Anywhere else it is the operator, which takes in more.
            part = self.parse_value()
            return Node("unary", "not", token.start, part.end, (part,))
        if (token.form == "name" or token.word in ("if", "and", "or")) and (opening := self.accept("(")):
            parts = [self.parse_nested(self.parse_choice)]
            while self.accept(",", ";"):
                parts.append(self.parse_nested(self.parse_choice))
            call = Node("call", token.word, token.start, self.expect_closing_bracket(opening).end, tuple(parts))
            return call if token.form == "name" else self.rewrite_call(call)
        if token.form in ("number", "dice", "name") or token.word in ("true", "false"):
            return token
        if token.word == "if":
            raise self.make_error("write IF(TEST, A, B), or put the value first, as in A if TEST else B", token)
        raise self.make_error("expected a number, a die code or a name", token)

    def rewrite_call(self, call: Node) -> Node:
        """Turn IF(…), AND(…) or OR(…) into the node that the word makes as an operator."""
        if call.word != "if":
            sign = Node("word", call.word, call.start, call.start)
            return replace(call, form="logic", parts=tuple(each for part in call.parts for each in (sign, part))[1:])
        if len(call.parts) not in (2, 3):
            raise self.make_error("IF takes a test and then one or two values, as in IF(margin > 0, 1, 0)", call)
        # As in a spreadsheet, the value that is left out is false.
        test, chosen, other, *_ = (*call.parts, Node("word", "false", call.end, call.end))
        return Node("choice", "", call.start, call.end, (chosen, test, other))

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
