"""Terms for text, tags and places: each query points to a table of its differences from every stored cell."""

from collections.abc import Callable

import numpy as np

from engine.compute import Array, Floats
from engine.neighbors.search.terms import LEFT_OUT, LOOK_UP


class LookUps:
    """The tables of one run of queries, laid end to end in one array."""

    def __init__(self) -> None:
        self._size = 0
        self._fillers: list[Callable[[Floats], None]] = []

    def add_table(self, terms: Array, asking: Array, gaps: Floats) -> None:
        """Point these queries' terms to one table that is already made."""
        place = self._reserve(len(gaps))
        terms["mode"][asking] = LOOK_UP
        terms["look_up"][asking] = place.start
        self._fillers.append(lambda tables: np.copyto(tables[place], gaps))

    def add_tables(self, terms: Array, cells: int, fill: Callable[[Floats, Floats], Floats | None]) -> None:
        """A table of so many cells for each distinct value among the terms that count.

        `fill` takes those values and their tables. It may return each one's difference from a stored blank.
        """
        asking = np.flatnonzero(terms["mode"] != LEFT_OUT)
        if not len(asking):
            return
        values, table_of = np.unique(terms["value"][asking], return_inverse=True)
        place = self._reserve(len(values) * cells)
        terms["mode"][asking] = LOOK_UP
        terms["look_up"][asking] = place.start + table_of * cells

        def filler(tables: Floats) -> None:
            blanks = fill(values, tables[place].reshape(len(values), cells))
            if blanks is not None:
                terms["blank"][asking] = blanks[table_of]

        self._fillers.append(filler)

    def add_entries(self, terms: Array, partners: Floats, gaps: Floats) -> None:
        """For queries that each meet one stored cell, its partner: tables of which only that entry exists."""
        asking = np.flatnonzero(terms["mode"] != LEFT_OUT)
        place = self._reserve(len(gaps))
        terms["mode"][asking] = LOOK_UP
        terms["look_up"][asking] = place.start + asking - np.nan_to_num(partners[asking])
        self._fillers.append(lambda tables: np.copyto(tables[place], gaps))

    def tables(self) -> Floats:
        tables = np.empty(self._size)
        for filler in self._fillers:
            filler(tables)
        return tables

    def _reserve(self, size: int) -> slice:
        self._size += size
        return slice(self._size - size, self._size)
