"""More like these: the stored rows ranked by their likeness to some examples."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from engine.columns import UNSEEN, Encoded, all_blank, content_order, find_column, row_digests
from engine.compute import TIE, Bools, Floats, Ints, Progress, chunks, quiet
from engine.errors import InputError
from engine.neighbors.common_ground import common_ground
from engine.neighbors.retrieval import Retrieval
from engine.neighbors.search import differences, similarity
from engine.words import listing, quoted

_SAMPLED_EXAMPLES = 40
_SAMPLED_ROWS = 150
_DOUBT = 2  # As many examples' worth of belief that a column is nothing special.
_LARGEST_RATIO = 4
_MOST_CONSULTED = 10
_AFFORDABLE_PAIRS = 30_000_000
_FEWEST_USED = 50
_FEWEST_TO_CHECK = 4
_DISTANCES_AT_ONCE = 1_000_000


class Resemblance:
    """`examples` are index labels of stored rows, or a table of other cases.

    With `emphasise`, a column counts for more where the examples agree in it.
    """

    def __init__(self, retrieval: Retrieval, examples: Any, emphasise: bool = True, progress: Progress = quiet) -> None:
        self._stored = retrieval.table
        self._asked = retrieval
        self._emphasises = emphasise
        self.examples, is_example = _examples(self._stored, examples)
        is_given = ~np.isnan(self.examples.values).all(axis=1)
        self._weights = retrieval.distance.weights * is_given
        if not self._weights.any():
            raise InputError("The examples are blank in every column that has a weight; choose others.")
        shuffled = content_order(self.examples.values)
        usable = shuffled[~all_blank(self.examples.values, self._weights > 0)[shuffled]]
        if emphasise and len(usable) > 1:
            emphasised = self._weights * self._emphasis(retrieval.about(self.examples), self.examples.take(usable))
            self._weights = emphasised * self._weights.sum() / emphasised.sum()
        settings = replace(retrieval.settings, weights=self.weights.to_dict(), adjust="none")
        used = np.sort(usable[: max(_FEWEST_USED, _AFFORDABLE_PAIRS // len(self._stored))])
        self.examples_used = len(used)  # Fewer than all where some are blank, or both they and the table are many.
        self._others = np.flatnonzero(~is_example)
        self._stored_examples = (
            np.flatnonzero(is_example)[usable] if is_example.sum() == len(self.examples) else usable[:0]
        )
        self._weighted = retrieval.under(settings).about(self.examples)
        distances, nearest = self._measure(self._weighted, used, progress)
        self.rows = self._others[
            np.argsort(distances[self._others].round(12), kind="stable")
        ]  # Positions, most alike first.
        self.nearest = nearest[self.rows]  # Each one's nearest, among `examples`; -1 where a filter leaves none.
        self._distances = distances[self.rows]

    @property
    def weights(self) -> "pd.Series[float]":
        """Those that the ranking used."""
        return pd.Series(self._weights, pd.Index(self._stored.names, dtype=object))

    @cached_property
    def table(self) -> pd.DataFrame:
        labels = self._stored.index[self.rows]
        nearest = self.examples.index[self.nearest]
        has_example = self.nearest >= 0
        found = {
            "case": labels,
            "rank": pd.Series(self._distances.round(12)).rank(method="min").to_numpy(np.int64),
            "distance": self._distances,
            "similarity": similarity(self._distances),
            "example": nearest if has_example.all() else nearest.astype(object).where(has_example),
        }
        return pd.DataFrame(found, labels.set_names([None] * labels.nlevels))

    @cached_property
    def in_common(self) -> pd.DataFrame:
        return common_ground(self.examples, self._stored.take(self._others), self._weights > 0)

    def comparison(self, position: int) -> pd.DataFrame:
        """A stored row beside its nearest example: each column's `difference`, `weight` and `share`."""
        [example] = self.nearest[self.rows == position]
        case = self.examples.values[:, [example]].T
        query = self._weighted.distance.unweighted_query(case)
        plain = differences(self._stored.values, query, np.array([[position]]))[0, : case.shape[1], 0]
        is_known = ~np.isnan(case[0])
        weights = self._weights * is_known * self._weights.sum() / self._weights[is_known].sum()
        columns = self.examples.columns
        found = {
            "column": self._stored.names,
            "row": [
                column.value(value) for column, value in zip(columns, self._stored.values[:, position], strict=True)
            ],
            "example": [column.value(value) for column, value in zip(columns, case[0], strict=True)],
        }
        return pd.DataFrame(found, dtype=object).assign(difference=plain, weight=weights, share=plain * weights)

    def held_out_place(self, progress: Progress = quiet) -> float | None:
        """How far down the list, from 0 to 1, half of the examples typically come when only the others are given.

        Chance gives 0.5. None for fewer than four stored rows.
        """
        if len(self._stored_examples) < _FEWEST_TO_CHECK or not len(self._others):
            return None
        hidden = self._stored_examples[::2]
        is_given = np.isin(np.arange(len(self._stored)), self._stored_examples[1::2])
        half = Resemblance(self._asked, is_given, self._emphasises, progress)
        others = half._distances[np.isin(half.rows, self._others)].round(12)
        own = half._distances[np.isin(half.rows, hidden)].round(12)
        ahead = (np.searchsorted(others, own) + np.searchsorted(others, own, "right")) / 2
        return float(np.median(ahead) / len(others))

    def _emphasis(self, retrieval: Retrieval, examples: Encoded) -> Floats:
        """For each column, the square of how many times farther the examples are from other rows than each other."""
        rows = self._stored.take(content_order(self._stored.values)[:_SAMPLED_ROWS])
        # Categories that the table lacks share one code, which is no sign that they are the same.
        known = np.where(
            examples.which(lambda column: column.has_levels)[:, None] & (examples.values == UNSEEN),
            np.nan,
            examples.values,
        )
        sampled = known[:, :_SAMPLED_EXAMPLES]
        mine, theirs = np.indices((sampled.shape[1], len(rows))).reshape(2, -1)
        from_rows, variances = _moments(retrieval, sampled[:, mine], rows.values[:, theirs])
        one, other = np.triu_indices(sampled.shape[1], 1)
        from_each_other, _ = _moments(retrieval, sampled[:, one], sampled[:, other])
        evidence = np.maximum(np.count_nonzero(~np.isnan(known), axis=1) - 1, 0)
        # Where nearly all rows agree, it takes many examples to show that their agreement is more than luck.
        doubt = _DOUBT * np.maximum(variances / np.where(from_rows > 0, from_rows**2, 1), 1)
        believed = (evidence * from_each_other + doubt * from_rows) / (evidence + doubt)
        ratios = np.divide(from_rows, believed, out=np.ones(len(believed)), where=believed > 0)
        return np.asarray(ratios.clip(1 / _LARGEST_RATIO, _LARGEST_RATIO) ** 2)

    def _measure(self, retrieval: Retrieval, examples: Ints, progress: Progress) -> tuple[Floats, Ints]:
        """Each stored row's distance from these of the examples, and its nearest."""
        count = len(self._stored)
        closest = np.full((min(len(examples), _MOST_CONSULTED), count), np.inf)
        nearest = np.full(count, -1)
        for part in chunks(len(examples), 1 + _DISTANCES_AT_ONCE // count):
            distances = _distances(retrieval, self.examples.values[:, examples[part]].T)
            for example, own in zip(examples[part], distances, strict=True):
                nearest[own < closest[0]] = example
                _insert(own, closest)
            progress(part.stop / len(examples))
        # The nearest example leads a harmonic mean: a copy of one is at 0, and a row between two is far from both.
        with np.errstate(divide="ignore"):
            means = np.isfinite(closest).sum(axis=0).clip(min=1) / (1 / closest).sum(axis=0)
        return _with_ties(means), nearest


def _distances(retrieval: Retrieval, cases: Floats) -> Floats:
    """[case, stored row], and infinite where a filter rules the row out."""
    distance = retrieval.distance
    distances = retrieval.base.index.all_distances(distance, cases)
    if retrieval.settings.missing == "skip":
        return distances
    # The search leaves a case's blanks out, which would make the example with most blanks the nearest to every row.
    shortfalls = distance.weights.sum() / (~np.isnan(cases) @ distance.weights)
    return np.asarray(distances * (np.sqrt(shortfalls) if distance.squared else shortfalls)[:, None])


def _insert(distances: Floats, closest: Floats) -> None:
    """Into [place, stored row], which is in order for each row. `distances` is left with those that drop out."""
    for held in closest:
        lesser = np.minimum(held, distances)
        np.maximum(held, distances, out=distances)
        held[:] = lesser


def _with_ties(distances: Floats) -> Floats:
    """Those that only rounding tells apart all become the least of them."""
    order = np.argsort(distances)
    ordered = distances[order]
    leads = np.append(True, ordered[1:] > ordered[:-1] * (1 + TIE))
    tied = np.empty_like(distances)
    tied[order] = ordered[leads][leads.cumsum() - 1]
    return tied


def _moments(retrieval: Retrieval, cases: Floats, partners: Floats) -> tuple[Floats, Floats]:
    """For each column of [column, pair], the mean and variance of the plain differences where neither is blank."""
    query = retrieval.distance.paired_query(cases.T, partners.T, weighted=False)._replace(squared=False)
    found = differences(np.ascontiguousarray(partners), query, np.arange(partners.shape[1])[:, None])[:, :, 0].T
    is_known = ~np.isnan(cases + partners)
    counts = np.maximum(is_known.sum(axis=1), 1)
    means = found.sum(axis=1, where=is_known) / counts
    return means, (found**2).sum(axis=1, where=is_known) / counts - means**2


def _examples(stored: Encoded, given: Any) -> tuple[Encoded, Bools]:
    """The examples in the stored table's terms, and which stored rows they are."""
    if isinstance(given, pd.DataFrame | Mapping):
        examples = _conformed(stored, given)
        is_example = (
            _stored_copies(stored, examples) if isinstance(given, pd.DataFrame) else np.zeros(len(stored), bool)
        )
    else:
        is_example = _named_rows(stored.index, given)
        examples = stored.take(np.flatnonzero(is_example))
    if not len(examples):
        raise InputError("There are no examples; choose at least one row.")
    return examples, is_example


def _conformed(stored: Encoded, given: Any) -> Encoded:
    """A column that the examples lack is blank."""
    spare = list(given)
    lacking = [name for name in stored.sources if find_column(name, spare) is None]
    if len(lacking) == len(stored.sources):
        raise InputError(f"The examples have none of the table's columns, such as {quoted(lacking[0])}; add some.")
    whole = given.copy() if isinstance(given, pd.DataFrame) else dict(given)
    for name in lacking:
        whole[name] = np.nan
    return stored.conform(whole)


def _stored_copies(stored: Encoded, examples: Encoded) -> Bools:
    """Which stored rows were given whole under their own labels, as in `X.loc[best]`."""
    is_copy = np.zeros(len(stored), bool)
    if stored.index.is_unique and stored.index.nlevels == examples.index.nlevels:
        rows = stored.index.get_indexer(examples.index)
        is_copy[rows[(rows >= 0) & (row_digests(stored.values[:, rows]) == row_digests(examples.values))]] = True
    return is_copy


def _named_rows(index: "pd.Index[Any]", labels: Any) -> Bools:
    is_one = isinstance(labels, str) or (isinstance(labels, tuple) and index.nlevels > 1)
    wanted = list(labels) if isinstance(labels, Iterable) and not is_one else [labels]
    if len(wanted) == len(index) and all(isinstance(each, bool | np.bool_) for each in wanted):
        return np.array(wanted, bool)
    if not all(map(pd.api.types.is_hashable, wanted)):
        raise InputError("examples takes index labels of stored rows, or a DataFrame of other cases.")
    if unknown := [quoted(str(label)) for label in wanted if label not in index]:
        raise InputError(f"The table has no row labelled {listing(unknown, 'or')}; give labels from its index.")
    return np.asarray(index.isin(wanted))
