"""An example's choices as the parameters of a link. A link never carries a person's own cells."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from engine.columns import typical_row
from likewise.analysis import format_1
from likewise.analysis.case_cells import plain
from likewise.analysis.examples import EXAMPLES, open_example
from likewise.analysis.state import Analysis

_NOT_SHARED = ("scenarios", "report")
_TYPED = "new_case.values."
_UNFILLED = "unfilled"


def link_parameters(analysis: Analysis) -> dict[str, str] | None:
    """None where a link could not reproduce the answer."""
    if analysis.example is None or analysis.has_own_data:
        return None
    if tuple(stage.step for stage in analysis.version.stages) != EXAMPLES[analysis.example].steps:
        return None
    opening = EXAMPLES[analysis.example].choices
    changed = {
        ".".join(path): json.dumps(value, ensure_ascii=False, separators=(",", ":"))
        for path, value in dict(analysis.choices).items()
        if opening.get(path, ...) != value and path[0] not in _NOT_SHARED
    }
    if any(name.startswith(_TYPED) for name in changed) and not _has_own_case(analysis.example):
        changed[_UNFILLED] = "unknown"
    return {"example": analysis.example} | changed


def open_link(parameters: Mapping[str, str]) -> Analysis | None:
    """None unless the link names an example."""
    if parameters.get("example") not in EXAMPLES:
        return None
    analysis = open_example(parameters["example"])
    values: dict[str, Any] = {}
    for name, text in parameters.items():
        with suppress(ValueError, RecursionError):
            values[name] = json.loads(text)
    # People keep links as they keep files, and the earliest carry format 1's keys.
    for name, value in format_1.take_settings(analysis, values).items():
        if "." in name and not isinstance(value, dict):
            analysis.choices[tuple(name.split(".", 2))] = value
    if _UNFILLED not in parameters:
        _fill_as_it_was(analysis)
    return analysis


def _has_own_case(example: str) -> bool:
    return any(path[:2] == ("new_case", "values") for path in EXAMPLES[example].choices)


def _fill_as_it_was(analysis: Analysis) -> None:
    """In a link that does not say otherwise, the fields that were not typed held typical values."""
    if any(path[:2] == ("new_case", "values") for path in analysis.choices):
        for name, value in typical_row(analysis.frame[analysis.features()]).items():
            analysis.choices.setdefault(("new_case", "values", name), plain(value))
