"""Formulas for one trial at a time, read by Python's own parser; and random formulas to try."""

import ast
import operator
import re
from itertools import pairwise

COMPARE = {ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt, ast.LtE: operator.le}
COMPARE |= {ast.Gt: operator.gt, ast.GtE: operator.ge}


def as_code(value):
    """A die code is a pair here: dice and pips."""
    return value if isinstance(value, tuple) else (0, int(value))


def plain_value(text, targets, at, rolled):
    """`targets` holds the names' values for each engaged target, and the formula is worked out for target `at`."""
    tree = ast.parse(re.sub(r"(\d+)d\b", r"(\1, 0)", text.lower()), mode="eval").body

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
            case ast.Call(func=ast.Name(id="total" | "highest" as name), args=[part]):
                return (sum if name == "total" else max)(value(part, each) for each in range(len(targets)))
            case ast.Call(func=ast.Name(id="rolled"), args=[part]):
                return rolled(*as_code(value(part, 0)))
            case ast.Call(func=ast.Name(id="dice" | "pips" as name), args=[part]):
                dice, pips = as_code(value(part, at))
                return dice if name == "dice" else 3 * dice + pips
            case ast.Call(func=ast.Name(id=name), args=parts):
                return {"min": min, "max": max, "abs": abs}[name](*(value(part, at) for part in parts))
        raise AssertionError(ast.dump(node))

    return value(tree, at)


def operate(sign, a, b):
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
