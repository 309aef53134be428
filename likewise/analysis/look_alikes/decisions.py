"""What a person has said of pairs of rows.

A decision is kept under its rows' lasting identities, so it holds through edits and steps, and rests while a filter
hides either row. When another file takes a table's place, its rows are found again by their cells.
"""

from collections.abc import Callable
from typing import Any

import pandas as pd

from engine.files import Sheet
from likewise.analysis.look_alikes.question import DUPLICATES, TWO_LISTS
from likewise.analysis.settings import Path, Records
from likewise.analysis.state import Analysis

Pair = tuple[int, int]  # Two rows' present numbers.
Record = dict[str, Any]  # The identities "left" and "right", and whether they are the "same".


class Decisions:
    def __init__(self, analysis: Analysis, question: str, right_ids: "pd.Index[Any]") -> None:
        self._analysis = analysis
        self._stored = _stored(analysis, question)
        self._ids = {"left": analysis.version.row_ids, "right": right_ids}
        self._is_one_list = question == DUPLICATES

    def given(self) -> dict[Pair, bool]:
        """Whether each decided pair is the same thing, in the order of deciding."""
        records = _sound(self._stored)
        numbers = (
            ids.get_indexer(pd.Index([record[side] for record in records], dtype=object)) + 1
            for side, ids in self._ids.items()
        )
        pairs = (self.in_order((int(left), int(right))) for left, right in zip(*numbers, strict=True))
        return {pair: record["same"] for pair, record in zip(pairs, records, strict=True) if self.is_a_pair(pair)}

    def is_a_pair(self, pair: Pair) -> bool:
        return all(pair) and not (self._is_one_list and pair[0] == pair[1])

    def in_order(self, pair: Pair) -> Pair:
        return (min(pair), max(pair)) if self._is_one_list else pair

    def decide(self, pair: Pair, same: bool | None) -> None:
        """None takes a decision back. A row that gets a partner in the second list gives up any earlier one."""
        left, right = (ids[[number - 1]].tolist()[0] for number, ids in zip(pair, self._ids.values(), strict=True))
        about = [(left, right), (right, left)] if self._is_one_list else [(left, right)]
        kept = [record for record in _sound(self._stored) if (record["left"], record["right"]) not in about]
        if same and not self._is_one_list:
            kept = [record for record in kept if not (record["same"] and record["left"] == left)]
        new = [] if same is None else [{"left": left, "right": right, "same": same}]

        with self._analysis.change("the decision"):
            self._stored.set([*kept, *new])


def place_in_review(question: str) -> Path:
    """The section of the choices that says which pair is in view."""
    return ("view", f"{question} pair")


def carry_decisions(old: Analysis, new: Analysis) -> None:
    """To a newer file of the same table. A summary's rows are known by their keys, which need no carrying."""
    for question in (DUPLICATES, TWO_LISTS):
        new.forget_section(place_in_review(question))
    if old.version.last_reshape is None:
        sheets = (old.version.unshaped.sheet, new.version.unshaped.sheet)
        _renumber(_stored(new, DUPLICATES), ("left", "right"), *sheets)
        _renumber(_stored(new, TWO_LISTS), ("left",), *sheets)


def carry_to_second_list(analysis: Analysis, old: Sheet, new: Sheet) -> None:
    _renumber(_stored(analysis, TWO_LISTS), ("right",), old, new)


def _renumber(stored: Records, sides: tuple[str, ...], old: Sheet, new: Sheet) -> None:
    """A decision about a row that has gone or changed is dropped."""
    if records := _sound(stored):
        find = _finder(old, new)
        moved = [record | {side: find(record[side]) for side in sides} for record in records]
        stored.set([record for record in moved if record["left"] and record["right"]])


def _finder(old: Sheet, new: Sheet) -> Callable[[Any], int]:
    """From a row's number in one sheet to the row with the same cells in the other, or 0. Copies go in order."""

    def contents(sheet: Sheet) -> "pd.Index[Any]":
        digests = pd.util.hash_pandas_object(sheet.select(shared).texts(), index=False)
        return pd.MultiIndex.from_arrays([digests, digests.groupby(digests).cumcount()])

    shared = [str(name) for name in old.frame.columns if name in new.frame.columns]
    numbers = dict(enumerate((contents(new).get_indexer(contents(old)) + 1).tolist(), 1)) if shared else {}
    return lambda number: numbers.get(number, 0)


def _stored(analysis: Analysis, question: str) -> Records:
    return Records(analysis.choices, (question, "decisions"), [])


def _sound(stored: Records) -> list[Record]:
    """Records come in links and saved files."""
    return [
        record
        for record in stored.value
        if {type(record.get("left")), type(record.get("right"))} <= {int, str} and isinstance(record.get("same"), bool)
    ]
