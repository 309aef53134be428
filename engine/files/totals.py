"""Rows that sum up other rows, told apart from cases that merely have Total in their name."""

import numpy as np
import pyarrow.compute as pc

from engine.cells import Cells, filled, glimpse, matches, read_numbers
from engine.compute import Array, Bools, Floats, Ints
from engine.files.grid import Grid

_SUM_WORD = (
    r"(?:grand |sub-? ?)?totals?|totale|totaal|sum|(?:gesamt|zwischen)?summe|(?:ins)?gesamt(?:ergebnis)?"
    r"|somme|total général|[합총소누] ?계|총 ?합계?|[合総小累][ 　]?計"
)
_MEAN_WORD = r"average|mean|mittelwert|평 ?균|平均"
_LABEL = rf"(?i)^(?:(?:.* )?(?:{_SUM_WORD})(?: .*)?|[계計]|{_MEAN_WORD}):?$"
_LABEL_COLUMNS = 4


def find_totals(body: Grid) -> tuple[Bools, Bools]:
    """The rows labelled like totals, and the rows that their figures or their gaps prove to be totals."""
    labelled, label_leads = _labelled(body)
    proven, last = np.zeros(len(body), bool), len(body) - 1
    lacks_label = len(body) > 3 and body.columns[0].null_count == 1 and not body.row(last)[0] and not labelled[last]
    rows = np.append(np.flatnonzero(label_leads), np.full(int(lacks_label), last))
    cases = ~labelled
    cases[rows] = False
    if not len(rows) or not cases.any():
        return labelled & cases.any(), proven

    labels = pc.coalesce(*(column.take(rows) for column in body.columns[:_LABEL_COLUMNS]))
    is_mean, is_plain = (matches(labels, rf"(?i)^(?:{words}):?$") for words in (_MEAN_WORD, _SUM_WORD))
    adds_up, exceeds = _evidence(body, rows, cases, is_mean)
    full_columns = [column for column in body.columns if filled(column)[cases].all()]
    has_gaps = np.any([~filled(column)[rows] for column in full_columns], axis=0)
    at_foot = rows > np.flatnonzero(cases)[-1]
    # Among the cases, one row can add up by chance; subtotals all do.
    all_add_up = adds_up[~at_foot].all() & (is_plain | ((~at_foot).sum() > 1))
    among_cases = all_add_up | ((rows == 0) & is_plain & adds_up)
    proven[rows] = np.where(at_foot, adds_up | has_gaps | (is_plain & exceeds), among_cases)
    if lacks_label:
        proven[last] = adds_up[-1] & exceeds[-1]
    return labelled, proven


def _labelled(body: Grid) -> tuple[Bools, Bools]:
    """The rows with a total's label, and those in which it is the first thing said."""
    labelled, leads, seen = np.zeros((3, len(body)), bool)
    for column in body.columns[:_LABEL_COLUMNS]:
        found = np.zeros(len(column), bool)
        # A long column of numbers can have a label only at either end.
        has_words = matches(glimpse(column), r"[^ -@]").any()
        for part in [slice(None)] if has_words else [slice(1), slice(-100, None)]:
            found[part] = _is_label(column[part])
        # A word that a third of the rows carry is a category, as in a column of men, women and total.
        if found.sum() <= max(3, len(body) // 3 - 1):
            labelled |= found
            leads |= found & ~seen
        seen |= filled(column)
    return labelled, leads


def _is_label(cells: Cells) -> Bools:
    spellings = cells.dictionary_encode()
    return np.append(matches(spellings.dictionary, _LABEL), False).take(np.asarray(spellings.indices.fill_null(-1)))


def _evidence(body: Grid, rows: Ints, cases: Bools, is_mean: Bools) -> tuple[Bools, Bools]:
    """Whether most of each row's numbers sum up some cases, give or take rounding; and whether most top them all.

    The cases tried are those since the last such row, all those above, and for a first row those below.
    """
    starts = np.array([np.append(0, rows[:-1]), np.zeros_like(rows), rows])
    ends = np.array([rows, rows, np.where(rows == 0, len(body), rows)])
    agreeing, (compared, higher) = np.zeros(starts.shape), np.zeros((2, len(rows)))
    for column in body.columns:
        readings = read_numbers(column)
        values = readings.values(min(readings.proven, default=".")).clip(-1e150, 1e150)
        own, counted = values[rows], cases & ~np.isnan(values)
        sums, counts = (_between(each, starts, ends) for each in (np.where(counted, values, 0), counted * 1.0))
        expected = np.where(is_mean, sums / np.maximum(counts, 1), sums)
        agreeing += (own != 0) & (np.abs(own - expected) <= np.where(is_mean, 0.01, 0.002) * np.abs(expected))
        compared += (own != 0) & ~np.isnan(own)
        higher += own > values.max(initial=-np.inf, where=counted)
    return 2 * agreeing.max(axis=0) >= np.maximum(compared, 1), 2 * higher >= np.maximum(compared, 1)


def _between(amounts: Array, starts: Ints, ends: Ints) -> Floats:
    running = np.append(0, amounts.cumsum())
    return np.asarray(running[ends] - running[starts])
