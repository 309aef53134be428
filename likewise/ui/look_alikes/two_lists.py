"""Which row of a second list goes with each row of the table?"""

from functools import partial
from typing import Any

import streamlit as st

from engine.errors import InputError
from engine.files import to_parquet
from engine.words import counted, listing, quoted
from likewise.analysis import Analysis, Fact, Facts, Upload, read_second_table
from likewise.analysis.look_alikes.two_lists import ListResult, keep_second_list, second_list
from likewise.ui import session, uploads
from likewise.ui.blocks import Blocks, Fold, Interactive, Text
from likewise.ui.controls import Control, Multiple, Toggle, button, fold, in_batches
from likewise.ui.look_alikes import weighing
from likewise.ui.look_alikes.pair_story import OfPairs
from likewise.ui.look_alikes.story import LookAlikes
from likewise.ui.python_tab import call
from likewise.ui.story import Program, Views
from likewise.ui.tables import first_rows
from likewise.ui.text import markdown

_ONE_TO_ONE = (
    "No row of the second list is given twice. Rows that are left for each other then have fewer rivals, "
    "and need a lower score."
)
_BOX = "second list"


class AwaitSecondList(LookAlikes):
    """Until there is a second list."""

    def draw_controls(self) -> None:
        st.caption("The settings appear once there is a second list.")

    def facts(self) -> Facts:
        return {}

    def question(self) -> str:
        return f"Which list should {self.analysis.name} be matched with?"

    def answer(self) -> str:
        return f"Upload the list to match with {self.analysis.name}"

    def lead(self) -> Blocks:
        yield Text("Each row gets its best partner there, or none. The columns need not have the same names.")

    def sureness(self) -> str:
        return ""

    def picture(self) -> Blocks:
        yield Interactive(partial(_upload_box, self.analysis, "The second list (CSV, Excel, ods or Parquet)"))
        yield Interactive(partial(uploads.explain_refusal, _BOX))

    def workings(self) -> Views:
        return {}

    def reported(self) -> Views:
        return {}

    def program(self) -> Program:
        raise InputError("There is no second list yet; upload one.")


class MatchTwoLists(OfPairs):
    result: ListResult
    sides = ("row", "second list's row")

    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis)
        second = second_list(analysis)
        if second is None:
            raise InputError("There is no second list yet; upload one.")
        self.result = ListResult(analysis, second)

    def own_controls(self) -> list[Control[Any]]:
        return [Toggle(self.result.one_to_one, "One to one", help=_ONE_TO_ONE)]

    def draw_own_controls(self) -> None:
        self.own_controls()[0].draw()
        if opened := fold(self.analysis, "Pair the columns"):
            with opened:
                st.caption("For each of your columns, the second list's. Several are joined, as two parts of a name.")
                pickers = [Multiple(partners, name) for name, partners in self.result.partners.items()]
                for picker in in_batches(self.analysis, "paired columns", pickers):
                    picker.draw()
        if opened := fold(self.analysis, "The second list"):
            with opened:
                self._second_list()

    def facts(self) -> Facts:
        second = Fact("Second list", self.result.second.name)
        return {"two_lists.second": second, "two_lists.columns": Fact("Columns", self._pairing(30))} | super().facts()

    def question(self) -> str:
        return f"Which row of {self.result.second.name} goes with each row of {self.analysis.name}?"

    def answer(self) -> str:
        matched = len(self.result.matches)
        name = self.result.second.name
        if not matched:
            return f"No row has a match in {name}{self.at_the_cutoff()}"
        rows = counted(len(self.analysis.frame), "row")
        return f"{matched:,} of {rows} {'has' if matched == 1 else 'have'} a match in {name}{self.at_the_cutoff()}"

    def warnings(self) -> Blocks:
        yield Interactive(partial(uploads.explain_refusal, _BOX))

    def lead(self) -> Blocks:
        result = self.result
        ours, theirs = (len(sheet.frame) for sheet in result.left_over())
        sentences = [
            f"Left over: {counted(ours, 'row')} here, and {theirs:,} of the second list's {len(result.right.frame):,}."
        ]
        if shared := result.shared_partners:
            sentences.append(
                f"{counted(shared, 'row there is', 'rows there are')} the partner of more than one row here."
            )
        yield Text(" ".join(sentences))
        yield Text(f"Compared: {self._pairing(8)}.", "note")
        yield from self.set_aside()

    def workings(self) -> Views:
        return {
            "Download the join": self._joined,
            "See what is left over": self._left_over,
            "See how it weighs": partial(weighing.how_it_weighs, self.result),
        }

    def program(self) -> Program:
        result = self.result
        settings = {"one_to_one": result.one_to_one.value, "columns": result.pairing} | result.keywords
        lines = [
            "second = read_table('second.parquet').frame",
            "second.index += 1",
            f"pairs = {call('link', 'table', 'second', **settings)}",
            "print(pairs[pairs['is_match']])",
        ]
        return Program(["link"], lines, files={"second.parquet": partial(to_parquet, result.right.frame)})

    def _pairing(self, most: int) -> str:
        pairs = ((quoted(each.name), quoted(" + ".join(map(str, each.right)))) for each in self.result.compared)
        return listing((ours if ours == theirs else f"{ours} with {theirs}" for ours, theirs in pairs), most=most)

    def _second_list(self) -> None:
        second = self.result.second
        rows, columns = second.sheet.frame.shape
        st.markdown(markdown(f"{second.name}: {counted(rows, 'row')} and {counted(columns, 'column')}."))
        for note in second.notes:
            st.caption(markdown(note))
        _upload_box(self.analysis, "Use another list")
        button("Remove the second list", partial(keep_second_list, self.analysis, None), type="tertiary")

    def _joined(self) -> Blocks:
        yield Text("Every row of your table, beside its partner's cells as they were typed.")
        yield first_rows("joined lists", self.result.joined())
        yield Fold("List the pairs", partial(self.listed, "pairs", self.result.matches))

    def _left_over(self) -> Blocks:
        names = (self.analysis.name, self.result.second.name)
        for name, side, sheet in zip(names, ("first", "second"), self.result.left_over(), strict=True):
            yield Text(f"Only in {name}: {counted(len(sheet.frame), 'row')}", "heading")
            if len(sheet.frame):
                yield first_rows(f"left over in the {side} list", sheet)


def _upload_box(analysis: Analysis, label: str) -> None:
    def accept(upload: Upload) -> None:
        table = read_second_table(upload, session.limits())
        session.admit(table)
        keep_second_list(analysis, table)

    if uploads.upload_box(_BOX, label, accept, pasting=True):
        st.rerun()
