"""Settling cells that have two readings, such as 1.200 and 01/02/2024."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import pandas as pd

from engine.cells.dates import DATE_ORDERS
from engine.cells.numbers import DECIMAL_MARKS
from engine.cells.readings import Readings
from engine.cells.text import Cells, matches
from engine.compute import Array
from engine.errors import AmbiguousError
from engine.words import exact, quoted

_CHOICES = DECIMAL_MARKS | DATE_ORDERS


@dataclass(frozen=True)
class Conventions:
    """What settles a cell with two readings, when its own column does not."""

    decimal: str | None = None
    date_order: str | None = None
    separator: str | None = None

    def choice_for(self, readings: Readings) -> str | None:
        return self.decimal if _option(readings) == "decimal" else self.date_order

    def column_choice(self, readings: Readings) -> str | None:
        """What the column's own cells prove, or else the convention here."""
        return _only(readings.proven) or self.choice_for(readings)

    def completed(self, proofs: Iterable[set[str]], fallback: "Conventions") -> "Conventions":
        """A convention that is given outranks one that the columns prove, which outranks `fallback`."""
        proven = {name for names in proofs for name in names}
        return replace(
            self,
            decimal=self.decimal or _only(proven & set(DECIMAL_MARKS)) or fallback.decimal,
            date_order=self.date_order or _only(proven & set(DATE_ORDERS)) or fallback.date_order,
        )


def settle(
    name: str,
    cells: Cells,
    readings: Readings,
    conventions: Conventions,
    place: Callable[[int], str],
    guess: bool = True,
) -> tuple[Array, list[str]]:
    """A column's values, and a note if something outside it chose between two readings.

    `place` says where a position is, as in "on line 7". Without `guess`, the separator implies no decimal mark.
    """
    if not readings.ambiguous.any():
        return readings.values(), []
    if proven := _only(readings.proven):
        return readings.values(proven), []
    option = _option(readings)
    chosen = conventions.choice_for(readings)
    if chosen is None and guess and option == "decimal" and _point_is_safe(cells, readings, conventions.separator):
        chosen = "."
    at = int(readings.ambiguous.argmax())
    meanings = meanings_at(readings, at)
    cell = f"In {quoted(name)}, {quoted(cells[at].as_py())} {place(at)}"
    if chosen is None:
        choices = {choice: f"{_CHOICES[choice]}: {meaning}" for choice, meaning in meanings.items()}
        raise AmbiguousError(f"{cell} could be {' or '.join(meanings.values())}.", option, choices)
    goes_without_saying = (chosen, conventions.separator) == (".", ",")
    note = f"{cell} is read as {meanings[chosen]}, and others like it the same way."
    return readings.values(chosen), [] if goes_without_saying else [note]


def meanings_at(readings: Readings, at: int) -> dict[str, str]:
    """What one cell means under each convention."""
    return {name: exact(pd.Series(values[at : at + 1]).iloc[0]) for name, values in readings.by_convention.items()}


def _option(readings: Readings) -> str:
    return "decimal" if "." in readings.by_convention else "date_order"


def _only(names: set[str]) -> str | None:
    return next(iter(names)) if len(names) == 1 else None


def _point_is_safe(cells: Cells, readings: Readings, separator: str | None) -> bool:
    """Whether 1.234 or 1,234 can be read with a decimal point when nothing in the file proves it.

    Commas between cells imply it, and semicolons are the sign of a country that does otherwise.
    Elsewhere, a mark that the smaller numbers lack groups thousands, and one in every cell does not.
    """
    if readings.proven or separator in (",", ";"):
        return not readings.proven and separator == ","
    groups_thousands = (readings.readable & ~readings.ambiguous).any()
    return bool(matches(cells, r"\d,\d").any() == groups_thousands)
