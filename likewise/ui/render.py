"""Drawing blocks on a page."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from engine.errors import InputError
from engine.files import fits_xlsx, to_csv, to_xlsx, xlsx_refusal
from engine.words import exact
from likewise.analysis import Analysis, excel_refusal
from likewise.drawing import INK, to_dot
from likewise.ui import binding, session
from likewise.ui.blocks import (
    Block,
    Blocks,
    Chart,
    Code,
    Controls,
    Downloads,
    Drawing,
    Fold,
    Interactive,
    Marked,
    Table,
    Text,
    Whole,
)
from likewise.ui.controls import fold
from likewise.ui.marking import marked_html
from likewise.ui.tables import as_text, rounded
from likewise.ui.text import file_stem, markdown
from likewise.ui.waiting import needs_turn, show_progress_here, turn

_HIGHLIGHT = "background-color: rgba(230, 159, 0, 0.28); font-weight: bold"
# A field is sent as the pointer leaves it for the button, and is stored by a run that has yet to start.
_FOR_A_LAST_EDIT = 0.2  # Seconds.
_MOST_STYLED_CELLS = 5000
_NUMBER_FORMATS = {"share": "percent", "fixed": "%.4f"}


@contextmanager
def errors_shown() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        st.error(markdown(error))


def show(view: Callable[[], Blocks], tell_errors: bool = True) -> None:
    with errors_shown() if tell_errors else suppress(InputError):
        for block in view():
            _draw(block)


def show_tabs(analysis: Analysis, page: str, views: dict[str, Callable[[], Blocks]]) -> None:
    """Only the tab in view is worked out."""
    titles = list(views)
    opened = analysis.open_parts[page] if analysis.open_parts.get(page) in views else titles[0]
    bound = binding.bind("tabs", opened, partial(analysis.open_parts.__setitem__, page), appearance=titles)
    with st.tabs(titles, default=opened, **bound)[titles.index(opened)]:
        show_progress_here(analysis)
        show(views[opened])


def download_button(label: str, make: Callable[[], bytes | str], file_name: str, **options: Any) -> None:
    """The file is made when the button is pressed."""
    key = session.unheld(f"download:{file_name}")
    takes_turn = needs_turn(session.analysis())

    def in_turn() -> bytes | str:
        time.sleep(_FOR_A_LAST_EDIT)
        with turn(takes_turn):
            return make()

    options = {"icon": ":material/download:", "on_click": "ignore"} | options
    st.download_button(label, session.held(key, in_turn), file_name, key=key, **options)


def table_downloads(name: str, whole: Whole, columns: int, refusal: str | None) -> None:
    """`refusal` says why the cells cannot go into a workbook, if they cannot."""
    if not fits_xlsx(whole.rows, columns, session.limits()):
        refusal = "This table is too large for a workbook; the CSV opens in Excel too."
    stem = file_stem(name)
    with st.container(horizontal=True, horizontal_alignment="right"):
        download_button("CSV", lambda: to_csv(whole.make()), f"{stem}.csv", mime="text/csv", type="tertiary")
        download_button(
            "Excel",
            lambda: to_xlsx(whole.make()),
            f"{stem}.xlsx",
            type="tertiary",
            disabled=bool(refusal),
            help=markdown(refusal) if refusal else None,
        )


def own_table_downloads(analysis: Analysis) -> None:
    whole = Whole(lambda: analysis.version.sheet, len(analysis.frame))
    table_downloads(analysis.name, whole, analysis.frame.shape[1], excel_refusal(analysis))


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
        case Marked():
            st.html(marked_html(block))
        case Chart():
            _draw_chart(block)
        case Drawing(boxes):
            ink = "#c9ced8" if st.context.theme.type == "dark" else INK
            is_phone = "Mobi" in st.context.headers.get("User-Agent", "")
            st.graphviz_chart(to_dot(boxes, ink, is_phone), alt="The decision tree")
        case Controls(controls, width):
            with st.grid(max(3, min(len(controls), 5)), min_column_width=width, vertical_alignment="bottom"):
                for control in controls:
                    control.draw()
        case Downloads(files):
            with st.container(horizontal=True):
                for label, (name, make) in files.items():
                    download_button(label, make, name)
        case Interactive(draw):
            draw()
        case Fold(title, view):
            if opened := fold(session.analysis(), title):
                with opened:
                    show(view)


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
    whole = table.whole or Whole(lambda: table.frame, len(frame))
    refusal = excel_refusal(session.analysis()) if table.whole else xlsx_refusal(table.frame)
    with st.container(gap=None):
        if table.wraps:
            st.table(as_text(table).map(markdown).rename(columns=markdown), hide_index=True, border="horizontal")
        else:
            st.dataframe(shown, hide_index=True, column_config=formats, placeholder="", alt=table.name)
        table_downloads(table.name, whole, frame.shape[1], refusal)


def _draw_chart(chart: Chart) -> None:
    config = {"displaylogo": False, "displayModeBar": "hover" if chart.on_select else False}
    if chart.on_select is None:
        st.plotly_chart(chart.figure, key=f"chart:{chart.name}", config=config, alt=chart.name)
        return
    # A selection is of rows by number, so it lapses with the table.
    key = f"chart:{chart.name}:{session.analysis().version.serial}"
    event = st.plotly_chart(chart.figure, key=key, config=config, alt=chart.name, on_select="rerun")
    with st.container():
        if rows := [point["customdata"] for point in event.selection.points if "customdata" in point]:
            for block in chart.on_select(sorted({int(row[0] if isinstance(row, list) else row) for row in rows})):
                _draw(block)
