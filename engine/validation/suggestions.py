"""Which column says that rows belong together, and which puts them in time."""

import re
from collections.abc import Hashable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from engine.columns import Encoded, column_class, encode, kind_of, name_key, name_words, row_digests
from engine.compute import Bools, Floats, Ints, sample_rows

_FEWEST_GROUPS = 8
_FEWEST_UNNAMED = 20  # With nothing in its name, fewer values than this are a category.
_SMALL_GROUP = 12  # Rows. No ordinary category is spread so thinly.
_LEAST_REPEATING = 0.1  # The share of the rows that have another of their group.
_GLANCE = 2000
_COLUMNS_COMPARED = 30
_MOST_BLANK = 0.2
_GENERATION = pd.Timedelta(days=20 * 365)

_ID_WORDS = re.compile(r"id|ids|uuid|guid|\w*(?:nummer|kennung)|identifier|identifiant|идентификатор")
_NUMBER_WORDS = re.compile(r"no|nr|num|number|n[uú]m[eé]ro|code|c[oó]digo|key|name|nom|nombre|ref|номер|код")
_ENTITY_WORDS = re.compile(
    r"(?:customer|cust|client|patient|subject|subj|participant|person|user|member|account|household|employee|student"
    r"|player|shop|store|branch|firm|company|school|hospital|device|machine|vendor|supplier)(?:id|no)?"
    r"|kunden?|filiale|cliente|paciente|paziente|usuario|tienda|magasin|loja|klant|klient|müşteri|клиент|пациент"
)
_ENTITY_PARTS = re.compile(
    "(?:고객|환자|회원|매장|점포|지점|사용자|顧客|患者|会員|店舗|客户|客戶|用户|会员|门店)(?:id|번호|코드|명|番号|コード|名|编号|編號|号)?"
)
_CATEGORY_WORDS = re.compile(
    r"type|kind|category|cat|class|status|region|state|country|province|county|city|town|neighbou?rhood|district"
    r"|zip|post|postal|postcode|zipcode|segment|tier|level|grade|group|gender|sex|channel|department|occupation|job"
    r"|brand|make|manufacturer|colou?r|age|year|month|week|day|time|count|of"
)
# A fixed prefix and a number, a long hexadecimal string, or an e-mail address.
_SERIAL = re.compile(r"(\D{0,12})\d{2,}|[0-9a-fA-F-]{12,}|\S+@\S+")
_BIRTH = re.compile(
    r"birth|\bdob\b|\bborn\b|\bbday\b|geburt|geboorte|geboren|naissance|nacimiento|nasci|urodz|doğum|födelse|fødsel"
    r"|рожден|생년|생일|출생|生年|誕生|出生|生日"
)

# How strongly a column is marked as an identifier.
_BY_VALUES, _AS_SERIALS, _BY_NAME = range(3)


def suggest_groups(frame: pd.DataFrame, target: Hashable | None = None) -> Hashable | None:
    """The identifier that repeats, such as a customer with several rows; None if there is none."""
    table = _Candidates(frame, target)
    ranked = [(found, name) for name in frame if name != target and (found := table.evidence(name))]
    return max(ranked, key=lambda each: each[0])[1] if ranked else None


def suggest_time_order(frame: pd.DataFrame, target: Hashable | None = None) -> Hashable | None:
    """The date on which each row happened. Of several, the one that the file follows, or the fullest, or the latest."""
    best: Hashable | None = None
    best_merit = None
    for name, cells in frame.items():
        is_time = column_class(kind_of(cells)).is_time
        if name == target or not is_time or _BIRTH.search(" ".join(name_words(name))):
            continue
        dates = pd.to_datetime(cells.iloc[sample_rows(len(cells), 50 * _GLANCE)], utc=True).dropna()
        blank = float(cells.isna().mean())
        if blank > _MOST_BLANK or dates.nunique() < 3:
            continue
        in_order = dates.is_monotonic_increasing or dates.is_monotonic_decreasing
        merit = (in_order, -round(blank, 2), dates.median())
        if (in_order or not _look_like_births(dates)) and (best_merit is None or merit > best_merit):
            best, best_merit = name, merit
    return best


def _look_like_births(dates: "pd.Series[pd.Timestamp]") -> bool:
    """Whole days scattered over a generation or more, unlike a series with its even steps and even counts."""
    if dates.max() - dates.min() < _GENERATION or (dates.dt.time.nunique() > 2):
        return False
    counts = dates.value_counts().sort_index()
    steps = counts.index.to_series().diff().dropna()
    has_even_steps = steps.quantile(0.75) < 1.2 * steps.quantile(0.1)
    return not (has_even_steps and (counts.var() < 0.5 * counts.mean() or steps.median().days > 6))


class _Candidates:
    def __init__(self, frame: pd.DataFrame, target: Hashable | None) -> None:
        self._frame = frame
        self._target = target
        self._glance = frame.iloc[sample_rows(len(frame), _GLANCE)]

    def evidence(self, name: Hashable) -> tuple[int, bool, int] | None:
        """None unless the column is a repeating identifier. Of two, the one with the greater evidence is preferred."""
        glance = self._glance[name].dropna()
        is_text = not column_class(kind_of(glance)).has_direction
        if len(glance) < max(len(self._glance) / 2, _FEWEST_GROUPS) or not (is_text or _are_whole(glance)):
            return None
        mark = _mark(name, glance, is_text)
        if mark is None or glance.nunique() < (_FEWEST_GROUPS if mark else _FEWEST_UNNAMED):
            return None
        # A bare `school` can also be years of schooling.
        needs_proof = not is_text and (mark == _BY_VALUES or _ENTITY_WORDS.fullmatch(" ".join(name_words(name))))
        if needs_proof and not _could_number_things(glance, len(self._frame), is_named=mark == _BY_NAME):
            return None
        codes, distinct = pd.factorize(self._frame[name], sort=not is_text)
        sizes = np.bincount(codes[codes >= 0])
        if sizes[sizes > 1].sum() < _LEAST_REPEATING * len(codes):
            return None
        if mark < _BY_NAME and not self._acts_as_identifier(name, codes, sizes, mark, is_text):
            return None
        names_an_entity = any(map(_ENTITY_WORDS.fullmatch, name_words(name)))
        return mark, names_an_entity, len(distinct)

    def _acts_as_identifier(self, name: Hashable, codes: Ints, sizes: Ints, mark: int, is_text: bool) -> bool:
        # Categories have a few common values; identifiers do not.
        if sizes.max() > max(0.05 * len(codes), 2 * sizes.mean()):
            return False
        is_thin = sizes.mean() <= _SMALL_GROUP
        if mark == _AS_SERIALS and len(sizes) >= _FEWEST_UNNAMED and is_thin:
            return True
        rows = np.flatnonzero((codes >= 0) & (codes < max(_FEWEST_UNNAMED, _GLANCE / sizes.mean())))
        rows = rows[np.argsort(codes[rows], kind="stable")]
        if self._has_a_row_a_date(codes[rows], rows) and (is_text or not is_thin):
            return True
        is_many = is_thin or len(sizes) >= 100 or mark == _AS_SERIALS or sizes.std() < 0.1 * sizes.mean()
        return is_many and self._rows_are_alike(name, codes[rows], rows, is_text)

    def _has_a_row_a_date(self, codes: Ints, rows: Ints) -> bool:
        """As in a panel of shops by week, where every date is shared by many."""
        table = self._compared
        for column, values in zip(table.columns, table.values, strict=True):
            if column.is_time:
                dates = values[rows]
                is_shared = len(np.unique(dates)) * _FEWEST_GROUPS < len(dates) > 3 * len(np.unique(codes))
                if is_shared and len(np.unique(row_digests(dates, codes.astype(np.float64)))) > 0.99 * len(rows):
                    return True
        return False

    def _rows_are_alike(self, name: Hashable, codes: Ints, rows: Ints, is_text: bool) -> bool:
        """Whether other columns hardly vary within a value, yet jump from one value to the next.

        The jump tells an identifier from a measure such as age, whose neighbouring values are alike too.
        """
        table = self._compared
        values = table.values[:, rows]
        same_value = codes[1:] == codes[:-1]
        # Exact copies are held out together anyway, and would make any column look like an identifier.
        within = same_value & (np.diff(row_digests(values)) != 0)
        if within.sum() < _FEWEST_UNNAMED:
            return False
        shares = [
            _share_within(cells, column.has_direction, within, ~same_value)
            for column, cells in zip(table.columns, values, strict=True)
            if column.name != name and not column.is_time
        ]
        alike = sum(share < 0.25 for share in shares)
        return alike >= (2 if len(shares) > 2 else 1) and (is_text or alike >= len(shares) / 5)

    @cached_property
    def _compared(self) -> Encoded:
        names = list(self._frame)[:_COLUMNS_COMPARED]
        if self._target in self._frame and self._target not in names:
            names.append(self._target)
        return encode(self._frame[names].replace([np.inf, -np.inf], np.nan))


def _mark(name: Hashable, glance: "pd.Series[Any]", is_text: bool) -> int | None:
    """What the name and the look of the values say; None if the name is that of a category or a count."""
    words = name_words(name)
    if not words:
        return _BY_VALUES
    if any(map(_CATEGORY_WORDS.fullmatch, words)):
        return None
    subject = words[:-1] if _NUMBER_WORDS.fullmatch(words[-1]) else words
    is_entity = len(subject) == 1 and _ENTITY_WORDS.fullmatch(subject[0])
    if is_entity or _ENTITY_PARTS.fullmatch(name_key(name)) or any(map(_ID_WORDS.fullmatch, (words[0], words[-1]))):
        return _BY_NAME
    if not is_text:
        return _BY_VALUES
    found = [_SERIAL.fullmatch(str(value)) for value in glance.iloc[:200]]
    prefixes = {match[1] for match in found if match}
    return _AS_SERIALS if np.mean([bool(match) for match in found]) > 0.9 and len(prefixes) <= 3 else _BY_VALUES


def _are_whole(glance: "pd.Series[Any]") -> bool:
    return glance.dtype.kind in "iuf" and bool((glance.to_numpy(np.float64) % 1 == 0).all())


def _could_number_things(glance: "pd.Series[Any]", rows: int, is_named: bool) -> bool:
    """Whole numbers that run with few gaps and are used evenly, or long ones of one length that are not round."""
    distinct, counts = np.unique(glance.to_numpy(np.float64), return_counts=True)
    if is_named and (distinct[-1] > 30 or counts.max() <= 2 * np.median(counts)):
        return True
    if distinct[0] >= 1800 and distinct[-1] <= 2100:  # Years.
        return False
    if distinct[0] >= 1e4 and distinct[-1] < 10 * distinct[0]:
        return bool((distinct % 10 == 0).mean() < 0.3)
    span = np.ptp(distinct) + 1
    is_dense = span <= 1.5 * len(distinct) * rows / len(glance) and span < rows
    spread_evenly = np.sqrt(np.cov(distinct, fweights=counts)) > 0.25 * span  # A flat spread has 0.29.
    return bool(distinct[0] >= 0 and is_dense and spread_evenly)


def _share_within(cells: Floats, has_direction: bool, within: Bools, between: Bools) -> float:
    """The difference between successive rows of one value, as a share of that between rows of successive values."""
    gaps = np.abs(np.diff(cells))
    known = ~np.isnan(gaps)
    if not has_direction:
        gaps = np.sign(gaps)
    across = gaps[between & known]
    if np.count_nonzero(across) < _FEWEST_GROUPS or not (within & known).any():
        return np.inf
    return float(gaps[within & known].mean() / across.mean())
