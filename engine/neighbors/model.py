"""`Neighbors`: similar cases, and predictions from them."""

from collections.abc import Hashable, Mapping, Sequence
from copy import copy
from dataclasses import fields, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from engine.columns import Declared, all_blank, encode, encode_target
from engine.compute import Array, Bools, Floats, Progress, quiet, stage
from engine.decision_map import DecisionMap
from engine.errors import InputError, fitted, whole_number
from engine.neighbors import leave_one_out, what_if
from engine.neighbors.case_base import CaseBase
from engine.neighbors.closeness import Closeness, closeness
from engine.neighbors.diagnostics import dominance_flags, input_flags, leak_flags, match_flags
from engine.neighbors.explanation import Explanation, explain
from engine.neighbors.goals import Goal, Route, reach
from engine.neighbors.outliers import Outliers
from engine.neighbors.ranked_list import RankedList, rank_new, rank_stored
from engine.neighbors.resemblance import Resemblance
from engine.neighbors.retrieval import Retrieval
from engine.neighbors.saving import learned_state, restored
from engine.neighbors.search import Matches, similarity
from engine.neighbors.settings import Settings
from engine.neighbors.tuning import FEWEST_TO_LEARN, Tuning, tune, validate_learning
from engine.neighbors.weight_ranges import weight_ranges
from engine.neighbors.worth import Worth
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
        within: Mapping[Any, float] | None = None,
        kinds: Mapping[Any, str] | None = None,
        places: Mapping[Any, Sequence[Hashable]] | None = None,
        credibility: float = Settings.credibility,
        rare_from: float = Settings.rare_from,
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
            within=within or {},
            credibility=credibility,
            rare_from=rare_from,
        )
        self._declared = Declared.of(kinds, places)
        self.task = task
        self.tuning_: Tuning | None = None
        self._retrieval: Retrieval | None = None
        self._validation: Validation | None = None

    @classmethod
    def tuned(cls, X: Any, y: Any, *, groups: Any = None, order: Any = None, **settings: Any) -> Self:
        """A fitted model whose adjustments, weights, k and vote are learned from the data."""
        table = encode(X, Declared.of(settings.get("kinds"), settings.get("places")))
        return cls(**{"k": min(5, len(table)), **settings}).fit(table, y, groups=groups, order=order).learn()

    @property
    def k(self) -> int:
        return self.settings.k

    @property
    def weights(self) -> dict[Hashable, float]:
        return dict(self.settings.weights)

    @property
    def classes_(self) -> Array:
        """The classes, in the order of `predict_proba`'s columns."""
        return self.retrieval.target.class_labels()

    @property
    def retrieval(self) -> Retrieval:
        return fitted(self._retrieval)

    def fit(self, X: Any, y: Any = None, *, groups: Any = None, order: Any = None) -> Self:
        """`groups` and `order` change no answer, only how rows are held out to check and to learn."""
        table = encode(X, self._declared)
        if y is None and (groups is not None or order is not None):
            raise InputError("groups and order say how answers are checked, so they need a target; give y too.")
        target = None if y is None else encode_target(y, len(table), self.task)
        holdout = None if target is None else Holdout(table, target, groups, order)
        self._retrieval = Retrieval(CaseBase(table, target, holdout), self.settings)
        self._validation = self.tuning_ = None
        return self

    def with_settings(self, **changes: Any) -> Self:
        """The same stored table under other settings, without fitting again."""
        names = [each.name for each in fields(Settings)]
        for name in changes:
            if name not in names:
                raise InputError(f"There is no setting {quoted(name)}; choose {listing(names, 'or', len(names))}.")
        return self._with(self.retrieval.base, replace(self.settings, **changes), None, self.retrieval.worth)

    def with_holdout(self, *, groups: Any = None, order: Any = None) -> Self:
        """This model with its rows held out another way, without fitting again. `with_settings` keeps that way."""
        base = self.retrieval.base
        holdout = Holdout(base.table, base.target, groups, order)
        return self._with(base.held_out_by(holdout), self.settings, self.tuning_, self.retrieval.worth)

    def with_tuning(self, tuning: Tuning) -> Self:
        """This table under the settings that learning left, which `validate` then gives no credit for choosing."""
        base = self.retrieval.base
        if tuning.worth is None or tuning.worth.holdout.table is base.table:
            return self._with(base, tuning.settings, tuning, tuning.worth)
        return self._with(base, tuning.settings, tuning, None)

    def without_row(self, position: int) -> Self:
        """The table less one row, to be asked about it. Nothing is learned again: a fit that never saw it answers."""
        retrieval = self.retrieval
        whole_number("position", position, least=0)
        if position >= len(retrieval.table) or len(retrieval.table) < 2:
            raise InputError(f"The table has no row at position {position}, or no other row to match it with.")
        base = retrieval.base.take(np.delete(np.arange(len(retrieval.table)), position))
        if worth := retrieval.for_checking().worth:
            worth = worth.without_row(position, retrieval.base.holdout, base.holdout)
        settings = replace(self.settings, k=min(self.k, len(base.table)))
        return self._with(base, settings, None, worth)

    def learned_state(self) -> dict[str, Any]:
        """What learning left, as JSON values and numpy arrays by name."""
        return learned_state(self.retrieval, self.tuning_)

    def with_learned_state(self, state: Mapping[str, Any]) -> Self:
        """The model that gave this state, without learning again. The table and target must be the same."""
        base = self.retrieval.base
        settings, worth, tuning = restored(state, base, self.settings)
        return self._with(base, settings, tuning, worth)

    def learn(self, *, progress: Progress = quiet, groups: Any = None, order: Any = None) -> Self:
        """This table under settings learned from it; `tuning_` has the error before and after."""
        model = self._held_out_by(groups, order)
        return model.with_tuning(tune(model.retrieval, progress))

    def search(self, new: Any) -> pd.DataFrame:
        """The k nearest stored rows to each new case."""
        retrieval = self.retrieval
        cases = retrieval.table.conform(new)
        index = retrieval.base.index
        order = index.quickest_order(cases)
        # Each case has k slots, in the order asked. Those that a filter leaves empty keep a rank of 0.
        ranks = np.zeros(len(cases) * self.k, np.int64)
        rows = np.empty_like(ranks)
        distances = np.empty(len(ranks))

        def fill(matches: Matches) -> None:
            found = matches.first(self.k)
            slots = order[found.queries][found.owners] * self.k + found.places
            ranks[slots] = found.ranks()
            rows[slots] = found.rows
            distances[slots] = found.distances

        index.search(retrieval.distance.about(cases), cases.values.T[order], self.k, fill)
        filled = slice(None) if ranks.all() else np.flatnonzero(ranks)
        columns = {
            "query": cases.index.repeat(self.k)[filled],
            "rank": ranks[filled],
            "case": retrieval.table.index[rows[filled]],
            "distance": distances[filled],
            "similarity": similarity(distances[filled]),
        }
        return pd.DataFrame(columns, copy=False)

    def predict(self, new: Any) -> Array:
        target = self.retrieval.target
        cases = self.retrieval.table.conform(new)
        return target.decode(self.retrieval.about(cases).answers(cases.values.T).values[:, 0])

    def predict_proba(self, new: Any) -> Floats:
        """[case, class]: calibrated chances under learned adjustment, and otherwise shares of the vote."""
        retrieval = self.retrieval
        retrieval.target.require_classes()
        cases = retrieval.table.conform(new)
        [chances] = retrieval.about(cases).ask(cases.values.T, lambda poll, _: [poll.chances()[:, 0]])
        return chances

    def rank(self, outcome: Any, new: Any = None, progress: Progress = quiet) -> RankedList:
        """New cases in order of their chance of one class; or the stored rows, by held-out chances."""
        if new is None:
            return rank_stored(self.retrieval, outcome, progress)
        return rank_new(self.retrieval, outcome, self.retrieval.table.conform(new), progress)

    def answers(self, new: Any, progress: Progress = quiet) -> pd.DataFrame:
        """A row for each new case: its answer with a vote share or a range, its best match, and flags."""
        table = self.retrieval.table.conform(new)
        retrieval = self.retrieval.about(table)
        cases = table.values.T
        target = retrieval.base.optional_target
        checked = None
        if target and target.known.sum() > 1:
            # Classes have no range, and need only the distances, for which nothing has to be learned again.
            checker = self.with_settings() if self.tuning_ and target.classifies else self
            checked = checker.validate(progress=stage(progress, 0, 0.3))
        found = retrieval.answers(cases, progress=stage(progress, 0.3, 1))
        result = pd.DataFrame(index=table.index)
        if target:
            result["answer"] = target.decode(found.values[:, 0])
            if target.classifies:
                result["share"] = found.shares[:, 0]
            else:
                no_range = np.nan, np.nan
                result["low"], result["high"] = (
                    checked.ranges(found.values[:, 0], found.doubts) if checked else no_range
                )
        best = retrieval.table.index[found.best_rows]
        has_match = found.best_rows >= 0
        result["best_match"] = best if has_match.all() else best.astype(object).where(has_match)
        result["similarity"] = similarity(found.best_distances)
        flags = zip(input_flags(retrieval, cases), match_flags(retrieval, cases, found, checked), strict=True)
        result["flags"] = [" ".join(own + matched) for own, matched in flags]
        return result

    def outliers(self, progress: Progress = quiet) -> pd.DataFrame:
        """A row for each stored case, oddest first, with the cells that make it odd."""
        return Outliers(self.retrieval, progress).table

    def resembling(self, examples: Any, emphasise: bool = True, progress: Progress = quiet) -> pd.DataFrame:
        """The other rows, ranked by likeness to these index labels or to a table of cases."""
        return Resemblance(self.retrieval, examples, emphasise, progress).table

    def in_common(self, examples: Any) -> pd.DataFrame:
        """What most of the examples have, and far fewer of the other rows."""
        return Resemblance(self.retrieval, examples).in_common

    def blank_rows(self, new: Any = None) -> Bools:
        """Which stored or new rows give nothing to compare: every column with a weight is blank."""
        table = self.retrieval.table
        rows = table if new is None else table.conform(new)
        return all_blank(rows.values, self.retrieval.distance.weights > 0)

    def explain(self, case: Any, listed: int = 1, outcome: Any = None) -> Explanation:
        """One case's matches, column by column, with the vote or the adjustments. `outcome` is the class to follow."""
        return explain(*self.retrieval.asking(case), listed, outcome)

    def validate(self, *, progress: Progress = quiet, groups: Any = None, order: Any = None) -> Validation:
        """How these settings do on held-out rows. Learned ones get no credit for having been chosen."""
        model = self._held_out_by(groups, order)
        if model._validation is None and model.tuning_:
            model._validation = validate_learning(model.retrieval, model.tuning_, progress)
        model._validation = model._validation or leave_one_out.validate(model.retrieval, progress)
        return model._validation

    def validate_on(self, holdout: Holdout, progress: Progress = quiet) -> Validation:
        base = CaseBase(holdout.table, holdout.target, holdout)
        settings = replace(self.settings, k=min(self.k, len(holdout.table)))
        if not self.tuning_:
            worth = self._retrieval.worth if self._retrieval and self._retrieval.is_learned else None
            # A slider moved to zero after learning leaves its column in the fit.
            is_alike = worth and worth.holdout.table.names == holdout.table.names
            worth = base.worth(worth.used, stage(progress, 0, 0.8)) if worth and is_alike else None
            return self._with(base, settings, None, worth).validate(progress=stage(progress, 0.8 if worth else 0, 1))
        start = replace(self.tuning_.start, k=min(self.tuning_.start.k, len(holdout.table)))
        opening = self._with(base, start, None, None)
        if len(holdout.shuffled) < FEWEST_TO_LEARN:
            return opening.validate(progress=progress)
        return opening.learn(progress=stage(progress, 0, 0.5)).validate(progress=stage(progress, 0.5, 1))

    def error_by_k(
        self, most: int = 30, *, progress: Progress = quiet, groups: Any = None, order: Any = None
    ) -> pd.DataFrame:
        whole_number("most", most)
        return leave_one_out.error_by_k(self._held_out_by(groups, order).retrieval, most, progress)

    def warnings(self) -> list[str]:
        """Columns that give the target away or dominate the distance."""
        return leak_flags(self.retrieval) + self.dominance_warnings()

    def dominance_warnings(self) -> list[str]:
        return dominance_flags(self.retrieval)

    def weight_ranges(self, case: Any, progress: Progress = quiet) -> pd.DataFrame:
        return weight_ranges(*self.retrieval.asking(case), progress)

    def sweep(self, case: Any, column: Hashable, progress: Progress = quiet) -> pd.DataFrame:
        [at] = self._positions(column)
        return what_if.sweep(*self.retrieval.asking(case), at, progress)

    def closeness(self, case: Any) -> Closeness:
        """How the distance to the case's best match compares with stored rows' distances to their own."""
        return closeness(*self.retrieval.asking(case))

    def reach(
        self,
        case: Any,
        columns: Sequence[Hashable],
        *,
        progress: Progress = quiet,
        at_least: float | None = None,
        at_most: float | None = None,
        outcome: Any = None,
    ) -> Route:
        """The smallest realistic change to these columns of the case that gives it the wanted answer."""
        retrieval, values = self.retrieval.asking(case)
        goal = Goal.of(retrieval.target, at_least, at_most, outcome)
        movable = self._positions(*dict.fromkeys([columns] if isinstance(columns, str) else columns))
        if not movable:
            raise InputError("Choose at least one column that may change.")
        return reach(retrieval, values, movable, goal, progress)

    def decision_map(self, case: Any, x: Hashable, y: Hashable, progress: Progress = quiet) -> DecisionMap:
        across, up = self._positions(x, y)
        return what_if.decision_map(*self.retrieval.asking(case), across, up, progress)

    def neighbourhood(self, case: Any, x: Hashable, y: Hashable, radius: float) -> pd.DataFrame:
        across, up = self._positions(x, y)
        return what_if.neighbourhood(*self.retrieval.asking(case), across, up, radius)

    def _with(self, base: CaseBase, settings: Settings, tuning: Tuning | None, worth: Worth | None) -> Self:
        other = copy(self)
        other.settings = settings
        other.tuning_ = tuning
        other._retrieval = Retrieval(base, settings, worth)
        other._validation = None
        return other

    def _held_out_by(self, groups: Any, order: Any) -> Self:
        """With neither, rows are held out as they were when it was fitted."""
        return self if groups is None and order is None else self.with_holdout(groups=groups, order=order)

    def _positions(self, *names: Hashable) -> list[int]:
        return [self.retrieval.table.position(name, "The request") for name in names]
