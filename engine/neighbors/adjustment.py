"""What each column is worth, so that a match can be adjusted for how it differs from the new case.

The worth comes from one smooth additive fit to the stored rows: a bent line for each number and a
level for each category. Beyond the stored range a line stays flat.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.columns import Encoded, Target
from engine.compute import Array, Bools, Floats, Ints, chunks
from engine.errors import InputError
from engine.ranking import top_in_order
from engine.words import quoted

MOST_ROWS = 20_000
_MOST_TERMS = 600
_SHRINKAGES = (0.1, 3.0, 30.0, 300.0)
_STIFFNESSES = (0.3, 10.0, 300.0, 1e5)
# Counting each fitted term a little over once keeps generalised cross-validation from overfitting.
_CAUTION = 1.4


@dataclass(frozen=True)
class _Basis:
    """One column's terms: one for each knot or common category, then rare categories, then blanks."""

    column: int
    first: int
    knots: Floats
    bends: bool

    @property
    def size(self) -> int:
        return len(self.knots) + 2

    def locate(self, values: Floats) -> tuple[Ints, Floats]:
        """The term that each value starts from, and how far it lies towards the next."""
        if self.bends:
            position = np.interp(values, self.knots, np.arange(len(self.knots)))
        else:
            near = np.minimum(np.searchsorted(self.knots, values), len(self.knots) - 1)
            position = np.where(self.knots[near] == values, near, len(self.knots)).astype(np.float64)
        position[np.isnan(values)] = len(self.knots) + 1
        whole = position.astype(np.int64)
        return self.first + whole, position - whole


class Adjuster:
    def __init__(self, table: Encoded, target: Target, rows: Ints, used: Bools, percent: bool) -> None:
        if percent and np.nanmin(target.values) <= 0:
            raise InputError(f"{quoted(target.name)} is not above zero in every row; adjust by amount instead.")
        self._table, self._percent, self._fitted_rows = table, percent, rows
        self._answers = np.log(target.values) if percent else target.values
        self._bases = _choose_bases(table, rows, np.flatnonzero(used))
        self._size = sum(basis.size for basis in self._bases) + 2  # A spare term, then the intercept.
        self._centre = self._answers[rows].mean()
        gram, moments = np.zeros((self._size, self._size)), np.zeros(self._size)
        for part in chunks(len(rows), 2000):
            design = self._design(rows[part])
            gram += design.T @ design
            moments += design.T @ (self._answers[rows[part]] - self._centre)
        self._inverse = self._best_inverse(gram, moments)
        self._worth = self._inverse @ moments

    def steps(
        self, cases: Floats, owners: Ints, rows: Ints, own_rows: Ints | None = None
    ) -> Iterator[tuple[int, Floats]]:
        """For each column, what the case's value is worth less each match's; a logarithm if by percent.

        With `own_rows`, each case is a stored row, and the fit is corrected to leave it out.
        """
        worth = self._worth[None, :] if own_rows is None else self._worth_without(own_rows)
        by_case = np.arange(len(cases)) if own_rows is not None else np.zeros(len(cases), np.int64)
        for basis in self._bases:
            asked, stored = cases[:, basis.column], self._table.values[basis.column, rows]
            known = ~np.isnan(asked) & ~self._table.columns[basis.column].is_unseen(asked)
            gap = _worth_of(basis, asked, worth, by_case)[owners] - _worth_of(basis, stored, worth, by_case[owners])
            yield basis.column, np.where(known[owners], gap, 0)

    def apply(self, numbers: Floats, total_steps: Floats) -> Floats:
        return numbers * np.exp(total_steps) if self._percent else numbers + total_steps

    def _design(self, rows: Ints) -> Floats:
        design = np.zeros((len(rows), self._size))
        for basis in self._bases:
            term, share = basis.locate(self._table.values[basis.column, rows])
            design[np.arange(len(rows)), term + 1] += share
            design[np.arange(len(rows)), term] += 1 - share
        design[:, -1] = 1
        return design

    def _best_inverse(self, gram: Floats, moments: Floats) -> Floats:
        """The penalised inverse whose fit does best by generalised cross-validation."""
        level, bend = np.zeros((2, self._size, self._size))
        for basis in self._bases:
            terms = np.eye(self._size)[basis.first : basis.first + basis.size]
            free = terms[-2:] if basis.bends else terms
            level += free.T @ free
            if basis.bends:
                spacing = np.diff(basis.knots) / np.ptp(basis.knots) * (len(basis.knots) - 1)
                rises = np.diff(terms[:-2], axis=0)
                turns = np.diff(rises / np.maximum(spacing, 0.01)[:, None], axis=0)
                level += 0.05 * rises.T @ rises
                bend += turns.T @ turns
        count = len(self._fitted_rows)
        squares = float(((self._answers[self._fitted_rows] - self._centre) ** 2).sum())

        def trial(shrinkage: float, stiffness: float) -> tuple[float, Array]:
            inverse = np.linalg.inv(gram + shrinkage * level + stiffness * bend + 1e-6 * np.eye(self._size))
            worth = inverse @ moments
            residual = max(squares - 2 * worth @ moments + worth @ gram @ worth, 1e-12 * squares)
            return residual / max(count - _CAUTION * (inverse * gram).sum(), 1e-3) ** 2, inverse

        stiffness = min(_STIFFNESSES, key=lambda each: trial(_SHRINKAGES[1], each)[0])
        return min((trial(each, stiffness) for each in _SHRINKAGES), key=lambda scored: scored[0])[1]

    def _worth_without(self, rows: Ints) -> Floats:
        design = self._design(rows)
        pull = design @ self._inverse
        leverage = np.minimum((pull * design).sum(axis=1), 1 - 1e-9)
        missed = (self._answers[rows] - self._centre - design @ self._worth) / (1 - leverage)
        return np.asarray(self._worth - pull * (missed * np.isin(rows, self._fitted_rows))[:, None])


def _worth_of(basis: _Basis, values: Floats, worth: Floats, fits: Ints) -> Floats:
    term, share = basis.locate(values)
    return np.asarray(worth[fits, term] * (1 - share) + worth[fits, term + 1] * share)


def _choose_bases(table: Encoded, rows: Ints, columns: Ints) -> list[_Basis]:
    allowance = max(2, _MOST_TERMS // len(columns) - 2)
    knot_count = int(np.clip(len(rows) // 15, 2, min(10, allowance)))
    bases, first = [], 0
    for at in columns.tolist():
        values = table.values[at, rows]
        distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
        bends = table.columns[at].has_direction
        if len(distinct) < 2:
            continue
        if not bends:
            knots = distinct[top_in_order(counts, min(100, 3 * allowance))]
        elif len(distinct) <= knot_count:
            knots = distinct
        else:
            knots = np.unique(np.nanquantile(values, np.linspace(0, 1, knot_count), method="nearest"))
        bases.append(_Basis(at, first, knots, bends))
        first += bases[-1].size
    return bases
