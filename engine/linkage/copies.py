"""Whether rows that are the same, or nearly, were copied or came out so by chance.

In a table of measurements and categories, related columns make rows coincide far more often than the columns'
separate frequencies suggest. But then many more rows just miss each other, and copies leave no such trail.
"""

import numpy as np
import pandas as pd
from scipy.special import gammainc

from engine.compute import Array, Bools, Floats, Ints
from engine.linkage.fields import Part
from engine.linkage.levels import Level
from engine.linkage.records import Comparison, Records

_CAUTION = 4  # Without a name to go by, chance is taken to make this many times the copies worked out for it.
_TYPES = 5  # Where the typical row comes this often, the rows are a table's few types.
_SELDOM = 1e-6
_UNLIKELY = (0.003, 0.03, np.inf)  # Copying shows best among the rows that chance would seldom repeat.
_MOST_SLIPS = 2
SUREST = 12  # Bits.
_MOST_FIELDS_TRIED = 30
_CELLS_FOR_A_SLIP = 4


def odds_of_copying(records: Records) -> Floats:
    """For each row that comes more than once, in bits: the odds that it was copied."""
    rows = records.originals
    times = np.bincount(records.original_of, minlength=records.size)[rows]
    is_repeated = times > 1
    odds = np.full(records.size, -float(SUREST))
    if not is_repeated.any() or _are_types(records, times):
        return odds
    expected = _expected_copies(records, times)
    share = max(_share_copied(is_repeated[expected < most], expected[expected < most]) for most in _UNLIKELY)
    by_chance = gammainc(times[is_repeated] - 1, expected[is_repeated])  # Poisson's upper tail.
    odds[rows[is_repeated]] = np.log2(share / (by_chance + 1e-300)).clip(-SUREST, SUREST)
    if naming := records.with_part(Part.NAME, Part.OWN, Part.CONTACT):
        # Rows that have lost all that names them are the same only in what many rows share.
        odds[np.all([records.fields[at].codes < 0 for at in naming], axis=0)] = -SUREST
    return odds[records.original_of]


def are_near_copies(records: Records, pairs: Comparison) -> Bools:
    """Which pairs differ in a cell or two at most, if such pairs stand apart from those that differ in one more."""
    differs = np.array([field.codes[pairs.left] != field.codes[pairs.right] for field in records.fields])
    apart = differs.sum(axis=0)
    nearest = np.full(records.size, len(differs) + 1)
    for rows in (pairs.left, pairs.right):
        np.minimum.at(nearest, rows, apart)
    rows_at = np.bincount(nearest, minlength=len(differs) + 2)
    is_near = apart == 0
    for slips in range(1, min(_MOST_SLIPS, len(differs) // _CELLS_FOR_A_SLIP) + 1):
        next_ring = rows_at[slips + 1]
        if rows_at[slips] <= 2 * next_ring + rows_at[slips + 2] / 10 or rows_at[slips + 2 :].sum() < 2 * next_ring:
            break
        # Rows that always differ in the same column are one subject's repeated measurements.
        by_field = (differs & (pairs.levels != Level.BLANK))[:, apart == slips].sum(axis=1)
        if by_field.max() > max(3, 0.6 * np.count_nonzero(apart == slips)):
            break
        is_near |= apart == slips
    return np.asarray(is_near)


def _share_copied(is_repeated: Bools, expected: Floats) -> float:
    """Of these rows, going by their repeats beyond those that chance would give."""
    by_chance = -np.expm1(-expected).sum()
    return float(max(np.count_nonzero(is_repeated) - by_chance - np.sqrt(by_chance), _SELDOM) / max(len(expected), 10))


def _are_types(records: Records, times: Ints) -> bool:
    """Whether a few columns of categories give a few kinds of row, each many times."""
    is_narrow = records.is_anonymous and len(records.fields) < _CELLS_FOR_A_SLIP
    return is_narrow and len(times) > 1 and times.min() > 1 and bool(np.median(times) >= _TYPES)


def _expected_copies(records: Records, times: Ints) -> Floats:
    """For each distinct row, how many more of it the other rows would lead one to expect."""
    rows = records.originals
    others = np.maximum(times.sum() - times, 1)
    cells = [field.codes[rows] + 1 for field in records.fields]
    shares = [(np.bincount(codes, times)[codes] - times) / others for codes in cells]
    if not records.is_anonymous:
        return np.asarray(others * np.prod(shares, axis=0))
    # A value that no other row has may still come again, as often as other rows' values do.
    shares = [np.maximum(share, _novelty(codes) / (others + 10)) for share, codes in zip(shares, cells, strict=True)]
    expected = others * np.prod(shares, axis=0)
    digests = [records.digests([at])[rows] for at in range(len(cells))]
    whole = np.sum(digests, axis=0)
    for digest, share in list(zip(digests, shares, strict=True))[:_MOST_FIELDS_TRIED]:
        but_for_one, _ = pd.factorize(whole - digest)
        just_missing = np.bincount(but_for_one, times)[but_for_one] - times
        expected = np.maximum(expected, just_missing * share / np.maximum(1 - share, 0.2))
    return np.asarray(expected * _CAUTION ** (2 if records.row_numbers else 1))


def _novelty(codes: Array) -> float:
    return float(np.mean(np.bincount(codes)[codes] > 1))
