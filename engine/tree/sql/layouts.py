"""Learning, from dates and the texts that they were read from, how to rearrange such a text into ISO 8601.

Texts are grouped by shape, so that each field lies at a fixed place and every database can cut it out.
A month's name, a time zone and AM or PM are part of the shape, which is why they work in any language.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from engine.compute import Bools

_ISO = r"^[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[ T][0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?(?:Z|[-+][0-9]{2}:[0-9]{2})?)?$"
_CLOCK = re.compile(r"([0-9]{1,2}):[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?")
_DIGITS = re.compile("[0-9]+")
_LETTER = re.compile(r"[^\W\d]")
ANY_DIGIT = "0-9"
# The fields that the runs of digits before the time may be. One that is missing is named, or is 1.
_ORDERS = {3: ("ymd", "dmy", "mdy"), 2: ("dy", "ym", "my", "yd"), 1: ("y",)}
_LARGEST_OFFSET = pd.Timedelta(hours=14)
_MINUTE = pd.Timedelta(minutes=1)

Shape = tuple[str, ...]  # For each character, itself or the range of digits that it lies in.
Piece = str | slice  # Fixed text, or a part of the cell.


@dataclass(frozen=True)
class Layout:
    shape: Shape
    pieces: tuple[Piece, ...]  # Joined, they are the moment in ISO 8601.

    def rearranged(self, texts: "pd.Index[str]") -> "pd.Index[str]":
        joined = texts.str[:0]
        for piece in self.pieces:
            joined = joined + (texts.str[piece] if isinstance(piece, slice) else piece)
        return joined


# Everyone who writes 15.03.2024 puts the day first.
DOTTED_DAY = Layout(
    shape=tuple(each if each == "." else ANY_DIGIT for each in "15.03.2024"),
    pieces=(slice(6, 10), "-", slice(3, 5), "-", slice(0, 2)),
)


def by_shape(values: "pd.Series[Any]", shape_of: Callable[[str], Shape]) -> "dict[Shape, pd.Series[Any]]":
    """Values that are indexed by their texts, in groups. A shape comes before any looser one that covers it."""
    places: dict[Shape, list[int]] = {}
    for at, text in enumerate(values.index):
        places.setdefault(shape_of(text), []).append(at)
    return {shape: values.iloc[places[shape]] for shape in sorted(places, key=lambda shape: shape.count(ANY_DIGIT))}


def misread(iso_texts: "pd.Index[str]", moments: "pd.Series[Any]") -> Bools:
    """Where a database that reads these texts as ISO 8601 would not come to these moments."""
    readable = iso_texts.where(iso_texts.str.match(_ISO))
    read = pd.to_datetime(readable, format="ISO8601", utc=True, errors="coerce").tz_localize(None)
    return np.asarray(~(np.abs(read - pd.DatetimeIndex(moments)) < pd.Timedelta(milliseconds=1)))


def learn_layouts(moments: "pd.Series[Any]") -> tuple[list[Layout], "pd.Series[Any]"]:
    """Layouts for these moments, which are indexed by their texts, and the moments that none of them gives.

    A text takes the first layout whose shape it has.
    """
    groups = by_shape(moments, _shape)
    tried = {shape: list(_trials(shape, group)) for shape, group in groups.items()}
    # A shape with only 1/1/2024 in it fits two orders, and takes the one that suits the whole column.
    support: Counter[str] = Counter()
    for order, _, wrong in (trial for trials in tried.values() for trial in trials):
        support[order] += int((~wrong).sum())

    layouts = []
    left_over = [moments.iloc[:0]]
    for shape in groups:
        wrong = np.ones(len(groups[shape]), bool)
        if tried[shape]:
            _, layout, wrong = min(tried[shape], key=lambda trial: (trial[2].sum(), -support[trial[0]]))
            layouts.append(layout)
        left_over.append(groups[shape][wrong])
    return layouts, pd.concat(left_over)


def _shape(text: str) -> Shape:
    """The text with its digits left open, except those that change how the others are read."""
    clock = _CLOCK.search(text)
    offset_start = clock.end() if clock else len(text)
    shape = [ANY_DIGIT if "0" <= each <= "9" and at < offset_start else each for at, each in enumerate(text)]
    if clock and clock[1] == "12" and _LETTER.search(text):  # 12:30 AM comes before 1:30 AM.
        shape[clock.start() : clock.start() + 2] = "12"
    runs = _date_runs(text)
    if runs and all(_length(run) <= 2 for run in runs) and _length(runs[-1]) == 2:  # The year has no century.
        shape[runs[-1].start] = "0-2" if text[runs[-1].start] <= "2" else "3-9"
    return tuple(shape)


def _date_runs(text: str) -> list[slice]:
    clock = _CLOCK.search(text)
    runs = [slice(*run.span()) for run in _DIGITS.finditer(text, 0, clock.start() if clock else len(text))]
    if len(runs) == 1 and _length(runs[0]) == 8:
        start = runs[0].start
        return [slice(start, start + 4), slice(start + 4, start + 6), slice(start + 6, start + 8)]
    return runs


def _trials(shape: Shape, moments: "pd.Series[Any]") -> Iterator[tuple[str, Layout, Bools]]:
    """Each order of the fields that gives the first of these moments, its layout, and the moments that it misses."""
    text = moments.index[0]
    moment = moments.iloc[0]
    runs = _date_runs(text)
    for order in _ORDERS.get(len(runs), ()):
        if pieces := _pieces(text, moment, dict(zip(order, runs, strict=True))):
            layout = Layout(shape, pieces)
            yield order, layout, misread(layout.rearranged(moments.index), moments)


def _pieces(text: str, moment: pd.Timestamp, fields: dict[str, slice]) -> tuple[Piece, ...] | None:
    """What turns this text into this moment, if its fields can lie in these places."""
    day: list[Piece] = [*_padded(fields["y"], 4, str(moment.year)[:2]), "-"]
    day += _padded(fields["m"], 2, "0") if "m" in fields else [f"{moment.month:02}"]
    day += ["-", *_padded(fields["d"], 2, "0")] if "d" in fields else ["-01"]
    clock = _CLOCK.search(text)
    time: list[Piece] = [" " if len(clock[1]) == 2 else " 0", slice(*clock.span())] if clock else []
    pieces = (*day, *time)
    local_text = "".join(text[piece] if isinstance(piece, slice) else piece for piece in pieces)
    local = pd.to_datetime(local_text if re.match(_ISO, local_text) else "", errors="coerce")
    if pd.isna(local):
        return None
    # Whatever is left over is an offset: that of a zone, or the twelve hours of PM.
    minutes = round((local - moment) / _MINUTE)
    if not minutes:
        return pieces
    if not clock or abs(minutes) * _MINUTE > _LARGEST_OFFSET:
        return None
    return (*pieces, f"{'-' if minutes < 0 else '+'}{abs(minutes) // 60:02}:{abs(minutes) % 60:02}")


def _padded(field: slice, width: int, filling: str) -> list[Piece]:
    return [filling, field] if _length(field) < width else [field]


def _length(field: slice) -> int:
    return int(field.stop - field.start)
