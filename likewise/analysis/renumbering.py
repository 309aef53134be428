"""Rows are numbered from 1 after the steps, so whatever names rows by number has to follow them."""

import numpy as np

from likewise.analysis.history import History
from likewise.analysis.segments import carry_group_names
from likewise.analysis.state import Analysis
from likewise.analysis.tables import Version

_PICKED_ROW = ("new_case", "row")
_CHANGES_TO_IT = ("new_case", "changes")
ROW_CHOICES = (_PICKED_ROW, _CHANGES_TO_IT)  # They mean nothing for another file.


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
    picked = analysis.choices.pop(_PICKED_ROW, None)
    if type(picked) is int and 0 < picked <= len(numbers) and numbers[picked - 1]:
        analysis.choices[_PICKED_ROW] = int(numbers[picked - 1])
    else:
        analysis.forget_section(_CHANGES_TO_IT)
