"""Methods scored side by side on the same folds, with nothing fitted outside a fold."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import pandas as pd

from engine.columns import Encoded, Target, encode, encode_target
from engine.compute import Floats, Ints, Progress, in_threads, quiet
from engine.errors import InputError
from engine.validation.folds import make_folds, shuffled_cases
from engine.validation.scores import losses, naive_answer

BASELINE = "Baseline"
_MOST_CELLS = 120_000
# Student's t at 97.5%, for 1 to 9 degrees of freedom.
_CRITICAL_T = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262)


class Method(Protocol):
    def fit_and_answer(self, table: Encoded, target: Target, held_out: Encoded) -> Floats:
        """A fresh copy's encoded answers for rows that it was not fitted to; NaN where it has none."""


@dataclass(frozen=True, eq=False)
class Comparison:
    scores: pd.DataFrame  # method, error, spread; the best first
    fold_errors: pd.DataFrame  # A row a fold, a column a method.
    predictions: pd.DataFrame  # actual, then a column a method; the rows most disagreed on first
    disagreements: int
    lead_is_real: bool
    rows_with_answers: int


def compare(methods: Mapping[str, Method], X: Any, y: Any, task: str | None = None) -> Comparison:
    """Cross-validate unfitted or fitted models, and the baseline. A large table is sampled."""
    table = encode(X)
    contest = Contest(table, encode_target(y, len(table), task))
    return contest.results({name: contest.enter(method) for name, method in methods.items()})


class Contest:
    """One set of folds, which methods enter one at a time."""

    def __init__(self, table: Encoded, target: Target) -> None:
        self._table = table
        self._target = target
        self._answered = shuffled_cases(table, target)
        if len(self._answered) < 3:
            raise InputError("Comparing needs at least three rows with an answer; add more.")
        self._rows = self._answered[: max(300, _MOST_CELLS // len(table.columns))]
        self._folds = make_folds(self._rows, target, 10 if len(self._rows) <= 3000 else 5)

    def enter(self, method: Method | None, progress: Progress = quiet) -> Floats:
        """Its answers, fold after fold. None is the baseline, which also answers where a filter leaves no row."""

        def held_out(fold: Ints) -> Floats:
            training = np.setdiff1d(self._rows, fold)
            target = self._target.take(training)
            answers = np.full(len(fold), np.nan)
            if method is not None:
                answers = method.fit_and_answer(self._table.take(training), target, self._table.take(fold))
            return np.where(np.isnan(answers), naive_answer(target), answers)

        # Small fits are mostly Python, where threads only queue for the interpreter.
        return np.concatenate(in_threads(held_out, self._folds, progress, worthwhile=len(self._rows) > 3000))

    def results(self, entries: Mapping[str, Floats]) -> Comparison:
        if not entries or {BASELINE, "actual"} & set(entries):
            raise InputError(f"Give at least one method, under a name other than {BASELINE} or actual.")
        target = self._target
        tested = np.concatenate(self._folds)
        actual = target.values[tested]
        answers = {BASELINE: self.enter(None), **entries}
        row_errors = pd.DataFrame({name: losses(target, actual, each) for name, each in answers.items()})
        fold_of_row = np.repeat(np.arange(len(self._folds)), [len(fold) for fold in self._folds])
        fold_errors = row_errors.groupby(fold_of_row).mean()
        scores = pd.DataFrame({"error": row_errors.mean(), "spread": fold_errors.std()})
        scores = scores.sort_values("error", kind="stable")
        winner, runner_up = scores.index[:2]
        leads = (fold_errors[runner_up] - fold_errors[winner]).to_numpy()
        discord = _discord(list(entries.values()), target.classifies)
        order = np.lexsort((tested, -discord))
        shown = {name: target.decode(each[order]) for name, each in {"actual": actual, **answers}.items()}
        return Comparison(
            scores=scores.reset_index(names="method"),
            fold_errors=fold_errors,
            predictions=pd.DataFrame(shown, self._table.index[tested[order]]),
            disagreements=int(np.count_nonzero(discord)),
            lead_is_real=_is_real(leads),
            rows_with_answers=len(self._answered),
        )


def _discord(answers: list[Floats], classifies: bool) -> Floats:
    """For each row, how many more classes than one the methods name, or how far apart their estimates lie."""
    ranked = np.sort(answers, axis=0)
    return np.asarray((np.diff(ranked, axis=0) != 0).sum(axis=0) if classifies else ranked[-1] - ranked[0])


def _is_real(leads: Floats) -> bool:
    """A paired t-test at 5%, with Nadeau and Bengio's correction for folds that share training rows."""
    folds = len(leads)
    noise = leads.std(ddof=1) * np.sqrt(1 / folds + 1 / (folds - 1))
    return bool(leads.mean() > _CRITICAL_T[folds - 2] * noise + 1e-12)
