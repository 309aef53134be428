"""The columns that a person would call a row by."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from engine.columns.names import name_words

_ROWS_READ = 200
_NAMES = {"name", "surname", "firstname", "lastname", "title", "nom", "nombre", "titel", "이름", "성명", "氏名", "名前"}
_PARTS_OF_A_NAME = {"first", "given", "last", "family", "surname", "firstname", "lastname"}
_PLACES = {"address", "street", "adresse", "주소", "住所"}


def naming_columns(frame: pd.DataFrame, labels: Sequence[str]) -> list[str]:
    """Of the labels, a name before an address, and either before an ID. A first and a last name go together."""
    rows = frame.iloc[:_ROWS_READ]
    parts = [str(name) for name in rows.select_dtypes(exclude="number") if _is_part_of_a_name(name)]
    if len(parts) > 1:
        return parts[:2]

    def fitness(name: str) -> tuple[bool, bool, bool]:
        words = set(name_words(name))
        return bool(words & _NAMES), bool(words & _PLACES), _reads_as_words(rows[name])

    return [max(labels, key=fitness)] if labels else []


def _is_part_of_a_name(name: object) -> bool:
    words = set(name_words(name))
    return bool(words & _PARTS_OF_A_NAME and words & _NAMES)


def _reads_as_words(cells: "pd.Series[Any]") -> bool:
    text = "".join(map(str, cells.dropna()))
    return "@" not in text and sum(map(str.isalpha, text)) > len(text) / 2
