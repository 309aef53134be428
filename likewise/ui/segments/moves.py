"""Who moved from which group to which, since the earlier file."""

import pandas as pd

from engine.words import counted, listing
from likewise.analysis import GONE, NEW, Moves, SegmentResult, group_moves
from likewise.ui.blocks import Blocks, Table, Text, Whole
from likewise.ui.tables import SHOWN_ROWS, around, stored_rows


def in_brief(result: SegmentResult) -> Blocks:
    if (moves := group_moves(result)) and moves.keys:
        yield Text(_in_words(moves))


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
    if movers := len(moves.movers.frame):
        first = stored_rows(moves.movers.take(slice(SHOWN_ROWS)))
        yield Table("who moved", first, whole=Whole(lambda: moves.movers, movers))
        if movers > SHOWN_ROWS:
            yield Text(f"The first {SHOWN_ROWS} are shown; the download has all {movers:,}.", "note")


def _in_words(moves: Moves) -> str:
    counts = moves.counts
    parts = [f"{len(moves.movers.frame):,} moved to another group", f"{moves.stayed:,} stayed"]
    if NEW in counts.index:
        new = int(counts.loc[[NEW]].to_numpy().sum())
        parts.append(f"{counted(new, 'is', 'are')} new")
    if GONE in counts.columns:
        parts.append(f"{counted(int(counts[GONE].sum()), 'has', 'have')} gone")
    return f"Since {moves.earlier_file}, {listing(parts)}."
