"""The rows to be matched: one list against itself, or one against another."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from engine.cells import distinct
from engine.columns import row_digests
from engine.compute import Array, Ints, Progress, chunks, in_threads, quiet
from engine.linkage.arrays import edits, sorted_set
from engine.linkage.fields import AmountField, Field, Part
from engine.linkage.levels import Level
from engine.linkage.reading import read_field
from engine.linkage.roles import numbers_the_rows, with_parts, without_frequent_placeholders
from engine.linkage.words import WordsField

_PAIRS_AT_ONCE = 25_000
_WORTH_THREADS = 5000
_MOST_SWAPPABLE = 8
_LONGEST_SWAPPED = 40


class Comparison(NamedTuple):
    """Pairs of rows, and how they agree in each field."""

    left: Ints
    right: Ints
    levels: Array  # [field, pair]
    likeness: Array

    def take(self, pairs: Array | slice) -> "Comparison":
        return Comparison(self.left[pairs], self.right[pairs], self.levels[:, pairs], self.likeness[:, pairs])


@dataclass(frozen=True, eq=False)
class Records:
    """With two lists, the second's rows follow the first's."""

    fields: list[Field]
    size: int
    split: int | None  # Where the second list starts.
    row_numbers: tuple[str, ...]  # The columns that were left out because they only number the rows.

    @classmethod
    def of(cls, columns: Mapping[str, "pd.Series[Any]"], split: int | None, progress: Progress) -> "Records":
        size = len(next(iter(columns.values())))
        read = in_threads(lambda item: read_field(*item), columns.items(), progress, size > _WORTH_THREADS)
        # Arrow would keep the memory that reading took, which nothing after it can use.
        pa.default_memory_pool().release_unused()
        lists = [slice(None)] if split is None else [slice(split), slice(split, None)]
        telling = [field for field in read if not all(numbers_the_rows(field, rows) for rows in lists)] or read
        originals = cls(telling, size, split, ()).originals
        fields = with_parts(telling, originals)
        fields = [without_frequent_placeholders(field, fields, originals) for field in fields]
        if all(field.part == Part.OTHER for field in fields):
            # Among measurements, a number that counts up is a year or a dose, and is what tells two rows apart.
            fields += [field for field in read if isinstance(field, AmountField) and field not in telling]
        names = [field.name for field in fields]
        return cls(fields, size, split, tuple(name for name in columns if name not in names))

    @property
    def names(self) -> list[str]:
        return [field.name for field in self.fields]

    def with_part(self, *wanted: Part) -> list[int]:
        return [at for at, field in enumerate(self.fields) if field.part in wanted]

    @property
    def amounts(self) -> list[int]:
        return [at for at, field in enumerate(self.fields) if isinstance(field, AmountField)]

    @property
    def is_anonymous(self) -> bool:
        """Whether no column names a row or picks it out."""
        return not self.with_part(Part.NAME, Part.OWN, Part.CONTACT)

    def digests(self, fields: Iterable[int]) -> Array:
        """64 bits for each row's values in these fields. Those for some of the fields can be taken off again."""
        digests = np.zeros(self.size, np.uint64)
        for at in fields:
            digests += row_digests(self.fields[at].codes + at / len(self.fields))
        return digests

    @cached_property
    def original_of(self) -> Ints:
        """For each row, the first that is the same in every field."""
        digests = self.digests(range(len(self.fields)))
        _, firsts, kinds = np.unique(digests, return_index=True, return_inverse=True)
        return firsts[kinds]

    @cached_property
    def is_empty(self) -> Array:
        return np.asarray(np.all([field.codes < 0 for field in self.fields], axis=0))

    @cached_property
    def originals(self) -> Ints:
        return np.flatnonzero((self.original_of == np.arange(self.size)) & ~self.is_empty)

    @cached_property
    def copies(self) -> Ints:
        """The rows that repeat an earlier one. Empty rows are copies of nothing."""
        return np.flatnonzero((self.original_of != np.arange(self.size)) & ~self.is_empty)

    @cached_property
    def sides(self) -> tuple[Ints, Ints]:
        """The rows that seek a partner, and those among which they seek. In one list, copies wait for their first."""
        if self.split is None:
            return self.originals, self.originals
        filled = np.flatnonzero(~self.is_empty)
        return filled[filled < self.split], filled[filled >= self.split]

    @cached_property
    def on_either_side(self) -> Ints:
        return sorted_set(np.concatenate(self.sides))

    @property
    def all_pairs(self) -> int:
        left, right = self.sides
        return len(left) * (len(left) - 1) // 2 if self.split is None else len(left) * len(right)

    def compare(self, left: Ints, right: Ints, progress: Progress = quiet) -> Comparison:
        levels = np.empty((len(self.fields), len(left)), np.int8)
        likeness = np.empty(levels.shape, np.float16)

        def compare_some(task: tuple[slice, int]) -> None:
            pairs, at = task
            levels[at, pairs], likeness[at, pairs] = self.fields[at].compare(left[pairs], right[pairs])

        tasks = [(pairs, at) for pairs in chunks(len(left), _PAIRS_AT_ONCE) for at in range(len(self.fields))]
        in_threads(compare_some, tasks, progress, len(left) > _WORTH_THREADS)
        self._find_swaps(left, right, levels)
        return Comparison(left, right, levels, likeness)

    def _find_swaps(self, left: Ints, right: Ints, levels: Array) -> None:
        """Two cells that have changed places, or one that has moved to where the other row has a blank."""
        texts, spellings = self._spellings
        for one, other in combinations(spellings, 2):
            at = np.flatnonzero((levels[one] > Level.NEAR) & (levels[other] > Level.NEAR))
            across = (spellings[one][left[at]], spellings[other][right[at]])
            back = (spellings[other][left[at]], spellings[one][right[at]])
            is_swapped = np.zeros(len(at), bool)
            for (ours, theirs), rest in ((across, back), (back, across)):
                moved = np.flatnonzero((ours == theirs) & (ours >= 0))
                rest_texts = [np.asarray(texts.take(np.maximum(side[moved], 0))) for side in rest]
                has_blank = (rest[0][moved] < 0) | (rest[1][moved] < 0)
                is_swapped[moved] |= has_blank | (edits(*rest_texts, most=2) <= 2)
            for field in (one, other):
                swapped = at[is_swapped]
                levels[field, swapped[levels[field, swapped] != Level.BLANK]] = Level.SWAPPED

    @cached_property
    def _spellings(self) -> tuple[pa.Array, dict[int, Array]]:
        """The texts of all the short fields of words in one list, and by field each row's position in it or -1."""
        worded = {at: field for at, field in enumerate(self.fields) if isinstance(field, WordsField)}
        short = [at for at, field in worded.items() if len(field.values) and field.lengths.mean() < _LONGEST_SWAPPED]
        varied = [at for at in short if len(worded[at].values) > min(20, len(self.originals) / 4)][:_MOST_SWAPPABLE]
        together = pa.chunked_array([worded[at].squashed for at in varied], pa.string())
        texts, positions = distinct(together.combine_chunks())
        spellings = {}
        for at in varied:
            own, positions = np.split(positions, [len(worded[at].values)])
            spellings[at] = np.append(own, -1)[worded[at].codes]
        return texts, spellings
