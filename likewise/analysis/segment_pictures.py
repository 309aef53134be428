"""Where the rows and centres of the groups go in a picture, at the end and at each step on the way."""

from dataclasses import dataclass, replace

import numpy as np

from engine.columns import Column
from engine.compute import Array, Floats, Ints, Progress
from engine.kmeans import PrincipalPlane, Step, StepTable
from likewise.analysis.group_names import NO_GROUP
from likewise.analysis.planes import positions
from likewise.analysis.segment_settings import STARTS
from likewise.analysis.segments import SegmentResult
from likewise.analysis.settings import Choice, Whole

SHOWN_POINTS = 3000
PRINCIPAL = ""
_ROWS_IN_A_STEP_TABLE = 50


@dataclass(frozen=True, eq=False)
class Scatter:
    x: Array
    y: Array
    groups: Floats  # NaN for none.
    row_numbers: Array
    centres_x: Array
    centres_y: Array
    centre_groups: Array
    columns: tuple[Column, Column] | None = None  # None for the principal components.
    trails: Floats | None = None  # [x or y, point]: where the centres have been, with a NaN between centres.


class SegmentPictures:
    def __init__(self, result: SegmentResult) -> None:
        self._result = result
        choices = result.analysis.choices
        settings = result.settings
        names = settings.columns.value
        self.x = Choice(choices, ("view", "groups_x"), names[0] if len(names) <= 2 else PRINCIPAL, [PRINCIPAL, *names])
        other = next((name for name in names if name != self.x.value), names[0])
        self.y = Choice(choices, ("view", "groups_y"), other, names)
        starts = [start for start in STARTS if start not in ("labels", "given") or start == settings.start.value]
        self.start = Choice(choices, ("view", "watched", settings.start.value), settings.start.value, starts)

    @property
    def sample(self) -> Ints:
        return np.sort(self._result.model.prepared.shuffled[:SHOWN_POINTS])

    @property
    def principal_plane(self) -> PrincipalPlane:
        result = self._result
        points = result.model.prepared.points
        return result.analysis.results.quick(
            "plane", result.space_key, lambda: PrincipalPlane(points.take(self.sample))
        )

    def scatter(self) -> Scatter:
        model = self._result.model
        rows = self.sample
        table = model.prepared.table
        labels = self._result.labels[rows]
        if self.x.value == PRINCIPAL:
            return self._on_principal_plane(labels, model.groups.centres, np.arange(model.k))
        across, up = table.names.index(self.x.value), table.names.index(self.y.value)
        return Scatter(
            x=positions(table.columns[across], table.values[across, rows], seed=0),
            y=positions(table.columns[up], table.values[up, rows], seed=1),
            groups=_or_nan(labels),
            row_numbers=table.index[rows].to_numpy(),
            centres_x=positions(table.columns[across], model.encoded_centres.values[across]),
            centres_y=positions(table.columns[up], model.encoded_centres.values[up]),
            centre_groups=np.arange(model.k),
            columns=(table.columns[across], table.columns[up]),
        )

    def steps(self, start: str) -> list[Step]:
        result = self._result

        def record(progress: Progress) -> list[Step]:
            return result.model.steps(
                self.sample, None if start == result.settings.start.value else start, progress=progress
            )

        return result.kept("steps", start, record)

    def step(self) -> Whole:
        return Whole(self._result.analysis.choices, ("view", "step"), 0, 0, len(self.steps(self.start.value)) - 1)

    def step_table(self, start: str, number: int) -> StepTable:
        prepared = self._result.model.prepared
        return StepTable(prepared.table, prepared.space, self.steps(start)[number], self.sample[:_ROWS_IN_A_STEP_TABLE])

    def step_tables(self) -> list[StepTable]:
        """Of the start that is in use."""
        start = self._result.settings.start.value
        return [self.step_table(start, number) for number in range(len(self.steps(start)))]

    def at_step(self, number: int) -> Scatter:
        steps = self.steps(self.start.value)[: number + 1]
        now = steps[-1]
        paths: dict[int, list[Floats]] = {centre: [] for centre in now.numbers.tolist()}
        for step in steps:
            for centre, place in zip(step.numbers.tolist(), self.principal_plane.place(step.centres), strict=True):
                paths.get(centre, []).append(place)
        gap = np.full(2, np.nan)
        trails = np.array([place for path in paths.values() for place in [*path, gap]]).T
        return replace(self._on_principal_plane(now.labels, now.centres, now.numbers), trails=trails)

    def _on_principal_plane(self, labels: Array, centres: Floats, centre_groups: Array) -> Scatter:
        plane = self.principal_plane
        x, y = plane.positions.T
        centres_x, centres_y = plane.place(centres).T
        row_numbers = self._result.model.prepared.table.index[self.sample].to_numpy()
        return Scatter(x, y, _or_nan(labels), row_numbers, centres_x, centres_y, centre_groups)


def _or_nan(labels: Array) -> Floats:
    return np.where(labels == NO_GROUP, np.nan, labels)
