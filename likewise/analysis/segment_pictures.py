"""Where the rows and centres of the groups go in a picture, at the end and at each step on the way."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.columns import Column, with_coordinates
from engine.compute import Array, Floats, Ints, Progress
from engine.kmeans import Axis, PrincipalPlane, Step, StepTable, centre_name
from likewise.analysis.group_names import NO_GROUP
from likewise.analysis.planes import positions
from likewise.analysis.segment_settings import STARTS
from likewise.analysis.segments import SegmentResult
from likewise.analysis.settings import Choice, Whole

SHOWN_POINTS = 3000
PRINCIPAL = ""
_NEAR_A_POLE = 80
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
    centre_names: Sequence[str] = ()  # While the steps are watched.
    aspect: float | None = None  # On a map, how long a degree of latitude is drawn, in degrees of longitude.


class SegmentPictures:
    def __init__(self, result: SegmentResult) -> None:
        self._result = result
        choices = result.analysis.choices
        settings = result.settings
        names = [name for name in settings.columns.value if name not in settings.declared.kinds]
        places = [(str(east), str(north)) for north, east in settings.declared.places.values()]
        is_flat = 0 < len(names) == len(settings.columns.value) <= 2
        first = PRINCIPAL if not is_flat else places[0][0] if places else names[0]
        self.x = Choice(choices, ("view", "groups_x"), first, [PRINCIPAL, *names])
        other = dict(places).get(self.x.value) or next((name for name in names if name != self.x.value), self.x.value)
        self.y = Choice(choices, ("view", "groups_y"), other, names)
        self.is_map = (self.x.value, self.y.value) in places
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
        table = with_coordinates(model.prepared.table.take(rows))
        centres = with_coordinates(model.encoded_centres)
        labels = self._result.labels[rows]
        if self.x.value == PRINCIPAL:
            return self._on_principal_plane(labels, model.groups.centres, np.arange(model.k))
        across, up = table.names.index(self.x.value), table.names.index(self.y.value)
        return Scatter(
            x=positions(table.columns[across], table.values[across], seed=0),
            y=positions(table.columns[up], table.values[up], seed=1),
            groups=_or_nan(labels),
            row_numbers=table.index.to_numpy(),
            centres_x=positions(table.columns[across], centres.values[across]),
            centres_y=positions(table.columns[up], centres.values[up]),
            centre_groups=np.arange(model.k),
            columns=(table.columns[across], table.columns[up]),
            aspect=_map_aspect(table.values[up]) if self.is_map else None,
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
        axes = self._own_axes()

        def placed(centres: Floats) -> Floats:
            return np.array([axis.values(centres) for axis in axes]).T if axes else self.principal_plane.place(centres)

        paths: dict[int, list[Floats]] = {centre: [] for centre in now.numbers.tolist()}
        for step in steps:
            for centre, place in zip(step.numbers.tolist(), placed(step.centres), strict=True):
                paths.get(centre, []).append(place)
        gap = np.full(2, np.nan)
        trails = np.array([place for path in paths.values() for place in [*path, gap]]).T
        if axes:
            x, y = placed(now.centres).T
            shown = replace(self.scatter(), groups=_or_nan(now.labels), centres_x=x, centres_y=y)
        else:
            shown = self._on_principal_plane(now.labels, now.centres, now.numbers)
        names = list(map(centre_name, now.places))
        return replace(shown, centre_groups=now.numbers, centre_names=names, trails=trails)

    def _own_axes(self) -> list[Axis]:
        """Those of the page's picture, if a centre has a plain value along both at every step; otherwise none."""
        prepared = self._result.model.prepared
        plain = {
            title: axis for title, axis in prepared.space.axes(prepared.table.columns).items() if axis.column.is_amount
        }
        names = [self.x.value, self.y.value]
        return [plain[name] for name in names] if set(names) <= set(plain) and not prepared.points.on_sphere else []

    def _on_principal_plane(self, labels: Array, centres: Floats, centre_groups: Array) -> Scatter:
        plane = self.principal_plane
        x, y = plane.positions.T
        centres_x, centres_y = plane.place(centres).T
        row_numbers = self._result.model.prepared.table.index[self.sample].to_numpy()
        return Scatter(x, y, _or_nan(labels), row_numbers, centres_x, centres_y, centre_groups)


def _map_aspect(latitudes: Floats) -> float:
    middle = np.nan_to_num(np.fmin.reduce(latitudes) + np.fmax.reduce(latitudes)) / 2
    return float(1 / np.cos(np.radians(np.clip(middle, -_NEAR_A_POLE, _NEAR_A_POLE))))


def _or_nan(labels: Array) -> Floats:
    return np.where(labels == NO_GROUP, np.nan, labels)
