"""The steps as a report tells them, and as lines of Python."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from engine.files import to_parquet
from likewise import BringIn
from likewise.analysis import Analysis, Version, step_arguments
from likewise.ui.blocks import Blocks, Text


def steps_taken(analysis: Analysis) -> Blocks:
    for number, stage in enumerate(analysis.version.stages, 1):
        yield Text(" ".join([f"{number}. {stage.plan.describe()} ({stage.counts()}).", *stage.notes]), "note")


class StepProgram(NamedTuple):
    start: Version  # The table that the lines begin with.
    names: list[str]  # To import from likewise.
    lines: list[str]
    files: Mapping[str, Callable[[], bytes]]  # The second tables that they read, by name.


def step_program(version: Version) -> StepProgram:
    """Code cannot redo what was changed by hand in a step's result, so then it starts from the finished table."""
    calls = []
    readings = []
    files = {}
    for number, stage in enumerate(version.stages, 1):
        step = stage.step
        arguments = [f"{name}={value!r}" for name, value in step_arguments(step).items()]
        if isinstance(step, BringIn):
            name = f"second_table_{number}"
            arguments.insert(0, name)
            readings.append(f"{name} = read_table('{name}.parquet').frame")
            files[f"{name}.parquet"] = partial(to_parquet, step.sheet.frame)
        calls.append(f"{type(step).__name__}({', '.join(arguments)})")
    if not calls:
        return StepProgram(version, [], [], {})
    if any(plan.amendments or plan.spared for plan in version.plans):
        remark = "# This table has been through these steps, and through your changes by hand:"
        return StepProgram(version, [], [remark, *(f"#   {call}" for call in calls)], {})
    names = sorted({type(stage.step).__name__ for stage in version.stages})
    lines = [*readings, "steps = [", *(f"    {call}," for call in calls), "]"]
    lines.append("table = apply_steps(table, steps).reset_index(drop=True)")
    return StepProgram(version.unshaped, [*names, "apply_steps"], lines, files)
