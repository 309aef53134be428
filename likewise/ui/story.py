"""What every method's page tells, in order: the answer, the picture, then the workings."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any

from engine.columns import Kind
from engine.files import to_parquet
from likewise.analysis import PASTED, Analysis
from likewise.examples import example_path
from likewise.ui.blocks import Blocks, Code, Downloads, Text
from likewise.ui.settings import Choice, Setting, plain

Views = dict[str, Callable[[], Blocks]]


class Story(ABC):
    page: str

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis

    @abstractmethod
    def draw_controls(self) -> None: ...

    @abstractmethod
    def all_settings(self) -> Iterable[Setting]:
        """Everything that decides the answer."""

    @abstractmethod
    def described(self) -> dict[str, str]:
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

    def inputs(self) -> Blocks:
        yield from ()

    @abstractmethod
    def picture(self) -> Blocks: ...

    @abstractmethod
    def workings(self) -> Views: ...

    @abstractmethod
    def reported(self) -> Views:
        """The workings that belong in a report."""

    @abstractmethod
    def program(self) -> tuple[list[str], list[str]]:
        """The public names needed, and lines that get the same result from `table`."""

    def python(self) -> Blocks:
        analysis = self.analysis
        names, lines = self.program()
        upload = None if analysis.is_edited else analysis.upload
        if upload and upload.name != PASTED:
            opening = [f"table = {call('read_table', repr(upload.name), **upload.options)}.frame"]
        elif analysis.example and not analysis.is_edited:
            opening = [f"table = read_table({example_path(analysis.example)!r}).frame"]
        else:
            opening = []
        ordered = [name for name in analysis.frame if analysis.kind(str(name)) == Kind.ORDERED] if opening else []
        for name in ordered:
            order = list(analysis.frame[name].cat.categories)
            opening.append(f"table[{name!r}] = table[{name!r}].cat.reorder_categories({order!r}, ordered=True)")
        yield Text("These lines give the same result outside the app.")
        source = [
            f"from likewise import {', '.join([*names, 'read_table'])}",
            "",
            *(opening or ["table = read_table('table.parquet').frame"]),
            "table.index += 1  # The app numbers rows from 1.",
            *lines,
        ]
        yield Code("\n".join(source), "python")
        if not opening:
            yield Downloads({"table.parquet": ("table.parquet", lambda: to_parquet(analysis.frame))})


def call(function: str, *arguments: str, **keywords: Any) -> str:
    return f"{function}({', '.join([*arguments, *(f'{name}={value!r}' for name, value in keywords.items())])})"


def in_words(settings: Iterable[Setting]) -> dict[str, str]:
    return {setting.label: setting.shown() for setting in settings}


def target_choice(analysis: Analysis) -> Choice:
    options = {"": "(nothing)"} | plain(map(str, analysis.frame))
    return Choice(analysis, "target", "Column to predict", analysis.target or "", options)
