"""`Neighbors`: similar cases, and predictions from them."""

from collections.abc import Hashable, Mapping, Sequence
from copy import copy
from dataclasses import fields, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from engine.columns import all_blank, encode, encode_target
from engine.compute import Array, Bools, Progress, quiet, stage
from engine.decision_map import DecisionMap
from engine.errors import InputError, fitted, whole_number
from engine.neighbors import leave_one_out, what_if
from engine.neighbors.case_base import CaseBase
from engine.neighbors.diagnostics import column_flags, input_flags, match_flags
from engine.neighbors.explanation import Explanation, explain
from engine.neighbors.retrieval import Retrieval
from engine.neighbors.search import Matches, similarity
from engine.neighbors.settings import Settings
from engine.neighbors.tuning import Tuning, tune, validate_learning
from engine.neighbors.weight_ranges import weight_ranges
from engine.validation import Holdout, Validation
from engine.words import listing, quoted


class Neighbors:
    """Case-based reasoning and k nearest neighbours on mixed columns with blanks."""

    def __init__(
        self,
        k: int = 5,
        weights: Mapping[Any, float] | None = None,
        metric: str = "manhattan",
        scale: str = "range",
        missing: str = "worst",
        *,
        vote: str = "equal",
        average: str = "mean",
        adjust: str = "none",
        same: Sequence[Hashable] = (),
        directions: Mapping[Any, str] | None = None,
        similarities: Mapping[Any, Mapping[tuple[Any, Any], float]] | None = None,
        task: str | None = None,
    ) -> None:
        self.settings = Settings(
            k=k,
            weights={} if weights is None else weights,
            metric=metric,
            scale=scale,
            missing=missing,
            vote=vote,
            average=average,
            adjust=adjust,
            same=same,
            directions=directions or {},
            similarities=similarities or {},
        )
        self.task = task
        self.tuning_: Tuning | None = None
        self._retrieval: Retrieval | None = None
        self._validation: Validation | None = None

    @classmethod
    def tuned(cls, X: Any, y: Any, *, groups: Any = None, order: Any = None, **settings: Any) -> Self:
        """A fitted model whose weights, k, vote and adjustment are chosen from the data."""
        table = encode(X)
        return cls(**{"k": min(5, len(table)), **settings}).fit(table, y, groups=groups, order=order).learn()

    @property
    def k(self) -> int:
        return self.settings.k

    @property
    def weights(self) -> dict[Hashable, float]:
        return dict(self.settings.weights)

    @property
    def retrieval(self) -> Retrieval:
        return fitted(self._retrieval)

    def fit(self, X: Any, y: Any = None, *, groups: Any = None, order: Any = None) -> Self:
        """`groups` and `order` change no answer, only how rows are held out to check and to learn."""
        table = encode(X)
        if y is None and (groups is not None or order is not None):
            raise InputError("groups and order say how answers are checked, so they need a target; give y too.")
        target = None if y is None else encode_target(y, len(table), self.task)
        holdout = None if target is None else Holdout(table, target, groups, order)
        self._retrieval = Retrieval(CaseBase(table, target, holdout), self.settings)
        self._validation = None
        return self

    def with_settings(self, **changes: Any) -> Self:
        """The same stored table under other settings, without fitting again."""
        names = [each.name for each in fields(Settings)]
        for name in changes:
            if name not in names:
                raise InputError(f"There is no setting {quoted(name)}; choose {listing(names, 'or', len(names))}.")
        return self._with(self.retrieval.base, replace(self.settings, **changes), None)

    def with_holdout(self, *, groups: Any = None, order: Any = None) -> Self:
        """This model with its rows held out another way, without fitting again. `with_settings` keeps that way."""
        base = self.retrieval.base
        holdout = Holdout(base.table, base.target, groups, order)
        return self._with(base.held_out_by(holdout), self.settings, self.tuning_)

    def with_tuning(self, tuning: Tuning) -> Self:
        """This table under the settings that learning left, which `validate` then gives no credit for choosing."""
        return self._with(self.retrieval.base, tuning.settings, tuning)

    def learn(self, progress: Progress = quiet, *, groups: Any = None, order: Any = None) -> Self:
        """This table under settings learned from it; `tuning_` has the error before and after."""
        model = self._held_out_by(groups, order)
        return model.with_tuning(tune(model.retrieval, progress))

    def search(self, new: Any) -> pd.DataFrame:
        """The k nearest stored rows to each new case."""
        retrieval = self.retrieval
        cases = retrieval.table.conform(new)

        def first_k(matches: Matches) -> tuple[Array, ...]:
            kept = matches.places < self.k
            found = matches.owners + matches.queries.start, matches.ranks(), matches.rows, matches.distances
            return found if kept.all() else tuple(column[kept] for column in found)

        parts = retrieval.base.index.search(retrieval.distance, cases.values.T, self.k, first_k)
        queries, ranks, rows, distances = map(np.concatenate, zip(*parts, strict=True))
        labels = {"query": cases.index[queries], "rank": ranks, "case": retrieval.table.index[rows]}
        return pd.DataFrame(labels | {"distance": distances, "similarity": similarity(distances)}, copy=False)

    def predict(self, new: Any) -> Array:
        target = self.retrieval.target
        cases = self.retrieval.table.conform(new).values.T
        return target.decode(self.retrieval.answers(cases).values[:, 0])

    def answers(self, new: Any, progress: Progress = quiet) -> pd.DataFrame:
        """A row for each new case: its answer with a vote share or a range, its best match, and flags."""
        retrieval = self.retrieval
        table = retrieval.table.conform(new)
        cases = table.values.T
        target = retrieval.base.optional_target
        checked = None
        if target and target.known.sum() > 1:
            # Classes have no range, and need only the distances, for which nothing has to be learned again.
            checker = self.with_settings() if self.tuning_ and target.classifies else self
            checked = checker.validate(stage(progress, 0, 0.3))
        found = retrieval.answers(cases, progress=stage(progress, 0.3, 1))
        result = pd.DataFrame(index=table.index)
        if target:
            result["answer"] = target.decode(found.values[:, 0])
            if target.classifies:
                result["share"] = found.shares[:, 0]
            else:
                result["low"], result["high"] = checked.ranges(found.values[:, 0]) if checked else (np.nan, np.nan)
        best = retrieval.table.index[found.best_rows]
        has_match = found.best_rows >= 0
        result["best_match"] = best if has_match.all() else best.astype(object).where(has_match)
        result["similarity"] = similarity(found.best_distances)
        flags = zip(input_flags(retrieval, cases), match_flags(retrieval, found, checked), strict=True)
        result["flags"] = [" ".join(own + matched) for own, matched in flags]
        return result

    def blank_rows(self, new: Any = None) -> Bools:
        """Which stored or new rows give nothing to compare: every column with a weight is blank."""
        table = self.retrieval.table
        rows = table if new is None else table.conform(new)
        return all_blank(rows.values, self.retrieval.distance.weights > 0)

    def explain(self, case: Any, listed: int = 1) -> Explanation:
        """One case's matches, column by column, with the vote or the adjustments."""
        return explain(self.retrieval, self.retrieval.table.one_case(case), listed)

    def validate(self, progress: Progress = quiet, *, groups: Any = None, order: Any = None) -> Validation:
        """How these settings do on held-out rows. Learned ones are learned again for each fold."""
        model = self._held_out_by(groups, order)
        if model._validation is None and model.tuning_:
            model._validation = validate_learning(model.retrieval, model.tuning_.start, progress)
        model._validation = model._validation or leave_one_out.validate(model.retrieval, progress)
        return model._validation

    def validate_on(self, holdout: Holdout, progress: Progress = quiet) -> Validation:
        base = CaseBase(holdout.table, holdout.target, holdout)
        settings = replace(self.settings, k=min(self.k, len(holdout.table)))
        return self._with(base, settings, self.tuning_).validate(progress)

    def error_by_k(
        self, most: int = 30, progress: Progress = quiet, *, groups: Any = None, order: Any = None
    ) -> pd.DataFrame:
        whole_number("most", most)
        return leave_one_out.error_by_k(self._held_out_by(groups, order).retrieval, most, progress)

    def warnings(self) -> list[str]:
        """Columns that give the target away or dominate the distance."""
        return column_flags(self.retrieval)

    def weight_ranges(self, case: Any, progress: Progress = quiet) -> pd.DataFrame:
        return weight_ranges(self.retrieval, self.retrieval.table.one_case(case), progress)

    def sweep(self, case: Any, column: Hashable, progress: Progress = quiet) -> pd.DataFrame:
        [at] = self._positions(column)
        return what_if.sweep(self.retrieval, self.retrieval.table.one_case(case), at, progress)

    def decision_map(self, case: Any, x: Hashable, y: Hashable, progress: Progress = quiet) -> DecisionMap:
        across, up = self._positions(x, y)
        return what_if.decision_map(self.retrieval, self.retrieval.table.one_case(case), across, up, progress)

    def neighbourhood(self, case: Any, x: Hashable, y: Hashable, radius: float) -> pd.DataFrame:
        across, up = self._positions(x, y)
        return what_if.neighbourhood(self.retrieval, self.retrieval.table.one_case(case), across, up, radius)

    def _with(self, base: CaseBase, settings: Settings, tuning: Tuning | None) -> Self:
        other = copy(self)
        other.settings = settings
        other.tuning_ = tuning
        other._retrieval = Retrieval(base, settings)
        other._validation = None
        return other

    def _held_out_by(self, groups: Any, order: Any) -> Self:
        """With neither, rows are held out as they were when it was fitted."""
        return self if groups is None and order is None else self.with_holdout(groups=groups, order=order)

    def _positions(self, *names: Hashable) -> list[int]:
        return [self.retrieval.table.position(name, "The request") for name in names]
