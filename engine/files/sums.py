"""How strongly a row's numbers say that it sums up other rows.

Strength is in digits: at 3, about one ordinary row in a thousand would agree as well by chance.
"""

import numpy as np

from engine.cells import read_numbers
from engine.compute import Bools, Floats, sample_rows
from engine.files.grid import Grid

ROUNDING = 0.002  # How far a total of rounded figures may be from their sum, as a share of it.
_ROWS_SEEN = 400
_LARGEST = 1e150
_PER_DISAGREEING_SUM = 0.7  # Little, as a row of totals often has rates too.
_PER_DISAGREEING_MEAN = 1.5
_FOR_FINER_DECIMALS = 1.0


def numbers_of(grid: Grid) -> Floats:
    """By row and column, with NaN for other cells. Each column has the decimal mark that reads more of it."""
    point, comma = (grid.by_row(each) for each in read_numbers(grid.cells()).by_convention.values())
    more_read = np.isnan(comma).sum(axis=0) - np.isnan(point).sum(axis=0)
    point = point.clip(-_LARGEST, _LARGEST)
    comma = comma.clip(-_LARGEST, _LARGEST)
    # 1.200 adds up with 950 only as thousands, and with others like itself either way.
    is_larger = np.nansum(np.abs(point), axis=0) >= np.nansum(np.abs(comma), axis=0)
    return np.where((more_read > 0) | ((more_read == 0) & is_larger), point, comma)


class Summary:
    """The statistics of some cases, a column each, against which a row is judged."""

    def __init__(self, cases: Floats, sums: Floats, counts: Floats) -> None:
        self.cases = cases
        self.sums = sums
        self.counts = counts
        self.means = sums / np.maximum(counts, 1)

    @classmethod
    def of(cls, cases: Floats) -> "Summary":
        return cls(cases, np.nansum(cases, axis=0), (~np.isnan(cases)).sum(axis=0))

    def strength(self, row: Floats, has_signs: bool) -> float:
        """As a total or as an average. Without signs in the layout, a few rows in one column prove nothing."""
        compared = ~np.isnan(row) & (self.counts > 0) & ((row != 0) | (self.sums != 0))
        is_sum = self.is_sum(row) & compared
        is_mean = self.is_mean(row) & compared
        strength = 0.0
        if is_sum.any():
            digits = self._sum_digits(row, is_sum)
            terms = (np.nan_to_num(self._sample(is_sum)) != 0).sum(axis=0).max()
            strength = digits.sum() - _PER_DISAGREEING_SUM * (compared & ~is_sum).sum()
            if len(digits) == 1 and terms < 4 and not has_signs:
                strength -= 4 - terms
        if is_mean.any() and len(self.cases) > 2:
            digits = self._mean_digits(row, is_mean)
            strength = max(strength, digits.sum() - _PER_DISAGREEING_MEAN * (compared & ~is_mean).sum() - 1)
        return float(strength)

    def fits_any(self, rows: Floats) -> bool:
        """A cheap first test: whether some row is the sum or the mean in a fair share of its columns."""
        present = ~np.isnan(rows)
        as_sum = 5 * (self.is_sum(rows) & (rows != 0)).sum(axis=1) >= np.maximum((present & (rows != 0)).sum(axis=1), 1)
        as_mean = 3 * self.is_mean(rows).sum(axis=1) >= np.maximum(2 * present.sum(axis=1), 1)
        return bool((as_sum | as_mean).any())

    def is_sum(self, row: Floats) -> Bools:
        place = _last_place(row)
        rounding = np.where(place < 1, place * np.sqrt(self.counts) / 2, 0)
        return np.asarray(np.abs(row - self.sums) <= np.maximum(ROUNDING * np.abs(self.sums), rounding))

    def is_mean(self, row: Floats) -> Bools:
        return _rounds_to(self.means, row)

    def columns_described(self, row: Floats) -> int:
        """How many of the row's numbers are the cases' sum, mean, least, most, median or count, if most are."""
        # Any case agrees with a column that never varies.
        compared = ~np.isnan(row) & (self.counts > 0) & ~(self.cases == row).all(axis=0)
        if not compared.any():
            return 0
        cases = self.cases[:, compared]
        own = row[compared]
        others = [
            np.nanmin(cases, axis=0),
            np.nanmax(cases, axis=0),
            np.nanmedian(cases, axis=0),
            self.counts[compared],
        ]
        agreeing = [
            self.is_sum(row)[compared],
            self.is_mean(row)[compared],
            *(_rounds_to(each, own) for each in others),
        ]
        most = max(int(each.sum()) for each in agreeing)
        return most if 2 * most > len(own) else 0

    def _sample(self, columns: Bools) -> Floats:
        return self.cases[sample_rows(len(self.cases), _ROWS_SEEN)][:, columns]

    def _sum_digits(self, row: Floats, columns: Bools) -> Floats:
        cases = np.nan_to_num(self._sample(columns))
        own = row[columns]
        precision = np.maximum(_step(cases), 4 * np.abs(own - self.sums[columns]))
        digits = np.log10(np.maximum(np.abs(own) / precision, 1))
        # A case seldom towers over all the others, unless they are few or are small counts.
        height = np.abs(own) / np.maximum(np.abs(cases).max(axis=0), precision)
        terms = (cases != 0).sum(axis=0)
        digits += np.clip(np.minimum.reduce([height - 1, (terms - 1) / 2, 1.5 * digits]), 0, 3)
        # Among small numbers of either sign, or with one term, agreeing comes easily.
        return _independent(np.where(height > 1, digits, digits / 2) * (terms > 1), cases)

    def _mean_digits(self, row: Floats, columns: Bools) -> Floats:
        cases = self._sample(columns)
        own = row[columns]
        cases = np.where(np.isnan(cases), self.means[columns], cases)
        step = _step(cases)
        own_step = _step(np.vstack([cases, own]))
        precision = np.maximum(np.minimum(step, _last_place(own)), 2 * np.abs(own - self.means[columns]))
        is_finer = (own_step < step) & (_last_place(own) < _last_place(step))
        precision = np.where(is_finer, precision, np.maximum(precision, own_step))
        digits = np.log10(np.maximum(2.5 * cases.std(axis=0) / precision, 1)) + _FOR_FINER_DECIMALS * is_finer
        # A mean that filled a gap recurs, and so does the centre of a designed experiment.
        return _independent(digits * ~(cases == own).any(axis=0), cases)


def _independent(digits: Floats, cases: Floats) -> Floats:
    """The digits that count. Columns that are multiples of one another count as one and a half."""
    shapes = np.round(cases / np.maximum(np.abs(cases).max(axis=0), 1e-300), 6) + 0.0
    alike: dict[bytes, list[float]] = {}
    for shape, each in zip(shapes.T[digits > 0], digits[digits > 0], strict=True):
        alike.setdefault(shape.tobytes(), []).append(each)
    return np.array([each / (1 + place) for group in alike.values() for place, each in enumerate(group[:2])])


def _step(values: Floats) -> Floats:
    """For each column, the largest amount of which every value is a multiple, down to a millionth."""
    millionths = np.rint(np.nan_to_num(values).clip(-1e12, 1e12) * 1e6).astype(np.int64)
    return np.asarray(np.maximum(np.gcd.reduce(np.abs(millionths), axis=0), 1) / 1e6)


def _last_place(values: Floats) -> Floats:
    """1 for a whole number, 0.1 for one with one decimal, and so on down to a millionth."""
    places = 10.0 ** -np.arange(7)
    scaled = values[..., None] / places
    fits = np.abs(scaled - np.rint(scaled)) < 1e-7 + 1e-14 * np.abs(scaled)
    return np.asarray(np.where(fits, places, 1e-6).max(axis=-1))


def _rounds_to(exact: Floats, shown: Floats) -> Bools:
    return np.asarray(np.abs(shown - exact) <= 0.501 * _last_place(shown) + 1e-12 * np.abs(exact))
