"""A page's story as one HTML file that opens offline and prints."""

from collections.abc import Callable
from functools import partial

import jinja2
import pandas as pd
import plotly.io
from plotly.offline import get_plotlyjs

from engine.columns import Role
from engine.errors import InputError
from engine.words import counted, listing
from likewise.analysis import Fact
from likewise.drawing import to_svg
from likewise.ui.blocks import Block, Blocks, Chart, Code, Controls, Drawing, Table, Text
from likewise.ui.story import Story
from likewise.ui.tables import as_text

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("likewise.ui"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
_TEMPLATES.globals |= {kind.__name__: kind for kind in (Chart, Code, Controls, Drawing, Table, Text)}
_TEMPLATES.tests["instance"] = isinstance
# The last two give markup, in which they have escaped the person's text themselves.
_TEMPLATES.filters["as_text"] = as_text
_TEMPLATES.filters["svg"] = to_svg
_TEMPLATES.filters["plotly"] = partial(
    plotly.io.to_html, config={"staticPlot": True, "responsive": True}, include_plotlyjs=False, full_html=False
)


def report(story: Story) -> str:
    def opening() -> Blocks:
        yield from story.lead()
        yield Text(story.sureness())
        yield from story.picture()

    def settings() -> Blocks:
        facts = list(story.facts().values())
        if unused := [name for name, role in story.analysis.roles().items() if role in (Role.LABEL, Role.IGNORED)]:
            facts.append(Fact("Columns not used", listing(unused, most=30)))
        yield Table("settings", pd.DataFrame(facts).set_axis(["setting", "value"], axis="columns"))

    try:
        question = story.question()
        answer = story.answer()
    except InputError as error:
        question = "No answer yet"
        answer = str(error)
    sections = {"": _blocks_of(opening) + _blocks_of(story.all_cases)}
    sections |= {title: _blocks_of(view) for title, view in {"Settings": settings, **story.reported()}.items()}
    has_charts = any(isinstance(block, Chart) for blocks in sections.values() for block in blocks)
    rows, columns = story.analysis.frame.shape
    return _TEMPLATES.get_template("report.html").render(
        question=question,
        source=f"{story.analysis.name}: {counted(rows, 'row')}, {counted(columns, 'column')}. Made with Likewise.",
        warnings=[block.words for block in _blocks_of(story.warnings) if isinstance(block, Text)],
        answer=answer,
        sections=sections,
        plotly_script=get_plotlyjs() if has_charts else "",
    )


def _blocks_of(view: Callable[[], Blocks]) -> list[Block]:
    """As far as the view gets, and then why it stopped."""
    blocks: list[Block] = []
    try:
        for block in view():
            blocks.append(block)
    except InputError as error:
        blocks.append(Text(str(error), "note"))
    return blocks
