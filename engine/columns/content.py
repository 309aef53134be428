"""Which columns hold free text, lists of tags or the two halves of a place, going by their cells and names."""

import re
from collections import Counter
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from engine.cells import HANGUL, IDEOGRAPHS, UNSPACED_LETTERS
from engine.columns.declared import Declared
from engine.columns.kinds import Kind, kind_of
from engine.columns.names import name_words
from engine.columns.place import HALVES
from engine.columns.tags import find_separators, may_have_several, split_tags
from engine.compute import sample_rows
from engine.words import unused_name

_SAMPLED_ROWS = 1000
_LOOKED_AT = 400  # Characters of a cell.
_FEWEST_ROWS = 3
_MOST_CATEGORIES = 50  # With more different values than this, wordy cells are text even though they repeat.
_LONGEST_TAG = 4  # Words.
_WORDS_IN_A_SENTENCE = 6

_TEXT_NAMES = re.compile(
    r"\b(?:text[eo]?|title|titel|titre|t[ií]tulo|headline|subject|betreff|desc\w*|beschreibung|summary|abstract|body"
    r"|message|msg|comment\w*|kommentar|notes?|remarks?|review|feedback|question|query|complaint|problem|issue"
    r"|описание|текст|сообщение|название)\b|제목|내용|설명|문의|件名|内容|説明|本文|タイトル|标题|標題|描述|评论"
)
_PEOPLE_AND_ADDRESSES = re.compile(
    r"\b(?:address|addr|adresse|anschrift|direcci[oó]n|street|stra(?:ss|ß)e|e?mail|url|link|path|id|uuid"
    r"|(?:full|first|last|sur|user|customer|contact) ?name|адрес|фио)\b|주소|성명|住所|氏名|地址|姓名"
)
_NAMES = re.compile(
    r"\b(?:names?|nom|nombre|nome|customer|client|person|author|owner|agent|contact|company|имя)\b|이름|名前|名称"
)
_TAG_NAMES = re.compile(
    r"\b(?:tags?|genres?|keywords|labels|categories|ingredients|allergens|skills|amenities|topics|теги)\b|태그|タグ|标签"
)
_NAMES_OF_HALVES = (
    re.compile("lat|latitude|latitud|latitudine|breite|breitengrad|широта|위도|緯度|纬度"),
    re.compile("lon|lng|long|longitude|longitud|longitudine|länge|längengrad|долгота|경도|経度|经度|經度"),
)
# About a word: two characters of Chinese or Japanese, five of Thai, or else a run that begins with a letter.
_WORD = re.compile(rf"[{IDEOGRAPHS}]{{1,2}}|[{UNSPACED_LETTERS}]{{1,5}}|[{HANGUL}]+|(?<!\S)[^\w\s]?[^\W\d_]\S*")


def suggest_declared(frame: pd.DataFrame) -> Declared:
    """The text, tags and places among a table's columns. Names, addresses and IDs are none of them."""
    sample = frame.iloc[sample_rows(len(frame), _SAMPLED_ROWS)]
    kinds = {name: kind for name, cells in sample.items() if (kind := _written_kind(cells))}
    return Declared(kinds, _places(frame))


def place_name(pair: tuple[Hashable, Hashable], taken: list[Hashable]) -> str:
    """`pickup place` for `pickup_lat` and `pickup_lon`."""
    shared = [word for word in name_words(pair[0]) if word in name_words(pair[1])]
    return unused_name(" ".join([*shared, "place"]), taken)


def could_be_place(latitudes: "pd.Series[Any]", longitudes: "pd.Series[Any]") -> bool:
    if not all(cells.dtype.kind in "fiu" and cells.count() for cells in (latitudes, longitudes)):
        return False
    halves = zip((latitudes, longitudes), HALVES.values(), strict=True)
    return all(cells.dropna().between(*limits).all() for cells, limits in halves)


def _written_kind(cells: "pd.Series[Any]") -> Kind | None:
    if kind_of(cells) != Kind.CATEGORY or _are_plain_categories(cells):
        return None
    strings = cells.dropna().astype(object).astype("str").str.slice(stop=_LOOKED_AT)
    name = " ".join(name_words(cells.name))
    if len(strings) < _FEWEST_ROWS:
        return None
    if _are_tags(strings.drop_duplicates(), is_named=bool(_TAG_NAMES.search(name))):
        return Kind.TAGS
    return Kind.TEXT if _is_text(strings, name) else None


def _are_plain_categories(cells: "pd.Series[Any]") -> bool:
    """A quick way out for most columns."""
    distinct = cells.unique()
    is_few = len(distinct) <= min(_MOST_CATEGORIES, cells.count() / 2)
    return is_few and not any(map(may_have_several, map(str, distinct)))


def _are_tags(distinct: "pd.Series[Any]", is_named: bool) -> bool:
    """Short parts that recur, and in any position: the parts of `Austin, TX` or `Smith, John` keep their places."""
    separators = find_separators(distinct)
    lists = [[tag.casefold() for tag in split_tags(separators, cell)] for cell in distinct]
    uses = Counter(tag for tags in lists for tag in tags)
    if np.mean([len(tags) > 1 for tags in lists]) < 0.2:
        return False
    sizes = [len(_WORD.findall(tag)) for tag in uses.elements()]
    if not 0.5 <= np.mean(sizes) < _LONGEST_TAG - 1 or np.quantile(sizes, 0.9) > _LONGEST_TAG:
        return False
    if is_named:
        return True
    if "/" in separators and len(distinct) < _MOST_CATEGORIES / 5:  # As in `yes`, `no` and `yes/no`.
        return False
    moving = {tags[0] for tags in lists if tags} & {tag for tags in lists for tag in tags[1:]}
    recurring = sum(count for count in uses.values() if count > 1)
    return sum(uses[tag] for tag in moving) >= 0.25 * uses.total() and recurring >= 0.6 * uses.total()


def _is_text(strings: "pd.Series[Any]", name: str) -> bool:
    distinct = strings.drop_duplicates()
    if len(distinct) <= min(_MOST_CATEGORIES, len(strings) / 2):
        return False
    words = [_WORD.findall(cell) for cell in distinct]
    length = np.mean([len(each) for each in words])
    is_mostly_own = len(distinct) > len(strings) / 2
    if _TEXT_NAMES.search(name) and not name.endswith((" id", " url")):
        return bool(length >= (1.5 if is_mostly_own else 3))
    if _PEOPLE_AND_ADDRESSES.search(name):
        return bool(length >= 3 * _WORDS_IN_A_SENTENCE)  # As an `email` that is the whole message.
    if length >= _WORDS_IN_A_SENTENCE:
        return True
    # Each word of a name has a capital. A script without capitals has to show by length alone.
    later = [word for each in words for word in each[1:]]
    return bool(length >= 3 and not _NAMES.search(name) and np.mean([word.islower() for word in later]) >= 0.5)


def _places(frame: pd.DataFrame) -> dict[Hashable, tuple[Hashable, Hashable]]:
    """Pairs whose names differ only in saying latitude or longitude, and whose values could be degrees."""
    latitudes, longitudes = (_halves(frame, pattern) for pattern in _NAMES_OF_HALVES)
    places: dict[Hashable, tuple[Hashable, Hashable]] = {}
    for rest, latitude in latitudes.items():
        if rest in longitudes and could_be_place(frame[latitude], frame[longitudes[rest]]):
            pair = latitude, longitudes[rest]
            places[place_name(pair, [*frame.columns, *places])] = pair
    return places


def _halves(frame: pd.DataFrame, pattern: re.Pattern[str]) -> dict[tuple[str, ...], Hashable]:
    """The columns named as one half of a place, by the other words of their names."""
    halves: dict[tuple[str, ...], Hashable] = {}
    for name in frame.columns:
        words = re.findall(r"\d+|[^\d ]+", " ".join(name_words(name)))
        rest = tuple(word for word in words if not pattern.fullmatch(word))
        if len(rest) == len(words) - 1:
            halves.setdefault(rest, name)
    return halves
