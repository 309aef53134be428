"""Rows that call themselves totals. A known word lets less arithmetic do, and finds subtotals at any depth."""

import numpy as np
import pyarrow.compute as pc

from engine.cells import ROWS_WORTH_THREADS, Cells, distinct, filled, glimpse, matches
from engine.compute import Array, Bools, Floats, Ints, in_threads
from engine.files.grid import Grid
from engine.files.sums import ROUNDING

_SUM_WORD = (
    r"(?:grand |sub-? ?)?totals?|totale|totaal|sum|(?:gesamt|zwischen)?summe|(?:ins)?gesamt(?:ergebnis)?"
    r"|somme|total général|[합총소누] ?계|총 ?합계?|[合総小累][ 　]?計"
)
_MEAN_WORD = r"average|mean|mittelwert|평 ?균|平均"
_LABEL = rf"(?i)^(?:(?:.* )?(?:{_SUM_WORD})(?: .*)?|[계計]|{_MEAN_WORD}):?$"
_LABEL_COLUMNS = 4
_MEAN_ROUNDING = 0.01


def are_few(totals: int, rows: int) -> bool:
    """What a third of the rows are is a category, as in a column of men, women and total."""
    return totals <= max(3, rows // 3 - 1)


def find_labels(body: Grid) -> tuple[Bools, Bools]:
    """The rows with a total's label, and those in which it is the first thing said."""
    labelled, leads, seen = np.zeros((3, len(body)), bool)
    columns = body.columns[:_LABEL_COLUMNS]
    labels = in_threads(_labels_in, columns, worthwhile=len(body) > ROWS_WORTH_THREADS)
    for column, found in zip(columns, labels, strict=True):
        if are_few(int(np.count_nonzero(found)), len(body)):
            labelled |= found
            leads |= found & ~seen
        seen |= filled(column)
    return labelled, leads


def judge_labels(body: Grid, numbers: Floats, labelled: Bools, leads: Bools) -> tuple[Bools, Bools]:
    """The labelled rows that their figures or their gaps prove to be totals, and those that may be."""
    proven, possible = np.zeros((2, len(body)), bool)
    cases = ~labelled
    if cases.all() or not cases.any():
        return proven, possible
    rows = np.flatnonzero(labelled)
    labels = pc.coalesce(*(column.take(rows) for column in body.columns[:_LABEL_COLUMNS]))
    is_mean = matches(labels, rf"(?i)^(?:{_MEAN_WORD}):?$")
    is_plain = matches(labels, rf"(?i)^(?:{_SUM_WORD}|[계計]):?$")
    own = numbers[rows]
    compared = ((own != 0) & ~np.isnan(own)).sum(axis=1)
    higher = (own > np.fmax.reduce(numbers[cases], axis=0)).sum(axis=1)
    exceeds = 2 * higher >= np.maximum(compared, 1)
    adds_up = 2 * _agreeing(numbers, rows, is_mean) >= np.maximum(compared, 1)
    is_filled = np.array([filled(column) for column in body.columns])
    always_filled = is_filled[is_filled[:, cases].all(axis=1)]
    has_gaps = ~always_filled[:, rows].all(axis=0)
    # In a table of text, a firm called Total has something more to say than its name.
    has_gaps &= (compared > 0) | (is_filled[:, rows].sum(axis=0) == 1)

    at_foot = rows > np.flatnonzero(cases)[-1]
    foot_is_total = adds_up | (has_gaps & (is_plain | is_mean | exceeds)) | (is_plain & exceeds)
    # Among the cases, one row can add up by chance; subtotals all do.
    inner = ~at_foot & leads[rows]
    all_add_up = adds_up[inner].all() & (is_plain | (inner.sum() > 1))
    inner_is_total = all_add_up | ((rows == 0) & is_plain & adds_up)
    # A word that cases have too, as in a rating of Average, is a category.
    is_category = np.asarray(pc.is_in(labels, labels.filter(inner & ~adds_up))) & is_mean
    proven[rows] = leads[rows] & ~is_category & np.where(at_foot, foot_is_total, inner_is_total)
    is_likely = np.where(is_mean, at_foot & ~is_category, adds_up | is_plain | exceeds | (higher > 1))
    possible[rows] = (compared > 0) & is_likely
    return proven, possible


def _labels_in(column: Cells) -> Bools:
    if matches(glimpse(column), r"[^ -@]").any():
        return _is_label(column)
    # A long column of numbers can have a label only at either end.
    ends = np.r_[0, max(len(column) - 100, 0) : len(column)]
    found = np.zeros(len(column), bool)
    found[ends] = _is_label(column.take(ends))
    return found


def _is_label(cells: Cells) -> Bools:
    spellings, positions = distinct(cells)
    return np.append(matches(spellings, _LABEL), False).take(positions)


def _agreeing(numbers: Floats, rows: Ints, is_mean: Bools) -> Array:
    """How many of each row's numbers sum up some cases, give or take rounding.

    The cases tried are those since the last such row, all those above, and for a first row those below.
    """
    starts = np.array([np.append(0, rows[:-1]), np.zeros_like(rows), rows])
    ends = np.array([rows, rows, np.where(rows == 0, len(numbers), rows)])
    agreeing = np.zeros(starts.shape)
    for column in numbers.T:
        counted = ~np.isnan(column)
        counted[rows] = False
        sums = _between(np.where(counted, column, 0), starts, ends)
        expected = np.where(is_mean, sums / np.maximum(_between(counted, starts, ends), 1), sums)
        allowed = np.where(is_mean, _MEAN_ROUNDING, ROUNDING) * np.abs(expected)
        agreeing += (column[rows] != 0) & (np.abs(column[rows] - expected) <= allowed)
    return np.asarray(agreeing.max(axis=0))


def _between(amounts: Array, starts: Ints, ends: Ints) -> Floats:
    running = np.append(0, amounts.cumsum())
    return np.asarray(running[ends] - running[starts])
