"""Stored rows answered from the others: from all that the holdout allows, or from a sample of the other folds."""

import numpy as np

from engine.compute import Array, Ints, Progress, quiet, stage
from engine.neighbors.poll import Poll
from engine.neighbors.retrieval import Retrieval, Use, distinct
from engine.neighbors.search import SearchIndex
from engine.neighbors.worth import FOLDS

_PROBES = 12
_CROWD = 200  # More tied matches than this add nothing to a held-out answer but time.


def ask_held_out(
    retrieval: Retrieval, rows: Ints, k: int, use: Use, progress: Progress = quiet, thins_crowds: bool = False
) -> list[Array]:
    """Thinning, which is the rule once there is a worth, answers a row with very many copies from a sample."""
    index = retrieval.base.held_out_index
    cases = retrieval.table.values[:, rows].T
    most = sample_for_crowds(retrieval, rows, k) if thins_crowds or retrieval.worth else None
    if most is None:
        return retrieval.search(index, cases, k, use, progress, own_rows=rows, leaves_out=True)

    def with_crowding(poll: Poll, own_rows: Ints | None) -> list[Array]:
        return [*use(poll, own_rows), (poll.total(poll.matches.distances) == 0) & (poll.matches.sizes >= k)]

    *found, is_crowded = ask_by_folds(retrieval, rows, k, with_crowding, most, stage(progress, 0, 0.5))
    if len(rest := np.flatnonzero(~is_crowded)):
        exact = retrieval.search(index, cases[rest], k, use, stage(progress, 0.5, 1), rows[rest], leaves_out=True)
        for whole, part in zip(found, exact, strict=True):
            whole[rest] = part
    return found


def ask_by_folds(
    retrieval: Retrieval, rows: Ints, k: int, use: Use, most: int, progress: Progress = quiet
) -> list[Array]:
    """Stored rows, in shuffled order, each answered from at most so many rows of the other folds."""
    holdout = retrieval.base.holdout
    if retrieval.worth and retrieval.is_learned:
        lanes = retrieval.worth.lanes.as_case[rows]
        folds = [rows[lanes == lane] for lane in np.unique(lanes)]
    else:
        folds = holdout.deal(FOLDS, rows)
    parts = []
    for done, tested in enumerate(folds):
        may_answer = np.zeros(len(retrieval.table), bool)
        may_answer[holdout.fold(tested).training] = True
        pool = holdout.shuffled[may_answer[holdout.shuffled]][:most]
        index = (
            SearchIndex(retrieval.table.take(pool), retrieval.distance.weights)
            if len(pool)
            else retrieval.base.index.only(may_answer)
        )
        cases = retrieval.table.values[:, tested].T
        first, repeats = distinct(cases)
        own_progress = stage(progress, done / len(folds), (done + 1) / len(folds))
        found = retrieval.search(index, cases[first], k, use, own_progress, tested[first], pool=pool)
        parts.append([each[repeats] for each in found])
    places = np.empty(len(retrieval.table), np.int64)
    places[np.concatenate(folds)] = np.arange(len(rows))
    return [np.concatenate(each)[places[rows]] for each in zip(*parts, strict=True)]


def sample_for_crowds(retrieval: Retrieval, rows: Ints, k: int) -> int | None:
    """How many rows hold enough copies of the typical one of these; None if the table has no more."""
    probes = rows[:_PROBES]
    cases = retrieval.table.values[:, probes].T
    sizes = retrieval.base.held_out_index.search(retrieval.distance, cases, k, lambda found: found.sizes, probes)
    crowd = np.concatenate(sizes).mean()
    return int(len(retrieval.base.shuffled) * _CROWD / crowd) if crowd > 1.5 * _CROWD + k else None
