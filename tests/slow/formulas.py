"""The formulas of a trait, worked out by Python's own `eval`."""

import ast
import re
from functools import cache

from .d6_dice import Code


def as_code(value):
    """A number that stands for a die code is pips."""
    return value if isinstance(value, Code) else Code(0, int(value))


def add(a, b):
    return as_code(a) + as_code(b) if isinstance(a, Code) or isinstance(b, Code) else a + b


def times(a, b):
    return b * a if isinstance(b, Code) else a * b


FUNCTIONS = {
    "Code": Code,
    "Add": add,
    "Sub": lambda a, b: add(a, b * -1),
    "Mult": times,
    "FloorDiv": lambda a, b: a // b if b else 0,
    "USub": lambda a: a * -1,
    "UAdd": lambda a: a,
    "Not": lambda a: not a,
    "And": lambda *parts: all(parts),
    "Or": lambda *parts: any(parts),
    "dice": lambda code: as_code(code).dice,
    "pips": lambda code: as_code(code).in_pips(),
    "true": True,
    "false": False,
}


class OperatorsAsCalls(ast.NodeTransformer):
    """Python's operators know nothing of pips, refuse to divide by 0, and give more than true or false."""

    def call(self, node, *parts):
        return ast.Call(ast.Name(type(node.op).__name__, ast.Load()), [self.visit(part) for part in parts], [])

    def visit_BinOp(self, node):
        return self.call(node, node.left, node.right)

    def visit_UnaryOp(self, node):
        return self.call(node, node.operand)

    def visit_BoolOp(self, node):
        return self.call(node, *node.values)


@cache
def compiled(formula):
    tree = ast.parse(re.sub(r"\b(\d+)d\b", r"Code(\1)", formula.lower()), mode="eval")
    return compile(ast.fix_missing_locations(OperatorsAsCalls().visit(tree)), formula, "eval")


def names_in(formula):
    return set(compiled(str(formula)).co_names)


def value_of(formula, names):
    return eval(compiled(str(formula)), FUNCTIONS, names)
