"""What a form can offer for a step, going by the table that the step would be given."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import pandas as pd

from engine.columns import Column, column_class, kind_of, suggest_declared
from engine.files import Sheet
from engine.prepare import (
    FUNCTIONS,
    MEASURES,
    RFM,
    ROWS,
    Pivot,
    measure_title,
    read_cell,
    reference,
    suggest_keys,
    suggest_pivot,
    suggest_rfm,
)
from engine.words import exact
from likewise.analysis.case_cells import plain, written
from likewise.analysis.state import Analysis
from likewise.analysis.tables import SecondTable

T = TypeVar("T")

_MOST_VALUES = 300


@dataclass(frozen=True, eq=False)
class StepOptions:
    analysis: Analysis
    at: int  # The step's position.

    @property
    def sheet(self) -> Sheet:
        version = self.analysis.version
        return version.stages[self.at].given if self.at < len(version.stages) else version.sheet

    @property
    def names(self) -> list[str]:
        return [str(name) for name in self.sheet.frame.columns]

    @property
    def numbers(self) -> list[str]:
        return [name for name in self.names if self.traits(name).is_amount]

    @property
    def dates(self) -> list[str]:
        return [name for name in self.names if self.traits(name).is_time]

    def traits(self, name: str) -> type[Column]:
        return column_class(kind_of(self.sheet.frame[name]))

    def values(self, name: str) -> list[str]:
        """The commonest, in the column's order."""

        def find(frame: pd.DataFrame) -> list[str]:
            counts = frame[name].value_counts().iloc[:_MOST_VALUES]
            return [exact(value) for value in counts.index.sort_values()]

        return self._kept(f"values of {name}", find)

    def ends(self, name: str) -> tuple[str, str]:
        """The lowest and the highest, as they would be typed."""
        column = self.sheet.frame[name]
        return self.written(plain(column.min())), self.written(plain(column.max()))

    def middle(self, name: str) -> Any:
        return plain(round(self.sheet.frame[name].median(), 4))

    def written(self, value: Any) -> str:
        return written(value, self.sheet.conventions.decimal or ".")

    def read(self, name: str, text: str) -> Any:
        """What text typed for a column stands for; None if there is none."""
        return plain(read_cell(self.sheet, name, text))

    def measures(self) -> dict[Any, str]:
        """Each that suits its column, with its title."""
        traits = {name: self.traits(name) for name in self.names}
        pairs = [(how, name) for name in traits for how, measure in MEASURES.items() if measure.suits(traits[name])]
        return {measure: measure_title(measure) for measure in [ROWS, *pairs]}

    def references(self) -> list[str]:
        """The columns that a formula can read, as it writes them."""
        return [reference(name) for name in self.names if self.traits(name).is_measured]

    @staticmethod
    def functions() -> dict[str, str]:
        """An example of each, and what it gives."""
        return {function.example: function.meaning for function in FUNCTIONS.values()}

    def likely_keys(self, theirs: SecondTable) -> tuple[str, str]:
        """Ours and theirs."""
        return self._kept("keys", lambda frame: suggest_keys(frame, theirs.sheet.frame), theirs.serial)

    def likely_place(self) -> tuple[str, str] | None:
        pairs = self._kept("place", lambda frame: suggest_declared(frame[self.numbers])).places.values()
        return next(((str(latitude), str(longitude)) for latitude, longitude in pairs), None)

    def likely_pivot(self) -> Pivot | None:
        return self._kept("pivot", suggest_pivot)

    def likely_rfm(self) -> RFM | None:
        return self._kept("rfm", suggest_rfm)

    def _kept(self, task: str, work: Callable[[pd.DataFrame], T], subject: int = 0) -> T:
        key = (self.analysis.version.serial, self.at, subject)
        return self.analysis.results.quick(f"step options: {task}", key, lambda: work(self.sheet.frame))


def next_step_options(analysis: Analysis) -> StepOptions:
    """For a step at the end."""
    return StepOptions(analysis, len(analysis.version.stages))
