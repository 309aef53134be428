"""Typed settings. An analysis stores only what was chosen; each setting knows its default and what it allows.

Choices also arrive in links and saved files, so a stored value is used only while its setting allows it.
"""

import datetime
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from engine.columns import join_tags, split_tags
from engine.errors import between

T = TypeVar("T")

# A section, a name and sometimes a column. Paths are part of the saved format.
Path = tuple[str, ...]
# JSON values. None is a dict, which is how a saved file tells a value from a section.
Choices = dict[Path, Any]

HEAVIEST = 1e6
_LARGEST = 1e100


@dataclass(frozen=True, eq=False)
class Setting(Generic[T]):
    choices: Choices
    path: Path
    default: T

    @property
    def name(self) -> str:
        return ".".join(self.path)

    @property
    def is_chosen(self) -> bool:
        return self.path in self.choices and self.allows(self.choices[self.path])

    @property
    def value(self) -> T:
        chosen: T = self.choices.get(self.path, self.default)
        return chosen if self.allows(chosen) else self.default

    def set(self, value: T) -> None:
        self.choices[self.path] = value

    def reset(self) -> None:
        self.choices.pop(self.path, None)

    def allows(self, value: Any) -> bool:
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Choice(Setting[T]):
    options: Collection[T]

    def allows(self, value: Any) -> bool:
        return type(value) is type(self.default) and value in self.options


@dataclass(frozen=True, eq=False)
class Several(Setting[list[str]]):
    """Columns. One that is no longer on offer drops out, and the rest stay."""

    options: Sequence[str]

    @property
    def value(self) -> list[str]:
        offered = set(self.options)
        return [name for name in dict.fromkeys(super().value) if name in offered]

    def allows(self, value: Any) -> bool:
        are_names = isinstance(value, list) and all(isinstance(each, str) for each in value)
        return are_names and not (value and set(value).isdisjoint(self.options))


@dataclass(frozen=True, eq=False)
class Switch(Setting[bool]):
    def allows(self, value: Any) -> bool:
        return isinstance(value, bool)


@dataclass(frozen=True, eq=False)
class Whole(Setting[int]):
    least: int
    most: int

    def allows(self, value: Any) -> bool:
        return type(value) is int and self.least <= value <= self.most


@dataclass(frozen=True, eq=False)
class Weight(Setting[float]):
    def allows(self, value: Any) -> bool:
        return not isinstance(value, bool) and between(value, 0, HEAVIEST)


@dataclass(frozen=True, eq=False)
class Amount(Setting[float]):
    def allows(self, value: Any) -> bool:
        return not isinstance(value, bool) and between(value, 0, _LARGEST)


@dataclass(frozen=True, eq=False)
class Records(Setting[list[dict[str, Any]]]):
    """A list of JSON objects, whose owner checks their fields."""

    def allows(self, value: Any) -> bool:
        return isinstance(value, list) and all(isinstance(each, dict) for each in value)


@dataclass(frozen=True, eq=False)
class Branches(Setting[list[int]]):
    """A node of a tree, by the branches that lead to it: those outlast a renumbering."""

    def allows(self, value: Any) -> bool:
        return are_whole_numbers(value)


@dataclass(frozen=True, eq=False)
class Words(Setting[str]):
    def allows(self, value: Any) -> bool:
        return isinstance(value, str)


@dataclass(frozen=True, eq=False)
class Cell(Setting[T]):
    """A field of the new case. Cleared, or put back to a picked row's value, it is no longer a choice."""

    def set(self, value: T) -> None:
        if value == self.default:
            self.reset()
        else:
            super().set(value)


@dataclass(frozen=True, eq=False)
class NumberCell(Cell[float | None]):
    step: float

    def allows(self, value: Any) -> bool:
        return value is None or (not isinstance(value, bool) and between(value, -_LARGEST, _LARGEST))


@dataclass(frozen=True, eq=False)
class Limit(Cell[float | None]):
    """None for no limit."""

    def allows(self, value: Any) -> bool:
        return value is None or (not isinstance(value, bool) and between(value, 0, _LARGEST))


@dataclass(frozen=True, eq=False)
class TextCell(Cell[str | None]):
    def allows(self, value: Any) -> bool:
        return value is None or isinstance(value, str)


@dataclass(frozen=True, eq=False)
class TagsCell(TextCell):
    """Held as a cell of its column is written; `options` are the stored tags to offer."""

    options: Sequence[str]
    separators: str

    @property
    def tags(self) -> list[str]:
        return list(dict.fromkeys(split_tags(self.separators, self.value or "")))

    def written(self, tags: Sequence[str]) -> str | None:
        return join_tags(self.separators, tags) or None


@dataclass(frozen=True, eq=False)
class CategoryCell(Cell[str | None]):
    """Any text; `options` are the stored categories to offer."""

    options: Sequence[str]

    def allows(self, value: Any) -> bool:
        return value is None or isinstance(value, str)


@dataclass(frozen=True, eq=False)
class DateCell(Cell[str | None]):
    """Held as ISO text."""

    has_times: bool

    def allows(self, value: Any) -> bool:
        with suppress(TypeError, ValueError):
            return value is None or datetime.datetime.fromisoformat(value).tzinfo is None
        return False


def are_whole_numbers(value: Any) -> bool:
    return isinstance(value, list) and all(type(each) is int and 0 <= each < 2**62 for each in value)
