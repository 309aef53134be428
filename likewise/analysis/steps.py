"""Adding, changing and removing an analysis's steps. Each is one change to undo, and one that fails changes nothing."""

from collections.abc import Callable
from dataclasses import replace

from engine.columns import Declared
from engine.errors import InputError
from engine.files import Limits
from engine.prepare import BringIn, Compute, Filter, Reshape, Step
from engine.words import counted, listing
from likewise.analysis.renumbering import put_version
from likewise.analysis.settings import Choices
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
    if isinstance(step, Reshape):
        version = _with_joins_after(version, step, limits)
    admit(version)
    _let_go_of_lookup(analysis, step)
    with analysis.change(f"adding step {version.plans.index(plans[at]) + 1}"):
        put_version(analysis, version)
        if isinstance(step, Reshape):
            analysis.choices.pop(PREDICTS_GROUPS, None)
            _forget_roles(analysis, version.names)


def change_step(analysis: Analysis, at: int, step: Step, limits: Limits, admit: Admit = lambda table: None) -> None:
    """What was changed by hand in its columns stays, and so does all that refers to a column that is renamed."""
    plans = analysis.version.plans
    earlier = plans[at].step
    renaming = (earlier.name, step.name) if isinstance(earlier, Compute) and isinstance(step, Compute) else None
    if renaming:
        plans[at:] = _with_column_renamed(plans[at:], *renaming)
    plans[at] = replace(plans[at], step=step, table_name=_table_name(analysis, step) or plans[at].table_name, spared=())
    version = _version_with(analysis, plans, limits, at)
    admit(version)
    _let_go_of_lookup(analysis, step)
    fresh = [name for name in version.names if name not in analysis.version.kinds]
    with analysis.change(f"the change to step {at + 1}"):
        put_version(analysis, version)
        if isinstance(step, Reshape):
            _forget_roles(analysis, fresh)
        if renaming and renaming[1] in fresh:
            _rename_in_choices(analysis.choices, *renaming)


def remove_step(analysis: Analysis, at: int, limits: Limits) -> None:
    plans = analysis.version.plans
    del plans[at]
    try:
        version = shaped(analysis.version.unshaped, plans, limits, analysis.version.stages)
    except StepError as error:
        raise InputError(f"Step {error.at + 2} depends on this one; change or remove it first. {error.cause}") from None
    with analysis.change(f"removing step {at + 1}"):
        put_version(analysis, version)


def is_left_behind(version: Version, at: int) -> bool:
    """Whether a later summary drops the columns that a step adds, with nothing having read them."""
    made = version.stages[at].made.keys()
    if version.stages[at].reshapes or not made:
        return False
    for stage in version.stages[at + 1 :]:
        if made & set(stage.step.needs):
            return False
        if stage.reshapes:
            return True
    return False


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


def _with_joins_after(version: Version, summary: Reshape, limits: Limits) -> Version:
    """Columns brought in by the summary's own key would be left behind by it, so their steps move to follow it."""
    plans = version.plans
    at = [plan.step is summary for plan in plans].index(True)
    joins = [
        plan
        for place, plan in enumerate(plans[:at])
        if isinstance(plan.step, BringIn) and plan.step.key in summary.keys and is_left_behind(version, place)
    ]
    if not joins:
        return version
    before = [plan for plan in plans[: at + 1] if plan not in joins]
    try:
        return shaped(version.unshaped, [*before, *joins, *plans[at + 1 :]], limits, version.stages)
    except StepError:
        return version


def _with_column_renamed(plans: list[Plan], old: str, new: str) -> list[Plan]:
    """As far as the column is carried: a summary keeps only its keys."""
    renamed = list(plans)
    for at, plan in enumerate(plans):
        amendments = [each.with_column_renamed(old, new) for each in plan.amendments]
        if old in plan.step.needs or at == 0:
            renamed[at] = replace(plan, step=plan.step.with_column_renamed(old, new), amendments=tuple(amendments))
        if isinstance(plan.step, Reshape) and old not in plan.step.keys:
            break
    return renamed


def _rename_in_choices(choices: Choices, old: str, new: str) -> None:
    """A path has its column after the section and the setting."""
    for path in [path for path in choices if old in path[2:]]:
        choices[(*path[:2], *(new if part == old else part for part in path[2:]))] = choices.pop(path)
    if choices.get(TARGET) == old:
        choices[TARGET] = new
    for path, value in choices.items():
        if path[0] == "segments" and isinstance(value, list):
            choices[path] = [new if each == old else each for each in value]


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
