"""A file or sheet as rows and columns of text, before any row is known to be the header."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from engine.cells import Cells, blank_markers, filled
from engine.columns import holds_values
from engine.compute import Array, Bools, Ints


@dataclass(frozen=True)
class Grid:
    """Every row of a file or sheet, titles and footnotes included."""

    columns: list[Cells]
    lines: Ints  # Where each row starts in the file, counting from 1.
    widths: Ints  # How many cells each row was written with.
    gaps: Ints  # How many empty rows have been taken out above each row.
    # For a line of a sheet, the columns of each cell that is merged across.
    merges: Mapping[int, list[range]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, position: int) -> list[str]:
        return [column[position].as_py() or "" for column in self.columns]

    def take(self, positions: Ints) -> "Grid":
        """The rows at these rising positions."""
        if len(positions) and positions[-1] - positions[0] + 1 == len(positions):
            return self.between(positions[0], positions[-1] + 1)
        columns = [column.take(positions) for column in self.columns]
        return Grid(columns, self.lines[positions], self.widths[positions], self.gaps[positions], self.merges)

    def between(self, start: int, stop: int) -> "Grid":
        rows = slice(max(start, 0), max(stop, 0))
        columns = [column[rows] for column in self.columns]
        return Grid(columns, self.lines[rows], self.widths[rows], self.gaps[rows], self.merges)

    def without_empty_rows(self) -> "Grid":
        if any(not column.null_count for column in self.columns):
            return self
        is_used = np.zeros(len(self), bool)
        for column in self.columns:
            is_used |= filled(column)
        used = np.flatnonzero(is_used)
        return replace(self.take(used), gaps=np.diff(used, prepend=-1) - 1)

    def cells(self) -> Cells:
        """Column after column in one array, so that a pattern is compiled once. `by_row` folds a result back."""
        return pa.concat_arrays(self.columns)

    def by_row(self, per_cell: Array) -> Array:
        return per_cell.reshape(len(self.columns), len(self)).T


def grid_of(columns: list[Cells], lines: Ints, widths: Ints) -> Grid:
    return Grid(columns, lines, widths, np.zeros(len(lines), np.int64))


class Excerpt:
    """A few rows of a grid, with each cell sorted into value, word or neither. Arrays are by row and column."""

    def __init__(self, grid: Grid) -> None:
        cells = grid.cells()
        self.grid = grid
        self.text = grid.by_row(np.array(cells.fill_null("").to_pylist(), object))
        self.filled: Bools = self.text != ""
        self.values: Bools = grid.by_row(holds_values(cells))
        # An x can mark a blank, but it is more often a column's name.
        markers = grid.by_row(blank_markers(cells)) & (self.text != "x") & (self.text != "X")
        self.words: Bools = self.filled & ~self.values & ~markers
        self.counts: Ints = self.filled.sum(axis=1)
        self.after_gap: Bools = grid.gaps > 0

    def __len__(self) -> int:
        return len(self.grid)

    def typed(self, start: int = 0) -> Bools:
        """The columns that hold mostly numbers or dates, from this row down."""
        return np.asarray(self.values[start:].sum(axis=0) > self.words[start:].sum(axis=0))
