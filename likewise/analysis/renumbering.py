"""Rows are numbered from 1 after the steps, so whatever names rows by number has to follow them."""

import numpy as np

from engine.compute import Ints
from likewise.analysis.history import History
from likewise.analysis.look_alikes.chosen_examples import NAMED_EXAMPLES
from likewise.analysis.scenarios import SCENARIOS
from likewise.analysis.segments import carry_group_names
from likewise.analysis.settings import Records, are_whole_numbers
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
    numbers = new_numbers(before.version, version)
    if np.array_equal(numbers, np.arange(len(numbers)) + 1):
        return
    carry_group_names(before, analysis)
    follow_rows(analysis, numbers)


def new_numbers(old: Version, new: Version) -> Ints:
    return new.row_ids.get_indexer(old.row_ids) + 1


def follow_rows(analysis: Analysis, numbers: Ints) -> None:
    """`numbers` gives each old row's new number, in order. One that has 0, or none, has gone."""

    def now(row: object) -> int | None:
        if type(row) is not int or not 0 < row <= len(numbers):
            return None
        return int(numbers[row - 1]) or None

    choices = analysis.choices
    if picked := now(choices.pop(_PICKED_ROW, None)):
        choices[_PICKED_ROW] = picked
    else:
        analysis.forget_section(_CHANGES_TO_IT)
    if are_whole_numbers(examples := choices.get(NAMED_EXAMPLES)):
        choices[NAMED_EXAMPLES] = list(filter(None, map(now, examples or ())))
    scenarios = Records(choices, SCENARIOS, [])
    if scenarios.value:
        scenarios.set([each | {"row": now(each.get("row"))} for each in scenarios.value])
