"""An example's choices as the parameters of a link. A link never carries a person's own cells."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from likewise.analysis import format_1
from likewise.analysis.examples import EXAMPLES, open_example
from likewise.analysis.state import Analysis


def link_parameters(analysis: Analysis) -> dict[str, str] | None:
    """None where a link could not reproduce the answer."""
    if analysis.example is None or analysis.has_own_data:
        return None
    opening = EXAMPLES[analysis.example].choices
    changed = {
        ".".join(path): json.dumps(value, ensure_ascii=False, separators=(",", ":"))
        for path, value in dict(analysis.choices).items()
        if opening.get(path, ...) != value
    }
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
    return analysis
