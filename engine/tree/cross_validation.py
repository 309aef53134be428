"""Choosing a tree's size, and its leaf size, by the error on held-out rows."""

from dataclasses import replace
from functools import partial

import numpy as np

from engine.compute import TIE, Floats, Ints, Progress, in_threads, quiet, side_by_side, stage
from engine.tree.builder import grow
from engine.tree.plan import Plan
from engine.tree.presort import without
from engine.tree.pruning import Losses, PruningPath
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
    leaf_sizes = [plan.min_leaf]
    if _work(table, entries) <= _SMALL_TABLE:
        leaf_sizes += [size for size in _LEAF_SIZES if plan.min_leaf < size <= entries.shape[1] // 4]
    tried = []
    for done, size in enumerate(leaf_sizes):
        own_progress = stage(progress, done / len(leaf_sizes), (done + 1) / len(leaf_sizes))
        tried.append(_path_and_errors(table, holdout, entries, replace(plan, min_leaf=size), own_progress))
    return tried[first_least(np.array([errors.min() for _, errors in tried]))]


def validation_errors(path: PruningPath, holdout: Holdout, entries: Ints, progress: Progress = quiet) -> Floats:
    """The error of each step on held-out rows, from trees grown without them."""
    return _errors(path, _held_out_losses(path.tree.table, holdout, entries, path.plan, progress))


def _path_and_errors(
    table: Splittable, holdout: Holdout, entries: Ints, plan: Plan, progress: Progress
) -> tuple[PruningPath, Floats]:
    def grow_path(progress: Progress) -> PruningPath:
        return PruningPath(grow(table, holdout.target, entries.copy(), plan, progress), plan)

    held_out_losses = partial(_held_out_losses, table, holdout, entries, plan)
    if _one_fold_is_enough(table, entries):
        # Much of growing a tree takes one thread, so each of the two fills the other's gaps.
        path, losses = side_by_side(grow_path, held_out_losses, progress)
    else:
        path = grow_path(stage(progress, 0, 0.4))
        losses = held_out_losses(stage(progress, 0.4, 1))
    return path, _errors(path, losses)


def _held_out_losses(
    table: Splittable, holdout: Holdout, entries: Ints, plan: Plan, progress: Progress
) -> list[Losses]:
    """There are ten folds, or five on a larger table, of which one is enough on a very large one."""
    work = _work(table, entries)
    parts = holdout.deal(10 if work <= _SMALL_TABLE else 5)
    if _one_fold_is_enough(table, entries):
        parts = parts[:1] if holdout.periods is None else parts[-1:]
    folds = [fold for fold in map(holdout.fold, parts) if len(fold.training)]
    growing_progress = progress if len(folds) == 1 else quiet

    def held_out(fold: Fold) -> Losses:
        tree = grow(table, holdout.target, training_entries(entries, holdout, fold), plan, growing_progress)
        return PruningPath(tree, plan).losses(fold.tested)

    return in_threads(held_out, folds, progress, worthwhile=work > 30_000)


def _errors(path: PruningPath, by_fold: list[Losses]) -> Floats:
    if not by_fold:
        return np.full(len(path.alphas), np.nan)
    alphas = np.outer(path.alphas, _NEARBY_ALPHAS)
    total = np.sum([losses.at(alphas) for losses in by_fold], axis=0)
    return np.asarray(total.mean(axis=1) / sum(losses.weight for losses in by_fold))


def _one_fold_is_enough(table: Splittable, entries: Ints) -> bool:
    fewest_rows = _ROWS_FOR_ONE_FOLD // 4 if len(table.held.terms) else _ROWS_FOR_ONE_FOLD
    return _work(table, entries) > 3 * _SMALL_TABLE and entries.shape[1] > fewest_rows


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
