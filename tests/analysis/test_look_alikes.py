"""Decisions, downloads and the second list, through the analysis."""

import gc
import weakref

import pytest

from engine.errors import InputError
from engine.files import Limits, read_table, to_csv, to_xlsx
from engine.prepare import KeepValues
from likewise.analysis import Upload, editing, open_example, open_upload, read_second_table, reopen, save
from likewise.analysis.look_alikes.duplicates import DuplicateResult
from likewise.analysis.look_alikes.review import DOUBTFUL, Review
from likewise.analysis.look_alikes.two_lists import ListResult, keep_second_list, second_list
from likewise.analysis.newer_file import use_newer_file
from likewise.analysis.steps import add_step, remove_step

HEADER = "name;town;phone;paid"
ROWS = [
    "Mary Jones;York;0113 496 0991;1,50",
    "Ann Lee;Leeds;;2,00",
    "Ann  LEE;Leeds;0113 496 0123;3,25",
    "Bob Ray;Leeds;0113 496 0777;4,10",
    "Cy Young;Leeds;0113 496 0555;5,00",
]
SECOND = "Customer,Account,paid\nRobert Ray,9007199254740993,$1.50\n=Zed Zane,12,$2.00\nmary jones,13,$3.10\n"


def upload(rows=ROWS):
    return Upload("people.csv", "\n".join([HEADER, *rows]).encode())


@pytest.fixture
def analysis():
    return open_upload(upload(), Limits())


def groups(analysis):
    return DuplicateResult(analysis).found.groups.tolist()


def with_second(analysis, text=SECOND):
    keep_second_list(analysis, read_second_table(Upload("second.csv", text.encode()), Limits()))
    analysis.choices["two_lists", "columns", "paid"] = []
    return lists(analysis)


def lists(analysis):
    return ListResult(analysis, second_list(analysis))


def lines(sheet):
    return to_csv(sheet).decode("utf-8-sig").replace('"', "").splitlines()


def test_a_decision_is_saved_and_undone(analysis):
    assert groups(analysis) == [1, 2, 2, 4, 5]
    DuplicateResult(analysis).decisions.decide((3, 2), False)
    DuplicateResult(analysis).decisions.decide((4, 5), True)
    assert groups(analysis) == groups(reopen(save(analysis), Limits())) == [1, 2, 3, 4, 4]
    analysis.history.undo(analysis)
    assert groups(analysis) == [1, 2, 3, 4, 5]
    DuplicateResult(analysis).decisions.decide((2, 3), None)
    assert groups(analysis) == [1, 2, 2, 4, 5]


def test_a_decision_stays_with_its_rows_through_edits_and_filters(analysis):
    DuplicateResult(analysis).decisions.decide((4, 5), True)
    DuplicateResult(analysis).decisions.decide((1, 2), True)
    editing.edit_cells(analysis, {4: {"name": "Somebody Else"}})
    add_step(analysis, KeepValues("town", ["Leeds"]), Limits())
    assert DuplicateResult(analysis).decided == {(3, 4): True}
    DuplicateResult(analysis).decisions.decide((1, 2), False)
    remove_step(analysis, 0, Limits())
    assert DuplicateResult(analysis).decided == {(4, 5): True, (1, 2): True, (2, 3): False}


@pytest.mark.parametrize("replace", [use_newer_file, lambda old, new, limits: open_upload(new, limits, old)])
def test_a_decision_follows_its_rows_into_another_file(analysis, replace):
    DuplicateResult(analysis).decisions.decide((4, 5), True)
    DuplicateResult(analysis).decisions.decide((1, 2), True)
    newer = replace(analysis, upload(["New Comer;Hull;;9,00", *ROWS[:0:-1]]), Limits())
    assert DuplicateResult(newer).decided == {(2, 3): True}


def test_the_downloads_keep_cells_as_typed_and_the_table_whole(analysis):
    result = DuplicateResult(analysis)
    assert lines(result.grouped())[2:4] == [f"{ROWS[1]};2;2;no", f"{ROWS[2]};2;2;yes"]
    assert lines(result.cleaned()) == [HEADER, ROWS[0], *ROWS[2:]]
    result.keep.set("lowest")
    result.fill.set(True)
    assert lines(result.cleaned())[2] == "Ann Lee;Leeds;0113 496 0123;2,00"
    assert lines(analysis.version.sheet) == [HEADER, *ROWS]


def test_the_join_has_both_sides_as_typed_and_what_is_left_over(analysis):
    result = with_second(analysis)
    joined = [line.split(";") for line in lines(result.joined())]
    assert joined[0][-3:] == ["Customer", "Account", "paid (second list)"]
    assert [line[:4] for line in joined[1:]] == [row.split(";") for row in ROWS]
    assert joined[4][-4:] == ["1", "Robert Ray", "9007199254740993", "$1.50"]
    assert joined[2][4:] == ["no match", "", "", "", "", ""]
    assert read_table(to_xlsx(result.joined())).frame["paid (second list)"][0] == 3.1
    assert [list(sheet.frame.index) for sheet in result.left_over()] == [[2, 3, 5], [2]]


def test_the_second_list_and_its_decisions_are_saved_and_replaced_together(analysis):
    with_second(analysis).decisions.decide((5, 2), True)
    assert lists(reopen(save(analysis), Limits())).matches["right"].tolist() == [3, 1, 2]
    header, *rows = SECOND.splitlines()
    assert with_second(analysis, "\n".join([header, *rows[1:]])).decided == {(5, 1): True}
    assert with_second(analysis, "name\nAnn Lee\nCy Young\n").decided == {}
    analysis.history.undo(analysis)
    assert lists(analysis).decided == {(5, 1): True}


def test_the_example_keeps_its_second_list_when_saved():
    analysis = open_example("customers")
    assert lists(reopen(save(analysis), Limits())).matches.equals(lists(analysis).matches)


def test_a_review_ends_when_every_doubtful_pair_is_decided():
    analysis = open_example("customers")
    review = Review(DuplicateResult(analysis))
    review.queue.set(DOUBTFUL)
    review.place.set(review.length)
    waiting = review.length
    seen = []
    while pair := (review := Review(DuplicateResult(analysis))).pair:
        seen.append(pair)
        review.decide(pair, False)
    assert len(set(seen)) == len(seen) >= waiting > 0


def test_dropped_results_are_freed_though_a_button_holds_the_result():
    result = DuplicateResult(open_example("customers"))
    found = weakref.ref(result.found)
    assert result.pair_count and len(result.matches)
    result.analysis.results.drop()
    gc.collect()
    assert found() is None


def test_a_list_too_long_for_the_server_is_refused():
    analysis = open_example("customers")
    analysis.most_linked_rows = 300
    with pytest.raises(InputError, match="300 rows with each other, and here are 320"):
        _ = DuplicateResult(analysis).found
