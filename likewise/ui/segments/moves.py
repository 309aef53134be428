"""Who moved from which group to which, since the earlier file."""

import pandas as pd

from engine.words import counted, listing, quoted
from likewise.analysis import GONE, LEFT_OUT, NEW, Moves, SegmentResult, group_moves
from likewise.ui.blocks import Blocks, Table, Text, Whole
from likewise.ui.tables import SHOWN_ROWS, around

_ABSENCES = {
    NEW: ("is new", "are new"),
    GONE: ("has gone", "have gone"),
    LEFT_OUT: ("is left out by a step", "are left out by a step"),
}


def in_brief(result: SegmentResult) -> Blocks:
    if (moves := group_moves(result)) and moves.keys:
        yield Text(_in_words(moves))
        if not moves.moved + moves.stayed:
            keys = listing(map(quoted, moves.keys))
            yield Text(f"No {keys} is in both tables. Check that they are written in the same way.", "warning")


def who_moved(result: SegmentResult) -> Blocks:
    moves = group_moves(result)
    if moves is None:
        return
    yield Text(f"Who moved since {moves.earlier_file}", "heading")
    if not moves.keys:
        yield Text(
            f"No column tells which row is which in both {moves.earlier_file} and this table, so only the groups' "
            "sizes can be compared. Give an ID column the role of label before using a newer file."
        )
        yield Table("group sizes", moves.sizes)
    else:
        yield from _from_and_to(moves)
    yield Text("The groups now", "heading")


def _from_and_to(moves: Moves) -> Blocks:
    yield Text("Each row is a group as it was, and each column a group now.")
    yield Table("moves between groups", around({"from": pd.Series(moves.counts.index)}, moves.counts))
    if changes := len(moves.changes.frame):
        yield Text("Those who moved, then those who are new, and then those who are no longer here:")
        first = moves.changes.frame.iloc[:SHOWN_ROWS]
        yield Table("who moved", first, whole=Whole(lambda: moves.changes, changes))
        if changes > SHOWN_ROWS:
            yield Text(f"The first {SHOWN_ROWS} are shown; the download has all {changes:,}.", "note")


def _in_words(moves: Moves) -> str:
    parts = [f"{moves.moved:,} moved to another group", f"{moves.stayed:,} stayed"]
    for absence, (one, several) in _ABSENCES.items():
        if rows := moves.count(absence):
            parts.append(counted(rows, one, several))
    said = f"Since {moves.earlier_file}, {listing(parts)}."
    if moves.shifted:
        said += (
            f" Of those who moved, {moves.shifted:,} did so only because the groups were formed afresh: "
            "the earlier centres would have left them where they were."
        )
    return said
