"""A column as it is compared. Each class grades two of its cells by their level of agreement."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from engine.cells import Cells, distinct
from engine.compute import Array, Floats, Ints
from engine.linkage.arrays import edits, incidence, once_each
from engine.linkage.levels import Belief, Level
from engine.linkage.spelling import without


class Part(Enum):
    """What a column says about who or what a row is."""

    NAME = auto()  # Rows with different names are different things, whatever else they share.
    OWN = auto()  # A date of birth, an email address or a barcode, which no relative or variant shares.
    CONTACT = auto()  # A phone number: it picks out a few rows, which may be a household.
    OTHER = auto()


@dataclass(frozen=True, eq=False)
class Field:
    """Categories, which are equal or not."""

    compared_as: ClassVar[str] = "category"
    beliefs: ClassVar[dict[Level, Belief]] = {Level.SAME: Belief(0.9, 0.3, 1), Level.DIFFERENT: Belief(0.1, 0.7)}
    # How many more rows a short table is taken to be drawn from. Two rows can then share a rare value.
    unseen_rows: ClassVar[int] = 0

    name: str
    part: Part
    values: Cells  # The distinct ones, plainly spelt.
    codes: Array  # Each row's position among them, or -1 for a blank or a placeholder.
    placeholders: tuple[str, ...] = ()

    @cached_property
    def uses(self) -> Ints:
        return np.bincount(self.codes[self.codes >= 0], minlength=len(self.values))

    @cached_property
    def agreement(self) -> float:
        """The chance that two rows have the same value, which is least in the fields that say most."""
        shares = self.uses / max(1, self.uses.sum())
        return float(shares @ shares)

    def compare(self, left: Array, right: Array) -> tuple[Array, Array]:
        """For pairs of rows: their level, and their likeness from 0 to 1, which orders the pairs of one level."""
        ours = self.codes[left]
        theirs = self.codes[right]
        is_blank = (ours < 0) | (theirs < 0)
        levels = np.where(is_blank, Level.BLANK, Level.SAME).astype(np.int8)
        likeness = np.ones(len(left), np.float32)
        if (unequal := ~is_blank & (ours != theirs)).any():
            lower = np.minimum(ours[unequal], theirs[unequal])
            higher = np.maximum(ours[unequal], theirs[unequal])
            levels[unequal], likeness[unequal] = once_each(lambda *pair: np.stack(self.grade(*pair)), lower, higher)
        return levels, likeness

    def grade(self, ours: Ints, theirs: Ints) -> tuple[Array, Floats]:
        """The same for pairs of unequal values."""
        return np.full(len(ours), Level.DIFFERENT), np.zeros(len(ours))

    def keys(self) -> sparse.csr_array:
        """[value, key]: what a value is looked up by when candidates are sought."""
        own = np.arange(len(self.values))
        return incidence(own, own, (len(own), len(own)))

    @staticmethod
    def _ends(texts: Cells, width: int) -> list[sparse.csr_array]:
        """As keys, each text's two ends, one of which outlasts any typing error."""
        keys = []
        for end in (pc.utf8_slice_codeunits(texts, 0, width), pc.utf8_slice_codeunits(texts, -width)):
            ends, positions = distinct(end)
            keys.append(incidence(np.arange(len(end)), positions, (len(end), len(ends))))
        return keys

    def cells(self, rows: Array) -> list[str | None]:
        codes = self.codes[rows]
        return list(self.values.take(pa.array(codes, mask=codes < 0)).to_pylist())

    def texts(self, values: Array) -> Array:
        return np.asarray(self.values.take(values))

    @cached_property
    def lengths(self) -> Array:
        return np.asarray(pc.utf8_length(self.values))


class SerialField(Field):
    """Numbers given out in turn, so that the next one is somebody else's and no slip of the finger."""

    compared_as = "ID"
    beliefs: ClassVar = {Level.SAME: Belief(0.9, 0.01, 0.3), Level.DIFFERENT: Belief(0.1, 0.99)}
    unseen_rows = 100


class CodeField(Field):
    """Phone numbers, postcodes, email addresses and the like, in which every character counts."""

    compared_as = "code"
    beliefs: ClassVar = {
        Level.SAME: Belief(0.8, 0.005, 0.1),
        Level.TYPING_ERROR: Belief(0.07, 0.01, 0.3),
        Level.ABBREVIATED: Belief(0.02, 0.002, 0.1),
        Level.NEAR: Belief(0.02, 0.03, 1),
        Level.DIFFERENT: Belief(0.09, 0.95),
    }
    unseen_rows = 200
    _SHORTEST_MISTYPED = 4
    _SHORTEST_TAIL = 7
    _SHORTEST_NEAR = 9

    def grade(self, ours: Ints, theirs: Ints) -> tuple[Array, Floats]:
        distance = edits(self.texts(ours), self.texts(theirs), most=2)
        shorter = np.minimum(self.lengths[ours], self.lengths[theirs])
        longer = np.maximum(self.lengths[ours], self.lengths[theirs])
        is_mistyped = (distance == 1) & (longer >= self._SHORTEST_MISTYPED)
        # As a phone number is, with and without the code of its country or area.
        has_prefix = (shorter >= self._SHORTEST_TAIL) & (shorter < longer) & (self._tails[ours] == self._tails[theirs])
        is_near = (distance == 2) & (shorter >= self._SHORTEST_NEAR) & (self._tails[ours] >= 0)
        # Namesakes' email addresses differ in a digit.
        is_renumbered = is_mistyped & (self._stems[ours] == self._stems[theirs])
        is_mistyped &= ~is_renumbered
        is_near |= is_renumbered
        found = [Level.TYPING_ERROR, Level.ABBREVIATED, Level.NEAR]
        return np.select([is_mistyped, has_prefix, is_near], found, Level.DIFFERENT), np.zeros(len(ours))

    def keys(self) -> sparse.csr_array:
        own_parts = pc.list_element(pc.split_pattern(self.values, "@", max_splits=1), 0)
        half = int(np.median(pc.utf8_length(own_parts))) // 2 if len(own_parts) else 0
        return sparse.hstack([super().keys(), *(self._ends(own_parts, half) if half >= 4 else [])], format="csr")

    @cached_property
    def _tails(self) -> Array:
        return _classes(pc.utf8_slice_codeunits(self.values, -self._SHORTEST_TAIL), pc.utf8_is_digit(self.values))

    @cached_property
    def _stems(self) -> Array:
        are_addresses = pc.match_substring(self.values, "@")
        return _classes(without(pc.if_else(are_addresses, self.values, ""), r"\d+"), are_addresses)


class DateField(CodeField):
    """Dates as digits, year first. A wrong digit is a typing error, and so is a day taken for the month."""

    compared_as = "date"

    def grade(self, ours: Ints, theirs: Ints) -> tuple[Array, Floats]:
        our_texts = self.texts(ours)
        turned = pc.replace_substring_regex(self.values.take(theirs), r"^(\d{4})(\d\d)(\d\d)", r"\1\3\2")
        is_mistyped = (edits(our_texts, self.texts(theirs), most=1) == 1) | (our_texts == np.asarray(turned))
        return np.where(is_mistyped, Level.TYPING_ERROR, Level.DIFFERENT), np.zeros(len(ours))


class AmountField(Field):
    """Prices and measurements, which can be close."""

    compared_as = "amount"
    beliefs: ClassVar = {
        Level.SAME: Belief(0.7, 0.05, 1),
        Level.NEAR: Belief(0.1, 0.05, 1),
        Level.PARTLY_ALIKE: Belief(0.1, 0.2, 1),
        Level.DIFFERENT: Belief(0.1, 0.7),
    }
    unseen_rows = 10
    _NEAR = 0.05
    _PARTLY = 0.3

    def grade(self, ours: Ints, theirs: Ints) -> tuple[Array, Floats]:
        amounts = self._amounts
        # Years and temperatures are far from zero, so their spread says what is close.
        size = np.minimum(np.maximum(np.abs(amounts[ours]), np.abs(amounts[theirs])), self._spread)
        with np.errstate(all="ignore"):
            gap = np.abs(amounts[ours] - amounts[theirs]) / size
        levels = np.select([gap <= self._NEAR, gap <= self._PARTLY], [Level.NEAR, Level.PARTLY_ALIKE], Level.DIFFERENT)
        return levels, np.zeros(len(ours))

    @cached_property
    def _amounts(self) -> Floats:
        return np.asarray(self.values.cast("float64"))

    @cached_property
    def _spread(self) -> float:
        finite = self._amounts[np.isfinite(self._amounts)]
        return float(np.ptp(finite / 2)) * 2 if len(finite) > 10 else np.inf


def _classes(texts: Cells, applies: pa.Array) -> Array:
    """Equal for equal texts. Where it does not apply, each has a negative number of its own."""
    return np.where(np.asarray(applies), distinct(texts)[1], -1 - np.arange(len(texts)))
