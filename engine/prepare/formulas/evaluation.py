"""Working a formula's tree out for every row at once."""

import difflib
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from engine.columns import narrowed
from engine.errors import InputError
from engine.prepare.decimals import tidied
from engine.prepare.formulas.functions import FUNCTIONS, SIGNS, Signature, Type, from_dates, to_dates
from engine.prepare.formulas.syntax import Call, Formula, FormulaError, Literal, Node, Reference, reference
from engine.prepare.step import as_moment, dates_in, numbers_in, traits_of
from engine.words import listing, quoted


class Computed(NamedTuple):
    values: "pd.Series[Any]"
    divided_by_zero: int  # Rows that are blank for that reason.
    undefined: int  # Those with no value for another, such as the root of a negative number.


class _Value(NamedTuple):
    type: Type
    values: Any  # A single float, where no column has a part in it.


def evaluate(formula: Formula, frame: pd.DataFrame) -> Computed:
    """A blank in any column that the formula reads gives a blank."""
    evaluation = _Evaluation(formula.text, frame)
    with np.errstate(all="ignore"):
        result = evaluation.value_of(formula.tree)
    values = evaluation.for_each_row(result.values)
    if result.type is Type.NUMBER:
        values = narrowed(tidied(values))
    elif result.type is Type.DATE:
        values = to_dates(values).to_numpy()
    divided_by_zero = evaluation.divided_by_zero
    undefined = evaluation.undefined & ~divided_by_zero
    return Computed(pd.Series(values, frame.index), int(divided_by_zero.sum()), int(undefined.sum()))


class _Evaluation:
    def __init__(self, text: str, frame: pd.DataFrame) -> None:
        self._text = text
        self._frame = frame
        self.divided_by_zero = np.zeros(len(frame), bool)
        self.undefined = np.zeros(len(frame), bool)

    def value_of(self, node: Node) -> _Value:
        match node:
            case Literal(value=float(number)):
                return _Value(Type.NUMBER, np.float64(number))
            case Literal():
                return self._date(node)
            case Reference():
                return self._column(node)
        return self._call(node, self._signatures(node), [self.value_of(argument) for argument in node.arguments])

    def for_each_row(self, values: Any) -> Any:
        return values if np.ndim(values) else np.full(len(self._frame), values)

    def _date(self, node: Literal) -> _Value:
        try:
            return _Value(Type.DATE, from_dates(pd.Series([as_moment(node.value)]))[0])
        except InputError:
            problem = 'quotes hold a date, as in "2024-03-15". Put a column\'s name in [brackets].'
            raise FormulaError(self._text, node.span, problem) from None

    def _column(self, node: Reference) -> _Value:
        names = [str(name) for name in self._frame.columns]
        if node.column not in list(self._frame.columns):
            hint = self._lacking_brackets(node) or _did_you_mean(node.column, {name: reference(name) for name in names})
            raise FormulaError(self._text, node.span, f"the table has no column {quoted(node.column)}.{hint}")
        column = self._frame[node.column]
        try:
            if traits_of(column).is_time or isinstance(column.dtype, pd.StringDtype):
                return _Value(Type.DATE, from_dates(dates_in(column)))
            numbers = numbers_in(column).to_numpy()
        except InputError:
            raise FormulaError(
                self._text, node.span, f"{quoted(node.column)} holds neither numbers nor dates."
            ) from None
        return _Value(Type.NUMBER, np.where(np.isfinite(numbers), numbers, np.nan))

    def _signatures(self, node: Call) -> list[Signature]:
        if node.name in SIGNS:
            return SIGNS[node.name]
        if node.name not in FUNCTIONS:
            examples = {name: function.example for name, function in FUNCTIONS.items()}
            hint = self._lacking_brackets(node) or _did_you_mean(node.name, examples)
            choices = f" There are {listing(FUNCTIONS, most=len(FUNCTIONS))}."
            raise FormulaError(self._text, node.span, f"there is no function {quoted(node.name)}.{hint or choices}")
        return FUNCTIONS[node.name].signatures

    def _lacking_brackets(self, node: Node) -> str:
        """For a name such as unit-price or area (m2), which was taken apart at its signs."""
        rest = self._text[node.span.start :]
        whole = [name for name in map(str, self._frame.columns) if rest.startswith(name) and reference(name) != name]
        return f" Did you mean {reference(max(whole, key=len))}?" if whole else ""

    def _call(self, node: Call, signatures: list[Signature], arguments: list[_Value]) -> _Value:
        types = [argument.type for argument in arguments]
        signature = next((each for each in signatures if each.fits(types)), None)
        if signature is None:
            usage = f" Write it as in {FUNCTIONS[node.name].example}." if node.name in FUNCTIONS else ""
            given = listing(types) or "nothing"
            raise FormulaError(self._text, node.span, f"{node.name} cannot be worked out from {given}.{usage}")
        first, *others = (argument.values for argument in arguments)
        is_constant = not any(map(np.ndim, [first, *others])) and signature.gives is not Type.CATEGORY
        try:
            values = signature.work(np.array([first]) if is_constant else self.for_each_row(first), *others)
        except InputError as error:
            raise FormulaError(self._text, node.span, str(error)) from None
        if signature.gives is Type.CATEGORY:
            return _Value(signature.gives, values)
        values = self._without_faults(node, values, [first, *others])
        return _Value(signature.gives, values[0] if is_constant else values)

    def _without_faults(self, node: Call, values: Any, arguments: list[Any]) -> Any:
        """Blank where an argument is, or where there is no value, whose reason is then counted."""
        is_known = np.ones(len(values), bool)
        for argument in arguments:
            is_known &= ~np.isnan(argument)
        has_value = np.isfinite(values)
        self.undefined |= is_known & ~has_value
        if node.name == "/":
            self.divided_by_zero |= is_known & (arguments[1] == 0)
        return np.where(is_known & has_value, values, np.nan)


def _did_you_mean(wanted: str, known: dict[str, str]) -> str:
    """`known` gives how each name is written."""
    folded = {name.casefold(): written for name, written in known.items()}
    closest = difflib.get_close_matches(wanted.casefold(), folded, n=1)
    return f" Did you mean {folded[closest[0]]}?" if closest else ""
