"""What would it take for the new case to get a wanted answer, changing only some of its fields?"""

import math
from typing import Any

from engine.errors import InputError
from engine.files import Sheet
from engine.neighbors import Route
from engine.words import exact
from likewise.analysis.case_cells import plain
from likewise.analysis.case_steps import CaseSteps
from likewise.analysis.neighbors import NeighborResult
from likewise.analysis.scenarios import Scenario
from likewise.analysis.settings import Choice, NumberCell, Several

_MOVABLE_AT_FIRST = 3
_FIRST_GOAL = 0.5  # Above the estimate, in the target's mean absolute deviations.


class GoalSeek:
    def __init__(self, result: NeighborResult) -> None:
        self._result = result
        problem = result.problem
        target = result.target
        choices = result.analysis.choices
        section = ("goal", target.name)
        unknown = set(result.case.unknown)
        offered = [name for name in result.ranked_features if name not in unknown and problem.can_vary(name)]
        self._tied = CaseSteps(problem.version, problem.features).tied()
        free = [name for name in offered if name not in self._tied]
        self.columns = Several(choices, (*section, "columns"), (free or offered)[:_MOVABLE_AT_FIRST], offered)
        self.side = Choice(choices, (*section, "side"), "at_least", ("at_least", "at_most"))
        self.number = NumberCell(choices, (*section, "number"), self._round_goal(), 1.0)
        self._classes = dict(zip(map(exact, target.classes), target.classes, strict=True))
        self.outcome = Choice(choices, (*section, "outcome"), self._runner_up(), self._classes)

    @property
    def keywords(self) -> dict[str, Any]:
        """Of `Neighbors.reach`."""
        if not self._result.problem.estimates:
            return {"outcome": self._classes[self.outcome.value]}
        if self.number.value is None:
            raise InputError(f"Give the {self._result.target.name} to reach.")
        return {self.side.value: self.number.value}

    @property
    def route(self) -> Route:
        result = self._result
        columns = self.columns.value
        keywords = self.keywords
        return result.for_case(
            "goal",
            repr((columns, keywords)),
            lambda progress: result.model.reach(result.answerable_case(), columns, progress=progress, **keywords),
        )

    @property
    def changes(self) -> dict[str, Any]:
        return {str(name): plain(value) for name, value in self.route.changes.items()}

    @property
    def tied_changes(self) -> list[str]:
        """Those to a column that a step ties to others, which the search held as they were."""
        return [name for name in self.changes if name in self._tied]

    def witnesses(self) -> Sheet:
        """With their answers and the changed columns, as typed."""
        problem = self._result.problem
        rows = self.route.witnesses.to_numpy() - 1
        return problem.version.sheet.select([self._result.target.name, *self.changes]).take(rows)

    def as_scenario(self, name: str) -> Scenario:
        case = self._result.case
        return Scenario(name, case.known_values | self.changes, case.stored_row)

    def _round_goal(self) -> float | None:
        if not self._result.problem.estimates:
            return None
        _mean, deviation = self._result.target.mean_and_deviation
        step = (_FIRST_GOAL if self.side.value == "at_least" else -_FIRST_GOAL) * deviation
        if not step:
            return float(self._result.explanation.answer)
        last_place = -math.floor(math.log10(abs(step)))
        return round(float(self._result.explanation.answer + step), last_place)

    def _runner_up(self) -> str:
        found = self._result.explanation
        by_vote = [] if found.tally is None else list(map(exact, found.tally["class"]))
        others = (name for name in [*by_vote, *self._classes] if name != exact(found.answer))
        return next(others, exact(found.answer))
