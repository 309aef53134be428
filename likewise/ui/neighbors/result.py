"""One new case's result, worked out once for all the views of it."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import TypeVar

import pandas as pd

from engine.columns import Role, Target
from engine.compute import Floats, Progress
from engine.neighbors import Explanation, Neighbors, Validation
from engine.words import brief, exact
from likewise.ui.neighbors.options import NeighborOptions
from likewise.ui.waiting import remembered, with_progress

T = TypeVar("T")

_SHOWN_IN_FULL = 12  # A textbook's table lists every row, not just the k nearest.


class Result:
    def __init__(self, options: NeighborOptions) -> None:
        self.options, self.analysis, self.case = options, options.analysis, options.case

    @cached_property
    def model(self) -> Neighbors:
        return self.options.model()

    @property
    def target(self) -> Target:
        self.analysis.answers()
        return self.model.retrieval.target

    @cached_property
    def encoded_case(self) -> Floats:
        return self.model.retrieval.table.one_case(self.case.encoded())

    @cached_property
    def explanation(self) -> Explanation:
        listed = _SHOWN_IN_FULL if len(self.analysis.frame) <= _SHOWN_IN_FULL else 1
        return self.for_case("Searching", None, lambda _: self.model.explain(self.case.encoded(), listed))

    @cached_property
    def rows(self) -> pd.DataFrame:
        """The stored rows of the listed matches."""
        return self.analysis.frame.loc[self.explanation.matches.index]

    @property
    def answer_text(self) -> str:
        return (brief if self.options.estimates else exact)(self.explanation.answer)

    def row_name(self, row: int) -> str:
        labels = self.analysis.with_role(Role.LABEL)
        return f"row {row}" + (f" ({labels[0]} {exact(self.analysis.frame[labels[0]].loc[row])})" if labels else "")

    def validation(self) -> Validation:
        return with_progress("Checking against the stored rows", self.model.validate)

    def for_settings(self, label: str, key: Hashable, work: Callable[[Progress], T]) -> T:
        return remembered(self.analysis, label, (self.options.key, key), work)

    def for_case(self, label: str, key: Hashable, work: Callable[[Progress], T]) -> T:
        return self.for_settings(label, (self.case.key, key), work)
