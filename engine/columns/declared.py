"""`kinds` and `places`: what a caller says about columns, where their dtypes cannot."""

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import pandas as pd

from engine.columns.kinds import Kind
from engine.columns.place import HALVES
from engine.columns.written import LONGEST_CELL
from engine.errors import InputError, by_name, one_of
from engine.words import quoted

_PLACES = '{"at": ("lat", "lon")}'
_DECLARABLE = (Kind.TEXT, Kind.TAGS, Kind.CATEGORY, Kind.NUMBER, Kind.DATE)


@dataclass(frozen=True)
class Declared:
    kinds: Mapping[Hashable, Kind] = field(default_factory=dict)
    places: Mapping[Hashable, tuple[Hashable, Hashable]] = field(default_factory=dict)

    @classmethod
    def of(cls, kinds: Mapping[Any, str] | None, places: Mapping[Any, Sequence[Hashable]] | None) -> Self:
        """The two arguments as a caller gives them, checked."""
        kinds = {} if kinds is None else kinds
        places = {} if places is None else places
        by_name("kinds", kinds, '{"note": "text"}')
        by_name("places", places, _PLACES)
        for name, kind in kinds.items():
            if isinstance(kind, str) and kind == Kind.PLACE:
                raise InputError(f"A place is two columns; give them as in places={_PLACES}.")
            one_of(f"The kind of {quoted(name)}", kind, _DECLARABLE)
        pairs = {name: _pair(name, pair) for name, pair in places.items()}
        taken = list(kinds)
        for source in (source for pair in pairs.values() for source in pair):
            if source in taken:
                raise InputError(f"{quoted(source)} is named twice in kinds and places; a column has one kind.")
            taken.append(source)
        return cls({name: Kind(kind) for name, kind in kinds.items()}, pairs)

    @property
    def keywords(self) -> dict[str, Any]:
        """The arguments that give it."""
        given: dict[str, Any] = {
            "kinds": {name: kind.value for name, kind in self.kinds.items()},
            "places": dict(self.places),
        }
        return {keyword: value for keyword, value in given.items() if value}

    def among(self, columns: Collection[Hashable]) -> Self:
        """What it says about these columns. Half of a place is only a number."""
        kinds = {name: kind for name, kind in self.kinds.items() if name in columns}
        places = {name: pair for name, pair in self.places.items() if all(half in columns for half in pair)}
        return type(self)(kinds, places)

    def without(self, columns: Collection[Hashable]) -> Self:
        named = [*self.kinds, *(half for pair in self.places.values() for half in pair)]
        return self.among([name for name in named if name not in columns])

    def kind_of(self, column: Hashable) -> Kind | None:
        return Kind.PLACE if any(column in pair for pair in self.places.values()) else self.kinds.get(column)

    def misfits(self, frame: pd.DataFrame) -> Iterator[tuple[Hashable, "pd.Series[bool]", str]]:
        """For each of its columns in a typed frame: the cells that encoding would refuse, and a sentence on why."""
        for name in self.kinds:
            is_too_long = frame[name].astype("str").str.len() > LONGEST_CELL
            yield name, is_too_long, f"{quoted(name)} is past the limit of {LONGEST_CELL:,} characters."
        for pair in self.places.values():
            for name, (half, (least, most)) in zip(pair, HALVES.items(), strict=True):
                is_outside = (frame[name] < least) | (frame[name] > most)
                yield name, is_outside, f"{quoted(name)} is not a {half}, which lies between {least} and {most}."

    def names_in(self, columns: Sequence[Hashable]) -> list[Hashable]:
        """The columns as they are compared: a place stands where the first of its two did."""
        place_of = {source: name for name, pair in self.places.items() for source in pair}
        for setting, named in (("kinds", self.kinds), ("places", place_of)):
            for name in named:
                if name not in columns:
                    raise InputError(f"{setting} names {quoted(name)}, which is not a column; check the spelling.")
        for name in self.places:
            if name in columns and name not in self.places[name]:
                raise InputError(f"The table already has a column {quoted(name)}; give the place another name.")
        return list(dict.fromkeys(place_of.get(name, name) for name in columns))


def _pair(name: Hashable, pair: Any) -> tuple[Hashable, Hashable]:
    if not isinstance(pair, tuple | list) or len(pair) != 2 or not all(isinstance(each, Hashable) for each in pair):
        raise InputError(f"The place {quoted(name)} takes the columns of its latitude and longitude, as in {_PLACES}.")
    return pair[0], pair[1]
