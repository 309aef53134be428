"""Each column's kind, order and role, suggested and editable."""

from typing import Any

import pandas as pd
import streamlit as st

from engine.columns import Kind, Role, overview
from engine.errors import InputError
from engine.prepare import with_kind
from engine.words import listing, quoted
from likewise.analysis import Analysis
from likewise.ui.data_page.edits import editor
from likewise.ui.text import markdown
from likewise.ui.uploads import read_upload

_MOST_ORDERED = 200
_KIND_HELP = "Numbers and dates are measured, ordered categories ranked, and other categories equal or not."
_ROLE_HELP = "Features are compared, the target is predicted, a label names its row, and the rest are ignored."


def column_editor(analysis: Analysis) -> None:
    names = list(map(str, analysis.frame))
    facts = analysis.remember("overview", None, lambda: overview(analysis.frame))
    roles = [analysis.role(name) for name in names]
    suggestions = [analysis.version.suggestions[name] for name in names]
    shown = pd.DataFrame(
        {
            "column": names,
            "kind": [analysis.kind(name).value for name in names],
            "role": [role.value for role in roles],
            "distribution": facts["bars"].to_list(),
            "blanks": facts["blanks"].to_list(),
            "values": [_order(analysis, name) or span for name, span in zip(names, facts["span"], strict=True)],
        }
    )

    def apply(changes: dict[str, Any]) -> None:
        for at, cells in changes["edited_rows"].items():
            if "role" in cells:
                analysis.set_role(names[int(at)], Role(cells["role"]))
            if "kind" in cells:
                change_kind(analysis, names[int(at)], Kind(cells["kind"]))

    config = {
        "kind": st.column_config.SelectboxColumn(
            "kind ▾", options=[kind.value for kind in Kind], required=True, help=_KIND_HELP
        ),
        "role": st.column_config.SelectboxColumn(
            "role ▾", options=[role.value for role in Role], required=True, help=_ROLE_HELP
        ),
        "distribution": st.column_config.BarChartColumn(y_min=0),
    }
    editor(
        "columns",
        shown,
        apply,
        column_config=config,
        disabled=["column", "distribution", "blanks", "values"],
        hide_index=True,
        height="content" if len(names) <= 25 else 800,
    )
    reasons: dict[str, list[str]] = {}
    for name, role, suggestion in zip(names, roles, suggestions, strict=True):
        if suggestion.reason and role == suggestion.role:
            described = {Role.TARGET: "The target", Role.LABEL: "A label, not a feature", Role.IGNORED: "Ignored"}[role]
            reasons.setdefault(f"{described}: {{}}. {suggestion.reason}", []).append(quoted(name))
    for sentence, columns in reasons.items():
        st.caption(markdown(sentence.replace("{}", listing(columns), 1)))
    if ordered := [name for name in names if analysis.kind(name) == Kind.ORDERED]:
        _order_form(analysis, ordered)


def change_kind(analysis: Analysis, name: str, kind: Kind) -> None:
    column = analysis.frame[name]
    if kind == Kind.ORDERED and column.nunique() > _MOST_ORDERED:
        raise InputError(f"{quoted(name)} has more than {_MOST_ORDERED} values to put in order; keep it as it is.")
    if kind == Kind.CATEGORY and analysis.upload and name in analysis.version.as_read:
        # Read again as text, which brings back 1.10 as it was written, and any words that became blanks.
        column = read_upload(analysis.upload, kinds={name: kind}).frame[name].set_axis(column.index)
    changed = analysis.frame.copy(deep=False)
    changed[name] = with_kind(column, kind, conventions=analysis.typing)
    analysis.edit(changed, f"the change to {name}", touched=[name])


def _order(analysis: Analysis, name: str) -> str:
    return " < ".join(analysis.frame[name].cat.categories) if analysis.kind(name) == Kind.ORDERED else ""


def _order_form(analysis: Analysis, ordered: list[str]) -> None:
    with st.expander("Change a category's order"):
        name = st.selectbox("Column", ordered)
        with st.form(f"order:{analysis.version.serial}:{name}", border=False):
            levels = list(analysis.frame[name].cat.categories)
            order = st.multiselect("Pick its values from lowest to highest", levels)
            if st.form_submit_button("Apply"):
                changed = analysis.frame.copy(deep=False)
                changed[name] = with_kind(changed[name], Kind.ORDERED, order)
                analysis.edit(changed, f"the new order of {name}", touched=[name])
                st.rerun()
