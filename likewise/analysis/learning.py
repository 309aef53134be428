"""Whether the neighbours' settings are learned from the table or are the textbook's, and the model for each."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from engine.compute import Progress
from engine.errors import InputError
from engine.neighbors import FEWEST_TO_LEARN, Neighbors
from likewise.analysis.checking import Checking
from likewise.analysis.problem import Problem
from likewise.analysis.settings import Choice
from likewise.analysis.state import Analysis
from likewise.analysis.tables import LearnedState

MODE = ("neighbors", "mode")
LEARNED = "learned"
TEXTBOOK = "textbook"
_WORTH_LEARNING = 40  # With fewer answered rows, a table is an exercise, and opens on the plain method.


class Learning:
    fewest_rows = FEWEST_TO_LEARN

    def __init__(self, problem: Problem, checking: Checking) -> None:
        self._problem = problem
        self._checking = checking
        analysis = problem.analysis
        rows = analysis.results.quick("answered rows", problem.key, self._answered_rows)
        self.obstacle: Literal["no target", "few rows"] | None = None
        if rows < FEWEST_TO_LEARN:
            self.obstacle = "few rows" if problem.target else "no target"
        self.is_worthwhile = rows >= _WORTH_LEARNING
        is_textbook_example = analysis.example not in (None, "default")
        default = LEARNED if self.is_worthwhile and not is_textbook_example else TEXTBOOK
        options = [TEXTBOOK] if self.obstacle else [LEARNED, TEXTBOOK]
        self.mode = _Mode(analysis.choices, MODE, default, options, analysis)

    @property
    def key(self) -> str:
        return self._problem.key + self._checking.key

    def laid_out(self) -> Neighbors:
        """The rows are laid out once, and every change of setting reuses that."""
        problem = self._problem

        def fit(_: Progress) -> Neighbors:
            target = problem.target_column() if problem.target else None
            model = Neighbors(min(5, len(problem.frame)), task=problem.task)
            return model.fit(problem.encoded(), target, **self._checking.keywords())

        return problem.analysis.results.long("layout", self.key, fit)

    def learned(self) -> Neighbors:
        return self._problem.analysis.results.long("learning", self.key, self._learn)

    def state(self) -> LearnedState:
        return LearnedState(self._learned_from(), self.learned().learned_state())

    def _learn(self, progress: Progress) -> Neighbors:
        """What was saved is used for as long as it fits, so that a saved analysis keeps exactly its answer."""
        saved = self._problem.analysis.saved_learning
        if saved and saved.learned_from == self._learned_from():
            with suppress(InputError):
                return self.laid_out().with_learned_state(saved.values)
        return self.laid_out().learn(progress=progress)

    def _learned_from(self) -> dict[str, object]:
        """The engine checks for itself that the rows are the same."""
        checking = {setting.path[-1]: setting.value for setting in self._checking.all_settings}
        return {"features": self._problem.compared, "target": self._problem.target, **checking}

    def _answered_rows(self) -> int:
        return int(self._problem.target_column().count()) if self._problem.target else 0


@dataclass(frozen=True, eq=False)
class _Mode(Choice[str]):
    """Changing it is a step that can be undone."""

    analysis: Analysis

    def set(self, value: str) -> None:
        with self.analysis.change("the learning" if value == LEARNED else "the change to plain settings"):
            self.choices[self.path] = value
