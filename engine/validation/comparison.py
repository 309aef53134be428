"""Methods side by side, each with the figure that it has on its own."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

import numpy as np
import pandas as pd

from engine.columns import TASKS, Declared, Encoded, Target, encode, encode_target
from engine.compute import Floats, Progress, quiet
from engine.errors import InputError, by_name, one_of
from engine.validation.holdout import Check, Holdout
from engine.validation.intervals import critical_t
from engine.validation.result import Validation
from engine.words import quoted

BASELINE = "Baseline"
_FOLDS = 10


@runtime_checkable
class Method(Protocol):
    task: str | None
    _declared: Declared  # How it reads a table's columns.

    def validate_on(self, holdout: Holdout, progress: Progress = quiet) -> Validation:
        """What `validate` would give if a copy were fitted to the holdout's table."""


@dataclass(frozen=True, eq=False)
class Comparison:
    scores: pd.DataFrame  # method, error, spread, low, high; the best first
    validations: dict[str, Validation]  # With the baseline's.
    fold_errors: pd.DataFrame  # A row for each part of the scored rows, a column a method.
    predictions: pd.DataFrame  # actual, then a column a method; the rows most disagreed on first
    disagreements: int
    lead_is_real: bool
    rows_with_answers: int
    check: Check


def compare(
    methods: Mapping[str, Method], X: Any, y: Any, task: str | None = None, *, groups: Any = None, order: Any = None
) -> Comparison:
    """Score unfitted or fitted models, and the baseline, on the same held-out rows."""
    by_name("methods", methods, '{"kNN": Neighbors(), "CART": DecisionTree()}')
    for name, method in methods.items():
        if isinstance(method, type):
            raise InputError(f"{quoted(name)} is a class; give a model, as in {method.__name__}().")
        if not isinstance(method, Method):
            raise InputError(
                f"{quoted(name)} is a {type(method).__name__}, which cannot be scored against a target; "
                "compare takes Neighbors and DecisionTree."
            )
    # The model that declares most decides which rows are held out, since text shows copies that categories hide.
    fullest = max((each._declared for each in methods.values()), key=_count_declared, default=Declared())
    table = encode(X, fullest)
    contest = Contest(table, encode_target(y, len(table), _shared_task(methods, task)), groups, order)

    def enter(method: Method) -> Validation:
        if method._declared == fullest:
            return contest.enter(method)
        return method.validate_on(contest.holdout.over(encode(X, method._declared)))

    return contest.results({name: enter(method) for name, method in methods.items()})


def _count_declared(declared: Declared) -> int:
    return len(declared.kinds) + len(declared.places)


def _shared_task(methods: Mapping[str, Method], task: str | None) -> str | None:
    asked = [each for each in (task, *(method.task for method in methods.values())) if each is not None]
    for each in asked:
        one_of("task", each, TASKS)
    if len({TASKS[each] for each in asked}) > 1:
        raise InputError("Classification and regression cannot be compared; give every model the same task.")
    return asked[0] if asked else None


class Contest:
    """One way of holding rows out, which methods enter one at a time."""

    def __init__(self, table: Encoded, target: Target, groups: Any = None, order: Any = None) -> None:
        self.holdout = Holdout(table, target, groups, order)
        if len(self.holdout.shuffled) < 3:
            raise InputError("Comparing needs at least three rows with an answer; add more.")

    @property
    def baseline(self) -> Validation:
        return Validation(self.holdout, self.holdout.naive)

    def enter(self, method: Method, progress: Progress = quiet) -> Validation:
        return method.validate_on(self.holdout, progress)

    def results(self, entries: Mapping[str, Validation]) -> Comparison:
        """An entry can also be a model's own `validate()`, for the same table, groups and order."""
        if not entries or {BASELINE, "actual"} & set(entries):
            raise InputError(f"Give at least one method, under a name other than {BASELINE} or actual.")
        holdout = self.holdout
        tested = holdout.scored
        if not all(np.array_equal(entry.holdout.scored, tested) for entry in entries.values()):
            raise InputError("These figures come from different rows; give each the same table, groups and order.")
        validations = {BASELINE: self.baseline, **entries}
        row_errors = pd.DataFrame({name: each.score.losses for name, each in validations.items()}, tested)
        fold_errors = pd.DataFrame([row_errors.loc[fold].mean() for fold in holdout.deal(_FOLDS, tested)])
        scores = _ranked(validations, fold_errors)
        winner, runner_up = scores["method"].iloc[:2]
        discord = _discord([entry.score.answers for entry in entries.values()], holdout.target.classifies)
        order = np.lexsort((tested, -discord))
        answers = {"actual": holdout.target.values[tested]}
        answers |= {name: each.score.answers for name, each in validations.items()}
        shown = {name: holdout.target.decode(each[order]) for name, each in answers.items()}
        return Comparison(
            scores=scores,
            validations=validations,
            fold_errors=fold_errors,
            predictions=pd.DataFrame(shown, holdout.table.index[tested[order]]),
            disagreements=int(np.count_nonzero(discord)),
            lead_is_real=_is_real((fold_errors[runner_up] - fold_errors[winner]).to_numpy()),
            rows_with_answers=len(holdout.shuffled),
            check=holdout.check,
        )


def _ranked(validations: Mapping[str, Validation], fold_errors: pd.DataFrame) -> pd.DataFrame:
    rows = [(name, each.error, fold_errors[name].std(), *each.interval) for name, each in validations.items()]
    scores = pd.DataFrame(rows, columns=["method", "error", "spread", "low", "high"])
    return scores.sort_values("error", kind="stable", ignore_index=True)


def _discord(answers: list[Floats], classifies: bool) -> Floats:
    """For each row, how many more classes than one the methods name, or how far apart their estimates lie."""
    ranked = np.sort(answers, axis=0)
    return np.asarray((np.diff(ranked, axis=0) != 0).sum(axis=0) if classifies else ranked[-1] - ranked[0])


def _is_real(leads: Floats) -> bool:
    """A paired t-test at 5%, with Nadeau and Bengio's correction for folds that share training rows."""
    folds = len(leads)
    if folds < 2:
        return False
    noise = leads.std(ddof=1) * np.sqrt(1 / folds + 1 / (folds - 1))
    return bool(leads.mean() > critical_t(folds - 1) * noise + 1e-12)
