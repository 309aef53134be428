"""The names that a person gives to groups. A name follows its rows, whatever number or description they get."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.compute import Ints, sample_rows
from likewise.analysis.settings import Choices, Records, are_whole_numbers

GROUP_NAMES = ("segments", "names")
NO_GROUP = -1
_MEMBERS_KEPT = 40
_MOST_KEPT = 200
_SAME_GROUP = 0.5  # Above this overlap, a group can be the same as only one other.


@dataclass(frozen=True)
class _Named:
    name: str
    size: int
    members: list[int]  # The numbers of some of its rows.


class GroupNames:
    def __init__(self, choices: Choices, labels: Ints) -> None:
        """`labels` is each row's group, or NO_GROUP."""
        self._stored = Records(choices, GROUP_NAMES, [])
        self._labels = labels

    def given(self) -> dict[int, str]:
        """By group."""
        return {group: named.name for group, named in self._holders().items()}

    def follow(self) -> dict[int, str]:
        """As `given`, and each name is tied to its group's present rows, the ones that the person now sees."""
        holders = self._holders()
        for group, named in holders.items():
            if (now := self._of_group(group, named.name)) != named:
                self._store([now if each == named else each for each in self._named()])
        return {group: named.name for group, named in holders.items()}

    def give(self, group: int, name: str) -> None:
        """An empty name takes the group's away. The names of groups that are not formed now are kept."""
        matches = [(named, *self._match(named)) for named in self._named()]
        kept = [named for named, found, overlap in matches if found != group or overlap <= _SAME_GROUP]
        if name.strip() and (self._labels == group).any():
            kept.append(self._of_group(group, name.strip()))
        self._store(kept)

    def _holders(self) -> dict[int, _Named]:
        """Of two names for one group, the one given to rows more like it wins."""
        found = sorted(((*self._match(named), named) for named in self._named()), key=lambda match: match[1])
        return {group: named for group, overlap, named in found if overlap > _SAME_GROUP}

    def _of_group(self, group: int, name: str) -> _Named:
        members = np.flatnonzero(self._labels == group) + 1
        return _Named(name, len(members), members[sample_rows(len(members), _MEMBERS_KEPT)].tolist())

    def _store(self, names: list[_Named]) -> None:
        self._stored.set([vars(named) for named in names[-_MOST_KEPT:]])

    def _named(self) -> list[_Named]:
        return [_Named(each["name"], each["size"], each["members"]) for each in self._stored.value if _is_sound(each)]

    def _match(self, named: _Named) -> tuple[int, float]:
        """The group that holds most of its rows, and the share of their union that the two have in common."""
        rows = np.array(named.members) - 1
        groups = self._labels[rows[(rows >= 0) & (rows < len(self._labels))]]
        counts = np.bincount(groups[groups != NO_GROUP], minlength=1)
        group = int(counts.argmax())
        size = int(np.count_nonzero(self._labels == group))
        common = min(size, named.size * counts[group] / len(rows))
        return group, common / (named.size + size - common)


def _is_sound(record: dict[str, Any]) -> bool:
    has_rows = are_whole_numbers(record.get("members")) and are_whole_numbers([record.get("size")])
    return isinstance(record.get("name"), str) and has_rows and bool(record["members"]) and record["size"] > 0
