"""Learning the worth, weights, k and vote, and keeping them only if held-out rows support them."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from engine.columns import Target
from engine.compute import Floats, Ints, Progress, quiet, stage
from engine.errors import InputError
from engine.neighbors import leave_one_out
from engine.neighbors.case_base import CaseBase
from engine.neighbors.rare_classes import OFF, choose_rare_from, name_classes
from engine.neighbors.retrieval import Retrieval
from engine.neighbors.settings import Settings
from engine.neighbors.trials import Start, Trials, run_trials, try_start
from engine.neighbors.worth import FOLDS, Worth, fit_worth, most_classes
from engine.ranking import top_in_order
from engine.validation import Fold, Holdout, Validation, cross_validate

FEWEST_TO_LEARN = 8
_MOST_UNITS_LEARNED_AGAIN = 1000
_MOST_ROWS_LEARNED_AGAIN = 5000
_CLASSES_FOR_WEIGHTS = 20


@dataclass(frozen=True, eq=False)
class Tuning:
    """The errors are on the holdout's scored rows, each answered by a fit that never saw it.

    They decide which settings are kept, so the lower of them flatters a little; `validate_learning` does not.
    """

    start: Settings
    settings: Settings  # The learned ones if `improved`, or else the starting ones.
    improved: bool  # The learned settings differ from the starting ones, and did no worse, as `Start` judges that.
    error_before: float
    error_learned: float
    rows_tested: int
    worth: Worth | None  # None where the classes are too many, or there is only one.
    # For each scored row, its answer under the settings that the other folds' rows choose.
    impartial: Floats | None = None

    @property
    def error_after(self) -> float:
        """The error of `settings`."""
        return self.error_learned if self.improved else self.error_before


def tune(retrieval: Retrieval, progress: Progress = quiet) -> Tuning:
    base, start = retrieval.base, retrieval.settings
    holdout = base.holdout
    if len(holdout.shuffled) < FEWEST_TO_LEARN:
        raise InputError(f"Learning needs at least {FEWEST_TO_LEARN} rows with an answer; add more rows.")
    worth, importance = _study(retrieval, stage(progress, 0, 0.8))
    opening = Retrieval(base, start, worth)
    trials = run_trials(opening, importance, stage(progress, 0.8, 0.95))
    before, to_beat = try_start(opening)
    every_row = np.arange(before.rows_scored)
    best = trials.best(every_row, to_beat)
    learned = trials.settings[best]
    after = leave_one_out.validate(opening.under(learned), stage(progress, 0.95, 1), thins_crowds=True)
    impartial = _impartial(trials, before, to_beat)
    if worth and after.chances is not None:
        rare_from = choose_rare_from(retrieval.target, after.chances, before.score.actual, before.score.answers)
        learned = replace(learned, rare_from=rare_from)
        impartial = _with_rare_classes(impartial, after.chances, before)
        after = replace(after, predicted=name_classes(retrieval.target, after.chances, rare_from))
    [does_no_worse] = to_beat.is_no_better(after.score.losses[None], trials.losses[[best]], every_row)
    improved = bool(does_no_worse) and learned != start
    kept = learned if improved else start
    return Tuning(start, kept, improved, before.error, after.error, before.rows_scored, worth, impartial)


def validate_learning(retrieval: Retrieval, tuning: Tuning, progress: Progress = quiet) -> Validation:
    """The figure for learned settings, with no credit for choosing them.

    On a small table all of the learning is repeated without each fold. On a larger one, where that would cost more
    and change less, each fold is answered by a fit that never saw it, under settings that the other folds choose.
    """
    base = retrieval.base
    holdout = base.holdout
    impartial = tuning.impartial
    is_of_these_rows = tuning.worth and tuning.worth.can_check(holdout)
    if _is_small(holdout):
        impartial = cross_validate(
            holdout, FOLDS, partial(_learn_and_answer, base, tuning.start), stage(progress, 0, 0.9)
        )
    elif impartial is None or not is_of_these_rows:
        start = replace(tuning.start, k=min(tuning.start.k, len(base.table)))
        impartial = tune(Retrieval(base, start), stage(progress, 0, 0.9)).impartial
    assert impartial is not None
    flattered = leave_one_out.validate(retrieval, stage(progress, 0.9, 1), thins_crowds=True)
    return replace(flattered, predicted=impartial, by_ratio=flattered.by_ratio and not (impartial <= 0).any())


def _is_small(holdout: Holdout) -> bool:
    """Choosing flatters by how few independent cases there are, however many rows each of them has."""
    rows = len(holdout.shuffled)
    units = rows if holdout.clusters is None else int(holdout.clusters.max()) + 1
    return units <= _MOST_UNITS_LEARNED_AGAIN and rows <= _MOST_ROWS_LEARNED_AGAIN


def _learn_and_answer(base: CaseBase, start: Settings, fold: Fold, progress: Progress) -> Floats:
    retrieval = Retrieval(base.take(fold.training), replace(start, k=min(start.k, len(fold.training))))
    if len(fold.training) >= FEWEST_TO_LEARN and len(retrieval.base.holdout.scored):
        tuning = tune(retrieval, progress)
        retrieval = Retrieval(retrieval.base, tuning.settings, tuning.worth)
    return retrieval.answers(base.table.values[:, fold.tested].T).values[:, 0]


def _study(retrieval: Retrieval, progress: Progress) -> tuple[Worth | None, Floats]:
    """The worth, and each column's importance. A weight of zero is the user's word that a column is not to be used."""
    target, used = retrieval.target, retrieval.used
    if len(target.classes) == 1:
        return None, used.astype(np.float64)
    if len(target.classes) <= most_classes(retrieval.table, used):
        worth = retrieval.base.worth(used, progress)
        return worth, worth.importance
    # Too many classes to fit: the columns that tell the commonest apart are taken to tell the others apart too.
    common = top_in_order(target.class_counts, _CLASSES_FOR_WEIGHTS)
    codes = np.where(np.isin(target.values, common), np.searchsorted(common, target.values), np.nan)
    few = Target(replace(target.column, levels=target.classes[common]), codes)
    return None, fit_worth(Holdout(retrieval.table, few), used, progress).importance


def _impartial(trials: Trials, before: Validation, to_beat: Start) -> Floats:
    predicted = before.predicted.copy()
    for tested, others in _each_fold(before.holdout):
        best = trials.best(others, to_beat)
        if to_beat.is_no_better(trials.errors[[best]], trials.losses[[best]], others)[0]:
            predicted[tested] = trials.predicted[best, tested]
    return predicted


def _with_rare_classes(predicted: Floats, chances: Floats, before: Validation) -> Floats:
    """With the answers changed that reach the bar for a rare class that the other folds choose."""
    target, score = before.holdout.target, before.score
    predicted = predicted.copy()
    for tested, others in _each_fold(before.holdout):
        rare_from = choose_rare_from(target, chances[others], score.actual[others], score.answers[others])
        likeliest, named = (name_classes(target, chances[tested], bar) for bar in (OFF, rare_from))
        predicted[tested] = np.where(np.nan_to_num(named - likeliest) != 0, named, predicted[tested])
    return predicted


def _each_fold(holdout: Holdout) -> list[tuple[Ints, Ints]]:
    """Places among the scored rows: a fold's, and all the others'. Nothing if there is only one fold."""
    members = [np.isin(holdout.scored, fold) for fold in holdout.deal(FOLDS, holdout.scored)]
    return [(np.flatnonzero(inside), np.flatnonzero(~inside)) for inside in members if not inside.all()]
