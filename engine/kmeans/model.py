"""`KMeans`: groups in a table of mixed columns."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd

from engine.columns import Declared, Encoded, Target, encode, encode_target, match_columns, with_coordinates
from engine.compute import Array, Bools, Floats, Ints, Progress, quiet, stage
from engine.errors import InputError, fitted, one_of, whole_number
from engine.kmeans import choosing_k, starts
from engine.kmeans.fitting import MAX_ITER, STARTS, Groups, best_start, check_room, form_groups, random_starts
from engine.kmeans.history import Start
from engine.kmeans.lloyd import nearest_two, squared_distances
from engine.kmeans.points import Points, group_centres
from engine.kmeans.prepared import Prepared
from engine.kmeans.scores import davies_bouldin, distances_from_squares, silhouettes
from engine.kmeans.space import Preparation, Space
from engine.kmeans.step_tables import StepTable
from engine.kmeans.steps import Step, replay
from engine.words import counted, quoted


class KMeans:
    def __init__(
        self,
        k: int = 3,
        metric: str = "euclidean",
        scale: str | Mapping[Any, str] = "standard",
        init: Any = "best",
        max_iter: int = MAX_ITER,
        seed: int = 0,
        *,
        restarts: int | None = None,
        shares: bool | Sequence[Hashable] = False,
        log: bool | Sequence[Hashable] = False,
        weights: Mapping[Any, float] | None = None,
        kinds: Mapping[Any, str] | None = None,
        places: Mapping[Any, Sequence[Hashable]] | None = None,
    ) -> None:
        whole_number("k", k)
        whole_number("max_iter", max_iter)
        whole_number("seed", seed, least=0)
        if restarts is not None:
            whole_number("restarts", restarts)
        if isinstance(init, str):
            one_of("init", init, STARTS)
        self.k = int(k)
        self.init = init
        self.max_iter = max_iter
        self.seed = seed
        self.restarts = restarts
        self.preparation = Preparation(metric, scale, shares, log, {} if weights is None else weights)
        self._declared = Declared.of(kinds, places)
        self._prepared: Prepared | None = None
        self._groups: Groups | None = None
        self._centres: Encoded | None = None

    def fit(self, X: Any, labels: Any = None, progress: Progress = quiet) -> Self:
        """`labels` is the column that `init="labels"` starts from; it may have blanks."""
        table = encode(X, self._declared)
        space = Space(table, self.preparation)
        prepared = Prepared(table, space, space.points)
        groups = prepared.with_every_row(self._form_groups(prepared, self.init, labels, progress))
        self._prepared = prepared
        self._groups = groups
        self._centres = prepared.centres(groups.averaged_labels, self.k)
        return self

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
        return with_coordinates(self.encoded_centres).decoded()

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
        squares = squared_distances(points, self.groups.centres)
        return pd.DataFrame(distances_from_squares(points, squares).T, rows.index)

    def blank_rows(self, new: Any = None) -> Bools:
        """Which stored or new rows give nothing to group by: every column that counts is blank, or has no share."""
        table = self.prepared.table
        return self.prepared.space.blank_rows(table if new is None else table.conform(new))

    def as_shares(self, new: Any = None) -> pd.DataFrame:
        """The stored or new rows, with the columns named by `shares` in percent of each row's total."""
        table = self.prepared.table
        space = self.prepared.space
        frame = with_coordinates(table).decoded() if new is None else match_columns(new, table.sources).copy()
        values = space.in_shares((table if new is None else table.conform(frame)).values)
        for at in np.flatnonzero(space.shared):
            frame[table.names[at]] = values[at]
        return frame

    def steps(self, rows: Ints, start: Any = None, labels: Any = None, progress: Progress = quiet) -> list[Step]:
        """The steps that led to these groups, or to those of another `start`, with labels for these positions."""
        points = self.prepared.core.points
        rows = np.searchsorted(self.prepared.forming, rows).clip(max=points.rows - 1)
        if start is None or (isinstance(start, str) and isinstance(self.init, str) and start == self.init):
            return replay(points, self.groups, rows, progress)
        groups = self._form_groups(self.prepared, start, labels, stage(progress, 0, 0.5))
        return replay(points, groups, rows, stage(progress, 0.5, 1))

    def step_tables(self, most_rows: int = 50) -> list[StepTable]:
        """Each step that led to these groups, with its centres and the first rows' distances from them."""
        whole_number("most_rows", most_rows)
        prepared = self.prepared
        rows = prepared.forming[:most_rows]
        return [StepTable(prepared.table, prepared.space, step, rows) for step in self.steps(rows)]

    def silhouettes(self, most_rows: int = choosing_k.SILHOUETTE_ROWS) -> "pd.Series[float]":
        """Each row's silhouette; on a larger table, those of a sample."""
        rows = np.sort(self.prepared.shuffled[:most_rows])
        found = silhouettes(self.prepared.points.take(rows), self.labels_[rows])
        return pd.Series(found, self.prepared.table.index[rows])

    def davies_bouldin(self) -> float:
        rows = self.prepared.shuffled[: 10 * choosing_k.SWEPT_ROWS]
        return davies_bouldin(self.prepared.points.take(rows), self.labels_[rows])

    def beats_noise(self) -> bool:
        """Whether these groups are more distinct than those that k-means cuts from patternless rows."""
        rows = choosing_k.affordable(self.prepared.points, self.prepared.shuffled, 1000)
        judge = choosing_k.Judge(self.prepared.table, self.prepared.space, rows)
        return judge(self.labels_[rows], self.k).is_real

    def sweep(self, most: int = 10, progress: Progress = quiet) -> choosing_k.Sweep:
        """Scores for every k from 2 to `most`, with this model's preparation, and a suggested k."""
        whole_number("most", most, least=2)
        prepared = self.prepared
        return choosing_k.sweep(prepared.table, prepared.space, prepared.shuffled, most, self.seed, progress)

    def opening_k(self, most: int) -> int:
        prepared = self.prepared
        return choosing_k.opening_k(prepared.table, prepared.space, prepared.shuffled, most, self.seed)

    def stability(self, progress: Progress = quiet) -> float:
        return choosing_k.stability(self.prepared.points, self.prepared.shuffled, self.labels_, self.k, progress)

    def fill_labels(self, labels: Any, overwrite: bool = False) -> Array:
        """The labels with each blank, or with `overwrite` every one, set to its group's commonest."""
        target = _label_column(labels, len(self.labels_))
        usual = target.column.centres(target.values, self.labels_, self.k)[self.labels_]
        return target.decode(np.where(target.known & (not overwrite), target.values, usual))

    def _form_groups(self, prepared: Prepared, init: Any, labels: Any, progress: Progress) -> Groups:
        """Of the core."""
        core = prepared.core
        check_room(core.points, self.k)
        if labels is not None and core is not prepared:
            labels = _label_column(labels, len(prepared.table)).take(prepared.forming)
        candidates = self._starts(core, init, labels, stage(progress, 0, 0.5))
        return form_groups(core.points, candidates, self.max_iter, stage(progress, 0.5, 1))

    def _starts(self, prepared: Prepared, init: Any, labels: Any, progress: Progress) -> list[Start]:
        points = prepared.points
        if isinstance(init, np.ndarray | pd.DataFrame | list | tuple):
            return [Start(self._given_centres(prepared, init))]
        one_of("init", init, STARTS)
        if init == "labels":
            return [Start(self._label_centres(points, labels))]
        if init == "first":
            return [Start(starts.first_rows(points, self.k))]
        if init == "spread":
            return [Start(starts.evenly_spread(points, self.k))]
        if init == "best":
            return [best_start(points, prepared.shuffled, self.k, self.restarts, self.seed, self.max_iter, progress)]
        return random_starts(points, prepared.shuffled, self.k, init, self.restarts, self.seed)

    def _given_centres(self, prepared: Prepared, centres: Any) -> Floats:
        given = prepared.table.conform(centres)
        if len(given) != self.k:
            raise InputError(f"init has {counted(len(given), 'centre')} but k is {self.k}; make them agree.")
        return prepared.space.place(given).coordinates(np.arange(self.k))

    def _label_centres(self, points: Points, labels: Any) -> Floats:
        target = _label_column(labels, points.rows)
        if len(target.classes) != self.k:
            held = counted(len(target.classes), "label")
            raise InputError(f"{quoted(target.name)} has {held} but k is {self.k}; make them agree.")
        rows = np.flatnonzero(target.known)
        return group_centres(points, rows, target.values[rows].astype(np.int64), self.k)

    def _placed(self, new: Any) -> tuple[Encoded, Points]:
        rows = self.prepared.table.conform(new)
        return rows, self.prepared.space.place(rows)


def _label_column(labels: Any, rows: int) -> Target:
    if labels is None:
        raise InputError("This start needs a column of labels; choose one, as in fit(X, labels).")
    if isinstance(labels, Target):
        return labels
    return encode_target(labels, rows, "classification")
