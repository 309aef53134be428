"""What a view is made of. The page and the report each draw the same blocks in their own way."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd
import plotly.graph_objects as go

from engine.files import Sheet
from likewise.drawing import Box
from likewise.ui.controls import Control


@dataclass(frozen=True)
class Text:
    """Plain text: nothing in it is ever read as markup."""

    words: str
    style: Literal["body", "note", "warning", "heading"] = "body"


@dataclass(frozen=True)
class Code:
    source: str
    language: str | None = None  # None for arithmetic.


@dataclass(frozen=True, eq=False)
class Whole:
    """What downloads in place of a table that shows only a part."""

    make: Callable[[], pd.DataFrame | Sheet]
    rows: int


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    frame: pd.DataFrame
    highlighted: Sequence[int] = ()
    formats: Mapping[Any, str] = field(default_factory=dict)  # By column: share, fixed or brief.
    whole: Whole | None = None
    wraps: bool = False  # For a few rows of sentences, which a grid would cut short.


@dataclass(frozen=True, eq=False)
class Marked:
    """A short table of plain text. A cell can be in pieces, each with whether it is highlighted."""

    name: str
    titles: Sequence[str]
    rows: Sequence[Sequence[str | Sequence[tuple[str, bool]]]]
    total: Sequence[str] = ()  # A last row, under a last column of figures.


@dataclass(frozen=True, eq=False)
class Chart:
    name: str
    figure: go.Figure
    on_select: Callable[[list[int]], "Blocks"] | None = None  # Given the selected rows' numbers.


@dataclass(frozen=True, eq=False)
class Drawing:
    boxes: list[Box]


@dataclass(frozen=True, eq=False)
class Controls:
    controls: Sequence[Control[Any]]
    width: int = 180  # The least, in pixels, before they wrap.


@dataclass(frozen=True, eq=False)
class Downloads:
    files: Mapping[str, tuple[str, Callable[[], bytes | str]]]  # By label: the file's name and content.


@dataclass(frozen=True, eq=False)
class Interactive:
    """Buttons and editors, which have no place in a report."""

    draw: Callable[[], None]


@dataclass(frozen=True, eq=False)
class Fold:
    """A view that is worked out only while it is open. A full report has it under a heading, if it is `reported`."""

    title: str
    view: Callable[[], "Blocks"]
    reported: bool = True


Block = Text | Code | Table | Marked | Chart | Drawing | Controls | Downloads | Interactive | Fold
Blocks = Iterator[Block]
