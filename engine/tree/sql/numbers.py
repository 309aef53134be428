"""Reading a column of numbers in SQL, whether it holds numbers or the text of a file."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from engine.columns import Column
from engine.compute import Bools, Floats, sample_rows
from engine.tree.sql.dialects import PLAIN_NUMBER, Dialect
from engine.tree.sql.durations import CLOCKS, Duration, learn_durations
from engine.tree.sql.quantities import SPACES, QuantityReading, exception_lines

_COMMON_UNITS = "$€£¥₩%<>"
_DECORATION = re.compile(r"(?<=[0-9.,])[eE][-+]?[0-9]+$|([^\W\d]+\.?|[^\d.,+-])")
_MINUS_SIGNS = "(−–△▲"
_MOST_DECORATIONS = 6
_MOST_SAMPLED = 5000

Replacements = list[tuple[str, str]]

_GROUPING_COMMA: Replacements = [(",", "")]
_DECIMAL_COMMA: Replacements = [(",", ".")]
_GROUPING_POINT: Replacements = [(".", ""), (",", ".")]


class NumberReading(QuantityReading):
    def __init__(self, column: Column, values: Floats, dialect: Dialect, spellings: "pd.Series[Any] | None") -> None:
        self._dialect = dialect
        name = dialect.name(str(column.name))
        text = dialect.number_text(name)
        if dialect.has_booleans and np.isin(values[~np.isnan(values)], (0, 1)).all():
            text = dialect.replaced(text, [("true", "1"), ("false", "0")])
        if spellings is None:
            from_text, caveat = _by_convention(text, values, dialect)
            misreads_typed = False
        else:
            from_text, misreads_typed = _by_example(column, text, spellings, dialect)
            caveat = "Text has to be written like the file's numbers; other text counts as blank"
        if dialect.text_rounds_numbers or misreads_typed:
            typed = name if dialect.text_rounds_numbers else dialect.number(text)
            from_text = f"CASE WHEN {dialect.is_text(name)} THEN {from_text} ELSE {typed} END"
        super().__init__(from_text, [caveat])

    def _limit(self, threshold: float) -> str:
        return self._dialect.threshold(threshold)


def _by_convention(text: str, values: Floats, dialect: Dialect) -> tuple[str, str]:
    """SQL for the commonest ways of writing a number, and a sentence on what those are."""
    bare = dialect.trimmed(text, _COMMON_UNITS + SPACES)
    # Below a thousand, a comma can only be a decimal mark.
    if (np.abs(values) >= 1000).any():
        number = dialect.number(dialect.replaced(bare, _GROUPING_COMMA))
        examples = "-1234.5, 1,234 or $1,234.50"
        if (values % 1 > 0).any():
            # A comma with fewer than three digits after it cannot be grouping thousands.
            continental = dialect.number(dialect.replaced(bare, _GROUPING_POINT))
            number = f"CASE WHEN {bare} LIKE '%,_' OR {bare} LIKE '%,__' THEN {continental} ELSE {number} END"
            examples = "-1234.5, 1,234, $1,234.50 or 1.234,50"
        examples += " (the point in 1.234 is a decimal point)"
    elif _may_be_times(values):
        number = _with_durations(dialect.number(dialect.replaced(bare, _DECIMAL_COMMA)), CLOCKS, bare, dialect)
        examples = "8.25, 8,25, 8:15 or 08:15:00"
    else:
        number = dialect.number(dialect.replaced(bare, _DECIMAL_COMMA))
        examples = "-12.5, 12,5, $12.50 or 12%"
    return number, f"Text has to be written like {examples}; other text counts as blank"


def _may_be_times(values: Floats) -> bool:
    """Whether, as hours, they are whole seconds, and some are too long as decimals to have been typed so."""
    present = values[~np.isnan(values)]
    seconds = present * 3600
    return bool((np.abs(seconds - seconds.round()) < 1e-6).all() and (np.abs(present - present.round(4)) > 1e-9).any())


def _by_example(column: Column, text: str, spellings: "pd.Series[Any]", dialect: Dialect) -> tuple[str, bool]:
    """SQL that gives each of these texts its value, and whether it would misread a stored number."""
    rule, durations, left_over = _learn(spellings)
    trimmed = dialect.trimmed(text, SPACES)
    number = _with_durations(dialect.number(dialect.replaced(trimmed, rule)), durations, trimmed, dialect)
    exceptions = {
        str(spelling): "NULL" if np.isnan(value) else dialect.double(value) for spelling, value in left_over.items()
    }
    if exceptions:
        number = f"CASE {trimmed} {exception_lines(column.name, dialect, exceptions)} ELSE {number} END"
    removes_part_of_a_number = any(old in (".", "e", "E") for old, _ in rule)
    return number, removes_part_of_a_number or any(re.match(PLAIN_NUMBER, spelling) for spelling in exceptions)


def _learn(spellings: "pd.Series[Any]") -> tuple[Replacements, list[Duration], "pd.Series[Any]"]:
    """What makes these texts plain numbers, the ways that they write times, and the texts that neither reads."""
    decorations = _decorations(spellings.dropna().index)
    rules = [[], *(decorations + marks for marks in ([], _GROUPING_COMMA, _DECIMAL_COMMA, _GROUPING_POINT))]
    rule, misread = _best_rule(rules, spellings)
    durations, _ = learn_durations(spellings[misread].dropna())
    if all(duration.is_just_a_number for duration in durations):
        return rule, [], spellings[misread]
    # Among times, taking out the units would make 1h 5m fifteen.
    durations, left_over = learn_durations(spellings[_misread([], spellings)].dropna())
    durations += [clock for clock in CLOCKS[:1] if all(clock.shape != each.shape for each in durations)]
    blanks = spellings[spellings.isna() & spellings.index.str.contains("[0-9]")]
    return [], durations, pd.concat([left_over, blanks])


def _with_durations(number: str, durations: Sequence[Duration], text: str, dialect: Dialect) -> str:
    lines = [duration.when(text, dialect) for duration in durations]
    return f"CASE {' '.join(lines)} ELSE {number} END" if lines else number


def _decorations(texts: "pd.Index[str]") -> Replacements:
    """The commonest units, signs and spaces among the digits, and what each becomes."""
    sample = texts[sample_rows(len(texts), _MOST_SAMPLED)]
    counts = Counter(found for text in sample for found in _DECORATION.findall(text) if found)
    longest_first = sorted((found for found, _ in counts.most_common(_MOST_DECORATIONS)), key=len, reverse=True)
    return [(found, "-" if found in _MINUS_SIGNS else "") for found in longest_first]


def _best_rule(rules: Sequence[Replacements], spellings: "pd.Series[Any]") -> tuple[Replacements, Bools]:
    """The first of the rules that misread the fewest texts, and which texts those are."""
    tried = []
    for rule in rules:
        tried.append((rule, _misread(rule, spellings)))
        if not tried[-1][1].any():
            break
    return min(tried, key=lambda each: each[1].sum())


def _misread(rule: Replacements, spellings: "pd.Series[Any]") -> Bools:
    texts = spellings.index
    for old, new in rule:
        texts = texts.str.replace(old, new)
    read = texts.where(texts.str.match(PLAIN_NUMBER)).astype(np.float64).to_numpy()
    return np.asarray((read != spellings) & ~(np.isnan(read) & spellings.isna()))
