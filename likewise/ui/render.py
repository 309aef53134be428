"""Drawing blocks on a page."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd
import streamlit as st

from engine.errors import InputError
from engine.files import fits_xlsx, to_csv, to_xlsx
from engine.words import exact
from likewise.analysis import Analysis
from likewise.drawing.tree import INK, to_dot
from likewise.ui import session
from likewise.ui.blocks import Block, Blocks, Chart, Code, Controls, Downloads, Drawing, Interactive, Table, Text
from likewise.ui.tables import as_text, rounded
from likewise.ui.text import file_stem, markdown
from likewise.ui.waiting import show_progress_here

_HIGHLIGHT = "background-color: rgba(230, 159, 0, 0.28); font-weight: bold"
_MOST_STYLED_CELLS = 5000
_NUMBER_FORMATS = {"share": "percent", "fixed": "%.4f"}


@contextmanager
def errors_shown() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        st.error(markdown(error))


def show(view: Callable[[], Blocks]) -> None:
    with errors_shown():
        for block in view():
            _draw(block)


def show_tabs(key: str, views: dict[str, Callable[[], Blocks]]) -> None:
    """Only the tab in view is worked out."""
    for tab, view in zip(st.tabs(list(views), key=f"tabs:{key}", on_change="rerun"), views.values(), strict=True):
        if tab.open:
            with tab:
                show_progress_here()
                show(view)


def table_downloads(name: str, make: Callable[[], pd.DataFrame], rows: int, columns: int) -> None:
    fits = fits_xlsx(rows, columns, session.limits())
    stem = file_stem(name)
    style: dict[str, Any] = {"type": "tertiary", "icon": ":material/download:", "on_click": "ignore"}
    with st.container(horizontal=True, horizontal_alignment="right"):
        st.download_button("CSV", lambda: to_csv(make()), f"{stem}.csv", "text/csv", f"csv:{name}", **style)
        st.download_button(
            "Excel",
            lambda: to_xlsx(make()),
            f"{stem}.xlsx",
            key=f"xlsx:{name}",
            disabled=not fits,
            help=None if fits else "This table is too large for a workbook; the CSV opens in Excel too.",
            **style,
        )


def undo_button(analysis: Analysis) -> None:
    if analysis.history:
        st.button(markdown(f"Undo {analysis.version.change}"), icon=":material/undo:", on_click=analysis.undo)


def _draw(block: Block) -> None:
    match block:
        case Text(words, "heading"):
            st.subheader(markdown(words), anchor=False)
        case Text(words, "warning"):
            st.warning(markdown(words))
        case Text(words, "note"):
            st.caption(markdown(words))
        case Text(words):
            st.markdown(markdown(words))
        case Code(source, language):
            st.code(source, language, wrap_lines=True, height=400 if source.count("\n") > 30 else "content")
        case Table():
            _draw_table(block)
        case Chart():
            _draw_chart(block)
        case Drawing(boxes):
            ink = "#c9ced8" if st.context.theme.type == "dark" else INK
            st.graphviz_chart(to_dot(boxes, ink), alt="The decision tree")
        case Controls(settings, width):
            with st.grid(max(3, min(len(settings), 5)), min_column_width=width, vertical_alignment="bottom"):
                for setting in settings:
                    setting.draw()
        case Downloads(files):
            with st.container(horizontal=True):
                for label, (name, make) in files.items():
                    st.download_button(label, make, name, icon=":material/download:", on_click="ignore")
        case Interactive(draw):
            draw()


def _draw_table(table: Table) -> None:
    frame = rounded(table)
    formats: dict[str, Any] = {
        str(name): st.column_config.NumberColumn(format=_NUMBER_FORMATS.get(table.formats.get(str(name), ""), "%g"))
        for name in frame.select_dtypes("number")
    }
    for name, column in frame.select_dtypes("datetime").items():
        if (column.dropna() == column.dropna().dt.normalize()).all():
            formats[str(name)] = st.column_config.DateColumn(format="YYYY-MM-DD")
    shown: Any = frame
    if table.highlighted and frame.size <= _MOST_STYLED_CELLS:
        texts = pd.DataFrame("", frame.index, frame.columns)
        texts.iloc[list(table.highlighted)] = _HIGHLIGHT
        shown = frame.style.format(exact, na_rep="").apply(lambda _: texts, axis=None).set_uuid("highlight")
    make, rows = table.whole or (lambda: table.frame, len(frame))
    with st.container(gap=None):
        if table.wraps:
            st.table(as_text(table).map(markdown).rename(columns=markdown), hide_index=True, border="horizontal")
        else:
            st.dataframe(shown, hide_index=True, column_config=formats, placeholder="", alt=table.name)
        table_downloads(table.name, make, rows, frame.shape[1])


def _draw_chart(chart: Chart) -> None:
    config = {"displaylogo": False, "displayModeBar": "hover" if chart.on_select else False}
    if chart.on_select is None:
        st.plotly_chart(chart.figure, key=f"chart:{chart.name}", config=config, alt=chart.name)
        return
    event = st.plotly_chart(chart.figure, key=f"chart:{chart.name}", config=config, alt=chart.name, on_select="rerun")
    with st.container():
        if rows := [point["customdata"] for point in event.selection.points if "customdata" in point]:
            for block in chart.on_select(sorted({int(row[0] if isinstance(row, list) else row) for row in rows})):
                _draw(block)
