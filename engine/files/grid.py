"""A file or sheet as rows and columns of text, before any row is known to be the header."""

from dataclasses import dataclass

import numpy as np

from engine.cells import Cells, filled
from engine.compute import Array, Ints


@dataclass(frozen=True)
class Grid:
    """Every row of a file or sheet, titles and footnotes included."""

    columns: list[Cells]
    lines: Ints  # Where each row starts in the file, counting from 1.
    widths: Ints  # How many cells each row was written with.

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, position: int) -> list[str]:
        return [column[position].as_py() or "" for column in self.columns]

    def take(self, positions: Ints) -> "Grid":
        if len(positions) and positions[-1] - positions[0] + 1 == len(positions):
            columns = [column.slice(positions[0], len(positions)) for column in self.columns]
        else:
            columns = [column.take(positions) for column in self.columns]
        return Grid(columns, self.lines[positions], self.widths[positions])

    def filled_counts(self) -> Array:
        counts = np.zeros(len(self), np.int32)
        for column in self.columns:
            counts += filled(column)
        return counts
