"""Steps that keep some of the rows."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from engine.cells import category_keys, write_cells
from engine.columns import UNSEEN, PlaceColumn, level_codes
from engine.compute import Bools
from engine.errors import InputError, between, whole_number
from engine.files import Limits, Sheet
from engine.prepare.step import Outcome, Step, as_moment, dates_in, numbers_in, require_columns, traits_of
from engine.prepare.today import Today
from engine.words import counted, exact, listing, quoted

_DAY = pd.Timedelta(days=1)
_LONGEST_KM = 40_000


@dataclass(frozen=True)
class Filter(Step):
    """The rows that it keeps have the labels that they had."""

    @abstractmethod
    def condition(self) -> str:
        """What holds for the rows that it keeps, to follow "where"."""

    def describe(self) -> str:
        return f"Keep rows where {self.condition()}"

    def mask(self, frame: pd.DataFrame) -> Bools:
        """Which rows it keeps."""
        require_columns(frame, self.needs)
        return np.asarray(self._mask(frame), bool)

    def run_sparing(self, sheet: Sheet, spared: Bools) -> Outcome:
        """As `run`, and the rows that are `spared` stay whatever they hold."""
        kept = self.mask(sheet.frame) | spared
        notes = self._notes(sheet.frame, kept)
        sheet = sheet.take(np.flatnonzero(kept))
        # A class with no rows left is not one to predict. An order keeps its places, which are its distances.
        for name, column in sheet.frame.select_dtypes("category").items():
            if not column.cat.ordered:
                sheet = sheet.with_column(name, column.cat.remove_unused_categories())  # type: ignore[arg-type]
        return Outcome(sheet, notes)

    @abstractmethod
    def _mask(self, frame: pd.DataFrame) -> Any: ...

    def _notes(self, frame: pd.DataFrame, kept: Bools) -> tuple[str, ...]:
        blanks = int((frame[list(self.needs)].isna().any(axis="columns").to_numpy() & ~kept).sum())
        names = listing(map(quoted, self.needs), "or")
        return (f"Of those left out, {counted(blanks, 'row')} had a blank {names}.",) if blanks else ()

    def _run(self, sheet: Sheet, limits: Limits) -> Outcome:
        return self.run_sparing(sheet, np.zeros(len(sheet.frame), bool))


@dataclass(frozen=True)
class _ColumnFilter(Filter):
    column_fields = ("column",)
    column: str

    def __post_init__(self) -> None:
        if not isinstance(getattr(self, "exclude", False), bool):
            raise InputError("exclude is True or False.")

    @property
    def needs(self) -> tuple[str, ...]:
        return (self.column,)


@dataclass(frozen=True)
class KeepValues(_ColumnFilter):
    """Rows that hold one of the values, in any spelling of its case; or with `exclude`, all the other rows."""

    tag = "keep_values"
    values: tuple[Any, ...]
    exclude: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self._hold_as_tuple("values")
        if not self.values or not all(pd.api.types.is_scalar(each) and pd.notna(each) for each in self.values):
            raise InputError("Choose at least one value, and none that is blank.")

    def condition(self) -> str:
        values = listing(map(quoted, self.values), "or", most=8)
        return f"{quoted(self.column)} is {'not ' * self.exclude}{values}"

    def _mask(self, frame: pd.DataFrame) -> Any:
        column = frame[self.column]
        traits = traits_of(column)
        if traits.is_time:
            dates = dates_in(column)
            moments = [as_moment(value) for value in self.values]
            found = (dates.isin(moments) | dates.dt.normalize().isin(moments)).to_numpy()
        elif traits.is_amount:
            found = numbers_in(column).isin([_as_number(value) for value in self.values]).to_numpy()
        else:
            codes, levels = pd.factorize(column)
            wanted = pd.Index(self.values, dtype=object).unique()
            found = np.append(level_codes(pd.Index(levels), wanted) != UNSEEN, False)[codes]
        return ~found if self.exclude else found


@dataclass(frozen=True)
class KeepRange(_ColumnFilter):
    """Numbers, dates or ordered categories from `low` to `high`, both included. A last day is included whole."""

    tag = "keep_range"
    low: Any = None
    high: Any = None

    def __post_init__(self) -> None:
        if self.low is None and self.high is None:
            raise InputError("Give the lowest value to keep, the highest, or both.")
        if not all(end is None or pd.api.types.is_scalar(end) for end in (self.low, self.high)):
            raise InputError("Each end of a range is one value.")

    def condition(self) -> str:
        name = quoted(self.column)
        if self.high is None:
            return f"{name} is {exact(self.low)} or {'later' if _is_date(self.low) else 'more'}"
        if self.low is None:
            return f"{name} is {exact(self.high)} or {'earlier' if _is_date(self.high) else 'less'}"
        return f"{name} is from {exact(self.low)} to {exact(self.high)}"

    def _mask(self, frame: pd.DataFrame) -> Any:
        values, low, high = self._on_one_axis(frame[self.column])
        if low is not None and high is not None and low > high:
            raise InputError(f"The range from {exact(self.low)} to {exact(self.high)} runs backwards; swap its ends.")
        kept = values.notna()
        if low is not None:
            kept &= values >= low
        if high is not None:
            kept &= values <= high
        return kept

    def _on_one_axis(self, column: "pd.Series[Any]") -> tuple["pd.Series[Any]", Any, Any]:
        """The column and the two ends, as values that can be compared."""
        traits = traits_of(column)
        ends = (self.low, self.high)
        if traits.is_time or (isinstance(column.dtype, pd.StringDtype) and any(map(_is_date, ends))):
            low, high = (None if end is None else as_moment(end) for end in ends)
            if high is not None and high == high.normalize():
                high += _DAY - pd.Timedelta(microseconds=1)
            return dates_in(column), low, high
        if traits.has_levels and traits.has_direction:
            first, last = (None if end is None else _place_in_order(end, column) for end in ends)
            return column.cat.codes.where(column.notna()), first, last
        least, most = (None if end is None else _as_number(end) for end in ends)
        return numbers_in(column), least, most


@dataclass(frozen=True)
class KeepRecent(_ColumnFilter):
    """The last so many days of the table's own dates, so that it moves on with a newer file."""

    tag = "keep_recent"
    days: int

    def __post_init__(self) -> None:
        whole_number("days", self.days)

    def condition(self) -> str:
        return f"{quoted(self.column)} is in the table's last {counted(self.days, 'day')}"

    def _mask(self, frame: pd.DataFrame) -> Any:
        dates = dates_in(frame[self.column])
        return Today.of(dates).days_since(dates) < self.days

    def _notes(self, frame: pd.DataFrame, kept: Bools) -> tuple[str, ...]:
        return Today.of(frame[self.column]).note, *super()._notes(frame, kept)


@dataclass(frozen=True)
class KeepText(_ColumnFilter):
    """Rows whose cell contains the text, whatever its case; or with `exclude`, all the other rows."""

    tag = "keep_text"
    text: str
    exclude: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.text, str) or not _text_key(self.text):
            raise InputError("Give some text to look for.")

    def condition(self) -> str:
        return f"{quoted(self.column)} {'does not contain' if self.exclude else 'contains'} {quoted(self.text)}"

    def _mask(self, frame: pd.DataFrame) -> Any:
        codes, levels = pd.factorize(frame[self.column])
        texts = category_keys(write_cells(pd.Series(levels)))
        contains = np.asarray(pc.match_substring(texts, _text_key(self.text)).fill_null(False), bool)
        found = np.append(contains, False)[codes]
        return ~found if self.exclude else found


@dataclass(frozen=True)
class KeepBlank(_ColumnFilter):
    """Rows whose cell is blank; or with `exclude`, those where it is filled in."""

    tag = "keep_blank"
    exclude: bool = False

    def condition(self) -> str:
        return f"{quoted(self.column)} is {'filled in' if self.exclude else 'blank'}"

    def _mask(self, frame: pd.DataFrame) -> Any:
        return frame[self.column].notna() if self.exclude else frame[self.column].isna()

    def _notes(self, frame: pd.DataFrame, kept: Bools) -> tuple[str, ...]:
        return ()


@dataclass(frozen=True)
class KeepNear(Filter):
    """Rows within `km` of the `centre`, a latitude and a longitude, by great-circle distance."""

    tag = "keep_near"
    column_fields = ("latitude", "longitude")
    latitude: str
    longitude: str
    centre: tuple[float, float]
    km: float

    def __post_init__(self) -> None:
        self._hold_as_tuple("centre")
        if self.latitude == self.longitude:
            raise InputError("The latitude and the longitude must be different columns; change one.")
        if len(self.centre) != 2 or not (between(self.centre[0], -90, 90) and between(self.centre[1], -180, 360)):
            raise InputError("The centre is a latitude from -90 to 90 and then a longitude, as in (51.5, -0.12).")
        if not between(self.km, 0, _LONGEST_KM):
            raise InputError(f"Give a distance from 0 to {_LONGEST_KM:,} km.")

    @property
    def needs(self) -> tuple[str, ...]:
        return self.latitude, self.longitude

    def condition(self) -> str:
        return f"the place is within {exact(self.km)} km of {', '.join(map(exact, self.centre))}"

    def _mask(self, frame: pd.DataFrame) -> Any:
        column, codes = PlaceColumn.from_pair("place", frame, (self.latitude, self.longitude))
        asked, centre = column.admit(column.cells_in(pd.DataFrame([self.centre], columns=list(self.needs))))
        is_near = column.kilometres(asked, centre)[0] <= self.km
        return np.append(is_near, False)[np.nan_to_num(codes, nan=-1).astype(np.int64)]


def _text_key(text: str) -> str | None:
    key: str | None = category_keys(pa.array([text.encode(errors="replace").decode()], pa.string()))[0].as_py()
    return key


def _as_number(value: Any) -> float:
    number = pd.to_numeric(value, errors="coerce") if isinstance(value, str) else value
    if not between(number, -np.inf, np.inf):
        raise InputError(f"{quoted(value)} is not a number.")
    return float(number)


def _is_date(value: Any) -> bool:
    try:
        return not between(value, -np.inf, np.inf) and bool(as_moment(value))
    except InputError:
        return False


def _place_in_order(value: Any, column: "pd.Series[Any]") -> int:
    place = int(level_codes(pd.Index([value]), column.cat.categories)[0])
    if place == UNSEEN:
        raise InputError(f"{quoted(column.name)} has no place for {quoted(value)} in its order.")
    return place
