"""What every method's page tells, in order: the answer, the picture, then the workings."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from likewise.analysis import THE_GROUPS, Analysis, Fact, Facts, NewCase, Problem, TargetChoice
from likewise.analysis.questions import Question
from likewise.ui.blocks import Blocks, Chart, Drawing, Table, Text
from likewise.ui.controls import Control, Select

Views = dict[str, Callable[[], Blocks]]


class Program(NamedTuple):
    names: list[str]  # To import from likewise.
    lines: list[str]  # They get the page's result from `table`.
    problem: Problem | None = None
    files: Mapping[str, Callable[[], bytes]] = {}  # Any others that they read, by name.


class Story(ABC):
    page: str

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis

    @classmethod
    def lacks(cls, analysis: Analysis) -> Question | None:
        """The question to ask in place of an answer, where there is no fitting column to predict."""
        return None

    @property
    def case(self) -> NewCase | None:
        """The new case, if the answer is about one."""
        return None

    def job_control(self) -> Control[Any] | None:
        """The choice between the page's stories, if it has several."""
        return None

    @abstractmethod
    def draw_controls(self) -> None: ...

    @abstractmethod
    def facts(self) -> Facts:
        """The settings in words, for a report or a scenario."""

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

    def likely_range(self) -> Facts:
        """Of an estimate: one fact, or none. It may be slow, as `sureness` is."""
        return {}

    def outcome(self) -> Facts:
        """The answer in short, to stand beside those of scenarios."""
        return headline_facts(self)

    def warnings(self) -> Blocks:
        """What has to be known before the answer is read."""
        yield from ()

    def meanwhile(self) -> Blocks:
        """What stands above the last answer while a slow one is worked out."""
        yield from ()

    def inputs(self) -> Blocks:
        yield from ()

    @abstractmethod
    def picture(self) -> Blocks: ...

    def summary(self) -> Blocks:
        """A short table and one picture, for the report of one page."""
        blocks = list(self.picture())
        yield from [block for block in blocks if isinstance(block, Table)][:1]
        yield from [block for block in blocks if isinstance(block, Chart | Drawing)][:1]

    def reported_picture(self) -> Blocks:
        """For the report with the full working."""
        return self.picture()

    def all_cases(self) -> Blocks:
        """The answers for a file of new cases. They are shown even when the case looked at has none."""
        yield from ()

    @abstractmethod
    def workings(self) -> Views: ...

    @abstractmethod
    def reported(self) -> Views:
        """The workings that belong in a report."""

    @abstractmethod
    def program(self) -> Program: ...


def headline_facts(story: Story) -> Facts:
    lead = " ".join(block.words for block in story.lead() if isinstance(block, Text) and block.style == "body")
    return {
        "answer": Fact("Answer", story.answer()),
        "detail": Fact("In detail", lead),
        "sureness": Fact("How sure", story.sureness()),
    }


def target_control(analysis: Analysis) -> Select:
    names = {"": "(nothing)", THE_GROUPS: "(the groups on Segments)"}
    return Select(TargetChoice.of(analysis), "Column to predict", names)
