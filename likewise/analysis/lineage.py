"""Which columns the steps made from which, and so which of them give a target away."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.prepare import BringIn
from likewise.analysis.stages import Stage

_SOURCE = -1
_Origin = tuple[int, str]  # The position of the step that made a column, and its name.


class _Ancestry(NamedTuple):
    parts: frozenset[_Origin]  # The column itself, and all that went into its value.
    keys: frozenset[_Origin]  # Those that only said which row of a second table to take it from.


class Lineage:
    def __init__(self, source_names: Sequence[str], stages: Sequence[Stage]) -> None:
        self._origins = dict.fromkeys(source_names, _SOURCE)
        self._ancestry = {name: _Ancestry(frozenset({(_SOURCE, name)}), frozenset()) for name in source_names}
        for at, stage in enumerate(stages):
            made = {name: self._made(at, stage, name) for name in stage.made}
            self._ancestry = made if stage.reshapes else self._ancestry | made
            self._origins |= dict.fromkeys(made, at)

    def maker(self, name: str) -> int | None:
        """The position of the step that made a column; None for one of the source's."""
        return None if self._origins[name] == _SOURCE else self._origins[name]

    def is_made_from(self, name: str, other: str) -> bool:
        ancestry = self._ancestry[name]
        return name != other and (self._origins[other], other) in ancestry.parts | ancestry.keys

    def giving_away(self, target: str) -> list[str]:
        """The columns computed from the target, those that it is computed from, and others computed from those."""
        own = self._ancestry[target].parts
        others = (name for name in self._ancestry if name != target)
        return [name for name in others if own & self._ancestry[name].parts or self.is_made_from(name, target)]

    def _made(self, at: int, stage: Stage, name: str) -> _Ancestry:
        sources = [self._ancestry[source] for source in stage.made[name]]
        own = frozenset({(at, name)})
        parts = frozenset[_Origin]().union(*(source.parts for source in sources))
        keys = frozenset[_Origin]().union(*(source.keys for source in sources))
        return _Ancestry(own, parts | keys) if isinstance(stage.step, BringIn) else _Ancestry(own | parts, keys)
