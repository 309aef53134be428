"""Rows are numbered from 1 after the steps, so whatever names rows by number has to follow them."""

from collections.abc import Mapping

import numpy as np

from likewise.analysis.history import History
from likewise.analysis.scenarios import SCENARIOS
from likewise.analysis.segments import carry_group_names
from likewise.analysis.settings import Records
from likewise.analysis.state import Analysis
from likewise.analysis.tables import Version

_PICKED_ROW = ("new_case", "row")
_CHANGES_TO_IT = ("new_case", "changes")


def put_version(analysis: Analysis, version: Version) -> None:
    before = analysis.copy(History())
    before.results = analysis.results
    analysis.version = version
    if not version.stages and not before.version.stages:
        return
    # Each old row's new number, or 0 where it has gone.
    numbers = version.row_ids.get_indexer(before.version.row_ids) + 1
    if np.array_equal(numbers, np.arange(len(numbers)) + 1):
        return
    carry_group_names(before, analysis)
    follow_rows(analysis, dict(enumerate(numbers.tolist(), 1)))


def follow_rows(analysis: Analysis, numbers: Mapping[int, int]) -> None:
    """`numbers` gives each old row's new number. One that has none has gone."""

    def now(row: object) -> int | None:
        return (numbers.get(row) or None) if type(row) is int else None

    choices = analysis.choices
    if picked := now(choices.pop(_PICKED_ROW, None)):
        choices[_PICKED_ROW] = picked
    else:
        analysis.forget_section(_CHANGES_TO_IT)
    scenarios = Records(choices, SCENARIOS, [])
    if scenarios.value:
        scenarios.set([each | {"row": now(each.get("row"))} for each in scenarios.value])
