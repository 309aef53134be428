"""Choosing a tree's size, and its leaf size, by the error on held-out rows."""

from dataclasses import replace

import numpy as np

from engine.compute import TIE, Floats, Ints, Progress, in_threads, quiet, stage
from engine.tree.builder import grow
from engine.tree.plan import Plan
from engine.tree.presort import without
from engine.tree.pruning import PruningPath
from engine.tree.terms import Splittable
from engine.validation import Fold, Holdout

_SMALL_TABLE = 150_000  # Cells.
_ROWS_FOR_ONE_FOLD = 20_000
_CELLS_A_TERM = 40  # Splits on terms peel off a few rows at a time, so those trees are deep.
_LEAF_SIZES = (5, 20)
# Each size is judged over a band of alphas, so that one lucky cut in a fold does not decide.
_NEARBY_ALPHAS = np.exp(np.linspace(-0.5, 0.5, 7))


def grow_and_validate(
    table: Splittable, holdout: Holdout, entries: Ints, plan: Plan, progress: Progress = quiet
) -> tuple[PruningPath, Floats]:
    """The pruning path and its steps' errors, at the leaf size that validates best."""
    target = holdout.target
    leaf_sizes = [plan.min_leaf]
    if _work(table, entries) <= _SMALL_TABLE:
        leaf_sizes += [size for size in _LEAF_SIZES if plan.min_leaf < size <= entries.shape[1] // 4]
    tried = []
    for done, size in enumerate(leaf_sizes):
        sized = replace(plan, min_leaf=size)
        own_progress = stage(progress, done / len(leaf_sizes), (done + 1) / len(leaf_sizes))
        path = PruningPath(grow(table, target, entries.copy(), sized, stage(own_progress, 0, 0.4)), sized)
        tried.append((path, validation_errors(path, holdout, entries, stage(own_progress, 0.4, 1))))
    return tried[first_least(np.array([errors.min() for _, errors in tried]))]


def validation_errors(path: PruningPath, holdout: Holdout, entries: Ints, progress: Progress = quiet) -> Floats:
    """The error of each step on held-out rows, from trees grown without them.

    There are ten folds, or five on a larger table, of which one is enough on a very large one.
    """
    table = path.tree.table
    work = _work(table, entries)
    parts = holdout.deal(10 if work <= _SMALL_TABLE else 5)
    fewest_rows = _ROWS_FOR_ONE_FOLD // 4 if len(table.held.terms) else _ROWS_FOR_ONE_FOLD
    if work > 3 * _SMALL_TABLE and entries.shape[1] > fewest_rows:
        parts = parts[:1] if holdout.periods is None else parts[-1:]
    folds = [fold for fold in map(holdout.fold, parts) if len(fold.training)]
    if not folds:
        return np.full(len(path.alphas), np.nan)
    alphas = np.outer(path.alphas, _NEARBY_ALPHAS)
    growing_progress = progress if len(folds) == 1 else quiet

    def held_out(fold: Fold) -> tuple[Floats, float]:
        training = training_entries(entries, holdout, fold)
        tree = grow(table, holdout.target, training, path.plan, growing_progress)
        return PruningPath(tree, path.plan).losses(fold.tested, alphas)

    losses, weights = zip(*in_threads(held_out, folds, progress, worthwhile=work > 30_000), strict=True)
    return np.asarray(np.sum(losses, axis=0).mean(axis=1) / sum(weights))


def training_entries(entries: Ints, holdout: Holdout, fold: Fold) -> Ints:
    """Of the sorted entries of all rows with an answer, those of the fold's training rows."""
    hidden = holdout.target.known.copy()
    hidden[fold.training] = False
    return without(entries, np.flatnonzero(hidden), len(holdout.table))


def _work(table: Splittable, entries: Ints) -> float:
    """What growing a tree of these entries costs, in cells."""
    share_of_rows: float = entries.shape[1] / len(table)
    return entries.size + _CELLS_A_TERM * len(table.held.terms) * share_of_rows


def first_least(errors: Floats) -> int:
    """The first with the least error, which among nested trees is the smallest."""
    return int(np.argmax(errors <= errors.min() * (1 + TIE)))
