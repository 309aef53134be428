"""From one file's groups to a newer file's: the names that they keep, and who moved."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from engine.columns import UNSEEN, Role
from engine.compute import Array, Bools, Ints
from engine.errors import InputError
from engine.files import Sheet
from engine.kmeans import same_groups
from engine.prepare import Reshape, comparable_keys
from likewise.analysis.amendments import written_keys
from likewise.analysis.group_names import GROUP_NAMES, NO_GROUP
from likewise.analysis.segments import SegmentResult
from likewise.analysis.state import Analysis
from likewise.analysis.tables import SecondTable, Version

# A second table with a row for each of the earlier file's: the columns that tell who it is, then its group, and then
# the group that the earlier centres give it in the newer file.
EARLIER_GROUPS = "earlier groups"
NEW = "(new)"
GONE = "(gone)"
LEFT_OUT = "(left out by a step)"
_CHANGED = "its own figures changed"
_SHIFTED = "only the groups shifted"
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
        keys = _identifying_columns(old, new)
        groups = pd.CategoricalDtype(pd.Index(_distinct(before), dtype="str"))
        would_be = np.append(by_old_centres, NO_GROUP)[_places(old.frame, new.frame, keys)]
        both = {
            "group": pd.Categorical.from_codes(before.labels, dtype=groups),
            "by its centres": pd.Categorical.from_codes(would_be, dtype=groups),
        }
        sheet = old.version.sheet.select(keys).beside(pd.DataFrame(both)).compact()
        new.keep_second_table(EARLIER_GROUPS, SecondTable(old.name, sheet))


@dataclass(frozen=True, eq=False)
class Moves:
    earlier_file: str
    sizes: pd.DataFrame  # Each group's name, and its rows before and now.
    keys: list[str]  # The columns that tell who is who. Without any, there are only `sizes`.
    counts: pd.DataFrame  # From each earlier group or NEW, to each present one, GONE or LEFT_OUT.
    changes: Sheet  # Those who moved, then the new and then the absent, with `from`, `to` and `why`.
    moved: int
    shifted: int  # Those among the moved whom the earlier centres would have left where they were.
    stayed: int

    def count(self, absence: str) -> int:
        """Those who are NEW, GONE or LEFT_OUT."""
        counts = self.counts.T if absence == NEW else self.counts
        return int(counts[absence].sum()) if absence in counts else 0


def group_moves(groups: SegmentResult) -> Moves | None:
    """None unless the table took an earlier file's place."""
    earlier = groups.analysis.second_tables.get(EARLIER_GROUPS)
    if earlier is None:
        return None
    return groups.kept("moves", (earlier.serial, tuple(groups.names)), lambda _: _moves(groups, earlier))


def _moves(groups: SegmentResult, earlier: SecondTable) -> Moves:
    version = groups.analysis.version
    then = earlier.sheet.frame
    *keys, group, by_centres = map(str, then.columns)
    if not set(keys) <= set(version.names) or not _tells_rows_apart(version.frame[keys]):
        keys = []
    names = _distinct(groups)
    after = np.array([*names, _UNGROUPED], object)[groups.labels]
    places = _places(version.frame, then, keys)
    is_known = places != UNSEEN
    before = _as_named_now(then[group].astype(object).fillna(_UNGROUPED), after[is_known], places[is_known], names)

    came_from = np.where(is_known, before[places], NEW)
    has_moved = is_known & (came_from != after)
    has_shifted = has_moved & (then[group].astype(object) == then[by_centres].astype(object)).to_numpy()[places]
    why = np.where(has_shifted, _SHIFTED, np.where(has_moved, _CHANGED, ""))
    present = version.sheet.select(keys).beside(pd.DataFrame({"from": came_from, "to": after, "why": why})).texts()

    gone = np.setdiff1d(np.arange(len(then)), places)
    went_to = np.where(_are_in_source(then.iloc[gone], version, keys), LEFT_OUT, GONE)
    absences = pd.DataFrame({"from": before[gone], "to": went_to, "why": ""})
    absent = earlier.sheet.select(keys).take(gone).beside(absences).texts()

    order = list(dict.fromkeys([*names, *before, *after]))
    sizes = pd.DataFrame({"before": pd.Series(before).value_counts(), "now": pd.Series(after).value_counts()})
    counts = pd.crosstab(np.append(came_from, before[gone]), np.append(after, went_to))
    return Moves(
        earlier.name,
        sizes.reindex(order).fillna(0).astype(int).rename_axis("group").reset_index(),
        keys,
        counts.loc[_among([*order, NEW], counts.index), _among([*order, GONE, LEFT_OUT], counts.columns)],
        Sheet(pd.concat([present[has_moved], present[~is_known], absent], ignore_index=True)),
        moved=int(has_moved.sum()),
        shifted=int(has_shifted.sum()),
        stayed=int((is_known & ~has_moved).sum()),
    )


def _as_named_now(before: "pd.Series[Any]", after: Array, places: Ints, names: list[str]) -> Array:
    """A group that has been renamed since is still the same group. `after` is for the earlier rows at `places`."""
    came_from = before.to_numpy()[places]
    is_unpaired = ~np.isin(after, before.unique()) & ~np.isin(came_from, names)
    pairs = same_groups(came_from[is_unpaired], after[is_unpaired])
    return before.replace({old: new for new, old in pairs.items()}).to_numpy()


def _are_in_source(rows: pd.DataFrame, version: Version, keys: list[str]) -> Bools:
    source = version.unshaped.frame
    if not set(keys) <= set(source.columns):
        return np.zeros(len(rows), bool)
    return np.asarray(_places(rows, source[keys].drop_duplicates(), keys) != UNSEEN)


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
        name: int((_places(new.frame, old.frame, [name]) != UNSEEN).sum())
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


def _places(rows: pd.DataFrame, among: pd.DataFrame, keys: list[str]) -> Ints:
    """Each row's position in the other table, or UNSEEN."""
    if not keys:
        return np.full(len(rows), UNSEEN)
    ours, theirs = zip(*(comparable_keys(rows[name], among[name]) for name in keys), strict=True)
    wanted, offered = (written_keys(pd.DataFrame(dict(zip(keys, side, strict=True)))) for side in (ours, theirs))
    known = offered.dropna().drop_duplicates()
    return np.append(known.index, UNSEEN)[pd.Index(known).get_indexer(pd.Index(wanted))]
