"""What each column is worth, so that a match can be adjusted for how it differs from the new case.

The worth comes from one smooth additive fit to the stored rows: a bent line for each number and a
level for each category. Beyond the stored range a line stays flat.
"""

from collections.abc import Iterator

import numpy as np

from engine.columns import Encoded, Target
from engine.compute import Array, Bools, Floats, Ints, chunks
from engine.errors import InputError
from engine.neighbors.basis import choose_bases
from engine.validation import Holdout
from engine.words import quoted

MOST_ROWS = 20_000
_SHRINKAGES = (0.1, 3.0, 30.0, 300.0)
_STIFFNESSES = (0.3, 10.0, 300.0, 1e5)
# Counting each fitted term a little over once keeps generalised cross-validation from overfitting.
_CAUTION = 1.4
_FOLDS = 5


class Adjuster:
    def __init__(self, table: Encoded, target: Target, rows: Ints, used: Bools, percent: bool) -> None:
        if percent and np.nanmin(target.values) <= 0:
            raise InputError(f"{quoted(target.name)} is not above zero in every row; adjust by amount instead.")
        self._table = table
        self._percent = percent
        self._fitted_rows = rows
        self._answers = np.log(target.values) if percent else target.values
        self._bases = choose_bases(table, rows, np.flatnonzero(used))
        self._size = sum(basis.size for basis in self._bases) + 2  # A spare term, then the intercept.
        self._centre = self._answers[rows].mean()
        gram = np.zeros((self._size, self._size))
        moments = np.zeros(self._size)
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
            asked = cases[:, basis.column]
            stored = self._table.values[basis.column, rows]
            known = ~np.isnan(asked) & ~self._table.columns[basis.column].is_unseen(asked)
            gap = basis.evaluate(asked, worth, by_case)[owners] - basis.evaluate(stored, worth, by_case[owners])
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

    def _penalties(self) -> tuple[Floats, Floats]:
        """Two quadratic forms in the terms: one shrinks levels and slopes, and one straightens the lines."""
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
        return level, bend

    def _best_inverse(self, gram: Floats, moments: Floats) -> Floats:
        """The penalised inverse whose fit does best by generalised cross-validation."""
        level, bend = self._penalties()
        count = len(self._fitted_rows)
        squares = float(((self._answers[self._fitted_rows] - self._centre) ** 2).sum())

        def trial(shrinkage: float, stiffness: float) -> tuple[float, Array]:
            inverse = np.linalg.inv(gram + shrinkage * level + stiffness * bend + 1e-6 * np.eye(self._size))
            worth = inverse @ moments
            residual = max(squares - 2 * worth @ moments + worth @ gram @ worth, 1e-12 * squares)
            degrees_of_freedom = (inverse * gram).sum()
            return residual / max(count - _CAUTION * degrees_of_freedom, 1e-3) ** 2, inverse

        stiffness = min(_STIFFNESSES, key=lambda each: trial(_SHRINKAGES[1], each)[0])
        return min((trial(each, stiffness) for each in _SHRINKAGES), key=lambda scored: scored[0])[1]

    def _worth_without(self, rows: Ints) -> Floats:
        """[row, term]: the fit as it would be without each of these rows, by Sherman and Morrison's formula."""
        design = self._design(rows)
        pull = design @ self._inverse
        leverage = np.minimum((pull * design).sum(axis=1), 1 - 1e-9)
        missed = (self._answers[rows] - self._centre - design @ self._worth) / (1 - leverage)
        return np.asarray(self._worth - pull * (missed * np.isin(rows, self._fitted_rows))[:, None])


class FoldAdjusters:
    """A fit for each fold, for held-out rows that take others out with them."""

    def __init__(self, holdout: Holdout, used: Bools, percent: bool) -> None:
        self._fold_of = np.full(len(holdout.table), -1)
        self._adjusters: list[Adjuster] = []
        for fold in holdout.folds(_FOLDS):
            training = holdout.shuffled[np.isin(holdout.shuffled, fold.training)][:MOST_ROWS]
            if len(training):
                self._fold_of[fold.tested] = len(self._adjusters)
                self._adjusters.append(Adjuster(holdout.table, holdout.target, training, used, percent))

    def total_steps(self, cases: Floats, owners: Ints, rows: Ints, own_rows: Ints) -> Floats:
        """For each match, the sum of `Adjuster.steps`, by the fit that never saw its case."""
        totals = np.zeros(len(rows))
        folds = self._fold_of[own_rows][owners]
        for fold, adjuster in enumerate(self._adjusters):
            entries = np.flatnonzero(folds == fold)
            asking, own_owners = np.unique(owners[entries], return_inverse=True)
            for _, step in adjuster.steps(cases[asking], own_owners, rows[entries]):
                totals[entries] += step
        return totals
