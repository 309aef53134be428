"""Links that carry an example's settings. An uploaded table never reaches the address bar."""

import json
from contextlib import suppress
from urllib.parse import urlencode

import streamlit as st

from likewise.analysis import Analysis
from likewise.examples import EXAMPLES, OPENING_EXAMPLES
from likewise.ui.session import Visit


def follow_link(visit: Visit) -> None:
    """Once, when the visit begins."""
    if visit.has_read_link:
        return
    visit.has_read_link = True
    given = st.query_params.to_dict()
    if (key := given.pop("example", None)) in EXAMPLES:
        visit.chosen = key
        for name, text in given.items():
            with suppress(ValueError, RecursionError):
                visit.analysis(key).settings[name] = json.loads(text)


def parameters(analysis: Analysis) -> dict[str, str] | None:
    """None where a link could not reproduce the answer."""
    if analysis.example is None or analysis.is_edited or analysis.has_uploaded_cases:
        return None
    opening = EXAMPLES[analysis.example].settings
    changed = {
        name: value for name, value in analysis.settings.items() if name not in opening or opening[name] != value
    }
    return {"example": analysis.example} | {
        name: json.dumps(value, ensure_ascii=False) for name, value in changed.items()
    }


def update_address(analysis: Analysis, page: str) -> None:
    wanted = parameters(analysis) or {}
    if wanted == {"example": OPENING_EXAMPLES.get(page)}:
        wanted = {}
    if st.query_params.to_dict() != wanted:
        st.query_params.from_dict(wanted)


def share_panel(analysis: Analysis) -> None:
    if (carried := parameters(analysis)) is None:
        st.markdown("A link never carries your data. To share this, choose **Save analysis** and send the file.")
    else:
        st.markdown("This link opens the example with your settings.")
        st.code(f"{st.context.url or ''}?{urlencode(carried)}", None, wrap_lines=True)
