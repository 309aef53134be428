"""Named versions of the case, kept to be seen side by side."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from engine.errors import InputError
from engine.words import counted, quoted, unused_name
from likewise.analysis.history import History
from likewise.analysis.new_case import NewCase
from likewise.analysis.settings import Records
from likewise.analysis.state import Analysis, Fact, Facts

SCENARIOS = ("scenarios", "kept")
MOST_SCENARIOS = 8
_LONGEST_NAME = 60
_NO_BEARING_ON_AN_ANSWER = {"view", "new_case", "scenarios", "report", "goal"}


@dataclass(frozen=True)
class Scenario:
    """It is answered afresh under the present settings, unless it is pinned: then it keeps what it said."""

    name: str
    values: Mapping[str, Any] | None = None  # The case's known fields; None where the page has no case.
    row: int | None = None  # The stored row that it was changed from, which is not its own match.
    pinned_on: str = ""  # A page.
    facts: Facts = field(default_factory=dict)  # What that page said, and under which settings.

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        """Records come in saved files, so whatever has the wrong form is left out."""
        values = record.get("values")
        row = record.get("row")
        facts = record.get("facts")
        pairs = facts.items() if isinstance(facts, dict) else ()
        return cls(
            name=str(record.get("name", "")),
            values=values if isinstance(values, dict) else None,
            row=row if type(row) is int else None,
            pinned_on=str(record.get("pinned_on", "")),
            facts={name: Fact(*map(str, fact)) for name, fact in pairs if isinstance(fact, list) and len(fact) == 2},
        )

    def record(self) -> dict[str, Any]:
        values = None if self.values is None else dict(self.values)
        facts = {name: list(fact) for name, fact in self.facts.items()}
        return {"name": self.name, "values": values, "row": self.row, "pinned_on": self.pinned_on, "facts": facts}


class Scenarios:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._records = Records(analysis.choices, SCENARIOS, [])

    @property
    def all(self) -> list[Scenario]:
        return [Scenario.from_record(record) for record in self._records.value]

    def on_page(self, page: str, has_case: bool) -> list[Scenario]:
        """Those pinned on it, and those that it can answer."""
        return [
            each
            for each in self.all
            if each.pinned_on == page or (has_case and not each.pinned_on and each.values is not None)
        ]

    def keep(self, scenario: Scenario) -> None:
        kept = self.all
        if twin := next((each for each in kept if each == scenario), None):
            raise InputError(f"This is already kept, as {quoted(twin.name)}.")
        if sum(each.pinned_on in ("", scenario.pinned_on) for each in kept) >= MOST_SCENARIOS:
            raise InputError(f"{counted(MOST_SCENARIOS, 'scenario')} fit side by side; remove one first.")
        name = self._free_name(scenario.name or f"Scenario {len(kept) + 1}", kept)
        self._store([*kept, replace(scenario, name=name)], f"keeping {quoted(name)}")

    def update(self, name: str, scenario: Scenario) -> None:
        """Put `scenario` in the place of the one of this name."""
        kept = self.all
        others = [each for each in kept if each.name != name]
        renamed = replace(scenario, name=self._free_name(scenario.name.strip() or name, others))
        self._store([renamed if each.name == name else each for each in kept], f"the change to {quoted(name)}")

    def remove(self, name: str) -> None:
        self._store([each for each in self.all if each.name != name], f"removing {quoted(name)}")

    def open(self, scenario: Scenario, case: NewCase) -> None:
        """Make it the case in the form."""
        with self._analysis.change(f"opening {quoted(scenario.name)}"):
            case.become(scenario.values or {}, scenario.row)

    def answered(self, scenario: Scenario, case: NewCase, page: str, answer: Callable[[Analysis], Facts]) -> Facts:
        """What `answer` says of the analysis, were this its case."""
        analysis = self._analysis
        settings = {path: value for path, value in analysis.choices.items() if path[0] not in _NO_BEARING_ON_AN_ANSWER}

        def work() -> Facts:
            trial = analysis.copy(History())
            trial.results = analysis.results.fork()
            case.on(trial).become(scenario.values or {}, scenario.row)
            return answer(trial)

        place = [each.name for each in self.all].index(scenario.name)
        key = repr((page, analysis.version.serial, settings, scenario.values, scenario.row))
        return analysis.results.quick(f"scenario {place}", key, work)

    def _store(self, scenarios: list[Scenario], change: str) -> None:
        with self._analysis.change(change):
            self._records.set([scenario.record() for scenario in scenarios])
            if not scenarios:
                self._records.reset()

    @staticmethod
    def _free_name(wanted: str, others: list[Scenario]) -> str:
        return unused_name(" ".join(wanted.split())[:_LONGEST_NAME], [each.name for each in others])
