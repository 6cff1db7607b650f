"""The formula language of study files: read and checked once, then worked out for many trials at a time."""

from balance.formula.formula import Formula
from balance.formula.meaning import DIE_CODES, OF_AN_ATTACK, Engagement, Sort
from balance.formula.syntax import FormulaError, is_name

__all__ = ["DIE_CODES", "OF_AN_ATTACK", "Engagement", "Formula", "FormulaError", "Sort", "is_name"]
