"""Methods scored side by side on the same folds, with nothing fitted outside a fold."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from engine.compute import Floats, Ints, Progress, in_threads, quiet
from engine.encoding import Encoded, encode
from engine.errors import InputError
from engine.evaluation import losses, make_folds, naive_answer, shuffled_cases
from engine.neighbors.model import Neighbors
from engine.target import Target, encode_target
from engine.tree.model import DecisionTree

BASELINE = "Baseline"
_MOST_CELLS = 120_000
# Student's t at 97.5%, for 1 to 9 degrees of freedom.
_CRITICAL_T = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262)

Method = Neighbors | DecisionTree


@dataclass(frozen=True, eq=False)
class Comparison:
    scores: pd.DataFrame  # method, error, spread; the best first
    fold_errors: pd.DataFrame  # A row a fold, a column a method.
    predictions: pd.DataFrame  # actual, then a column a method; the rows most disagreed on first
    disagreements: int
    lead_is_real: bool
    rows_with_answers: int


def compare(
    methods: Mapping[str, Method], X: Any, y: Any, task: str | None = None, progress: Progress = quiet
) -> Comparison:
    """Cross-validate unfitted or fitted models, and the baseline. A large table is sampled."""
    table = encode(X)
    target = encode_target(y, len(table), task)
    shuffled = shuffled_cases(table, target)
    if len(shuffled) < 3 or not methods:
        raise InputError("Comparing needs a method and at least three rows with an answer; add more.")
    rows = shuffled[: max(1000, _MOST_CELLS // len(table.columns))]
    folds = make_folds(rows, target, 10 if len(rows) <= 3000 else 5)

    def held_out(fold: Ints) -> Floats:
        training = np.setdiff1d(rows, fold)
        return _predictions(methods, table.take(training), target.take(training), table.take(fold))

    by_fold = in_threads(held_out, folds, progress)
    names, tested = [BASELINE, *methods], np.concatenate(folds)
    misses = [losses(target, target.values[fold], found) for fold, found in zip(folds, by_fold, strict=True)]
    fold_errors = pd.DataFrame([each.mean(axis=1) for each in misses], columns=names)
    scores = pd.DataFrame(
        {"method": names, "error": np.hstack(misses).mean(axis=1), "spread": fold_errors.std().to_numpy()}
    )
    scores = scores.sort_values("error", kind="stable", ignore_index=True)
    predicted = np.hstack(by_fold)
    ranked = np.sort(predicted[1:], axis=0)
    discord = (np.diff(ranked, axis=0) != 0).sum(axis=0) if target.classifies else ranked[-1] - ranked[0]
    order = np.lexsort((tested, -discord))
    shown = zip(["actual", *names], [target.values[tested], *predicted], strict=True)
    predictions = pd.DataFrame(
        {name: target.decode(values[order]) for name, values in shown}, table.index[tested[order]]
    )
    leads = (fold_errors[scores["method"][1]] - fold_errors[scores["method"][0]]).to_numpy()
    return Comparison(scores, fold_errors, predictions, int(np.count_nonzero(discord)), _is_real(leads), len(shuffled))


def _predictions(methods: Mapping[str, Method], table: Encoded, target: Target, new: Encoded) -> Floats:
    """[method, case], the baseline first. A case that a filter leaves unanswered gets the baseline's."""
    naive = naive_answer(target)
    answers = [np.full(len(new), naive)]
    for method in map(copy, methods.values()):
        if isinstance(method, Neighbors):
            method.settings = replace(method.settings, k=min(method.k, len(table)))
            answers.append(method.fit(table, target).retrieval.answers(new.values.T).values[:, 0])
        else:
            answers.append(method.fit(table, target).tree.answers(new.values))
    return np.where(np.isnan(answers), naive, answers)


def _is_real(leads: Floats) -> bool:
    """A paired t-test at 5%, with Nadeau and Bengio's correction for folds that share training rows."""
    folds = len(leads)
    noise = leads.std(ddof=1) * np.sqrt(1 / folds + 1 / (folds - 1))
    return bool(leads.mean() > _CRITICAL_T[folds - 2] * noise + 1e-12)
