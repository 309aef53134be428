"""How a problem's answers are checked: which rows are held out together, and which columns give the target away."""

from typing import Any

from engine.columns import Role, encode_target
from engine.compute import Ints, Progress, sample_rows, stage
from engine.errors import InputError
from engine.neighbors import Neighbors
from engine.tree import DecisionTree
from engine.validation import (
    Contest,
    Leak,
    LeakKind,
    Method,
    find_leaks,
    later_is_worse,
    suggest_groups,
    suggest_time_order,
)
from likewise.analysis.problem import Problem
from likewise.analysis.settings import Choice, Setting, Several

GROUP_BY = ("checking", "group_by")
TIME = ("checking", "time")
_PROBED_CELLS = 60_000


class Checking:
    """It is settled for the table, not for a method, so that every page scores the same rows."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        choices = problem.analysis.choices
        others = [name for name in problem.version.names if name != problem.target]
        measured = [name for name in others if problem.traits(name).is_measured]
        identifier, time = self._suggestions()
        self.group_by = Choice(choices, GROUP_BY, identifier, ["", *others])
        self.time = Choice(choices, TIME, time, ["", *measured])
        self.later = Choice(choices, ("checking", "later"), "if_worse", ("if_worse", "always"))
        self._kept_leaks = Several(choices, ("checking", "kept_leaks", problem.target or ""), [], problem.compared)

    @property
    def all_settings(self) -> list[Setting[Any]]:
        return [self.group_by, self.time, self.later]

    @property
    def key(self) -> str:
        return repr([setting.value for setting in self.all_settings])

    @property
    def columns(self) -> dict[str, str]:
        """The columns to give the models as `groups` and `order`."""
        columns = {"groups": self.group_by.value, "order": self.time.value if self._goes_by_later_rows() else ""}
        return {keyword: name for keyword, name in columns.items() if name and self._problem.target}

    def keywords(self) -> dict[str, Any]:
        return {keyword: self._problem.frame[name] for keyword, name in self.columns.items()}

    def leaks(self) -> list[Leak]:
        """Those that the person has not chosen to keep. Groups follow from their columns, so they have none."""
        problem = self._problem
        if problem.target is None or problem.predicts_groups:
            return []
        found = problem.analysis.results.quick(
            "leaks", problem.key, lambda: find_leaks(problem.encoded(), problem.target_column())
        )
        computed = [name for name in problem.analysis.made_with_the_target() if name in problem.features]
        found = [
            *(Leak(name, LeakKind.COMPUTED) for name in computed),
            *(leak for leak in found if leak.column not in computed),
        ]
        # The check already keeps each group's own answers from it.
        known = {*self._kept_leaks.value, self.group_by.value}
        return [leak for leak in found if leak.column not in known]

    def leave_out(self, name: str) -> None:
        self._problem.analysis.set_roles(self._problem.sources(name), Role.IGNORED)

    def keep(self, name: str) -> None:
        with self._problem.analysis.change(f"keeping {name}"):
            self._kept_leaks.set([*self._kept_leaks.value, name])

    def _suggestions(self) -> tuple[str, str]:
        frame = self._problem.frame
        target = self._problem.target

        def suggest() -> tuple[str, str]:
            return str(suggest_groups(frame, target) or ""), str(suggest_time_order(frame, target) or "")

        key = (self._problem.version.serial, target)
        return self._problem.analysis.results.quick("keys", key, suggest) if target else ("", "")

    def _goes_by_later_rows(self) -> bool:
        problem = self._problem
        if not self.time.value or problem.target is None:
            return False
        if self.later.value == "always":
            return True
        return problem.analysis.results.long("drift", (problem.key, self.key), self._later_rows_are_harder)

    def _later_rows_are_harder(self, progress: Progress) -> bool:
        """Neighbours notice drift in many columns at once, and a tree notices it in one among many."""
        problem = self._problem
        rows = sample_rows(len(problem.frame), max(1000, _PROBED_CELLS // len(problem.features)))
        probes: list[Method] = [Neighbors(min(5, len(rows))), DecisionTree(min_leaf=5)]
        try:
            ordinary = self._contest(rows, order=None)
            later = self._contest(rows, order=problem.frame[self.time.value].iloc[rows])
            for done, probe in enumerate(probes):
                own = stage(progress, done / len(probes), (done + 1) / len(probes))
                if later_is_worse(later.enter(probe, stage(own, 0, 0.5)), ordinary.enter(probe, stage(own, 0.5, 1))):
                    return True
        except InputError:  # Too few rows or moments to tell.
            return False
        return False

    def _contest(self, rows: Ints, order: Any) -> Contest:
        problem = self._problem
        target = encode_target(problem.target_column().iloc[rows], len(rows), problem.task)
        groups = problem.frame[self.group_by.value].iloc[rows] if self.group_by.value else None
        return Contest(problem.encoded().take(rows), target, groups, order)
