"""Answers for new cases away from any page: what a page's download holds, and the same for a file of any length."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import IO, Any

from engine.compute import Progress, stage
from engine.errors import one_of
from engine.files import Limits, OnlyWholeError, Sheet, read_cells, read_parts, write_csv
from engine.prepare import together, witnesses
from likewise.analysis.neighbors import NeighborResult
from likewise.analysis.opening import sheet_of_cases
from likewise.analysis.questions import Question, classify_job
from likewise.analysis.ranking import Ranking
from likewise.analysis.segments import SegmentResult
from likewise.analysis.state import Analysis
from likewise.analysis.tables import CasesFile
from likewise.analysis.tree import TreeResult

Result = NeighborResult | SegmentResult | TreeResult

RANK = Question.RANK.value
# By the page's address; the ranked list is Classify's other job.
METHODS: dict[str, Callable[[Analysis], Result]] = {
    "similar_cases": partial(NeighborResult, page="similar_cases"),
    "classify": partial(NeighborResult, page="classify"),
    RANK: partial(NeighborResult, page="classify"),
    "segments": SegmentResult,
    "tree": TreeResult,
}
# Nobody shares this machine's memory, so only a column of text that Arrow could not hold is too much.
OWN_LIMITS = Limits(file_mb=2000, rows=100_000_000, cells=2_000_000_000)
_FIRST_READING = 0.25  # Of the work.


def method_last_seen(analysis: Analysis) -> str:
    page = next((page for page in reversed(analysis.pages_seen) if page in METHODS), "similar_cases")
    return RANK if page == "classify" and classify_job(analysis).value == RANK else page


@dataclass
class Tally:
    """What a person should know of a scored file."""

    rows: int = 0
    unread: int = 0  # Cases with a cell that could not be read, which have a flag and no answer.
    notes: list[str] = field(default_factory=list)

    def add_notes(self, notes: list[str]) -> None:
        self.notes += [note for note in notes if note not in self.notes]


class Scoring:
    """It takes the analysis's file of new cases for its own."""

    def __init__(self, analysis: Analysis, method: str, options: Mapping[str, Any]) -> None:
        """`options` say how a file is read, as they do for an upload."""
        one_of("method", method, METHODS)
        self._analysis = analysis
        self._method = method
        self._layout = {name: value for name, value in options.items() if name != "date_order"}
        self._date_order = options.get("date_order")
        self.tally = Tally()
        self._result().case.source.set("file")

    def of_sheet(self, cases: Sheet) -> Sheet:
        result = self._taken(cases)
        if isinstance(result, NeighborResult) and self._method == RANK:
            scored = Ranking(result).whole()
        else:
            scored = result.case.uploaded.with_answers(result.answers())
        self.tally.rows = len(scored.frame)
        self.tally.unread = len(result.case.uploaded.unread())
        return scored

    def of_file(self, source: Any) -> Sheet:
        table = read_cells(source, limits=OWN_LIMITS, **self._layout)
        self.tally.add_notes(table.notes)
        return self.of_sheet(sheet_of_cases(table, self._date_order))

    def write_csv(self, source: Path, file: IO[bytes], progress: Progress) -> None:
        try:
            deciding = self._witnesses(source, stage(progress, 0, _FIRST_READING))
        except OnlyWholeError:
            write_csv(self.of_file(source), file)
        else:
            self._write_in_parts(source, deciding, file, stage(progress, _FIRST_READING, 1))

    def _witnesses(self, source: Path, progress: Progress) -> Sheet:
        """The rows that decide how the file is read, under the conventions that they prove."""
        if self._method == RANK:
            raise OnlyWholeError
        stored = self._analysis.version.sheet
        parts = self._parts(source, progress)
        first, notes = next(parts)
        if self._result().case.uploaded.is_summarised(first):
            raise OnlyWholeError
        found = witnesses(first, stored)
        for part, later_notes in parts:
            found = witnesses(together(found, part), stored)
            notes += later_notes
        self.tally.add_notes(notes)
        file = self._taken(together(found, first)).case.file
        assert file is not None
        return replace(found, conventions=file.sheet.conventions)

    def _write_in_parts(self, source: Path, deciding: Sheet, file: IO[bytes], progress: Progress) -> None:
        for part, _ in self._parts(source, progress):
            cases = replace(together(deciding, part), conventions=deciding.conventions)
            self._analysis.cases_file = CasesFile(cases)
            result = self._result()
            own = part.frame.index
            write_csv(
                result.case.uploaded.with_answers(result.answers()),
                file,
                cases.frame.index.slice_indexer(own[0], own[-1]),
            )
            self.tally.rows += len(own)
            self.tally.unread += len(own.intersection(result.case.uploaded.unread()))

    def _parts(self, source: Path, progress: Progress) -> Iterator[tuple[Sheet, list[str]]]:
        """Each with its rows numbered as in the whole file, and the notes on its layout."""
        rows = 0
        for table, share in read_parts(source, limits=OWN_LIMITS, **self._layout):
            if len(table.frame):
                yield sheet_of_cases(table, self._date_order).numbered(first=rows + 1), table.notes
            rows += len(table.frame)
            progress(share)

    def _taken(self, cases: Sheet) -> Result:
        """The method's result, once these cases have been taken as an upload is."""
        self._result().case.uploaded.take(cases, "new cases", [], admit=lambda file: None)
        result = self._result()
        self.tally.add_notes(result.case.uploaded.notes)
        return result

    def _result(self) -> Result:
        return METHODS[self._method](self._analysis)
