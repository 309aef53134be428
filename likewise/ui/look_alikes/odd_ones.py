"""Which rows are least like any other?"""

from functools import partial

import numpy as np
import pandas as pd

from engine.words import brief, counted, exact, listing
from likewise.analysis import Analysis, Facts
from likewise.analysis.look_alikes.odd_ones import OddResult
from likewise.ui import charts
from likewise.ui.blocks import Blocks, Chart, Controls, Table, Text, Whole
from likewise.ui.controls import Select
from likewise.ui.look_alikes.comparing import ComparedControls
from likewise.ui.look_alikes.story import LookAlikes
from likewise.ui.story import Program, Views
from likewise.ui.tables import SHOWN_ROWS, around

_FEWEST_TOLD = 3
_MOST_TOLD = 10
_MOST_HANDED_OVER = 6
_MOST_REPORTED = 40
_MOST_CHARTED = 100
_HOW = (
    "Each cell is held against its row's nearest neighbours, found by the other columns. Its surprise is how far it is "
    "from theirs, over how far such cells usually are: an ordinary cell scores about 1. A blank scores nothing, and a "
    "rare category alone very little. A row's oddness follows its most surprising cells."
)


class OddOnesOut(LookAlikes):
    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis)
        self.result = OddResult(analysis)
        self.controls = ComparedControls(analysis, self.result.compared)

    def draw_controls(self) -> None:
        self.controls.draw()

    def facts(self) -> Facts:
        return self.controls.facts()

    def question(self) -> str:
        return "Which rows are least like any other?"

    def answer(self) -> str:
        result = self.result
        oddest = result.row_names.name(result.found.table["case"].iloc[0])
        if result.standing_out > 1:
            return f"{result.standing_out:,} rows stand out; the oddest is {oddest}"
        if result.standing_out:
            return f"One row stands out: {oddest}"
        return f"No row stands out among {len(self.analysis.frame):,}"

    def lead(self) -> Blocks:
        result = self.result
        if not result.standing_out:
            yield Text("These are the least ordinary, but any table has a few such.")
            return
        yield Text(result.found.table["reason"].iloc[0])
        if result.standing_out > _FEWEST_TOLD:
            counts = [f"{name} ({count:,})" for name, count in result.odd_columns().items()]
            yield Text(f"The odd cells are in {listing(counts)}.", "note")

    def sureness(self) -> str:
        words = "An odd row is one to check: it may be a mistake, or true and unusual."
        if (sampled := self.result.found.reference_size) < len(self.analysis.frame):
            return f"{words} Every row is scored, against neighbours from a sample of {sampled:,}."
        return words

    def picture(self) -> Blocks:
        yield self._oddest(_MOST_TOLD)
        if self.result.standing_out > _MOST_TOLD:
            yield Text(f"The first {_MOST_TOLD} are shown; the download has all {self.result.standing_out:,}.", "note")

    def summary(self) -> Blocks:
        yield self._oddest(_MOST_HANDED_OVER)
        yield self._fall()

    def reported_picture(self) -> Blocks:
        yield self._oddest(_MOST_REPORTED)

    def workings(self) -> Views:
        return {"Look at a row": self._one_row, "List every row": self._every_row, "See how it scores": self._scoring}

    def reported(self) -> Views:
        return {"Look at a row": self._one_row, "See how it scores": self._scoring}

    def program(self) -> Program:
        lines = [self.controls.model_line(), "odd = model.outliers()", "print(odd[['oddness', 'reason']].head(10))"]
        return Program(["Neighbors"], lines)

    def _oddest(self, most: int) -> Table:
        """Those that stand out, or else a few."""
        result = self.result
        count = result.standing_out or _FEWEST_TOLD
        shown = result.oddest(min(count, most))
        whole = Whole(partial(result.listed, slice(count)), min(count, len(self.analysis.frame)))
        return Table("odd rows", shown.round({"oddness": 1}), whole=whole, wraps=True)

    def _one_row(self) -> Blocks:
        result = self.result
        choice = result.row_choice()
        row = choice.value
        yield Controls([Select(choice, "Row", result.row_names.all_in_full(list(choice.options)))], 320)
        cells = result.cells(row)
        shown = {
            "column": cells["column"],
            "surprise": cells["surprise"].round(1),
            result.row_names.name(row) + " has": cells["value"].map(exact),
            "its neighbours have": ["" if pd.isna(cell) else exact(cell) for cell in cells["neighbours"]],
            "its other cells suggest": [
                "" if pd.isna(cell) else brief(cell) for cell in cells["suggested"].where(cells["is_odd"])
            ],
        }
        table = pd.DataFrame(shown).loc[:, lambda frame: (frame != "").any()]
        yield Table(f"cells of row {row}", table, np.flatnonzero(cells["is_odd"]).tolist())
        yield Text("Beside its neighbours", "heading")
        yield Text(f"The rows most like it in everything but {cells['column'].iloc[0]}.", "note")
        rows = result.with_neighbours(row)
        whole = Whole(lambda: rows, len(rows.frame))
        yield Table(f"neighbours of row {row}", around({"row": rows.frame.index}, rows.texts()), [0], whole=whole)

    def _every_row(self) -> Blocks:
        rows = len(self.analysis.frame)
        shown = f" The first {SHOWN_ROWS} are shown; the download has all {rows:,}." if rows > SHOWN_ROWS else ""
        yield Text(f"Your table, oddest first.{shown}")
        first = self.result.listed(slice(SHOWN_ROWS)).texts()
        yield Table("rows by oddness", first, whole=Whole(self.result.listed, rows))

    def _scoring(self) -> Blocks:
        yield Text(_HOW)
        standing_out = counted(self.result.standing_out, "row does", "rows do")
        yield Text(f"A row stands out from an oddness of {self.result.found.threshold:.1f}, as {standing_out}.")
        yield self._fall()

    def _fall(self) -> Chart:
        oddness = self.result.found.table["oddness"].iloc[:_MOST_CHARTED]
        y_axis = charts.axis("oddness", type="log" if oddness.iloc[0] > 10 * oddness.iloc[-1] > 0 else "linear")
        places = range(1, len(oddness) + 1)
        figure = charts.lines(places, {"oddness": oddness}, charts.axis("place in the list"), y_axis, height=240)
        return Chart("How oddness falls down the list", figure)
