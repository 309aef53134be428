"""A page's story as one HTML file that opens offline and prints."""

from collections.abc import Callable
from html import escape

import pandas as pd
import plotly.io
from plotly.offline import get_plotlyjs

from engine.errors import InputError
from engine.words import counted
from likewise.drawing.tree import to_svg
from likewise.ui.blocks import Block, Blocks, Chart, Code, Controls, Drawing, Table, Text
from likewise.ui.story import Story
from likewise.ui.tables import as_text

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1f2430; max-width: 58rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.5rem } h2 { font-size: 1.2rem; margin-top: 2rem; border-bottom: 1px solid #ccd }
h3 { font-size: 1rem }
.answer { font-size: 1.25rem; font-weight: 600 } .note { color: #555b68; font-size: 0.9rem }
.warning { border-left: 4px solid #E69F00; padding-left: 0.7rem }
.table { overflow-x: auto; margin: 0.8rem 0 } table { border-collapse: collapse; font-size: 0.85rem }
th, td { border-bottom: 1px solid #dde; padding: 0.2rem 0.5rem; text-align: left } td.number { text-align: right }
tr.lit { background: #fbe9c2; font-weight: 600 }
figure { margin: 1rem 0 } figure > svg { max-width: 100%; height: auto }
pre { background: #f4f5f8; padding: 0.7rem; white-space: pre-wrap; overflow-wrap: anywhere; font-size: 0.85rem }
@media print {
  body { margin: 0; print-color-adjust: exact } h2, h3 { break-after: avoid } figure, tr, pre { break-inside: avoid }
  .table { overflow: visible } table { font-size: 0.7rem } th, td { overflow-wrap: anywhere; padding: 0.1rem 0.25rem }
}
"""


def report(story: Story) -> str:
    frame = story.analysis.frame

    def opening() -> Blocks:
        yield from story.lead()
        yield Text(story.sureness())
        yield from story.picture()

    def settings() -> Blocks:
        yield Table("settings", pd.DataFrame(story.described().items(), columns=["setting", "value"]))

    try:
        question, answer = story.question(), story.answer()
    except InputError as error:
        question, answer = "No answer yet", str(error)
    sections = {"Settings": settings, **story.reported()}
    source = (
        f"{story.analysis.name}: {counted(len(frame), 'row')}, {counted(frame.shape[1], 'column')}. Made with Likewise."
    )
    body = f'<h1>{escape(question)}</h1><p class="note">{escape(source)}</p><p class="answer">{escape(answer)}</p>'
    body += _section(opening) + "".join(f"<h2>{title}</h2>{_section(view)}" for title, view in sections.items())
    script = f"<script>{get_plotlyjs()}</script>" if 'class="plotly-graph-div"' in body else ""
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(question)}</title><style>{_STYLE}</style>{script}</head><body>{body}</body></html>"
    )


def _section(view: Callable[[], Blocks]) -> str:
    parts = []
    try:
        for block in view():
            parts.append(_html(block))
    except InputError as error:
        parts.append(_html(Text(str(error), "note")))
    return "\n".join(parts)


def _html(block: Block) -> str:
    match block:
        case Text(words, "heading"):
            return f"<h3>{escape(words)}</h3>"
        case Text(words, style):
            return f'<p class="{style}">{escape(words)}</p>'
        case Code(source):
            return f"<pre>{escape(source)}</pre>"
        case Table():
            return _table(block)
        case Chart(_, figure):
            drawn = plotly.io.to_html(
                figure, {"staticPlot": True, "responsive": True}, include_plotlyjs=False, full_html=False
            )
            return f"<figure>{drawn}</figure>"
        case Drawing(boxes):
            return f"<figure>{to_svg(boxes)}</figure>"
        case Controls(settings):
            return _html(Text("; ".join(f"{each.label}: {each.shown()}" for each in settings), "note"))
    return ""


def _table(table: Table) -> str:
    frame = as_text(table)
    openings = ['<td class="number">' if dtype.kind in "iuf" else "<td>" for dtype in table.frame.dtypes]
    head = "".join(f"<th>{escape(str(name))}</th>" for name in frame)
    rows = (
        ('<tr class="lit">' if at in table.highlighted else "<tr>")
        + "".join(f"{opening}{escape(cell)}</td>" for opening, cell in zip(openings, row, strict=True))
        + "</tr>"
        for at, row in enumerate(frame.itertuples(index=False))
    )
    return f'<div class="table"><table><thead><tr>{head}</tr></thead><tbody>{"".join(rows)}</tbody></table></div>'
