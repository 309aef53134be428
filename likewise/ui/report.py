"""A page's story as one HTML file that opens offline and prints: on one page, or with the full working."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

import jinja2
import pandas as pd
import plotly.io
from plotly.offline import get_plotlyjs

from engine.columns import Role
from engine.errors import InputError
from engine.words import counted, listing, shortened
from likewise.analysis import Fact, steps
from likewise.analysis.settings import Switch, Words
from likewise.drawing import to_svg
from likewise.ui import scenarios
from likewise.ui.blocks import Block, Blocks, Chart, Code, Controls, Drawing, Fold, Marked, Table, Text
from likewise.ui.controls import Control, TextArea, TextBox, Toggle
from likewise.ui.printing import printed_parts
from likewise.ui.steps.telling import steps_taken
from likewise.ui.story import Story

_ROWS_ON_ONE_PAGE = 8
_CELL_ON_ONE_PAGE = 160  # Characters.
_CHART_ON_ONE_PAGE = 300  # Its height at most, in pixels.

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("likewise.ui"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
TEMPLATES.globals |= {kind.__name__: kind for kind in (Chart, Code, Controls, Drawing, Marked, Table, Text)}
TEMPLATES.tests["instance"] = isinstance
TEMPLATES.filters["printed_parts"] = printed_parts
# These two give markup, in which they have escaped the person's text themselves.
TEMPLATES.filters["svg"] = to_svg
TEMPLATES.filters["plotly"] = partial(
    plotly.io.to_html, config={"staticPlot": True, "responsive": True}, include_plotlyjs=False, full_html=False
)

Sections = dict[str, list[Block]]


def report_controls(story: Story) -> tuple[Control[Any], Control[Any], Control[Any]]:
    choices = story.analysis.choices
    return (
        TextBox(Words(choices, ("report", "title", story.page), ""), "Title"),
        TextArea(Words(choices, ("report", "note", story.page), ""), "Your note"),
        Toggle(Switch(choices, ("report", "in_full"), False), "Add the full working, after the first page"),
    )


def report(story: Story) -> str:
    title, note, in_full = (control.setting.value for control in report_controls(story))
    try:
        question = story.question()
        answer = story.answer()
        likely = next(iter(story.likely_range().values()), None)
        first_page = _first_page(story)
    except InputError as error:
        question = "No answer yet"
        answer = str(error)
        likely = None
        first_page = {}
    working = _working(story) if in_full else {}
    blocks = [block for section in [*first_page.values(), *working.values()] for block in section]
    rows, columns = story.analysis.frame.shape
    size = f"{counted(rows, 'row')}, {counted(columns, 'column')}"
    warnings = [block.words for block in _blocks_of(story.warnings) if isinstance(block, Text)]
    if notice := steps.filter_notice(story.analysis):
        warnings.insert(0, notice)
    return TEMPLATES.get_template("report.html").render(
        title=title.strip(),
        note=note.strip(),
        question=question,
        source=f"{story.analysis.name}: {size}. Made with Likewise on {date.today()}.",
        warnings=warnings,
        answer=answer,
        likely=likely,
        first_page=first_page,
        working=working,
        plotly_script=get_plotlyjs() if any(isinstance(block, Chart) for block in blocks) else "",
    )


def _first_page(story: Story) -> Sections:
    def check() -> Blocks:
        yield Text(story.sureness())

    def short(blocks: Iterable[Block]) -> list[Block]:
        return [part for block in blocks for part in _cut_down(block)]

    return {
        "": short(_blocks_of(story.lead) + _blocks_of(story.summary)),
        # Whole, since a scenario without one of its changes would mislead.
        "Scenarios": _blocks_of(partial(scenarios.side_by_side, story)),
        "The file's cases": short(block for block in _blocks_of(story.all_cases) if isinstance(block, Table)),
        "How the table was shaped": short(_blocks_of(partial(steps_taken, story.analysis))),
        "How it was checked": _blocks_of(check),
    }


def _cut_down(block: Block) -> Blocks:
    """To what one page has room for."""
    match block:
        case Table(frame=frame):
            short = replace(block, frame=_with_short_cells(frame.iloc[:_ROWS_ON_ONE_PAGE]))
            yield replace(short, frame=short.frame.iloc[:, : len(printed_parts(short)[0].titles)])
            if (rows := block.whole.rows if block.whole else len(frame)) > len(short.frame):
                yield Text(f"The first {len(short.frame)} of {rows:,}.", "note")
        case Chart(figure=figure):
            figure.update_layout(height=min(figure.layout.height, _CHART_ON_ONE_PAGE))
            yield block
        case _:
            yield block


def _with_short_cells(frame: pd.DataFrame) -> pd.DataFrame:
    def short(cell: Any) -> Any:
        return shortened(cell, _CELL_ON_ONE_PAGE) if isinstance(cell, str) and len(cell) > _CELL_ON_ONE_PAGE else cell

    worded = {str(name): column.astype(object) for name, column in frame.items() if column.dtype.kind == "O"}
    return frame.rename(columns=str).assign(**{name: column.map(short) for name, column in worded.items()})


def _working(story: Story) -> Sections:
    def settings() -> Blocks:
        facts = list(story.facts().values())
        if unused := [name for name, role in story.analysis.roles().items() if role in (Role.LABEL, Role.IGNORED)]:
            facts.append(Fact("Columns not used", listing(unused, most=30)))
        yield Table("settings", pd.DataFrame(facts).set_axis(["setting", "value"], axis="columns"))

    views = {
        "The full working": story.reported_picture,
        "New cases": story.all_cases,
        "Settings": settings,
        **story.reported(),
    }
    return {title: _blocks_of(view) for title, view in views.items()}


def _blocks_of(view: Callable[[], Blocks]) -> list[Block]:
    """As far as the view gets, and then why it stopped."""
    blocks: list[Block] = []
    try:
        for block in view():
            if not isinstance(block, Fold):
                blocks.append(block)
            elif block.reported:
                blocks += [Text(block.title, "heading"), *_blocks_of(block.view)]
    except InputError as error:
        blocks.append(Text(str(error), "note"))
    return blocks
