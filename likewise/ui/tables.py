"""Putting result tables together from the user's columns and ours."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import pandas as pd

from engine.files import Sheet
from engine.words import brief, exact, percent, unused_name
from likewise.ui.blocks import Table, Whole

SHOWN_ROWS = 200
SHOWN_COLUMNS = 40
_WRITERS: dict[str, Callable[[float], str]] = {"share": partial(percent, decimals=1), "fixed": "{:.4f}".format}
_SMALLEST_SHARE = 0.00005  # A grid shows a percentage to two decimals.


def around(before: Mapping[str, Any], own: pd.DataFrame, after: Mapping[str, Any] | None = None) -> pd.DataFrame:
    """The user's columns between some of ours, which yield if a name is taken."""
    parts: dict[str, Any] = {}
    for name, values in before.items():
        parts[unused_name(name, [*own.columns, *parts])] = pd.Series(values).array
    parts |= {str(name): column.array for name, column in own.items()}
    for name, values in (after or {}).items():
        parts[unused_name(name, parts)] = pd.Series(values).array
    return pd.DataFrame(parts)


def stored_rows(rows: Sheet) -> pd.DataFrame:
    return around({"row": rows.frame.index}, rows.frame)


def first_rows(name: str, sheet: Sheet) -> Table:
    """The first rows as they were typed, with them all to download."""
    first = sheet.take(slice(SHOWN_ROWS))
    return Table(name, around({"row": first.frame.index}, first.texts()), whole=Whole(lambda: sheet, len(sheet.frame)))


def rounded(table: Table) -> pd.DataFrame:
    """The table as it is read on a page or in a report. Downloads keep every digit."""
    frame = table.frame.copy(deep=False)
    for name, column in frame.items():
        if isinstance(column.dtype, pd.CategoricalDtype):
            # A few rows would otherwise carry every category of the table to the browser.
            frame[name] = column.astype(object).where(column.notna(), None)
        elif column.dtype.kind == "f" and table.formats.get(str(name)) == "brief":
            frame[name] = [float(brief(value).replace(",", "")) if value == value else value for value in column]
        elif table.formats.get(str(name)) == "share" and _would_round_away(column):
            frame[name] = [percent(share, 2) if share == share else None for share in column]
    return frame


def as_text(table: Table) -> pd.DataFrame:
    def texts(name: str, column: "pd.Series[Any]") -> list[str]:
        write = _WRITERS.get(table.formats.get(name, ""), exact) if column.dtype.kind == "f" else exact
        return ["" if pd.isna(cell) else write(cell) for cell in column]

    return pd.DataFrame({name: texts(str(name), column) for name, column in rounded(table).items()})


def error_words(error: float, classifies: bool) -> str:
    return f"{percent(1 - error, 1)} right" if classifies else f"off by {brief(error)} on average"


def error_title(classifies: bool) -> str:
    return "share wrong" if classifies else "mean absolute error"


def _would_round_away(shares: "pd.Series[float]") -> bool:
    from_an_end = shares.clip(upper=1 - shares)
    return bool(from_an_end.between(0, _SMALLEST_SHARE, inclusive="right").any())
