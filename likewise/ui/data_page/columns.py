"""Each column's kind, order and role, suggested and editable."""

import pandas as pd
import streamlit as st

from engine.columns import Kind, Role, RoleReason
from engine.words import listing, quoted
from likewise.analysis import Analysis, column_summaries, declaring, editing
from likewise.ui.data_page import kinds
from likewise.ui.grid import Edits, editable_grid
from likewise.ui.text import markdown

_KIND_HELP = (
    "Numbers and dates are measured, ordered categories ranked, and other categories equal or not. Text is compared "
    "by its wording, tags by how many are shared, and a place, which is two columns, by km."
)
_ROLE_HELP = "Features are compared, the target is predicted, a label names its row, and the rest are ignored."
_ROLES = {Role.TARGET: "The target", Role.LABEL: "A label, not a feature", Role.IGNORED: "Ignored"}
_REASONS = {
    RoleReason.ALL_BLANK: "Every cell is blank.",
    RoleReason.CONSTANT: "Every row has the same value, so it tells no two apart.",
    RoleReason.ID: "It is an ID, which says nothing about what a row is like.",
    RoleReason.PHONE: "It holds phone numbers, which name a row and measure nothing.",
    RoleReason.CODE: "Its digits are a code, and most rows have one of their own.",
    RoleReason.REPEATING_ID: "It names whom several rows belong to, so a method could learn their answers by heart.",
    RoleReason.ALL_DIFFERENT: "Each row has its own value: it would win every split and predict nothing.",
    RoleReason.MOSTLY_DIFFERENT: "Most rows have their own value, as with names. To compare wording, make it text.",
    RoleReason.NAMED_AS_OUTCOME: "Its name suggests an outcome.",
    RoleReason.YES_OR_NO_FIRST: "It is a yes or no in the first column.",
    RoleReason.YES_OR_NO_LAST: "It is a yes or no in the last column.",
    RoleReason.LAST_COLUMN: "It is the last column that could be predicted.",
}


def column_editor(analysis: Analysis) -> None:
    version = analysis.version
    names = version.names
    summaries = column_summaries(analysis)
    orders = {name: " < ".join(order) for name, order in version.orders.items()}
    shown = pd.DataFrame(
        {
            "column": names,
            "kind": [kind.value for kind in declaring.shown_kinds(version).values()],
            "role": [role.value for role in analysis.roles().values()],
            "distribution": summaries["bars"].to_list(),
            "blanks": summaries["blanks"].to_list(),
            "values": [orders.get(name, span) for name, span in zip(names, summaries["span"], strict=True)],
        }
    )

    def apply(edits: Edits) -> None:
        for at, cells in edits.items():
            if "role" in cells:
                analysis.set_role(names[at], Role(cells["role"]))
            if "kind" in cells:
                declaring.set_kind(analysis, names[at], Kind(cells["kind"]))

    choose = st.column_config.SelectboxColumn
    config = {
        "kind": choose("kind ▾", options=[kind.value for kind in Kind], required=True, help=_KIND_HELP),
        "role": choose("role ▾", options=[role.value for role in Role], required=True, help=_ROLE_HELP),
        "distribution": st.column_config.BarChartColumn(y_min=0),
    }
    editable_grid(
        "columns",
        shown,
        apply,
        column_config=config,
        disabled=["column", "distribution", "blanks", "values"],
        hide_index=True,
        height="content" if len(names) <= 25 else 800,
    )
    _reasons(analysis)
    kinds.declared_reasons(analysis)
    kinds.place_form(analysis)
    if orders:
        _order_form(analysis)


def _reasons(analysis: Analysis) -> None:
    """For the suggestions that still stand."""
    columns_by_reason: dict[tuple[Role, RoleReason], list[str]] = {}
    for name, role in analysis.roles().items():
        suggestion = analysis.version.suggestions[name]
        if suggestion.reason and role == suggestion.role and role in _ROLES:
            columns_by_reason.setdefault((role, suggestion.reason), []).append(quoted(name))
    for (role, reason), names in columns_by_reason.items():
        st.caption(markdown(f"{_ROLES[role]}: {listing(names)}. {_REASONS[reason]}"))
    ignored = analysis.with_role(Role.IGNORED)
    if tied := [quoted(name) for name in analysis.made_with_the_target() if name in ignored]:
        st.caption(
            markdown(
                f"Ignored: {listing(tied)}. A step ties it to {quoted(analysis.target)}, which it would give away."
            )
        )


def _order_form(analysis: Analysis) -> None:
    orders = analysis.version.orders
    with st.expander("Change a category's order"):
        name = st.selectbox("Column", list(orders))
        with st.form(f"order:{analysis.version.serial}:{name}", border=False):
            order = st.multiselect("Pick its values from lowest to highest", orders[name])
            if st.form_submit_button("Apply") and order:
                editing.change_kind(analysis, name, Kind.ORDERED, order)
                st.rerun()
