"""What every method's page tells, in order: the answer, the picture, then the workings."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from likewise.analysis import THE_GROUPS, Analysis, Facts, Problem, TargetChoice
from likewise.ui.blocks import Blocks
from likewise.ui.controls import Select

Views = dict[str, Callable[[], Blocks]]


class Program(NamedTuple):
    names: list[str]  # To import from likewise.
    lines: list[str]  # They get the page's result from `table`.
    problem: Problem | None = None


class Story(ABC):
    page: str

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis

    @abstractmethod
    def draw_controls(self) -> None: ...

    @abstractmethod
    def facts(self) -> Facts:
        """The settings in words, for a report or a pin."""

    @abstractmethod
    def question(self) -> str: ...

    @abstractmethod
    def answer(self) -> str: ...

    @abstractmethod
    def lead(self) -> Blocks:
        """A line or two under the answer, quick to work out."""

    @abstractmethod
    def sureness(self) -> str:
        """How far the answer can be trusted. It may be slow, so it is worked out last."""

    def warnings(self) -> Blocks:
        """What has to be known before the answer is read."""
        yield from ()

    def inputs(self) -> Blocks:
        yield from ()

    @abstractmethod
    def picture(self) -> Blocks: ...

    def all_cases(self) -> Blocks:
        """The answers for a file of new cases. They are shown even when the case looked at has none."""
        yield from ()

    @abstractmethod
    def workings(self) -> Views: ...

    def workings_without_the_case(self) -> Views:
        """Those that are shown even when the case looked at has no answer."""
        return {}

    @abstractmethod
    def reported(self) -> Views:
        """The workings that belong in a report."""

    @abstractmethod
    def program(self) -> Program: ...


def target_control(analysis: Analysis) -> Select:
    names = {"": "(nothing)", THE_GROUPS: "(the groups on Segments)"}
    return Select(TargetChoice.of(analysis), "Column to predict", names)
