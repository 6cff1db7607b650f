"""Formulas for one trial at a time, read by Python's own parser; and random formulas to try."""

import ast
import math
import operator
import re
from fractions import Fraction
from itertools import pairwise

OF_AN_ATTACK = ("rolled", "total", "highest")
COMPARE = {ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt, ast.LtE: operator.le}
COMPARE |= {ast.Gt: operator.gt, ast.GtE: operator.ge}


def as_code(value):
    """A die code is a pair here: dice and pips."""
    return value if isinstance(value, tuple) else (0, int(value))


def as_python(text):
    """A spreadsheet's words are Python's keywords, so as functions they get other names. They are known by capitals."""
    text = re.sub(r"\b(IF|AND|OR)\(", r"sheet_\1(", text.removeprefix("=").replace(";", ",").replace("<>", "!="))
    text = re.sub(r"(?i)([-+*/<>=] ?)not ?\(", r"\1sheet_not(", text)  # elsewhere, NOT is Python's own
    text = re.sub(r"(?<![<>=!])=(?!=)", "==", text).lower().replace("()", "")
    return re.sub(r"(\d+)d\b", r"(\1, 0)", text)


def plain_value(text, targets, at, rolled):
    """`targets` holds the names' values for each engaged target, and the formula is worked out for target `at`."""
    tree = ast.parse(as_python(text), mode="eval").body

    def value(node, at):
        match node:
            case ast.Constant(value=number):
                return number
            case ast.Tuple(elts=[dice, _]):
                return (dice.value, 0)
            case ast.Name(id=name):
                return {"true": True, "false": False, **targets[at]}[name]
            case ast.UnaryOp(op=ast.Not(), operand=part):
                return not value(part, at)
            case ast.UnaryOp(op=sign, operand=part):
                return operate(ast.Mult(), -1 if isinstance(sign, ast.USub) else 1, value(part, at))
            case ast.BinOp(left=left, op=sign, right=right):
                return operate(sign, value(left, at), value(right, at))
            case ast.BoolOp(op=sign, values=parts):
                return (all if isinstance(sign, ast.And) else any)(value(part, at) for part in parts)
            case ast.Compare(left=left, ops=signs, comparators=rest):
                pairs = pairwise(value(part, at) for part in (left, *rest))
                return all(COMPARE[type(sign)](*pair) for sign, pair in zip(signs, pairs, strict=True))
            case ast.IfExp(test=test, body=chosen, orelse=other):
                return value(chosen if value(test, at) else other, at)
            case ast.Call(func=ast.Name(id="sheet_if"), args=[test, chosen, *other]):
                return value(chosen, at) if value(test, at) else value(other[0], at) if other else False
            case ast.Call(func=ast.Name(id="sheet_and" | "sheet_or" as name), args=parts):
                return (all if name == "sheet_and" else any)(value(part, at) for part in parts)
            case ast.Call(func=ast.Name(id="sheet_not"), args=[part]):
                return not value(part, at)
            case ast.Call(func=ast.Name(id="int" | "rounddown" | "roundup" as name), args=[part, *_]):
                exact = value(part, at)
                away = math.ceil if exact > 0 else math.floor
                return {"int": math.floor, "rounddown": math.trunc, "roundup": away}[name](exact)
            case ast.Call(func=ast.Name(id="min" | "max" as name), args=parts):
                values = [value(part, at) for part in parts]
                if not is_code(node, targets[at]):
                    values = [3 * each[0] + each[1] if isinstance(each, tuple) else each for each in values]
                return pick(min if name == "min" else max, values)
            case ast.Call(func=ast.Name(id="total" | "highest" as name), args=[part]):
                return (sum if name == "total" else max)(value(part, each) for each in range(len(targets)))
            case ast.Call(func=ast.Name(id="rolled"), args=[part]):
                return rolled(*as_code(value(part, 0)))
            case ast.Call(func=ast.Name(id="dice" | "pips" as name), args=[part]):
                dice, pips = as_code(value(part, at))
                return dice if name == "dice" else 3 * dice + pips
            case ast.Call(func=ast.Name(id="abs"), args=[part]):
                return abs(value(part, at))
        raise AssertionError(ast.dump(node))

    return value(tree, at)


def varies(node):
    """It has a name or a roll in it."""
    calls = {each.func for each in ast.walk(node) if isinstance(each, ast.Call) and each.func.id not in OF_AN_ATTACK}
    return any(
        isinstance(each, ast.Name) and each not in calls and each.id not in ("true", "false") for each in ast.walk(node)
    )


def is_code(node, names):
    """Whatever its value comes to."""
    match node:
        case ast.Name(id=name):
            return isinstance(names.get(name), tuple)
        case ast.UnaryOp(op=ast.USub() | ast.UAdd(), operand=part):
            return is_code(part, names)
        case ast.BinOp(left=a, right=b) | ast.IfExp(body=a, orelse=b):
            return is_code(a, names) or is_code(b, names)
        case ast.Call(func=ast.Name(id="sheet_if"), args=[_, *parts]):
            return any(is_code(part, names) for part in parts)
        case ast.Call(func=ast.Name(id="min" | "max"), args=parts):
            return any(is_code(part, names) for part in [*filter(varies, parts)] or parts)
    return isinstance(node, ast.Tuple)


def pick(extreme, values):
    if not any(isinstance(each, tuple) for each in values):
        return extreme(values)
    codes = [as_code(each) for each in values]
    size = extreme(3 * dice + pips for dice, pips in codes)
    return max((dice, pips) for dice, pips in codes if 3 * dice + pips == size)


def operate(sign, a, b):
    if isinstance(sign, ast.Div):
        return Fraction(a) / b if b else 0
    if isinstance(sign, ast.FloorDiv):
        return a // b if b else 0
    each = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}[type(sign)]
    if not isinstance(a, tuple) and not isinstance(b, tuple):
        return each(a, b)
    if isinstance(sign, ast.Mult):
        (dice, pips), times = (a, b) if isinstance(a, tuple) else (b, a)
        return (dice * times, pips * times)
    return tuple(map(each, as_code(a), as_code(b)))


def random_formula(luck, numbers, codes, depth, code=False):
    """Brackets are often left out, so that binding is tried too. That makes some of these no formula at all."""

    def fill(match):
        text = random_formula(luck, numbers, codes, depth - luck.choice([1, 1, 2]), match[0] == "C")
        return f"({text})" if " " in text and luck.random() < 0.6 else text

    if depth <= 0:
        return luck.choice([*codes, "1D", "2d"] if code else [*numbers, *numbers, "0", "1", "2", "7", "true", "False"])
    forms = ["C + C", "C - N", "N + C", "N * C", "C * N", "-C", "C if N else C", "N if N else C"]
    if not code:
        forms = [f"N {sign} N" for sign in ("+", "-", "*", "//", "==", "!=", "<", "<=", ">", ">=", "and", "or")]
        forms += ["-N", "+N", "not N", "N if N else N", "N <= N < N", "N - N - N", "N // N * N", "min(N, N)"]
        forms += ["max(N, N, N)", "abs(N)", "dice(C)", "pips(C)", "rolled(C)", "total(N)", "highest(N)"]
    return re.sub("[NC]", fill, luck.choice(forms))


SPREADSHEET_FORMS = {
    "n": [
        *("{n} + {n}", "{n} * {n}", "-{n}", "{n} = {n}", "{n} <> {n}", "{n} > {n}", "{n} and {n}", "not {n}"),
        *("IF({n}, {n}, {n})", "IF({n}, {n})", "AND({n}, {n}, {n})", "AND({n})", "OR({n}, {n})", "NOT({n})"),
        *("INT({f})", "INT({f} / {f})", "ROUNDDOWN({f} / {f})", "ROUNDDOWN({f}, 0)", "ROUNDUP({f} / {f}, 0)"),
        *("RoundUp({f})", "pips({c})", "dice({c})", "total({n})"),
    ],
    "f": [
        *("{f} / {f}", "{f} / {f}", "{n} / 3", "{f} + {f}", "{f} - {f}", "{f} * {f}", "{f} // {f}", "-{f}", "{n}"),
        *("MIN({f}, {f})", "MAX({f}, {f}, {f})", "ABS({f})", "IF({n}, {f}, {f})"),
    ],
    "c": ["MIN({c}, {c})", "MAX({c}, {c})", "min({n}, {c})", "max({c}, {n}, {c})", "IF({n}, {c})", "{c} - {c}"],
}


def random_spreadsheet_formula(luck, numbers, codes, depth, code=False):
    """The forms are for a whole number (n), a fraction that will be rounded (f) and a die code (c)."""

    def make(kind, depth):
        if depth <= 0:
            return luck.choice([*codes, "1D", "2d"] if kind == "c" else [*numbers, "0", "2", "3", "7", "TRUE()"])
        return re.sub(r"\{(.)\}", lambda match: fill(match[1], depth), luck.choice(SPREADSHEET_FORMS[kind]))

    def fill(kind, depth):
        text = make(kind, depth - luck.choice([1, 1, 2]))
        return f"({text})" if " " in text and luck.random() < 0.6 else text

    return luck.choice(["", "="]) + make("c" if code else "n", depth).replace(",", luck.choice(",,;"))
