"""From one file's groups to a newer file's: the names that they keep, and who moved."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.columns import UNSEEN, Role, level_codes
from engine.compute import Ints
from engine.errors import InputError
from engine.files import Sheet
from engine.kmeans import same_groups
from engine.prepare import Reshape
from likewise.analysis.amendments import written_keys
from likewise.analysis.group_names import GROUP_NAMES, NO_GROUP
from likewise.analysis.segments import SegmentResult
from likewise.analysis.state import Analysis
from likewise.analysis.tables import SecondTable

# A second table with a row for each of the earlier file's: the columns that tell who it is, and then its group.
EARLIER_GROUPS = "earlier groups"
NEW = "(new)"
GONE = "(gone)"
_UNGROUPED = "(no group)"


def carry_groups(old: Analysis, new: Analysis) -> None:
    """The groups are formed afresh, and each takes the name of the old group whose centre would have had its rows."""
    new.choices.pop(GROUP_NAMES, None)
    new.keep_second_table(EARLIER_GROUPS, None)
    with suppress(InputError):
        before = SegmentResult(old)
        now = SegmentResult(new)
        by_old_centres = before.model.predict(new.frame.reindex(columns=before.settings.columns.value))
        grouped = now.labels != NO_GROUP
        for group, earlier in same_groups(by_old_centres[grouped], now.labels[grouped]).items():
            now.group_names.give(group, before.names[earlier])
        who = old.version.sheet.select(_identifying_columns(old, new))
        groups = pd.Categorical.from_codes(before.labels, pd.Index(_distinct(before), dtype="str"))
        new.keep_second_table(
            EARLIER_GROUPS, SecondTable(old.name, who.beside(pd.DataFrame({"group": groups})).compact())
        )


@dataclass(frozen=True, eq=False)
class Moves:
    earlier_file: str
    sizes: pd.DataFrame  # Each group's name, and its rows before and now.
    keys: list[str]  # The columns that tell who is who. Without any, there are only `sizes`.
    counts: pd.DataFrame  # From each earlier group or NEW, to each present one or GONE.
    movers: Sheet  # Who is in another group than before, with `from` and `to`.
    stayed: int


def group_moves(groups: SegmentResult) -> Moves | None:
    """None unless the table took an earlier file's place."""
    earlier = groups.analysis.second_tables.get(EARLIER_GROUPS)
    if earlier is None:
        return None
    return groups.kept("moves", (earlier.serial, tuple(groups.names)), lambda _: _moves(groups, earlier))


def _moves(groups: SegmentResult, earlier: SecondTable) -> Moves:
    sheet = groups.analysis.version.sheet
    *keys, last = map(str, earlier.sheet.frame.columns)
    if not set(keys) <= set(sheet.frame.columns) or not _tells_rows_apart(sheet.frame[keys]):
        keys = []
    names = _distinct(groups)
    after = np.array([*names, _UNGROUPED], object)[groups.labels]
    before = earlier.sheet.frame[last].astype(object).fillna(_UNGROUPED).to_numpy()
    places = _places(sheet, earlier.sheet, keys)
    is_known = places != UNSEEN

    # A group that has been renamed since is still the same group.
    is_unpaired = is_known & ~np.isin(after, before) & ~np.isin(before[places], names)
    new_names = {old: new for new, old in same_groups(before[places][is_unpaired], after[is_unpaired]).items()}
    before = pd.Series(before).replace(new_names).to_numpy()

    order = list(dict.fromkeys([*names, *before, *after]))
    sizes = pd.DataFrame({"before": pd.Series(before).value_counts(), "now": pd.Series(after).value_counts()})
    came_from = np.where(is_known, before[places], NEW)
    left = np.delete(before, places[is_known])
    counts = pd.crosstab(np.append(came_from, left), np.append(after, [GONE] * len(left)))
    counts = counts.loc[_among([*order, NEW], counts.index), _among([*order, GONE], counts.columns)]
    has_moved = is_known & (came_from != after)
    moved = pd.DataFrame({"from": came_from[has_moved], "to": after[has_moved]}, dtype="str")
    return Moves(
        earlier.name,
        sizes.reindex(order).fillna(0).astype(int).rename_axis("group").reset_index(),
        keys,
        counts,
        sheet.select(keys).take(np.flatnonzero(has_moved)).beside(moved),
        int((is_known & ~has_moved).sum()),
    )


def _among(order: list[str], present: "pd.Index[str]") -> list[str]:
    return [name for name in order if name in present]


def _distinct(groups: SegmentResult) -> list[str]:
    """The groups' names, numbered only where two are the same."""
    names = groups.names
    return [title if names.count(name) > 1 else name for name, title in zip(names, groups.titles, strict=True)]


def _identifying_columns(old: Analysis, new: Analysis) -> list[str]:
    """A summary's keys, or else the label by which most of the new rows are found among the old."""
    version = old.version
    if version.last_reshape is not None and isinstance(step := version.stages[version.last_reshape].step, Reshape):
        return list(step.keys)
    labels = [name for name in old.with_role(Role.LABEL) if name in new.version.kinds]
    found = {
        name: int((_places(new.version.sheet, version.sheet, [name]) != UNSEEN).sum())
        for name in labels
        if _tells_rows_apart(old.frame[[name]]) and _tells_rows_apart(new.frame[[name]])
    }
    # A mere count of the rows finds them all, and is somebody else as soon as one has gone.
    merits = {name: (not _counts_rows(new.frame[name]), rows) for name, rows in found.items() if rows}
    return [max(merits, key=merits.__getitem__)] if merits else []


def _tells_rows_apart(keys: pd.DataFrame) -> bool:
    return not keys.columns.empty and not keys.dropna().duplicated().any()


def _counts_rows(column: "pd.Series[int]") -> bool:
    return column.dtype.kind == "i" and bool((np.diff(column) == 1).all())


def _places(now: Sheet, earlier: Sheet, keys: list[str]) -> Ints:
    """Each row's position in the earlier table, or UNSEEN."""
    if not keys:
        return np.full(len(now.frame), UNSEEN)
    known = written_keys(earlier.frame[keys]).reset_index(drop=True).dropna().drop_duplicates()
    return np.append(known.index, UNSEEN)[level_codes(pd.Index(written_keys(now.frame[keys])), pd.Index(known))]
