"""What a column's title and cells give away about what it holds."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from engine.cells import Cells, glimpse, matches
from engine.columns import name_words

# Of titles in lower case, with single spaces between their words. The first that fits a column decides.
_NAMES = [
    re.compile(r"\b(?:first|given|fore|christian|f) ?names?\b|^(?:first|given)$|vorname|pr[eé]nom|voornaam|^名$|имя"),
    re.compile(
        r"^(?:full ?|display |legal )?(?:name|nom|nombre|nome|naam|titel|titre|t[ií]tulo)$|이름|성명|氏名|名前|姓名"
    ),
    re.compile(r"^title$|(?:company|business|product|item|customer|client|supplier|vendor|person) ?(?:name|title)?$"),
    re.compile(r"name\b|title|organi[sz]ation|firma|empresa|상호|상품명|会社名|商品名|名称"),
]
_ID = re.compile(r"(?:\b|uu|gu|rec|row)id$|^(?:|no|nr|row|index|key|serial|unnamed \d+)$")
_PLACE = re.compile(r"city|town|suburb|state|county|country|region|province|district|stadt|ville|ciudad")
_JOB = re.compile(r"(?:job|current|work) ?title|^(?:job|occupation|position|role|department)$")
_HONORIFIC = r"^(?:mrs?|ms|miss|dr|prof|herr|frau)$"
_BIRTH = re.compile(r"birth|born|\bdob\b|geburt|naissance|nacimiento|nascita|geboorte|рожд|생년|生年|出生")
_POSTCODE = re.compile(r"zip|post|plz|\bcep\b|\bcap\b|우편|郵便|邮编|индекс")
_BRITISH_OR_CANADIAN = r"^(?:[a-z]{1,2}\d[a-z\d]?\d[a-z]{2}|(?:[a-z]\d){3})$"
_COUNTER = r"^(?P<before>\D*)(?P<count>\d{1,15})\D*$"
_DENSE = 0.2  # Whole numbers that fill this much of their range were given out in turn.
_GENERATION = 20  # Dates that spread over more years than this are of births.


def naming_column(titles: Sequence[str]) -> int | None:
    """Among columns of words that are varied enough to name rows. Where no title says so, it is the first."""
    possible = [at for at, title in enumerate(titles) if not is_titled_as_place(title)]
    for pattern in _NAMES:
        for at in possible:
            if pattern.search(_plain(titles[at])):
                return at
    return next(iter(possible), 0 if titles else None)


def is_titled_as_name(title: str) -> bool:
    return any(pattern.search(_plain(title)) for pattern in _NAMES)


def is_titled_as_given_name(title: str) -> bool:
    return bool(_NAMES[0].search(_plain(title)))


def describes_people(title: str, values: Cells) -> bool:
    """Whether it holds their jobs, or titles such as Mrs."""
    return bool(_JOB.search(_plain(title))) or mostly(values, _HONORIFIC)


def is_titled_as_place(title: str) -> bool:
    return bool(_PLACE.search(_plain(title)))


def is_titled_as_id(title: str) -> bool:
    return bool(_ID.search(_plain(title)))


def are_births(title: str, digits: Cells) -> bool:
    if _BIRTH.search(_plain(title)):
        return True
    dates = digits.filter(matches(digits, r"^\d{8}$"))
    years = np.asarray(pc.utf8_slice_codeunits(dates, 0, 4).cast("int64"))
    return len(years) > 2 and bool(np.ptp(np.quantile(years, [0.1, 0.9])) > _GENERATION)


def are_postcodes(title: str, codes: Cells) -> bool:
    return bool(_POSTCODE.search(_plain(title))) or mostly(codes, _BRITISH_OR_CANADIAN)


def count_up(texts: Cells, in_order: bool = False) -> bool:
    """Whether texts such as `C-0017` were given out in turn; with `in_order`, one after another down the table."""
    if len(texts) < 2 or not matches(texts, _COUNTER).all():
        return False
    before, counts = pc.extract_regex(texts, _COUNTER).flatten()
    numbers = np.asarray(counts.cast("int64"))
    if len(before.unique()) > 1:
        return False
    if in_order:
        return bool((np.diff(numbers) == 1).all() and (numbers[0] <= 1 or len(numbers) >= 5))
    return bool(len(numbers) > _DENSE * (np.ptp(numbers) + 1))


def mostly(texts: Cells, pattern: str) -> bool:
    sample = glimpse(texts)
    return bool(matches(sample, pattern).sum() > 0.7 * len(sample))


def _plain(title: str) -> str:
    return " ".join(name_words(title))
