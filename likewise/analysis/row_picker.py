"""Choosing the stored row that the new case starts from, by typing part of its name."""

from dataclasses import dataclass

from likewise.analysis.new_case import NewCase
from likewise.analysis.row_names import RowNames
from likewise.analysis.settings import Choice, Words

_MOST_OFFERED = 100


class RowPicker:
    def __init__(self, case: NewCase) -> None:
        self._names = names = RowNames(case.analysis)
        self.search = _Search(case.analysis.choices, ("view", "row_sought"), "", case, names)
        sought = self.search.value.strip()
        self.found = names.find(sought) if sought else range(1, case.row.most + 1)
        offered = sorted({case.row.value, *self.found[:_MOST_OFFERED]})
        self.row = _Picked({}, case.row.path, case.row.value, offered, case)

    @property
    def has_more(self) -> bool:
        """Than are offered."""
        return len(self.found) > _MOST_OFFERED

    def titles(self) -> dict[int, str]:
        return self._names.all_in_full(list(self.row.options))


@dataclass(frozen=True, eq=False)
class _Search(Words):
    """The first row found is picked at once."""

    case: NewCase
    names: RowNames

    def set(self, value: str) -> None:
        super().set(value)
        if value.strip() and (found := self.names.find(value.strip())):
            self.case.start_from(found[0])


@dataclass(frozen=True, eq=False)
class _Picked(Choice[int]):
    case: NewCase

    def set(self, value: int) -> None:
        self.case.start_from(value)
