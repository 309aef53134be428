"""Putting result tables together from the user's columns and ours."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from engine.words import brief, exact, unused_name
from likewise.ui.blocks import Table

SHOWN_ROWS = 200
SHOWN_COLUMNS = 40
_PATTERNS = {"share": "{:.1%}", "fixed": "{:.4f}"}


def around(before: Mapping[str, Any], own: pd.DataFrame, after: Mapping[str, Any] | None = None) -> pd.DataFrame:
    """The user's columns between some of ours, which yield if a name is taken."""
    parts: dict[str, Any] = {}
    for name, values in before.items():
        parts[unused_name(name, [*own.columns, *parts])] = pd.Series(values).array
    parts |= {str(name): column.array for name, column in own.items()}
    for name, values in (after or {}).items():
        parts[unused_name(name, parts)] = pd.Series(values).array
    return pd.DataFrame(parts)


def stored_rows(frame: pd.DataFrame) -> pd.DataFrame:
    return around({"row": frame.index}, frame)


def rounded(table: Table) -> pd.DataFrame:
    """The table as it is read on a page or in a report. Downloads keep every digit."""
    frame = table.frame.copy(deep=False)
    for name, column in frame.items():
        if isinstance(column.dtype, pd.CategoricalDtype):
            # A few rows would otherwise carry every category of the table to the browser.
            frame[name] = column.astype(object).where(column.notna(), None)
        elif column.dtype.kind == "f" and table.formats.get(str(name)) == "brief":
            frame[name] = [float(brief(value).replace(",", "")) if value == value else value for value in column]
    return frame


def as_text(table: Table) -> pd.DataFrame:
    def texts(name: str, column: "pd.Series[Any]") -> list[str]:
        pattern = _PATTERNS.get(table.formats.get(name, "")) if column.dtype.kind == "f" else None
        return ["" if pd.isna(cell) else pattern.format(cell) if pattern else exact(cell) for cell in column]

    return pd.DataFrame({name: texts(str(name), column) for name, column in rounded(table).items()})


def error_words(error: float, classifies: bool) -> str:
    return f"{1 - error:.1%} right" if classifies else f"off by {brief(error)} on average"


def error_title(classifies: bool) -> str:
    return "share wrong" if classifies else "mean absolute error"
