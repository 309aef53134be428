"""What one visitor has open. It lives in their session alone: not on disk, and in no shared cache."""

from dataclasses import dataclass, field

import streamlit as st

from engine.files import Limits
from likewise.analysis import Analysis
from likewise.examples import OPENING_EXAMPLES, open_example

UPLOADED = "upload"


@dataclass
class Visit:
    analyses: dict[str, Analysis] = field(default_factory=dict)
    chosen: str | None = None  # None while each page shows its own example.
    last_shown: str | None = None
    has_read_link: bool = False

    def key_for(self, page: str) -> str:
        if self.chosen is None and page not in OPENING_EXAMPLES.keys() - {"data"}:
            # The Data page is about whichever example was last in view.
            return self.last_shown or OPENING_EXAMPLES["data"]
        return self.chosen or OPENING_EXAMPLES[page]

    def analysis(self, key: str) -> Analysis:
        if key not in self.analyses:
            self.analyses[key] = open_example(key)
        return self.analyses[key]

    def choose(self, analysis: Analysis) -> None:
        """Let an example that one page was showing serve them all."""
        self.chosen = analysis.example or UPLOADED

    def adopt(self, analysis: Analysis) -> None:
        self.analyses[UPLOADED], self.chosen = analysis, UPLOADED


def visit() -> Visit:
    current: Visit = st.session_state.setdefault("visit", Visit())
    return current


def limits() -> Limits:
    return Limits.for_uploads_of(st.get_option("server.maxUploadSize"))
