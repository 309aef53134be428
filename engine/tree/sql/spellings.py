"""The cells of a person's file as they were typed, beside what each was read as."""

from typing import Any, Protocol

import pandas as pd

from engine.columns import Column, find_column
from engine.errors import InputError


class WrittenTable(Protocol):
    @property
    def frame(self) -> pd.DataFrame:
        """The typed table."""

    @property
    def cells(self) -> pd.DataFrame:
        """The same rows as text, for the columns that arrived as text."""


def check_written(table: object) -> None:
    if not all(isinstance(getattr(table, part, None), pd.DataFrame) for part in ("frame", "cells")):
        raise InputError("table takes what read_table returns, and not its frame.")


def spellings_of(column: Column, table: WrittenTable | None) -> "pd.Series[Any] | None":
    """The encoded value of each distinct text in the column, by that text. None where the texts are not known."""
    name = None if table is None else find_column(column.name, list(table.cells.columns))
    if table is None or name is None or name not in table.frame.columns:
        return None
    texts = table.cells[name].dropna().drop_duplicates()
    texts = texts[texts.index.isin(table.frame.index) & (texts != "")]
    return pd.Series(column.encode(table.frame[name].loc[texts.index]), pd.Index(texts, dtype="str"))
