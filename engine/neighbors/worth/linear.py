"""What text, tags and places are worth: a linear fit to their sparse features, on top of the additive fit.

It is fitted by stochastic gradient descent. Each pass takes longer strides than the last, and held-out rows say
when to stop, which does the work of a penalty.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy import sparse

from engine.columns import Column, CompoundColumn, Encoded
from engine.compute import Array, Bools, Floats, Ints, Progress, chunks, compiled_kernel, in_threads, inlined
from engine.neighbors.worth.lanes import Lanes, best_for_each, has_stalled
from engine.neighbors.worth.loss import Loss
from engine.ranking import top_in_order

_MOST_ENTRIES = 6_000_000  # Of the rows' features.
_MOST_WORK = 400_000_000  # Entries times outputs.
_MOST_COEFFICIENTS = 1_200_000  # For one column in one lane.
_FEWEST_ROWS = 500
_PROBES = 200
_ROWS_AT_ONCE = 2000
# The first stride of each pass, as a share of the one that would fit a row at once.
_STRIDES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.7, *[1.0] * 14)
_CLASS_STRIDE = 6.0  # Log loss curves less than a square does.
_PATIENCE = 2
_NEGLIGIBLE = 1e-3  # A slope too small to be worth a step.
_LARGEST = float(np.finfo(np.float16).max)


@dataclass(frozen=True, eq=False)
class LinearFit:
    """One compound column's part of the worth."""

    at: int  # Its position in the table.
    column: CompoundColumn  # As it was when fitted, which fixes its features.
    kept: Ints  # The features that it reads.
    coefficients: Array  # [lane, kept feature and then a blank, output]

    def features(self, values: Floats, asked: Column | None = None) -> sparse.csr_array:
        """`asked` is the column that reads the values, if some are of new cases."""
        reader = asked if isinstance(asked, CompoundColumn) else self.column
        parts = []
        for part in chunks(len(values), _ROWS_AT_ONCE):
            own = self.column.features(reader, values[part])[:, self.kept].astype(np.float32)
            parts.append(sparse.hstack([own, sparse.csr_array(np.isnan(values[part, None]))], format="csr"))
        return sparse.vstack(parts, format="csr")

    def scores(self, values: Floats, lanes: Array, asked: Column | None = None) -> Floats:
        """[value, output], each by its lane; 0 for a lane of -1."""
        scores = np.zeros((len(values), self.coefficients.shape[2]))
        if len(values):
            distinct, rows = np.unique(values, return_inverse=True)
            features = _arrays(self.features(distinct, asked))
            _add_scores(*features, rows, lanes.astype(np.int64), self.coefficients, scores)
        return scores

    def scaled(self, factors: Floats) -> "LinearFit":
        """By a factor for each lane, and rounded to the precision in which it is saved."""
        scaled = np.clip(self.coefficients * factors[:, None, None].astype(np.float32), -_LARGEST, _LARGEST)
        return replace(self, coefficients=scaled.astype(np.float16).astype(np.float32))


def compound_columns(table: Encoded, used: Bools) -> dict[int, CompoundColumn]:
    return {at: each for at, each in enumerate(table.columns) if used[at] and isinstance(each, CompoundColumn)}


def affordable_rows(table: Encoded, used: Bools, shuffled: Ints, outputs: int) -> int:
    """How many rows the fit can read, going by the first few; none if there is no such column."""
    columns = compound_columns(table, used)
    if not columns:
        return 0
    probes = shuffled[:_PROBES]
    entries = sum(column.features(column, table.values[at, probes]).nnz for at, column in columns.items())
    a_row = entries / len(probes) + 50
    return max(_FEWEST_ROWS, int(min(_MOST_ENTRIES, _MOST_WORK / outputs) / a_row))


def fit_linear(
    table: Encoded, used: Bools, rows: Ints, loss: Loss, lanes: Lanes, starts: Sequence[Array], progress: Progress
) -> list[LinearFit]:
    """`loss` and `lanes` are of `rows`. `starts` has each lane's scores [row, output] from the other columns."""
    fits = [
        _unfitted(at, column, table.values[at, rows], loss.outputs)
        for at, column in compound_columns(table, used).items()
    ]
    parts = chunks(len(rows), _ROWS_AT_ONCE)
    features = sparse.vstack([_side_by_side(fits, table.values[:, rows[part]]) for part in parts], format="csr")
    coefficients = _descend(features, loss, lanes, starts, progress)
    ends = np.cumsum([len(fit.kept) + 1 for fit in fits])
    by_column = np.split(coefficients, ends[:-1], axis=1)
    return [replace(fit, coefficients=np.ascontiguousarray(part)) for fit, part in zip(fits, by_column, strict=True)]


def _side_by_side(fits: list[LinearFit], values: Floats) -> sparse.csr_array:
    return sparse.hstack([fit.features(values[fit.at]) for fit in fits], format="csr")


def _unfitted(at: int, column: CompoundColumn, values: Floats, outputs: int) -> LinearFit:
    """It reads the commonest features. One that a single row has can tell nothing about another."""
    holders = np.zeros(column.feature_count, np.int64)
    for part in chunks(len(values), _ROWS_AT_ONCE):
        holders += np.bincount(column.features(column, values[part]).indices, minlength=len(holders))
    common = top_in_order(holders, _MOST_COEFFICIENTS // outputs)
    return LinearFit(at, column, common[holders[common] > 1], np.empty((0, 0, 0), np.float32))


def _descend(
    features: sparse.csr_array, loss: Loss, lanes: Lanes, starts: Sequence[Array], progress: Progress
) -> Array:
    """[lane, feature, output]. Each lane keeps the pass after which the other lanes' held-out rows did best."""
    arrays = _arrays(features)
    coefficients = np.zeros((len(lanes), features.shape[1], loss.outputs), np.float32)
    squared_length = max(float(np.quantile(features[:_ROWS_AT_ONCE].power(2).sum(axis=1), 0.95)), 1e-3)
    full_stride = (_CLASS_STRIDE if loss.classes else 1) / squared_length

    def held_out_loss(lane: int) -> float:
        rows = lanes.held_out[lane]
        scores = starts[lane][rows].astype(np.float64)
        _add_scores(*arrays, rows, np.full(len(rows), lane), coefficients, scores)
        return loss.take(rows).total(scores)

    def one_pass(done: int, lane: int) -> float:
        order = np.random.default_rng(done).permutation(lanes.trained[lane])
        stride = _STRIDES[done] * full_stride
        slopes = np.empty(loss.outputs, np.float32)
        _pass(*arrays, order, starts[lane], loss.answers, loss.classes, loss.bend, stride, slopes, coefficients[lane])
        return held_out_loss(lane)

    history = [[held_out_loss(lane) for lane in range(len(lanes))]]
    best = coefficients.copy()
    for done in range(len(_STRIDES)):
        history.append(in_threads(partial(one_pass, done), range(len(lanes)), worthwhile=features.nnz > 50_000))
        is_best = best_for_each(np.array(history)) == done + 1
        best[is_best] = coefficients[is_best]
        progress((done + 1) / len(_STRIDES))
        if _STRIDES[done] >= 0.4 and has_stalled(history, _PATIENCE):
            break
    return best


def _arrays(features: sparse.csr_array) -> tuple[Ints, Array, Array]:
    terms = features.indices.astype(np.int32, copy=False).view(np.uint32)
    return features.indptr.astype(np.int64), terms, features.data


@compiled_kernel
def _add_scores(
    starts: Ints, terms: Array, sizes: Array, rows: Ints, lanes: Ints, coefficients: Array, scores: Floats
) -> None:
    """The first three arrays are a sparse matrix. scores[i] gains its row rows[i], as read by lanes[i]."""
    for i in range(len(rows)):
        if lanes[i] >= 0:
            for at in range(starts[rows[i]], starts[rows[i] + 1]):
                own = coefficients[lanes[i], terms[at]]
                for output in range(len(own)):
                    scores[i, output] += np.float64(sizes[at]) * own[output]


@compiled_kernel
def _pass(
    starts: Ints,
    terms: Array,
    sizes: Array,
    order: Ints,
    start_scores: Array,
    answers: Floats,
    classes: int,
    bend: float,
    first_stride: float,
    slopes: Array,
    coefficients: Array,
) -> None:
    """A step for each row in `order`. The stride falls to 0, so that the last rows count no more than the first."""
    for done, row in enumerate(order):
        for output in range(len(slopes)):
            slopes[output] = start_scores[row, output]
        for at in range(starts[row], starts[row + 1]):
            own, size = coefficients[terms[at]], sizes[at]
            for output in range(len(slopes)):
                slopes[output] += size * own[output]
        if _into_slopes(slopes, answers[row], classes, bend) < _NEGLIGIBLE:
            continue
        stride = np.float32(first_stride * (1 - done / len(order)))
        for at in range(starts[row], starts[row + 1]):
            own, size = coefficients[terms[at]], stride * sizes[at]
            for output in range(len(slopes)):
                own[output] -= size * slopes[output]


@inlined
def _into_slopes(scores: Array, answer: float, classes: int, bend: float) -> float:
    """Turn one row's scores into the slopes of `Loss`. Returns the size of the largest."""
    if classes > 2:
        highest = scores[0]
        for score in scores:
            highest = max(highest, score)
        total = 0.0
        for each in range(len(scores)):
            scores[each] = np.exp(max(scores[each] - highest, np.float32(-30)))
            total += scores[each]
        for each in range(len(scores)):
            scores[each] /= total
        scores[int(answer)] -= 1
        return float(-scores[int(answer)])
    if classes:
        scores[0] = 1 / (1 + np.exp(-np.float64(scores[0]))) - answer
    else:
        miss = scores[0] - answer
        scores[0] = miss / np.sqrt(1 + (miss / bend) ** 2)
    return float(abs(scores[0]))
