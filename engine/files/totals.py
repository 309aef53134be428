"""Rows that sum up other rows, found by their arithmetic and told apart from cases that merely happen to."""

from dataclasses import dataclass, replace
from itertools import pairwise, product

import numpy as np

from engine.cells import ROWS_WORTH_THREADS, filled, matches
from engine.compute import Bools, Floats, Ints, in_threads, sample_rows
from engine.files.grid import Grid
from engine.files.sums import Summary, numbers_of
from engine.files.total_labels import are_few, find_labels, judge_labels

_ROWS_SEEN = 400
_COLUMNS_SEEN = 60
_NUMBERS_IN_LONG_TABLES = 12  # Columns. More would cost time and prove no more.
_MOST_ON_TOP = 2
_MOST_AT_FOOT = 8

# Strengths, in the digits of `sums`.
_PROOF = 2.49
_DOUBT = 1.5
_TIE = 1e-6
_LEAST_FOR_AGREEING = 0.5
_FOR_SIGNS = 1.0
_FOR_LABEL = 2.0
_AGAINST_COUNTING_ON = 2.0
_PER_STATISTIC = 0.25
_AGAINST_CASES_BEYOND = 3.0


@dataclass(frozen=True)
class Totals:
    proven: Bools
    possible: Bools
    footer: Bools  # What follows the last total, when none of it looks like a case.


def find_totals(body: Grid) -> Totals:
    labelled, leads = find_labels(body)
    proven, possible, footer = np.zeros((3, len(body)), bool)
    numbers = _numbers(body, is_suspected=bool(labelled.any()))
    if numbers is None:
        return Totals(proven, possible, footer)
    proven, possible = judge_labels(body, numbers, labelled, leads)
    table = _Table(body, numbers, leads)
    if not labelled.any():
        proven[table.subtotals()] = True
    # A grand total adds up only once the subtotals are out, but a total can be what shows the rows after it up.
    for rows in [np.arange(len(body)), np.flatnonzero(~proven)][: 1 + bool(proven.any())]:
        ends, strength = table.ends(rows, proven)
        (proven if strength >= _PROOF else possible)[ends] = True
    after = np.arange(np.flatnonzero(proven).max(initial=0) + 1, len(body))
    if proven[1:].any() and len(after) < _MOST_AT_FOOT:
        cases = np.flatnonzero(~proven[: len(body) - len(after)])
        footer[after] = len(cases) > 1 and all(table.is_footer(row, cases) for row in after)
    return Totals(proven, possible & ~proven & ~footer, footer)


def may_have_totals(part: Grid, has_both_ends: bool) -> bool:
    """For some rows of a long table, whose totals would add up only over all of it."""
    totals = find_totals(part)
    ends_stand_out = has_both_ends and _numbers(part, is_suspected=False) is not None
    return bool(totals.proven.any() or totals.possible.any() or ends_stand_out)


def _numbers(body: Grid, is_suspected: bool) -> Floats | None:
    """The columns of numbers. None for a long table in which a sample shows that no total stands at either end."""
    outer = np.r_[:_MOST_ON_TOP, len(body) - _MOST_AT_FOOT : len(body)]
    rows = np.union1d(sample_rows(len(body), _ROWS_SEEN), outer[(outer >= 0) & (outer < len(body))])
    sample = replace(body, columns=body.columns[:_COLUMNS_SEEN]).take(rows)
    numbers = numbers_of(sample)
    filled_counts = np.array([len(cells) - cells.null_count for cells in sample.columns])
    columns = np.flatnonzero(2 * (~np.isnan(numbers)).sum(axis=0) > filled_counts)
    if len(rows) == len(body):
        return numbers[:, columns]
    if not is_suspected and not _ends_stand_out(numbers[:, columns]):
        return None
    alone = [replace(body, columns=[body.columns[at]]) for at in columns[:_NUMBERS_IN_LONG_TABLES]]
    whole = in_threads(numbers_of, alone, worthwhile=len(body) > ROWS_WORTH_THREADS)
    return np.hstack([np.zeros((len(body), 0)), *whole])


def _ends_stand_out(sample: Floats) -> bool:
    """Whether an outer row is far above the others in some column, or the first or last is central in all."""
    inner = np.ma.masked_invalid(sample[_MOST_ON_TOP:-_MOST_AT_FOOT])
    outer = np.vstack([sample[:_MOST_ON_TOP], sample[-_MOST_AT_FOOT:]])
    if (np.abs(outer) > 3 * np.abs(inner).max(axis=0).filled(np.inf)).any():
        return True
    for row in outer[[0, -1]]:
        is_central = np.abs(row - inner.mean(axis=0).filled(0)) <= inner.std(axis=0).filled(0) / 5
        if is_central.any() and is_central[~np.isnan(row)].all():
            return True
    return False


@dataclass(frozen=True)
class _Table:
    body: Grid
    numbers: Floats
    labelled: Bools

    def ends(self, rows: Ints, known: Bools) -> tuple[Ints, float]:
        """The first and last of these rows that best sum up the rest, and the strength of that."""
        numbers = self.numbers[rows]
        whole = Summary.of(numbers)
        best = (rows[:0], _DOUBT)
        for top, foot in product(range(_MOST_ON_TOP + 1), range(_MOST_AT_FOOT + 1)):
            stop = len(rows) - foot
            if not top + foot or stop - top < 2:
                continue
            outer = np.r_[:top, stop : len(rows)]
            left_out = Summary.of(numbers[outer])
            summary = Summary(numbers[top:stop], whole.sums - left_out.sums, whole.counts - left_out.counts)
            if summary.fits_any(numbers[outer]):
                found = self._judge(rows[outer], rows[top:stop], summary, known, to_beat=best[1])
                # On a tie, the fewest rows go.
                best = found if found[1] > best[1] + _TIE else best
        return best

    def subtotals(self) -> Ints:
        """Rows that each add up those since the one before, all the way down the table."""
        for column in self.numbers.T[:4] if len(self.numbers) <= 20 * _ROWS_SEEN else []:
            rows = _running_totals(np.nan_to_num(column))
            if len(rows) < 2 or rows[-1] < len(column) - _MOST_AT_FOOT or not are_few(len(rows), len(column)):
                continue
            cases = np.setdiff1d(np.arange(rows[-1]), rows)
            strength = 0.0
            for before, row in pairwise([-1, *rows]):
                group = Summary.of(self.numbers[before + 1 : row])
                is_total = group.columns_described(self.numbers[row]) and not self._has_usual_words(row, cases)
                strength += group.strength(self.numbers[row], has_signs=True) if is_total else -np.inf
            if strength >= 2 * _PROOF:
                return rows
        return np.zeros(0, np.int64)

    def is_footer(self, row: int, cases: Ints) -> bool:
        """Whether the row has none of the table's figures, or fewer cells than any case."""
        seen = _some(cases)
        lacks_figures = np.isnan(self.numbers[row]).all() and not np.isnan(self.numbers[seen]).all(axis=1).any()
        return bool(lacks_figures or sum(map(bool, self.body.row(row))) < self._filled(seen).sum(axis=1).min())

    def _judge(self, outer: Ints, cases: Ints, summary: Summary, known: Bools, to_beat: float) -> tuple[Ints, float]:
        """Those of the outer rows that sum up the cases, and the strength of that."""
        strengths = np.array([self._strength(row, cases, summary, known) for row in outer])
        strength = float(strengths.max())
        if strength <= to_beat + _TIE:
            return outer[:0], 0.0
        best = outer[strengths.argmax()]
        is_strong = strengths >= min(_PROOF, strength)
        rest = outer[~is_strong]
        statistics = [row for row in rest if strength >= _PROOF and self._is_statistic(row, best, cases, summary)]
        footer = [row for row in rest if row > best > cases[0] and self.is_footer(row, cases)]
        if len(np.union1d(statistics, footer)) < len(rest):
            strength -= _AGAINST_CASES_BEYOND
            return np.array([best]), strength if strength >= _PROOF else 0.0
        means = sum(bool(summary.is_mean(self.numbers[row]).any()) for row in statistics)
        strength -= _PER_STATISTIC * (len(statistics) - min(means, 1))
        return np.union1d(outer[is_strong], statistics).astype(np.int64), strength

    def _is_statistic(self, row: int, total: int, cases: Ints, summary: Summary) -> bool:
        """Beside a total stand the mean, the least and the most."""
        if (row > cases[0]) != (total > cases[0]) or self._has_usual_words(row, cases):
            return False
        # Between the total and the cases, it could as well be a case that is the least or the most in one column.
        is_beyond = abs(row - cases[0]) > abs(total - cases[0])
        enough = 1 if is_beyond or summary.is_mean(self.numbers[row]).any() else 2
        return summary.columns_described(self.numbers[row]) >= enough

    def _strength(self, row: int, cases: Ints, summary: Summary, known: Bools) -> float:
        """That of the row's arithmetic, with more for each sign of a total in its layout."""
        own = self.numbers[row]
        if not summary.fits_any(own[None]):
            return 0.0
        beside_total = known[max(row - 1, 0) : row + 2].sum() > known[row]
        if summary.strength(own, has_signs=True) <= 0 and not (beside_total and summary.columns_described(own)):
            return 0.0
        if self._has_usual_words(row, cases):
            return 0.0
        seen = _some(cases)
        # A gap where every case has a cell, or a word where every case has a number or a date.
        lacks = (self._traits(seen).all(axis=0) & ~self._traits(np.array([row]))[0]).any()
        set_apart = self.body.gaps[max(row, 1)] > 0 and not self.body.gaps[seen[1:]].any()
        signs = int(lacks) + int(set_apart) + 2 * int(beside_total)
        strength = max(summary.strength(own, has_signs=bool(signs or self.labelled[row])), _LEAST_FOR_AGREEING)
        strength += _FOR_SIGNS * signs + _FOR_LABEL * self.labelled[row]
        return float(strength - _AGAINST_COUNTING_ON * self._counts_on(row, cases))

    def _has_usual_words(self, row: int, cases: Ints) -> bool:
        """Whether the row says nothing in words that cases do not, so that it has no label of its own."""
        seen = self.body.take(_some(cases))
        words = [
            (cell, column)
            for cell, column in zip(self.body.row(row), seen.columns, strict=True)
            if any(map(str.isalpha, cell)) or (not cell and not column.null_count)
        ]
        return bool(words) and all(cell and cell in column.to_pylist() for cell, column in words)

    def _counts_on(self, row: int, cases: Ints) -> bool:
        """Whether the row carries on a numbering of the cases, or a run of years."""
        run = self.numbers[np.append(cases[-4:], row) if row > cases[0] else np.append(row, cases[:4])]
        steps = np.diff(run, axis=0)
        return bool(((steps == steps[0]).all(axis=0) & (steps[0] != 0)).any())

    def _filled(self, rows: Ints) -> Bools:
        part = self.body.take(rows)
        return part.by_row(filled(part.cells()))

    def _traits(self, rows: Ints) -> Bools:
        """For each row, which cells are filled, and then which start with a digit."""
        part = self.body.take(rows)
        return np.hstack([self._filled(rows), part.by_row(matches(part.cells(), r"^\pS?-?\d"))])


def _some(rows: Ints) -> Ints:
    return rows[sample_rows(len(rows), _ROWS_SEEN)]


def _running_totals(column: Floats) -> Ints:
    """The rows that equal the sum of two or more rows since the last such row."""
    rows: list[int] = []
    total = 0.0
    start = 0
    for row, value in enumerate(column.tolist()):
        if row - start > 1 and value and abs(value - total) <= 1e-9 * abs(value):
            rows.append(row)
            total = 0.0
            start = row + 1
        else:
            total += value
    return np.array(rows, np.int64)
