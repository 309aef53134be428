"""Starting centres for k-means that the person types, or picks among the rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from engine.kmeans import centre_name
from engine.words import exact
from likewise.analysis.case_cells import plain
from likewise.analysis.new_case import NewCase
from likewise.analysis.settings import Choice, Records
from likewise.analysis.state import Analysis

Centre = dict[str, Any]  # By column, as the fields of a new case hold their values.

TYPED = 0  # In place of a row's number.
_ROWS_OFFERED = 300


class StartingCentres:
    """A picked row's values are copied, so a centre stays where it is when rows are filtered or edited."""

    def __init__(self, analysis: Analysis, columns: list[str], k: int) -> None:
        self._analysis = analysis
        self._columns = columns
        self._stored = Records(analysis.choices, ("segments", "centres"), [])
        self.names = [centre_name(place) for place in range(k)]

    @cached_property
    def rows(self) -> dict[int, Centre]:
        """Those that can be picked, by number."""
        first = self._analysis.frame[self._columns].iloc[:_ROWS_OFFERED].astype(object)
        cells = zip(first.index, first.to_numpy().tolist(), strict=True)
        return {row: dict(zip(self._columns, map(plain, own), strict=True)) for row, own in cells}

    @property
    def values(self) -> list[Centre]:
        """Whatever has not been given comes from the first row that is not yet a centre."""
        given = [self._usable(centre) for centre in self._stored.value[: len(self.names)]]
        centres: list[Centre] = []
        for place in range(len(self.names)):
            spare = next((row for row in self.rows.values() if row not in centres + given), self.rows[1])
            centres.append(spare | (given[place] if place < len(given) else {}))
        return centres

    def picks(self) -> list[Choice[int]]:
        """For each centre, the row that it lies on, or TYPED."""
        picks: list[Choice[int]] = []
        for place, centre in enumerate(self.values):
            row = next((row for row, own in self.rows.items() if own == centre), TYPED)
            offered = [*([TYPED] if row == TYPED else []), *self.rows]
            picks.append(_Pick({}, (*self._stored.path, str(place)), row, offered, self, place))
        return picks

    def texts(self) -> pd.DataFrame:
        """As they would be written in the person's file."""
        mark = self._case.decimal_mark

        def written(value: Any) -> str | None:
            return value if value is None or isinstance(value, str) else exact(value).replace(".", mark)

        cells = [{name: written(value) for name, value in centre.items()} for centre in self.values]
        return pd.DataFrame(cells, self.names, dtype="str")

    def type_in(self, edits: dict[int, dict[str, Any]]) -> None:
        """By a centre's place and then by column, the text that was typed."""
        self.move(
            {
                place: {name: self._case.read(name, text or "") for name, text in cells.items()}
                for place, cells in edits.items()
            }
        )

    def move(self, changes: dict[int, Centre]) -> None:
        moved = [centre | changes.get(place, {}) for place, centre in enumerate(self.values)]
        with self._analysis.change("moving a starting centre"):
            self._stored.set(moved + self._stored.value[len(moved) :])

    @property
    def _case(self) -> NewCase:
        return NewCase(self._analysis, self._analysis.version, self._columns)

    def _usable(self, centre: Centre) -> Centre:
        return {
            name: centre[name]
            for name in self._columns
            if name in centre and isinstance(centre[name], str | int | float | None)
        }


@dataclass(frozen=True, eq=False)
class _Pick(Choice[int]):
    centres: StartingCentres
    place: int

    def set(self, value: int) -> None:
        self.centres.move({self.place: self.centres.rows.get(value, {})})
