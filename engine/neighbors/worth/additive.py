"""A penalised additive fit in every lane at once: a bent line for each number, and a level for each category."""

from typing import NamedTuple

import numpy as np

from engine.compute import Array, Floats, Ints, Progress, compiled_kernel, quiet
from engine.neighbors.worth.descent import minimise
from engine.neighbors.worth.design import Cells, Design
from engine.neighbors.worth.lanes import Lanes, best_for_each
from engine.neighbors.worth.loss import Loss

_MOST_STEPS = 30
_TOLERANCE = 3e-4
_SHRINKAGES = (100.0, 20.0, 4.0, 0.8, 0.16, 0.03, 0.005)
_STIFFNESSES = (30.0, 1.0, 1000.0)


class AdditiveFit(NamedTuple):
    coefficients: Floats  # [term, lane, output]
    losses: Floats  # Of each lane's held-out rows.


def additive_scores(cells: Cells, coefficients: Floats) -> Floats:
    """[row, ...] from coefficients [term, ...]."""
    flat = np.ascontiguousarray(coefficients).reshape(len(coefficients), -1)
    scores = np.tile(flat[-1], (cells.rows, 1))
    _add_terms(cells.terms, cells.shares, flat, scores)
    return scores.reshape(len(scores), *coefficients.shape[1:])


def additive_effects(cells: Cells, coefficients: Floats) -> Floats:
    """[column, row] from coefficients [term]."""
    return np.asarray(coefficients[cells.terms] * (1 - cells.shares) + coefficients[cells.terms + 1] * cells.shares)


class AdditiveFitter:
    def __init__(self, design: Design, cells: Cells, lanes: Lanes) -> None:
        self._design = design
        self._cells = cells
        self._lanes = lanes
        self._level, self._bend = _penalties(design)
        self._gram = _gram(cells, design.terms) * lanes.trains.mean()
        self.rows = cells.rows

    def best(self, loss: Loss, progress: Progress = quiet) -> AdditiveFit:
        """Less and less shrinkage for as long as it helps, then other stiffnesses. Each lane takes its own best."""
        fits: dict[tuple[float, float], AdditiveFit] = {}

        def leader() -> tuple[float, float]:
            return min(fits, key=lambda penalty: fits[penalty].losses.sum())

        def attempt(shrinkage: float, stiffness: float) -> None:
            start = fits[leader()].coefficients if fits else None
            fits[shrinkage, stiffness] = self.fit(loss, shrinkage, stiffness, start)
            progress(len(fits) / (len(_SHRINKAGES) + len(_STIFFNESSES)))

        for shrinkage in _SHRINKAGES:
            attempt(shrinkage, _STIFFNESSES[0])
            if leader()[0] != shrinkage:
                break
        for stiffness in _STIFFNESSES[1:] if self._bend.any() else ():
            attempt(leader()[0], stiffness)
        options = list(fits.values())
        options.append(self.fit(loss, *leader(), fits[leader()].coefficients, adapts=True))
        chosen = list(enumerate(best_for_each(np.array([fit.losses for fit in options]))))
        coefficients = np.stack([options[best].coefficients[:, lane] for lane, best in chosen], axis=1)
        return AdditiveFit(coefficients, np.array([options[best].losses[lane] for lane, best in chosen]))

    def fit(
        self, loss: Loss, shrinkage: float, stiffness: float, start: Floats | None = None, adapts: bool = False
    ) -> AdditiveFit:
        """With `adapts`, a column is shrunk the more for having done little in `start`."""
        lanes = self._lanes
        shape = self._design.terms, len(lanes), loss.outputs
        if start is None:
            start = np.zeros(shape)
            start[-1] = [loss.take(rows).constant() for rows in lanes.trained]
        counted = lanes.trains.astype(np.float64)
        penalty = shrinkage * (self._level + stiffness * self._bend)
        penalty[0, -1] = 0.03  # Holds back the intercept of a class that a lane never sees.
        curvature = loss.at(additive_scores(self._cells, start))[2].mean()
        factor = penalty + curvature * self._gram
        factor[0] += 1e-6 * (1 + factor[0])
        _factorise(factor)
        scale = self._adapted(penalty, start) if adapts else 1.0

        def objective(coefficients: Floats) -> tuple[float, Floats]:
            losses, slopes, _ = loss.at(additive_scores(self._cells, coefficients.reshape(shape)))
            slopes *= counted[:, :, None]
            gradient = np.zeros_like(coefficients)
            _multiply(penalty, coefficients, gradient)
            gradient.reshape(shape)[:] *= scale
            value = (losses * counted).sum() + (gradient * coefficients).sum() / 2
            _gather_terms(self._cells.terms, self._cells.shares, slopes.reshape(len(slopes), -1), gradient)
            return float(value), gradient

        def precondition(gradient: Floats) -> Floats:
            step = gradient.copy()
            _solve(factor, step)
            return step

        found = minimise(objective, start.reshape(shape[0], -1), precondition, _MOST_STEPS, _TOLERANCE).reshape(shape)
        losses = loss.at(additive_scores(self._cells, found))[0]
        return AdditiveFit(found, np.array([losses[rows, lane].sum() for lane, rows in enumerate(lanes.held_out)]))

    def held_out_scores(self, fit: AdditiveFit) -> tuple[Ints, Floats]:
        """The rows that are held out, and their scores [row, output]."""
        rows = np.concatenate(self._lanes.held_out)
        return rows, additive_scores(self._cells, fit.coefficients)[rows, self._lanes.judged_by[rows]]

    def _adapted(self, penalty: Floats, coefficients: Floats) -> Floats:
        """[term, lane, 1]: what each penalty is multiplied by, which is one step towards a group lasso."""
        splines = self._design.splines
        flat = coefficients.reshape(len(coefficients), -1)
        pulled = np.zeros_like(flat)
        _multiply(penalty, flat, pulled)
        costs = (pulled * flat).reshape(coefficients.shape).sum(axis=2)[:-2]
        by_column = np.maximum(np.add.reduceat(costs, [basis.first for basis in splines]), 1e-300)
        sizes = np.sqrt(by_column / by_column.mean(axis=0))
        scale = np.ones((*coefficients.shape[:2], 1))
        scale[:-2, :, 0] = np.repeat(1 / (sizes + 0.05), [basis.size for basis in splines], axis=0)
        return scale


# A symmetric matrix over the terms is kept as three bands: bands[d, t] is its entry (t, t + d).


def _penalties(design: Design) -> tuple[Floats, Floats]:
    """Two quadratic forms in the terms: one shrinks levels and slopes, and one straightens the lines."""
    level, bend = np.zeros((2, 3, design.terms))
    for basis in design.splines:
        knots = len(basis.knots)
        if not basis.bends or knots < 2:
            level[0, basis.first : basis.first + basis.size] = 1
            continue
        spacing = np.maximum(np.diff(basis.knots) / np.ptp(basis.knots), 1e-3)
        rises = np.diff(np.eye(knots), axis=0)
        # A straight line costs what a difference of the same size between two categories does.
        _add_square(level, basis.first, rises * np.sqrt(0.5 / spacing)[:, None])
        _add_square(bend, basis.first, np.diff(rises / spacing[:, None], axis=0) / knots)
        level[0, basis.first : basis.first + knots] += 0.01
        level[0, basis.first + knots : basis.first + basis.size] = 1
    return level, bend


def _add_square(bands: Floats, first: int, forms: Floats) -> None:
    square = np.einsum("fa,fb->ab", forms, forms)
    for offset, band in enumerate(bands):
        diagonal = np.diagonal(square, offset)
        band[first : first + len(diagonal)] += diagonal


def _gram(cells: Cells, size: int) -> Floats:
    """The products of each column's terms with one another, summed over the rows."""
    terms, shares = cells.terms.ravel(), cells.shares.ravel()
    bands = np.zeros((3, size))
    bands[0] = np.bincount(terms, (1 - shares) ** 2, size) + np.bincount(terms + 1, shares**2, size)
    bands[1] = np.bincount(terms, shares * (1 - shares), size)
    bands[0, -1] = cells.rows
    return bands


@compiled_kernel
def _add_terms(terms: Array, shares: Floats, coefficients: Floats, scores: Floats) -> None:
    for column in range(terms.shape[0]):
        for row in range(terms.shape[1]):
            term, share = terms[column, row], shares[column, row]
            for fit in range(scores.shape[1]):
                scores[row, fit] += coefficients[term, fit] * (1 - share) + coefficients[term + 1, fit] * share


@compiled_kernel
def _gather_terms(terms: Array, shares: Floats, slopes: Floats, gradient: Floats) -> None:
    """The transpose of `_add_terms`, with the intercept."""
    for row in range(terms.shape[1]):
        for fit in range(slopes.shape[1]):
            gradient[-1, fit] += slopes[row, fit]
        for column in range(terms.shape[0]):
            term, share = terms[column, row], shares[column, row]
            for fit in range(slopes.shape[1]):
                gradient[term, fit] += slopes[row, fit] * (1 - share)
            for fit in range(slopes.shape[1] if share else 0):
                gradient[term + 1, fit] += slopes[row, fit] * share


@compiled_kernel
def _multiply(bands: Floats, vectors: Floats, products: Floats) -> None:
    for term in range(len(vectors)):
        for other in range(max(term - 2, 0), min(term + 3, len(vectors))):
            entry = bands[abs(term - other), min(term, other)]
            for fit in range(vectors.shape[1]):
                products[term, fit] += entry * vectors[other, fit]


@compiled_kernel
def _factorise(bands: Floats) -> None:
    """Into L D Lᵀ, in place: D in the first band, and L in the others."""
    for term in range(bands.shape[1]):
        pivot, near, far = bands[0, term], bands[1, term], bands[2, term]
        if term + 1 < bands.shape[1]:
            bands[0, term + 1] -= near * near / pivot
            bands[1, term + 1] -= near * far / pivot
        if term + 2 < bands.shape[1]:
            bands[0, term + 2] -= far * far / pivot
        bands[1, term], bands[2, term] = near / pivot, far / pivot


@compiled_kernel
def _solve(factor: Floats, vectors: Floats) -> None:
    size = len(vectors)
    for term in range(size):
        for offset in range(1, min(3, term + 1)):
            for fit in range(vectors.shape[1]):
                vectors[term, fit] -= factor[offset, term - offset] * vectors[term - offset, fit]
    for term in range(size - 1, -1, -1):
        for fit in range(vectors.shape[1]):
            vectors[term, fit] /= factor[0, term]
        for offset in range(1, min(3, size - term)):
            for fit in range(vectors.shape[1]):
                vectors[term, fit] -= factor[offset, term] * vectors[term + offset, fit]
