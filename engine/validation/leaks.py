"""Target leakage: columns that alone all but decide the answer. No model is involved."""

from collections.abc import Hashable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd

from engine.columns import (
    Column,
    Encoded,
    Target,
    WrittenColumn,
    content_order,
    encode,
    encode_target,
    level_codes,
    row_digests,
)
from engine.compute import Bools, Floats, Ints
from engine.validation.leaks_in_words import spells_out
from engine.validation.scores import losses

_FEWEST_ROWS = 20
_MOST_ROWS = 2000
_MOST_SHUFFLED_CELLS = 10_000_000
_GIVEAWAY_ERROR = 0.05  # Of the error by chance.
_NEARLY_EQUAL = 0.92
_NEARLY_RENAMED = 0.955  # Under other names it takes more: an honest yes or no can match 94% of two classes.
_FEWEST_ON_A_SIDE = 10


class LeakKind(StrEnum):
    VALUE = "value"  # The answer can be read off it, though it is no copy.
    NEAR_COPY = "near copy"  # It equals the target in all or nearly all rows, perhaps under other names.
    BLANKS = "blanks"  # Whether it is filled in tells the answer.
    COMPUTED = "computed"  # One is worked out from the other, which only whoever did that can know.


@dataclass(frozen=True)
class Leak:
    column: Hashable
    how: LeakKind


def find_leaks(X: Any, y: Any, task: str | None = None) -> list[Leak]:
    """The columns that give the target away, judged on a sample in which rare classes are well represented."""
    table = encode(X)
    target = encode_target(y, len(table), task)
    rows = _sample(table, target)
    answers = target.take(rows)
    if len(rows) < _FEWEST_ROWS or not np.ptp(answers.values):
        return []
    judge = _ClassJudge(answers) if target.classifies else _NumberJudge(answers)
    leaks = []
    for column, values in zip(table.columns, table.values, strict=True):
        if how := judge(column, values[rows]):
            leaks.append(Leak(column.name, how))
        elif isinstance(column, WrittenColumn) and spells_out(column, values[rows], answers):
            leaks.append(Leak(column.name, LeakKind.VALUE))
    return leaks


def _sample(table: Encoded, target: Target) -> Ints:
    """Shuffled rows with an answer. A copy of a row would make any column look telling, so it is dropped."""
    keys = table.values[: max(4, _MOST_SHUFFLED_CELLS // len(table))]
    rows = content_order(keys, target.values)
    rows = rows[target.known[rows]]
    if target.classifies:
        places = pd.Series(rows).groupby(target.values[rows]).cumcount().to_numpy()
        rows = rows[places < max(_MOST_ROWS // len(target.classes), _FEWEST_ROWS)]
    rows = rows[: 2 * _MOST_ROWS if target.classifies else _MOST_ROWS]
    is_first = ~pd.Series(row_digests(table.values[:, rows], target.values[rows])).duplicated().to_numpy()
    # In a table of a few types of row, the repeats are the evidence.
    return rows[is_first] if is_first.mean() > 0.15 and is_first.sum() >= _FEWEST_ROWS else rows


class _ClassJudge:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._classes = target.values.astype(np.int64)
        self._counts = target.class_counts

    def __call__(self, column: Column, values: Floats) -> LeakKind | None:
        filled = ~np.isnan(values)
        if self._marks_a_class(filled, least=0.1) or self._marks_a_class(~filled, least=0.5):
            return LeakKind.BLANKS
        if self._is_near_copy(column, values):
            return LeakKind.NEAR_COPY
        # Rows a little apart, so that a customer's own rows do not vouch for one another.
        lag = min(len(values) // 200, int(np.sort(self._counts)[-2]) // 40) if column.has_direction else 1
        return LeakKind.VALUE if _neighbours_agree(column, values, self._target, max(lag, 1)) else None

    def _marks_a_class(self, marked: Bools, least: float) -> bool:
        """Whether at least this share of one class's rows are marked, and next to none of the others."""
        inside = np.bincount(self._classes[marked], minlength=len(self._counts))
        at = inside.argmax()
        if inside[at] < _FEWEST_ON_A_SIDE or (len(self._counts) > 5 and self._counts[at] < len(marked) / 10):
            return False
        rate = inside[at] / self._counts[at]
        expected_outside = rate * (len(marked) - self._counts[at])
        outside = inside.sum() - inside[at]
        return bool(rate >= least and expected_outside >= _FEWEST_ON_A_SIDE and outside <= 0.04 * expected_outside)

    def _is_near_copy(self, column: Column, values: Floats) -> bool:
        filled = ~np.isnan(values)
        distinct, codes = np.unique(values[filled], return_inverse=True)
        present = self._counts > 0
        if not 2 <= len(distinct) <= present.sum() + 1:
            return False
        joint = np.zeros((len(distinct), len(self._counts)))
        np.add.at(joint, (codes, self._classes[filled]), 1)
        # Each class counts alike, so that a column cannot pass by being as lopsided as the target.
        shares = joint[:, present] / self._counts[present] / present.sum()
        is_enough = self._counts[present].min() >= 5
        if is_enough and shares.max(axis=1).sum() >= _NEARLY_RENAMED:
            return True
        as_classes = level_codes(pd.Index(column.decode(distinct), dtype=object), self._target.classes)
        named = np.flatnonzero(as_classes >= 0)
        equal = joint[named, as_classes[named].astype(np.int64)]
        by_class = equal / np.maximum(self._counts[as_classes[named].astype(np.int64)], 1)
        return bool(equal.sum() >= _NEARLY_EQUAL * len(values) and by_class.sum() >= 0.8 * present.sum())


class _NumberJudge:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._ranks = _ranks(target.values)
        # Two columns that are both mostly zero agree on those rows for no reason.
        distinct, counts = np.unique(target.values, return_counts=True)
        self._is_usual = (target.values == distinct[counts.argmax()]) & (counts.max() > len(target.values) / 2)

    def __call__(self, column: Column, values: Floats) -> LeakKind | None:
        filled = ~np.isnan(values)
        if self._parts_high_from_low(filled):
            return LeakKind.BLANKS
        if not column.has_direction:
            return LeakKind.VALUE if _neighbours_agree(column, values, self._target, 1) else None
        telling = filled & ~self._is_usual
        # A date that the target follows is a trend, and is known beforehand.
        if filled.mean() < 0.5 or telling.sum() < _FEWEST_ROWS or column.is_time:
            return None
        answers = self._target.values[telling]
        if np.isclose(values[telling], answers, rtol=1e-6, atol=0).mean() >= _NEARLY_EQUAL:
            return LeakKind.NEAR_COPY
        return LeakKind.VALUE if _rank_alike(values[telling], answers) else None

    def _parts_high_from_low(self, filled: Bools) -> bool:
        if min(filled.sum(), (~filled).sum()) < max(_FEWEST_ON_A_SIDE, len(filled) / 100):
            return False
        area_under_roc = 0.5 + self._ranks[filled].mean() - self._ranks[~filled].mean()
        return bool(abs(area_under_roc - 0.5) > 0.485)


def _neighbours_agree(column: Column, values: Floats, target: Target, lag: int) -> bool:
    """Whether rows that are near in this column alone almost always have the same answer."""
    filled = ~np.isnan(values)
    values = values[filled]
    answers = target.values[filled]
    if filled.mean() < 0.5 or len(values) < _FEWEST_ROWS:
        return False
    order = np.argsort(values, kind="stable")
    are_near = (values[order[lag:]] == values[order[:-lag]]) | column.has_direction
    if are_near.mean() < 0.9:  # A category with so many values names rows, as a customer does.
        return False
    beside = losses(target, answers[order[lag:]], answers[order[:-lag]])[are_near]
    mixed = np.random.default_rng(0).permutation(answers)
    anyhow = losses(target, answers, mixed)
    return bool(np.count_nonzero(anyhow) >= 5 and beside.mean() < _GIVEAWAY_ERROR * anyhow.mean())


def _rank_alike(values: Floats, answers: Floats) -> bool:
    """Whether they put all but a few rows in nearly the same order, or its reverse."""
    ranks = _ranks(answers)
    own = _ranks(values)
    kept = int(0.95 * len(ranks))
    gap = min(np.partition(np.abs(ranks - each), kept)[:kept].mean() for each in (own, 1 - own))
    return bool(gap < _GIVEAWAY_ERROR * np.abs(ranks - 0.5).mean())


def _ranks(values: Floats) -> Floats:
    """From 0 to 1; equal values share their mean rank."""
    _, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((counts.cumsum() - counts / 2)[codes] / len(values))
