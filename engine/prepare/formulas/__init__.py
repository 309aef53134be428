"""Formulas over columns. One is parsed to a tree, which is worked out with numpy: nothing is ever run as Python."""

from engine.prepare.formulas.evaluation import evaluate
from engine.prepare.formulas.functions import FUNCTIONS
from engine.prepare.formulas.syntax import Formula, FormulaError, parse, reference

__all__ = ["FUNCTIONS", "Formula", "FormulaError", "evaluate", "parse", "reference"]
