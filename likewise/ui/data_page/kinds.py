"""Text, tags and places on the Data page: why each was suggested, and pairing two columns as a place."""

import streamlit as st

from engine.columns import Kind, RoleReason
from engine.words import listing, quoted
from likewise.analysis import Analysis, declaring
from likewise.ui.render import errors_shown
from likewise.ui.text import markdown

_WHY_SUGGESTED = {
    Kind.TEXT: "Its cells are phrases or sentences that seldom repeat.",
    Kind.TAGS: "Its cells are lists of short items that recur.",
    Kind.PLACE: "They are named as such, and their values are degrees.",
}
_HOW_COMPARED = {
    Kind.TEXT: "Rows are compared by how alike the wording is.",
    Kind.TAGS: "Rows are compared by how many items they share.",
    Kind.PLACE: "Rows are compared by the km between them.",
}


def declared_reasons(analysis: Analysis) -> None:
    version = analysis.version
    declared = version.declared_for(version.names)

    def tell(kind: Kind, subject: str, columns: list[str]) -> None:
        was_suggested = all(version.suggestions[name].reason == RoleReason(kind) for name in columns)
        sentences = [subject, *[_WHY_SUGGESTED[kind]] * was_suggested, _HOW_COMPARED[kind]]
        st.caption(markdown(" ".join(sentences)))

    for kind in (Kind.TEXT, Kind.TAGS):
        if names := [str(name) for name, own in declared.kinds.items() if own == kind]:
            tell(kind, f"{kind.capitalize()}: {listing(map(quoted, names))}.", names)
    for name, (latitude, longitude) in declared.places.items():
        subject = f"A place, called {quoted(name)}: latitude {quoted(latitude)} and longitude {quoted(longitude)}."
        tell(Kind.PLACE, subject, [str(latitude), str(longitude)])


def place_form(analysis: Analysis) -> None:
    numbers = declaring.number_columns(analysis.version)
    if len(numbers) < 2:
        return
    with st.expander("Make a place"), st.form(f"place:{analysis.version.serial}", border=False):
        st.caption("Two columns of degrees, taken together. To part them again, give either another kind.")
        with st.container(horizontal=True):
            latitude = st.selectbox("Latitude", numbers, index=None)
            longitude = st.selectbox("Longitude", numbers, index=None)
        if st.form_submit_button("Make the place") and latitude and longitude:
            with errors_shown():
                declaring.make_place(analysis, latitude, longitude)
                st.rerun()
