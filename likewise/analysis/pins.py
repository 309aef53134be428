"""A file from before scenarios has a pin for each page. Each opens as a pinned scenario."""

from collections.abc import Mapping
from typing import Any

from engine.columns import column_class, is_estimated
from likewise.analysis.scenarios import SCENARIOS, Scenario
from likewise.analysis.state import PREDICTS_GROUPS, Analysis, Facts

_CASE_FIELD = "new_case.values."
_BLANK = "(blank)"


def adopt_pins(analysis: Analysis, pins: Mapping[str, Facts]) -> None:
    scenarios = []
    for page, facts in pins.items():
        name = f"Pinned on {page.replace('_', ' ').capitalize()}"
        scenarios.append(Scenario(name, _case_of(analysis, facts), pinned_on=_page_now(analysis, page), facts=facts))
    if scenarios:
        analysis.choices[SCENARIOS] = [scenario.record() for scenario in scenarios]


def _page_now(analysis: Analysis, page: str) -> str:
    """Classify once estimated numbers too."""
    is_a_number = analysis.target and is_estimated(analysis.frame[analysis.target])
    return "similar_cases" if page == "classify" and is_a_number and PREDICTS_GROUPS not in analysis.choices else page


def _case_of(analysis: Analysis, facts: Facts) -> dict[str, Any] | None:
    """A pin held its case's values only as text, written in full."""
    values: dict[str, Any] = {}
    for name, kind in analysis.version.kinds.items():
        if (fact := facts.get(_CASE_FIELD + name)) is None:
            continue
        try:
            is_number = column_class(kind).is_amount
            values[name] = None if fact.text == _BLANK else float(fact.text) if is_number else fact.text
        except ValueError:  # The column has been given another kind since.
            continue
    return values or None
