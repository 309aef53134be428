"""A file from before scenarios has a pin for each page. Each opens as a pinned scenario."""

from collections.abc import Mapping
from typing import Any

from engine.columns import column_class
from likewise.analysis.scenarios import SCENARIOS, Scenario
from likewise.analysis.state import Analysis, Facts

_CASE_FIELD = "new_case.values."
_BLANK = "(blank)"


def adopt_pins(analysis: Analysis, pins: Mapping[str, Facts]) -> None:
    scenarios = [
        Scenario(f"Pinned on {page.replace('_', ' ').capitalize()}", _case_of(analysis, facts), None, page, facts)
        for page, facts in pins.items()
    ]
    if scenarios:
        analysis.choices[SCENARIOS] = [scenario.record() for scenario in scenarios]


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
