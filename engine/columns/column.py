"""What every kind of column has to know. A new kind is a subclass, listed in `encoding.py`."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from engine.columns.kinds import Kind
from engine.compute import Array, Bools, Floats
from engine.words import exact

BARS = 16
NO_LEVELS = pd.Index([], dtype=object)


@dataclass(frozen=True, eq=False)
class Column(ABC):
    """One stored column's encoding: how its cells map to floats, with NaN for a blank, and back.

    The class attributes and class methods say what the kind is like, and need no table.
    """

    kind: ClassVar[Kind]
    typed_dtype: ClassVar[str]  # What holds a cell that a person types.
    is_measured: ClassVar[bool] = False  # Its values lie anywhere on an axis.
    has_levels: ClassVar[bool] = False  # Its values are encoded as positions in `levels`.
    has_direction: ClassVar[bool] = False  # One value is more or less than another.
    is_amount: ClassVar[bool] = False  # Sums, shares and logarithms of it mean something.
    is_time: ClassVar[bool] = False  # Its values are moments, which can put rows in order of time.
    can_be_partly_alike: ClassVar[bool] = False  # Two of its values can be given a similarity.
    is_compound: ClassVar[bool] = False  # A cell is more than one number; see `compound.py`.
    has_terms: ClassVar[bool] = False  # A cell holds words or tags; see `written.py`.
    repeats_by_chance: ClassVar[bool] = True  # Two rows can have the same cell without one being a copy.
    search_cost: ClassVar[int] = 1  # How many columns of numbers take as long to search.

    name: Hashable
    levels: "pd.Index[Any]"  # Empty unless `has_levels`.

    # Reading and encoding

    @classmethod
    @abstractmethod
    def from_cells(cls, cells: "pd.Series[Any]") -> tuple[Self, Floats]:
        """The encoding that a stored column defines, and its own values in it."""

    @abstractmethod
    def encode(self, cells: "pd.Series[Any]") -> Floats:
        """New cells in this encoding. Text is read as it would be in a file."""

    @property
    def sources(self) -> tuple[Hashable, ...]:
        """The columns of a frame that it is read from."""
        return (self.name,)

    def cells_in(self, frame: pd.DataFrame) -> "pd.Series[Any]":
        return frame[self.name]

    def admit(self, cells: "pd.Series[Any]") -> tuple[Self, Floats]:
        """New cells in this encoding, and the column that can read those values back."""
        return self, self.encode(cells)

    def among(self, values: Floats) -> Self:
        """This column in a table of these stored values alone. Every value keeps its meaning."""
        return self

    def reads(self, other: "Column") -> bool:
        """Whether the other's values are in this encoding."""
        return other is self

    @abstractmethod
    def decode(self, values: Floats) -> "pd.Index[Any]": ...

    def value(self, encoded: float) -> Any:
        return self.decode(np.array([encoded], np.float64))[0]

    # Comparing

    def is_unseen(self, values: Floats) -> Bools:
        """Which new values have no place in the encoding."""
        return np.zeros(values.shape, bool)

    def is_outside(self, values: Floats, low: float, high: float) -> Bools:
        """Which new values lie beyond the stored ones."""
        return np.zeros(values.shape, bool)

    @classmethod
    def arithmetic(cls, stored: Any, new: Any, scale: float, difference: float) -> str:
        """How two cells, neither of them blank, come to their difference."""
        return f"{exact(stored)} against {exact(new)} = {difference:.4f}"

    # Learning

    def axes(self, values: Floats) -> Floats:
        """[axis, value]: the numbers or codes that a fit can read the values as. Text and tags have none."""
        return values[None]

    # Summarising

    @classmethod
    @abstractmethod
    def typical(cls, present: "pd.Series[Any]") -> Any:
        """The cell that best stands for these, none of which is blank."""

    @abstractmethod
    def centres(self, values: Floats, labels: Array, k: int) -> Floats:
        """The value that stands for each of k groups; NaN where a group has only blanks."""

    @abstractmethod
    def grid(self, values: Floats, extra: float) -> Floats:
        """A few values that cover the stored ones, to try in turn. `extra` is a new case's."""

    # Splitting

    @classmethod
    def splits_at_threshold(cls, multiway: bool) -> bool:
        """Whether a tree cuts it in two along its order, as opposed to dealing out its levels."""
        return cls.is_measured or (cls.has_direction and not multiway)

    # Showing

    @abstractmethod
    def histogram(self, present: Floats) -> Array:
        """The heights of at most `BARS` bars."""

    @abstractmethod
    def span(self, present: Floats) -> str:
        """What the values cover, in a few words."""
