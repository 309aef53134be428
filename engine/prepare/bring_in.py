"""Columns from a second table, matched by a key. The rows stay as many as they were."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from engine.columns import as_frame
from engine.compute import Ints
from engine.errors import InputError, one_of
from engine.files import Limits, Sheet
from engine.prepare.keys import comparable_keys
from engine.prepare.step import ColumnStep, Outcome, require_columns
from engine.words import counted, listing, quoted

REPEATS = ("refuse", "first", "last")
_NO_PARTNER = -1


@dataclass(frozen=True, eq=False)
class BringIn(ColumnStep):
    """`their_key` is the key's name in `table`, if that differs. Without `columns`, all the others come."""

    tag = "bring_in"
    table: pd.DataFrame | Sheet = field(repr=False)
    key: str
    their_key: str | None = None
    columns: tuple[str, ...] | None = None
    repeats: str = "refuse"

    __eq__ = object.__eq__  # Tables cannot be compared as one value.
    __hash__ = object.__hash__

    def __post_init__(self) -> None:
        if self.columns is not None:
            self._hold_as_tuple("columns")
        one_of("repeats", self.repeats, REPEATS)
        require_columns(self.sheet.frame, [self._their_key, *self._wanted], "The second table")
        if not self._wanted or len(set(self._wanted)) < len(self._wanted):
            raise InputError("Choose at least one column to bring in, and each of them once.")

    @property
    def needs(self) -> tuple[str, ...]:
        return (self.key,)

    def describe(self, table: str = "a second table") -> str:
        theirs = "" if self._their_key == self.key else f" with its {quoted(self._their_key)}"
        return f"Bring in {listing(map(quoted, self._wanted))} from {table}, matching {quoted(self.key)}{theirs}"

    def with_column_renamed(self, old: str, new: str) -> Self:
        return replace(self, key=new, their_key=self._their_key) if self.key == old else self

    def columns_for(self, frame: pd.DataFrame) -> pd.DataFrame:
        partners, _ = self._partners(frame[self.key])
        return _rows_at(self.sheet.frame[self._wanted], partners).set_axis(frame.index)

    @cached_property
    def sheet(self) -> Sheet:
        """The second table."""
        return self.table if isinstance(self.table, Sheet) else Sheet(as_frame(self.table, "The second table"))

    @property
    def _their_key(self) -> str:
        return self.key if self.their_key is None else self.their_key

    @property
    def _wanted(self) -> list[str]:
        others = [name for name in self.sheet.frame.columns if name != self._their_key]
        return others if self.columns is None else list(self.columns)

    def _run(self, sheet: Sheet, limits: Limits) -> Outcome:
        limits.check_shape(len(sheet.frame), sheet.frame.shape[1] + len(self._wanted))
        keys = sheet.frame[self.key]
        partners, repeated = self._partners(keys)
        if len(repeated) and self.repeats == "refuse":
            raise InputError(
                f"The second table has several different rows for {counted(len(repeated), 'key')}, such as "
                f"{quoted(repeated.iloc[0])}, which would multiply the rows here. Take the first or the last of each, "
                "or give it one row for each key."
            )
        is_alone = partners == _NO_PARTNER
        if len(keys) and is_alone.all():
            raise InputError(
                f"No row found a partner: no {quoted(self.key)} is among the second table's "
                f"{quoted(self._their_key)}. Check the two keys."
            )
        theirs = self.sheet.select(self._wanted)
        brought = _rows_at(theirs.frame, partners)
        for name, column in brought.select_dtypes("category").items():
            brought[name] = column if column.cat.ordered else column.cat.remove_unused_categories()
        joined = sheet.beside(brought)
        names = dict(zip(self._wanted, joined.frame.columns[sheet.frame.shape[1] :], strict=True))
        typed = _rows_at(theirs.cells, partners).set_axis(keys.index).rename(columns=names)
        if theirs.conventions.decimal != sheet.conventions.decimal:
            # 1,200 among the other table's numbers would be read as something else here.
            typed = typed.drop(columns=joined.frame.select_dtypes("number").columns, errors="ignore")
        joined = replace(joined, cells=pd.concat([joined.cells, typed], axis="columns"))

        notes = [_unmatched_in_words(keys[is_alone])]
        if len(repeated):
            notes.append(
                f"Where a key has several rows there, the {self.repeats} is used ({counted(len(repeated), 'key')})."
            )
        notes += [f"{quoted(old)} is taken, so it is named {quoted(new)}." for old, new in names.items() if old != new]
        return Outcome(joined, tuple(notes), dict.fromkeys(names.values(), self.needs))

    def _partners(self, keys: "pd.Series[Any]") -> tuple[Ints, "pd.Series[Any]"]:
        """Each row's position in the second table, and the keys asked for whose rows there disagree."""
        theirs = self.sheet.frame.reset_index(drop=True)
        codes, distinct = pd.factorize(keys)
        own_keys, their_keys = comparable_keys(pd.Series(distinct), theirs[self._their_key])
        offered = their_keys[their_keys.notna() & their_keys.isin(own_keys)]
        offers = theirs.loc[offered.index, self._wanted].set_index(offered).reset_index(allow_duplicates=True)
        different = offered[~offers.duplicated().to_numpy()]
        repeated = different[different.duplicated()].drop_duplicates()
        chosen = offered.drop_duplicates(keep="last" if self.repeats == "last" else "first")
        if self.repeats == "refuse":
            chosen = chosen[~chosen.isin(repeated)]
        positions = np.append(chosen.index, _NO_PARTNER)[pd.Index(chosen).get_indexer(pd.Index(own_keys))]
        return np.append(positions, _NO_PARTNER)[codes].astype(np.int64), theirs[self._their_key].loc[repeated.index]


def _rows_at(frame: pd.DataFrame, positions: Ints) -> pd.DataFrame:
    """Blank where there is no partner."""
    return frame.reset_index(drop=True).reindex(positions).reset_index(drop=True)


def _unmatched_in_words(keys: "pd.Series[Any]") -> str:
    if keys.empty:
        return "Every row found a partner."
    examples = [*map(quoted, keys.dropna().unique()[:3]), *(["a blank"] if keys.hasnans else [])]
    return f"{counted(len(keys), 'row')} found no partner and got blanks, such as {listing(examples)}."
