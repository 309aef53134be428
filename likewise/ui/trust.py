"""How far an answer can be trusted, in the same words on every page."""

from functools import partial

import streamlit as st

from engine.validation import COVERAGE, FEWEST_GROUPS, FEWEST_ROWS, Check, LeakKind, NoRange, Validation
from engine.words import brief, counted, percent, quoted
from likewise.analysis import Checking, Fact, Facts
from likewise.ui.blocks import Blocks, Interactive, Text
from likewise.ui.controls import Select, button, facts_of
from likewise.ui.tables import error_words

_SMALL_TABLE = 2000  # With fewer independent rows than this, a figure comes with its uncertainty.
_MOST_LEAKS_NAMED = 3
_LEAKS = {
    LeakKind.VALUE: "its value all but decides it",
    LeakKind.NEAR_COPY: "it is nearly a copy of it",
    LeakKind.COMPUTED: "a step ties the two together",
    LeakKind.BLANKS: "whether it is blank all but decides it",
}
_NO_RANGE = {
    NoRange.FEW_ROWS: f"There are too few rows for a range: it takes {FEWEST_ROWS}.",
    NoRange.FEW_GROUPS: f"There are too few separate groups of rows for a range: it takes {FEWEST_GROUPS}.",
    NoRange.DRIFT: "No honest range can be given: the errors grow or shift as time goes on.",
}


def checking_controls(checking: Checking) -> list[Select]:
    together = Select(
        checking.group_by,
        "Hold out together",
        {"": "(only copies of a row)"},
        help="Where a customer, patient or shop has several rows, one of them would give the others away.",
    )
    time = Select(checking.time, "Rows are in time by", {"": "(nothing)"})
    later = Select(
        checking.later,
        "Go by later rows",
        {"if_worse": "If they are clearly harder", "always": "Always"},
        help="Later rows are answered from earlier ones only, as new cases will be.",
    )
    return [together, time, later] if checking.time.value else [together, time]


def draw_checking(checking: Checking) -> None:
    with st.expander("How it is checked"):
        for control in checking_controls(checking):
            control.draw()


def checking_facts(checking: Checking) -> Facts:
    return facts_of(control for control in checking_controls(checking) if control.setting.value)


def leak_warnings(checking: Checking, target: str | None) -> Blocks:
    for leak in checking.leaks()[:_MOST_LEAKS_NAMED]:
        name = str(leak.column)
        yield Text(
            f"{quoted(name)} gives {quoted(target)} away: {_LEAKS[leak.how]}. "
            "Unless it is known before the answer is, the figures below flatter.",
            "warning",
        )
        yield Interactive(partial(_leak_buttons, checking, name))


def how_checked(check: Check, checking: Checking) -> str:
    """To open a sentence."""
    group = checking.group_by.value
    unseen = f"{'an' if group.lower().startswith(tuple('aeio')) else 'a'} {group} it had not seen"
    later = f"later rows, answered from earlier ones by {checking.time.value}"
    return {
        Check.ROWS: "On rows it had not seen",
        Check.COPIES: "On rows it had not seen, nor any copy of them",
        Check.GROUPS: f"For {unseen}",
        Check.LATER: f"On {later}",
        Check.LATER_GROUPS: f"On {later} and for {unseen}",
    }[check]


def figure(validation: Validation, checking: Checking, subject: str) -> str:
    """`subject` is such as "the tree is"."""
    classifies = validation.score.target.classifies
    naive = "commonest class" if classifies else "mean"
    sentence = (
        f"{how_checked(validation.check, checking)}, {subject} {error_words(validation.error, classifies)}"
        f"{uncertainty(validation)}; always answering the {naive} is "
        f"{error_words(validation.baseline_error, classifies)}."
    )
    return " ".join(filter(None, [sentence, rare_class(validation), time_note(validation.check, checking)]))


def uncertainty(validation: Validation) -> str:
    if validation.groups_scored >= _SMALL_TABLE and validation.check not in (Check.LATER, Check.LATER_GROUPS):
        return ""
    low, high = validation.interval
    if validation.score.target.classifies:
        return f" (likely {percent(1 - high)} to {percent(1 - low)})"
    return f" (likely {brief(low)} to {brief(high)})" if high < float("inf") else ""


def rare_class(validation: Validation) -> str:
    if (rare := validation.rare) is None:
        return ""
    rows = counted(rare.rows, "checked row" if validation.rows_scored < validation.rows_with_answers else "row")
    return (
        f"Of the {rows} of the rare class {quoted(rare.label)}, it found {rare.found:,}, "
        f"with {counted(rare.false_alarms, 'false alarm')}."
    )


def time_note(check: Check, checking: Checking) -> str:
    if checking.time.value and check not in (Check.LATER, Check.LATER_GROUPS):
        return f"Checked in order of {checking.time.value}, it does about as well."
    return ""


def why_no_range(validation: Validation) -> str:
    return _NO_RANGE.get(validation.no_range, "") if validation.no_range else ""


def range_fact(validation: Validation, bounds: tuple[float, float]) -> Facts:
    low, high = bounds
    fact = Fact(f"{COVERAGE:.0%} range", f"{brief(low)} to {brief(high)}")
    return {} if validation.no_range else {f"range.{validation.score.target.name}": fact}


def rows_scored(validation: Validation) -> str:
    if validation.rows_scored < validation.rows_with_answers:
        return f"{validation.rows_scored:,} of the {validation.rows_with_answers:,} rows"
    return counted(validation.rows_scored, "row")


def _leak_buttons(checking: Checking, name: str) -> None:
    with st.container(horizontal=True):
        button(f"Leave {name} out", partial(checking.leave_out, name), type="primary")
        button("It is known beforehand", partial(checking.keep, name), key=f"keep:{name}", type="tertiary")
