"""Steps as plain JSON values, and back."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from engine.errors import InputError
from engine.prepare.bring_in import BringIn
from engine.prepare.computing import Compute
from engine.prepare.filters import KeepBlank, KeepNear, KeepRange, KeepRecent, KeepText, KeepValues
from engine.prepare.pivot import Pivot
from engine.prepare.rfm import RFM
from engine.prepare.step import Step
from engine.prepare.summarise import Summarise

STEPS: list[type[Step]] = [
    *(KeepValues, KeepRange, KeepRecent, KeepText, KeepBlank, KeepNear),
    *(Summarise, RFM, Pivot, Compute, BringIn),
]


def step_arguments(step: Step) -> dict[str, Any]:
    """Those that differ from their defaults. A second table is not among them."""
    shown = [each for each in fields(step) if each.repr and getattr(step, each.name) != each.default]
    return {each.name: _plain(getattr(step, each.name)) for each in shown}


def step_as_data(step: Step) -> dict[str, Any]:
    return {"step": step.tag, **step_arguments(step)}


def step_from_data(data: Mapping[str, Any], **tables: Any) -> Step:
    """`tables` gives what `step_arguments` leaves out."""
    arguments = dict(data)
    tag = arguments.pop("step", None)
    for step in STEPS:
        if step.tag == tag:
            try:
                return step(**arguments, **tables)
            except TypeError as error:
                raise InputError("A saved step is damaged; make it again.") from error
    raise InputError("A step was saved by a newer Likewise; upgrade to use it.")


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    if hasattr(value, "isoformat"):
        return value.isoformat().removesuffix("T00:00:00")
    return value.item() if hasattr(value, "item") else value
