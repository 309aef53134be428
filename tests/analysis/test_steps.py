import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.columns import Kind, Role
from engine.files import Limits, to_csv
from engine.prepare import BringIn, Compute, KeepBlank, KeepRange, KeepValues, Pivot, Summarise
from engine.validation import LeakKind
from likewise import InputError
from likewise.analysis import (
    Checking,
    SegmentResult,
    Upload,
    editing,
    open_example,
    open_upload,
    read_second_table,
    reopen,
    save,
    steps,
)
from likewise.analysis.problem import problem_of

LIMITS = Limits()
HOUSES = b"""street,town,area,price
Elm,Leeds,50,$100.00
Oak,York,80,$240.00
Ash,Leeds,0,$90.00
Fir,York,100,$250.00
Yew,Hull,60,$120.00
"""
PER_AREA = Compute("per area", "price / area")
IN_YORK = KeepValues("town", ["York"])
BY_TOWN = Summarise("town", ["rows", ("sum", "area")])


def houses(*taken, raw=HOUSES):
    analysis = open_upload(Upload("houses.csv", raw), LIMITS)
    for step in taken:
        steps.add_step(analysis, step, LIMITS)
    return analysis


def towns(raw=b"town,rate\nYork,5%\nLeeds,7%\n"):
    return BringIn(read_second_table(Upload("towns.csv", raw), LIMITS).sheet, "town")


def column(analysis, name):
    return analysis.version.sheet.text(name).fillna("").tolist()


def test_each_step_has_its_words_and_counts_and_cells_stay_as_typed():
    analysis = houses(PER_AREA, IN_YORK, towns())
    assert [stage.counts() for stage in analysis.version.stages] == ["5 rows", "5 → 2 rows", "2 rows"]
    assert analysis.version.stages[0].notes == ("Division by zero gave a blank in 1 row.",)
    assert steps.filter_notice(analysis) == "A filter is on: only rows where “town” is “York” (2 of 5 rows)."
    assert to_csv(analysis.version.sheet).decode().splitlines()[1] == '"Oak","York","80","$240.00",3,"5%"'
    assert list(analysis.frame.index) == [1, 2]


def test_a_step_is_changed_removed_and_undone():
    analysis = houses(IN_YORK, PER_AREA)
    steps.change_step(analysis, 0, KeepRange("area", high=50), LIMITS)
    assert column(analysis, "per area") == ["2", ""]
    steps.remove_step(analysis, 0, LIMITS)
    assert len(analysis.frame) == 5 and steps.filter_notice(analysis) is None
    for _ in range(2):
        analysis.history.undo(analysis)
    assert column(analysis, "street") == ["Oak", "Fir"]


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda analysis: steps.remove_step(analysis, 0, LIMITS), "Step 2 depends on this one"),
        (
            lambda analysis: steps.change_step(analysis, 0, Compute("per area", "area + 9"), LIMITS),
            "Step 2 .* would fail",
        ),
        (lambda analysis: steps.add_step(analysis, KeepBlank("town"), LIMITS), "^None of the 3 rows would be left"),
        (lambda analysis: editing.change_kind(analysis, "area", Kind.CATEGORY), "Step 1 .* neither numbers nor dates"),
        (lambda analysis: editing.edit_cells(analysis, {3: {"area": "big"}}), "In row 3 of “area”"),
    ],
)
def test_a_change_that_fails_changes_nothing(attempt, message):
    analysis = houses(PER_AREA, KeepRange("per area", high=2.5))
    version = analysis.version
    with pytest.raises(InputError, match=message):
        attempt(analysis)
    assert analysis.version is version and len(analysis.history.done) == 2


def test_steps_that_would_hold_too_many_copies_of_the_table_are_refused_on_opening():
    saved = save(houses(*[KeepBlank("town", exclude=True)] * 5))
    with pytest.raises(InputError, match="would not fit in memory"):
        reopen(saved, Limits(cells=20))


def test_a_computed_column_is_renamed_in_the_steps_and_choices_that_use_it():
    analysis = houses(PER_AREA, KeepRange("per area", high=2.5), Compute("twice", "[per area]+[per area]"))
    editing.edit_cells(analysis, {1: {"per area": "1"}})
    analysis.set_role("per area", Role.LABEL)
    steps.change_step(analysis, 0, Compute("rate", "price / area"), LIMITS)
    assert [plan.step for plan in analysis.version.plans[1:]] == [
        KeepRange("rate", high=2.5),
        Compute("twice", "rate+rate"),
    ]
    assert column(analysis, "twice") == ["2", "5", "4"] and analysis.roles()["rate"] == Role.LABEL


def test_columns_brought_in_by_a_summarys_key_follow_it_and_others_are_said_to_be_left_behind():
    analysis = houses(towns(), PER_AREA, BY_TOWN)
    assert column(analysis, "rate") == ["", "7%", "5%"]
    assert [steps.is_left_behind(analysis.version, at) for at in range(3)] == [True, False, False]


def test_an_edit_under_a_filter_reaches_its_own_row_and_the_columns_made_from_it():
    analysis = houses(IN_YORK, PER_AREA)
    editing.edit_cells(analysis, {2: {"price": "$500"}, 1: {"per area": "9"}})
    editing.change_kind(analysis, "town", Kind.ORDERED)
    steps.remove_step(analysis, 0, LIMITS)
    assert column(analysis, "price")[3] == "$500"
    assert column(analysis, "per area") == ["2", "9", "", "5", "2"]
    assert analysis.version.kinds["town"] == Kind.ORDERED


def test_changes_to_a_summary_follow_their_key_and_wait_while_it_is_filtered_out():
    analysis = houses(BY_TOWN)
    editing.edit_cells(analysis, {2: {"total area": "55"}})
    editing.add_row(analysis, {"town": "Bath", "rows": 1, "total area": 7.5}, "a case")
    editing.change_kind(analysis, "rows", Kind.CATEGORY)
    steps.add_step(analysis, IN_YORK, LIMITS, at=0)
    assert column(analysis, "total area") == ["180", "7.5"] and analysis.version.retained == {"a case": 2}
    assert "Kept for when its row or column is back: 1 change" in analysis.version.stages[1].notes[-1]
    analysis = reopen(save(analysis), LIMITS)
    steps.remove_step(analysis, 0, LIMITS)
    assert column(analysis, "total area") == ["60", "55", "180", "7.5"]
    assert analysis.version.kinds["rows"] == Kind.CATEGORY


def test_a_row_added_under_a_filter_stays_in_view_until_the_filter_is_changed():
    analysis = houses(IN_YORK, PER_AREA)
    assert editing.add_row(analysis, {"town": "Bath", "area": 10, "price": 70, "per area": 7.0}, "a case") == 3
    assert column(analysis, "per area")[2] == "7" and not analysis.version.plans[1].amendments
    assert analysis.version.retained == {"a case": 3} and "1 row that you added" in analysis.version.stages[0].notes[0]
    steps.change_step(analysis, 0, KeepValues("town", ["Leeds"]), LIMITS)
    assert column(analysis, "town") == ["Leeds", "Leeds"]
    steps.remove_step(analysis, 0, LIMITS)
    assert analysis.version.retained == {"a case": 6}


def test_the_picked_row_and_the_groups_names_follow_their_rows():
    analysis = open_example("penguins")
    analysis.choices |= {("segments", "k"): 2, ("new_case", "row"): 200}
    picked = analysis.frame.loc[200].tolist()
    groups = SegmentResult(analysis)
    groups.group_names.give(groups.labels[199], "Heavy")
    steps.add_step(analysis, KeepValues("sex", [analysis.frame.loc[200, "sex"]]), LIMITS)
    row = analysis.choices["new_case", "row"]
    groups = SegmentResult(analysis)
    assert analysis.frame.loc[row].tolist() == picked and groups.names[groups.labels[row - 1]] == "Heavy"


@pytest.mark.parametrize(
    ("target", "left_out"),
    [
        ("price", {"per area", "band"}),
        ("band", {"per area", "price", "area", "root"}),
        ("town", {"rate"}),
        ("rate", set()),
    ],
)
def test_what_a_step_ties_to_the_target_is_left_out(target, left_out):
    made = [PER_AREA, Compute("band", "bands([per area], 2.2)"), Compute("root", "sqrt(area)"), towns()]
    analysis = houses(*made)
    analysis.set_target(target)
    assert set(analysis.with_role(Role.IGNORED)) == left_out


def test_such_a_column_is_still_named_as_a_leak_once_it_is_made_a_feature():
    analysis = houses(PER_AREA)
    analysis.set_role("per area", Role.FEATURE)
    assert [(leak.column, leak.how) for leak in Checking(problem_of(analysis)).leaks()] == [
        ("per area", LeakKind.COMPUTED)
    ]


def test_a_place_that_is_brought_in_is_compared_as_one():
    analysis = houses(towns(b"town,lat,lon\nYork,53.96,-1.08\nLeeds,53.8,-1.55\nHull,53.74,-0.33\n"))
    version = reopen(save(analysis), LIMITS).version
    assert list(version.declared_for(version.names).places.values()) == [("lat", "lon")]


def test_groups_of_recency_frequency_and_amount_are_named_in_plain_words():
    groups = SegmentResult(open_example("purchases"))
    absent = groups.analysis.frame["recency"].groupby(groups.labels).mean().idxmax()
    assert "not seen for long" in groups.names[absent]


def test_a_summary_has_no_target_and_removing_it_brings_the_roles_back():
    analysis = houses()
    analysis.set_target("area")
    analysis.set_role("price", Role.IGNORED)
    roles = analysis.roles()
    steps.add_step(analysis, Pivot("street", "town", "price"), LIMITS)
    assert analysis.roles() == {"street": Role.LABEL} | dict.fromkeys(["Hull", "Leeds", "York"], Role.FEATURE)
    steps.remove_step(analysis, 0, LIMITS)
    assert analysis.roles() == roles


def test_reading_the_file_again_keeps_the_steps_where_they_fit():
    analysis = houses(IN_YORK)
    assert len(open_upload(Upload("houses.csv", HOUSES + b"Bay,York,1,$1\n"), LIMITS, analysis).frame) == 3
    elsewhere = open_upload(Upload("other.csv", HOUSES.replace(b"York", b"Bath")), LIMITS, analysis)
    assert len(elsewhere.frame) == 5 and "steps were left off" in elsewhere.version.notes[0]


ACTIONS = [
    *(
        lambda analysis, step=step: steps.add_step(analysis, step, LIMITS)
        for step in (PER_AREA, IN_YORK, BY_TOWN, towns(), KeepRange("area", 55), Pivot("town", "street"))
    ),
    lambda analysis: analysis.version.stages and steps.remove_step(analysis, 0, LIMITS),
    lambda analysis: editing.edit_cells(analysis, {1: {analysis.version.names[-1]: "3"}}),
    lambda analysis: editing.add_row(analysis, {"town": "Bath"}),
    lambda analysis: editing.change_kind(analysis, analysis.version.names[-1], Kind.ORDERED),
]


@settings(max_examples=12)
@given(st.lists(st.sampled_from(ACTIONS), min_size=2, max_size=6))
def test_any_sequence_is_saved_whole_and_can_be_undone(actions):
    analysis = houses()
    first = analysis.version
    for action in actions:
        try:
            action(analysis)
        except InputError:
            continue
    again = reopen(save(analysis), LIMITS)
    pd.testing.assert_frame_equal(again.version.sheet.texts(), analysis.version.sheet.texts())
    assert (again.version.kinds, again.roles()) == (analysis.version.kinds, analysis.roles())
    assert [stage.notes for stage in again.version.stages] == [stage.notes for stage in analysis.version.stages]
    while analysis.history.done:
        analysis.history.undo(analysis)
    assert analysis.version is first
