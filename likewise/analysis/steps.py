"""Adding, changing and removing an analysis's steps. Each is one change to undo, and one that fails changes nothing."""

from collections.abc import Callable
from dataclasses import replace

from engine.columns import Declared
from engine.errors import InputError
from engine.files import Limits
from engine.prepare import Filter, Reshape, Step
from engine.words import counted, listing
from likewise.analysis.renumbering import put_version
from likewise.analysis.shaping import StepError, shaped
from likewise.analysis.stages import Plan
from likewise.analysis.state import PREDICTS_GROUPS, TARGET, Analysis
from likewise.analysis.tables import Version

LOOKUP = "lookup"  # The purpose of a second table that waits for its step.

Admit = Callable[[object], None]  # It may refuse a new table for want of memory.


def add_step(
    analysis: Analysis, step: Step, limits: Limits, at: int | None = None, admit: Admit = lambda table: None
) -> None:
    """At the end, or else before the step at position `at`."""
    plans = analysis.version.plans
    at = len(plans) if at is None else at
    plans.insert(at, Plan(step, _table_name(analysis, step)))
    version = _version_with(analysis, plans, limits, at)
    admit(version)
    _let_go_of_lookup(analysis, step)
    with analysis.change(f"adding step {at + 1}"):
        put_version(analysis, version)
        if isinstance(step, Reshape):
            analysis.choices.pop(PREDICTS_GROUPS, None)
            _forget_roles(analysis, version.names)


def change_step(analysis: Analysis, at: int, step: Step, limits: Limits, admit: Admit = lambda table: None) -> None:
    """What was changed by hand in its columns stays."""
    plans = analysis.version.plans
    plans[at] = replace(plans[at], step=step, table_name=_table_name(analysis, step) or plans[at].table_name, spared=())
    version = _version_with(analysis, plans, limits, at)
    admit(version)
    _let_go_of_lookup(analysis, step)
    fresh = [name for name in version.names if name not in analysis.version.kinds]
    with analysis.change(f"the change to step {at + 1}"):
        put_version(analysis, version)
        if isinstance(step, Reshape):
            _forget_roles(analysis, fresh)


def remove_step(analysis: Analysis, at: int, limits: Limits) -> None:
    plans = analysis.version.plans
    del plans[at]
    try:
        version = shaped(analysis.version.unshaped, plans, limits, analysis.version.stages)
    except StepError as error:
        raise InputError(f"Step {error.at + 2} depends on this one; change or remove it first. {error.cause}") from None
    with analysis.change(f"removing step {at + 1}"):
        put_version(analysis, version)


def filter_notice(analysis: Analysis) -> str | None:
    """A sentence for every page, while some rows are left out."""
    stages = analysis.version.stages
    said = [
        f"{stage.step.condition()} ({len(stage.sheet.frame):,} of {counted(len(stage.given.frame), 'row')})"
        for stage in stages
        if isinstance(stage.step, Filter)
    ]
    if not said:
        return None
    return f"{'A filter is' if len(said) == 1 else 'Filters are'} on: only rows where {listing(said, most=3)}."


def _version_with(analysis: Analysis, plans: list[Plan], limits: Limits, in_hand: int) -> Version:
    """The fault of the step in hand is told as it is."""
    try:
        version = shaped(analysis.version.unshaped, plans, limits, analysis.version.stages)
    except StepError as error:
        raise (error.cause if error.at == in_hand else error) from None
    # Text, tags and places that are brought in are known for what they are, as those in an upload would be.
    stage = version.stages[in_hand]
    fresh = [name for name in stage.made if name not in analysis.version.kinds]
    found = stage.declared.among(fresh)
    declared = Declared({**version.declared.kinds, **found.kinds}, {**version.declared.places, **found.places})
    return shaped(replace(version.unshaped, declared=declared), plans, limits, version.stages)


def _table_name(analysis: Analysis, step: Step) -> str:
    waiting = analysis.second_tables.get(LOOKUP)
    return waiting.name if waiting and getattr(step, "table", None) is waiting.sheet else ""


def _let_go_of_lookup(analysis: Analysis, step: Step) -> None:
    if _table_name(analysis, step):
        analysis.keep_second_table(LOOKUP, None)


def _forget_roles(analysis: Analysis, names: list[str]) -> None:
    """A summary's column is not the long table's column of the same name. The others' roles wait for its removal."""
    choices = analysis.choices
    if choices.get(TARGET) in names:
        del choices[TARGET]
    for name in names:
        choices.pop(("columns", "roles", name), None)
