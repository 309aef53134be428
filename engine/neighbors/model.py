"""`Neighbors`: similar cases, and predictions from them."""

from collections.abc import Hashable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd

from engine.columns import Encoded, Target, all_blank, encode, encode_target
from engine.compute import Array, Bools, Floats, Progress, quiet, stage
from engine.decision_map import DecisionMap
from engine.errors import fitted, whole_number
from engine.neighbors import leave_one_out, what_if
from engine.neighbors.case_base import CaseBase
from engine.neighbors.diagnostics import column_flags, input_flags, match_flags
from engine.neighbors.explanation import Explanation, explain
from engine.neighbors.leave_one_out import Validation
from engine.neighbors.retrieval import Retrieval
from engine.neighbors.search import Matches, similarity
from engine.neighbors.settings import Settings
from engine.neighbors.tuning import Tuning, tune
from engine.neighbors.weight_ranges import weight_ranges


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
    def tuned(cls, X: Any, y: Any, **settings: Any) -> Self:
        """A fitted model whose weights, k, vote and adjustment are chosen from the data."""
        table = encode(X)
        return cls(**{"k": min(5, len(table)), **settings}).fit(table, y).learn()

    @property
    def k(self) -> int:
        return self.settings.k

    @property
    def weights(self) -> dict[Hashable, float]:
        return dict(self.settings.weights)

    @property
    def retrieval(self) -> Retrieval:
        return fitted(self._retrieval)

    def fit(self, X: Any, y: Any = None) -> Self:
        table = encode(X)
        target = None if y is None else encode_target(y, len(table), self.task)
        self._retrieval = Retrieval(CaseBase(table, target), self.settings)
        self._validation = None
        return self

    def fit_and_answer(self, table: Encoded, target: Target, held_out: Encoded) -> Floats:
        model = copy(self)
        model.settings = replace(self.settings, k=min(self.k, len(table)))
        return model.fit(table, target).retrieval.answers(held_out.values.T).values[:, 0]

    def with_settings(self, **changes: Any) -> Self:
        """The same stored table under other settings, without fitting again."""
        other = copy(self)
        other.settings = replace(self.settings, **changes)
        other._retrieval = Retrieval(self.retrieval.base, other.settings)
        other._validation = other.tuning_ = None
        return other

    def learn(self, progress: Progress = quiet) -> Self:
        """This table under settings learned from it; `tuning_` has the error before and after."""
        tuning = tune(self.retrieval, progress)
        learned = self.with_settings(**vars(tuning.settings))
        learned.tuning_ = tuning
        return learned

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
        checked = self.validate(stage(progress, 0, 0.3)) if target and target.known.sum() > 1 else None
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

    def validate(self, progress: Progress = quiet) -> Validation:
        """Leave-one-out error beside the baseline's."""
        self._validation = self._validation or leave_one_out.validate(self.retrieval, progress)
        return self._validation

    def error_by_k(self, most: int = 30, progress: Progress = quiet) -> pd.DataFrame:
        whole_number("most", most)
        return leave_one_out.error_by_k(self.retrieval, most, progress)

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

    def _positions(self, *names: Hashable) -> list[int]:
        return [self.retrieval.table.position(name, "The request") for name in names]
