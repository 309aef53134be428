"""The rows least like any other, and the table in order of oddness."""

from collections import Counter

import pandas as pd

from engine.files import Sheet
from engine.neighbors import Outliers
from likewise.analysis.look_alikes.compared import Compared
from likewise.analysis.look_alikes.question import ODD_ONES
from likewise.analysis.row_names import RowNames
from likewise.analysis.settings import Choice
from likewise.analysis.state import Analysis

_MOST_OFFERED = 200


class OddResult:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.compared = Compared(analysis, ODD_ONES)
        self.row_names = RowNames(analysis)

    @property
    def found(self) -> Outliers:
        compared = self.compared
        return self.analysis.results.long(
            "odd rows", compared.key, lambda progress: Outliers(compared.model.retrieval, progress)
        )

    @property
    def standing_out(self) -> int:
        return int(self.found.table["stands_out"].sum())

    def oddest(self, most: int) -> pd.DataFrame:
        first = self.found.table.iloc[:most]
        names = self.row_names.all_in_full(first["case"].tolist())
        return pd.DataFrame(
            {"row": list(names.values()), "oddness": first["oddness"].array, "why": first["reason"].array}
        )

    def listed(self, rows: slice = slice(None)) -> Sheet:
        """The person's rows as typed, oddest first."""
        found = self.found.table.iloc[rows]
        added = {
            "row": found["case"],
            "oddness": found["oddness"].round(2),
            "stands out": found["stands_out"].map({True: "yes", False: "no"}),
            "why": found["reason"],
        }
        return self.analysis.version.sheet.take(self.found.order[rows]).beside(pd.DataFrame(added), before=True)

    def odd_columns(self) -> dict[str, int]:
        """How many of the rows that stand out each column makes odd, most first."""
        table = self.found.table
        named = Counter(str(name) for columns in table.loc[table["stands_out"], "columns"] for name in columns)
        return dict(named.most_common())

    def row_choice(self) -> Choice[int]:
        offered = self.found.table["case"].iloc[:_MOST_OFFERED].tolist()
        return Choice(self.analysis.choices, ("view", "odd_row"), offered[0], offered)

    def cells(self, row: int) -> pd.DataFrame:
        return self.found.cells(row - 1)

    def with_neighbours(self, row: int) -> Sheet:
        """The row, and then those that its most surprising cell was held against."""
        return self.analysis.version.sheet.take([row - 1, *self.found.neighbours(row - 1).tolist()])
