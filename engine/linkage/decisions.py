"""What a person has said of some pairs, which goes before any score."""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from engine.compute import Ints
from engine.errors import InputError
from engine.linkage.arrays import unordered

Pairs = Iterable[tuple[Hashable, Hashable]]


class Decisions(NamedTuple):
    """Packed pairs of positions."""

    same: Ints
    different: Ints


class Labels(NamedTuple):
    """The index labels of the rows on each side."""

    left: "pd.Index[Any]"
    right: "pd.Index[Any]"
    offset: int  # The position of the first right row: 0 within one list.

    def pairs(self, setting: str, pairs: Pairs) -> Ints:
        try:
            given = [(left, right) for left, right in pairs]
            left = [_position(self.left, label) for label, _ in given]
            right = [_position(self.right, label) + self.offset for _, label in given]
        except InputError:
            raise
        except (TypeError, ValueError, pd.errors.InvalidIndexError) as error:
            raise InputError(f"{setting} takes pairs of index labels, as in [(3, 17)].") from error
        if any(ours == theirs for ours, theirs in zip(left, right, strict=True)):
            raise InputError(f"{setting} pairs a row with itself; give two rows.")
        return unordered(np.array(left, np.int64), np.array(right, np.int64))

    def decisions(self, same: Pairs, different: Pairs) -> Decisions:
        decided = Decisions(self.pairs("same", same), self.pairs("different", different))
        if np.isin(*decided).any():
            raise InputError("A pair is given as both same and different; choose one.")
        return decided


def _position(index: "pd.Index[Any]", label: Hashable) -> int:
    if label not in index:
        raise InputError(f"The table has no row {label!r}.")
    position = index.get_loc(label)
    if not isinstance(position, int | np.integer):
        raise InputError(f"Several rows are labelled {label!r}; give each row its own label, as reset_index does.")
    return int(position)
