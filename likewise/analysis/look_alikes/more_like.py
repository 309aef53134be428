"""The rows ranked by their likeness to the examples."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from engine.compute import Ints, Progress
from engine.errors import InputError
from engine.files import Sheet
from engine.neighbors import Resemblance
from likewise.analysis.look_alikes.chosen_examples import ChosenExamples, Given
from likewise.analysis.look_alikes.compared import Compared
from likewise.analysis.look_alikes.question import MORE_LIKE
from likewise.analysis.row_names import RowNames
from likewise.analysis.settings import Choice, Switch
from likewise.analysis.state import Analysis

_MOST_OFFERED = 200


class MoreLikeResult:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.examples = ChosenExamples(analysis)
        self.compared = Compared(analysis, MORE_LIKE, self.examples.filtered_columns)
        self.emphasise = Switch(analysis.choices, (MORE_LIKE, "emphasise"), True)
        self.row_names = RowNames(analysis)

    @cached_property
    def given(self) -> Given:
        return self.examples.given(self.compared.names)

    @property
    def found(self) -> Resemblance:
        def rank(progress: Progress) -> Resemblance:
            examples = self.given.rows if self.given.cases is None else self.given.cases
            return Resemblance(self.compared.model.retrieval, examples, self.emphasise.value, progress)

        return self.analysis.results.long("resemblance", self._key, rank)

    @cached_property
    def ranked(self) -> pd.DataFrame:
        """Without the stored rows that a file names, which are examples themselves."""
        table = self.found.table.iloc[self._places]
        if table.empty:
            raise InputError("Every row is an example, so none is left to rank; choose fewer.")
        return table.assign(rank=table["rank"].rank(method="min").astype(int))

    def listed(self, rows: slice = slice(None)) -> Sheet:
        """The person's rows as typed, most alike first."""
        ranked = self.ranked.iloc[rows]
        added = {
            "rank": ranked["rank"],
            "row": ranked["case"],
            "similarity": ranked["similarity"].round(4),
            "nearest example": ranked["example"].map(self.example_names(ranked["example"].unique().tolist())),
        }
        own = self.analysis.version.sheet.take(ranked["case"].to_numpy() - 1)
        return own.beside(pd.DataFrame(added), before=True)

    def example_names(self, labels: list[int]) -> dict[int, str]:
        if self.given.cases is None or (file := self.examples.file) is None:
            return self.row_names.all_in_full(labels)
        naming = [name for name in self.row_names.columns if name in file.sheet.frame]
        texts = file.sheet.select(naming).take([label - 1 for label in labels]).texts().fillna("")
        names = (" ".join(cells).strip() for cells in texts.to_numpy().tolist())
        places = (f"row {label} of the file" for label in labels)
        return {label: f"{name} ({at})" if name else at for label, name, at in zip(labels, names, places, strict=True)}

    def example_rows(self) -> Sheet:
        if self.given.cases is None or (file := self.examples.file) is None:
            return self.analysis.version.sheet.take([row - 1 for row in self.given.rows])
        return file.sheet

    def held_out_place(self) -> float | None:
        return self.analysis.results.long("examples held out", self._key, self.found.held_out_place)

    def row_choice(self) -> Choice[int]:
        offered = self.ranked["case"].iloc[:_MOST_OFFERED].tolist()
        return Choice(self.analysis.choices, ("view", "alike_row"), offered[0], offered)

    def comparison(self, row: int) -> pd.DataFrame:
        compared = self.found.comparison(row - 1)
        if (cases := self.given.cases) is not None:  # The encoding has no word for a category that the table lacks.
            cells = cases.loc[self.ranked["example"].loc[row]].to_dict()
            compared["example"] = compared["example"].where(compared["example"].notna(), compared["column"].map(cells))
        return compared

    @property
    def _places(self) -> Ints:
        return np.flatnonzero(~np.isin(self.found.rows + 1, self.given.rows))

    @cached_property
    def _key(self) -> tuple[Any, ...]:
        return self.compared.key, self.examples.key, self.emphasise.value, len(self.given.rows)
