"""`KMeans`: groups in a table of mixed columns."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from engine.columns import Encoded, Target, content_order, encode, encode_target
from engine.compute import Array, Floats, Ints, Progress, quiet, stage
from engine.errors import InputError, fitted, one_of, whole_number
from engine.kmeans import choosing, starts
from engine.kmeans.fitting import STARTS, Groups, check_room, form_groups, random_starts
from engine.kmeans.lloyd import Points, group_centres, nearest_two, squared_distances
from engine.kmeans.scores import davies_bouldin, distances_from_squares, silhouettes
from engine.kmeans.space import Preparation, Space
from engine.words import counted, quoted


@dataclass(frozen=True, eq=False)
class Prepared:
    """A table placed in its space."""

    table: Encoded
    space: Space

    @property
    def points(self) -> Points:
        return self.space.points

    @cached_property
    def shuffled(self) -> Ints:
        return content_order(self.table.values)


class KMeans:
    def __init__(
        self,
        k: int = 3,
        metric: str = "euclidean",
        scale: str | Mapping[Any, str] = "standard",
        init: Any = "best",
        max_iter: int = 300,
        seed: int = 0,
        *,
        restarts: int | None = None,
        shares: bool | Sequence[Hashable] = False,
        log: bool | Sequence[Hashable] = False,
        weights: Mapping[Any, float] | None = None,
    ) -> None:
        whole_number("k", k)
        whole_number("max_iter", max_iter)
        whole_number("seed", seed, least=0)
        if restarts is not None:
            whole_number("restarts", restarts)
        if isinstance(init, str):
            one_of("init", init, STARTS)
        self.k, self.init, self.max_iter, self.seed, self.restarts = int(k), init, max_iter, seed, restarts
        self.preparation = Preparation(metric, scale, shares, log, {} if weights is None else weights)
        self._prepared: Prepared | None = None
        self._groups: Groups | None = None
        self._centres: Encoded | None = None

    def fit(self, X: Any, labels: Any = None, progress: Progress = quiet) -> Self:
        """`labels` is the column that `init="labels"` starts from; it may have blanks."""
        table = encode(X)
        prepared = Prepared(table, Space(table, self.preparation))
        check_room(prepared.points, self.k)
        beginnings = self.beginnings(prepared, self.init, labels, stage(progress, 0, 0.5))
        groups = form_groups(prepared.points, beginnings, self.max_iter, stage(progress, 0.5, 1))
        self._prepared, self._groups = prepared, groups
        self._centres = table.centres(groups.averaged_labels, self.k)
        return self

    def beginnings(self, prepared: Prepared, init: Any, labels: Any, progress: Progress = quiet) -> list[Floats]:
        points = prepared.points
        if not isinstance(init, str):
            if not isinstance(init, np.ndarray | pd.DataFrame | list | tuple):
                one_of("init", init, STARTS)
            given = prepared.table.conform(init)
            if len(given) != self.k:
                raise InputError(f"init has {counted(len(given), 'centre')} but k is {self.k}; make them agree.")
            return [prepared.space.place(given).coordinates(np.arange(self.k))]
        if init == "labels":
            target = _label_column(labels, points.rows)
            if len(target.classes) != self.k:
                held = counted(len(target.classes), "label")
                raise InputError(f"{quoted(target.name)} has {held} but k is {self.k}; make them agree.")
            rows = np.flatnonzero(target.known)
            return [group_centres(points, rows, target.values[rows].astype(np.int64), self.k)]
        if init in ("first", "spread"):
            return [(starts.first_rows if init == "first" else starts.evenly_spread)(points, self.k)]
        return random_starts(points, prepared.shuffled, self.k, init, self.restarts, self.seed, progress)

    @property
    def prepared(self) -> Prepared:
        return fitted(self._prepared)

    @property
    def groups(self) -> Groups:
        return fitted(self._groups)

    @property
    def labels_(self) -> Ints:
        return self.groups.labels

    @property
    def encoded_centres(self) -> Encoded:
        return fitted(self._centres)

    @property
    def centers_(self) -> pd.DataFrame:
        return self.encoded_centres.decoded()

    @property
    def inertia_(self) -> float:
        return self.prepared.points.inertia(self.groups.misses)

    @property
    def n_iter_(self) -> int:
        return self.groups.iterations

    def predict(self, new: Any) -> Ints:
        return nearest_two(self._placed(new)[1], self.groups.centres)[0].astype(np.int64)

    def distances(self, new: Any) -> pd.DataFrame:
        """A column for each group: how far each new row is from its centre, in scaled units."""
        rows, points = self._placed(new)
        return pd.DataFrame(
            distances_from_squares(points, squared_distances(points, self.groups.centres)).T, rows.index
        )

    def silhouettes(self, most_rows: int = choosing.SILHOUETTE_ROWS) -> "pd.Series[float]":
        """Each row's silhouette; on a larger table, those of a sample."""
        rows = np.sort(self.prepared.shuffled[:most_rows])
        return pd.Series(
            silhouettes(self.prepared.points.take(rows), self.labels_[rows]), self.prepared.table.index[rows]
        )

    def davies_bouldin(self) -> float:
        rows = self.prepared.shuffled[: 10 * choosing.SWEPT_ROWS]
        return davies_bouldin(self.prepared.points.take(rows), self.labels_[rows])

    def beats_noise(self) -> bool:
        """Whether these groups are more distinct than those that k-means cuts from patternless rows."""
        rows = choosing.affordable(self.prepared.points, self.prepared.shuffled, 1000)
        sample = self.prepared.points.take(rows)
        found = silhouettes(sample, self.labels_[rows]).mean()
        return choosing.beats_noise(found, choosing.noise_silhouette(sample, self.k), len(rows))

    def sweep(self, most: int = 10, progress: Progress = quiet) -> choosing.Sweep:
        """Scores for every k from 2 to `most`, with this model's preparation, and a suggested k."""
        whole_number("most", most, least=2)
        return choosing.sweep(self.prepared.points, self.prepared.shuffled, most, self.seed, progress)

    def stability(self, progress: Progress = quiet) -> float:
        return choosing.stability(self.prepared.points, self.prepared.shuffled, self.labels_, self.k, progress)

    def fill_labels(self, labels: Any, overwrite: bool = False) -> Array:
        """The labels with each blank, or with `overwrite` every one, set to its group's commonest."""
        target = _label_column(labels, len(self.labels_))
        usual = target.column.centres(target.values, self.labels_, self.k)[self.labels_]
        return target.decode(np.where(target.known & (not overwrite), target.values, usual))

    def _placed(self, new: Any) -> tuple[Encoded, Points]:
        rows = self.prepared.table.conform(new)
        return rows, self.prepared.space.place(rows)


def _label_column(labels: Any, rows: int) -> Target:
    if labels is None:
        raise InputError("This start needs a column of labels; choose one, as in fit(X, labels).")
    return encode_target(labels, rows, "classification")
