"""A person's own cells come back as they were typed."""

import csv
import io

import pytest

from engine.columns import Kind, Role
from engine.files import Limits, to_csv
from likewise import InputError
from likewise.analysis import NeighborResult, SegmentResult, TreeResult, Upload, editing, open_example, open_upload
from likewise.analysis.retaining import retain
from tests.awkward import uploaded

METHODS = [lambda analysis: NeighborResult(analysis, "similar_cases"), TreeResult, SegmentResult]


def rows_of(raw, delimiter=","):
    return list(csv.reader(io.StringIO(raw.decode("utf-8-sig")), delimiter=delimiter))


def with_cases(analysis, raw, method=METHODS[0]):
    analysis.choices["new_case", "source"] = "file"
    method(analysis).case.uploaded.upload(Upload("new.csv", raw), Limits(), lambda file: None)
    return method(analysis)


def from_shared(path):
    return open_upload(Upload(path.name, path.read_bytes()), Limits())


@pytest.mark.parametrize("method", METHODS)
def test_new_cases_come_back_as_typed_with_an_answer_each(shared, method):
    raw = (shared / "files/reported/salaries_new_cases.csv").read_bytes()
    result = with_cases(from_shared(shared / "reference/tables/salaries.csv"), raw, method)
    given, written = rows_of(raw), rows_of(to_csv(result.case.uploaded.with_answers(result.answers())))
    assert [row[: len(given[0])] for row in written] == given
    assert len(written) == 4 and all(row[len(given[0])] for row in written)


def test_a_bad_or_blank_case_costs_only_its_own_answer():
    raw = b"who,age,job_area,education\nA,TBD,mis,14\nB,39,mis,14\nC,,,\n"
    answers = with_cases(open_example("new_hire"), raw).answers()
    assert answers["best match"].isna().tolist() == [True, False, True] and answers["best match"][2] == 5
    assert "“TBD” in “age”" in answers["flags"][1] and "nothing to go by" in answers["flags"][3]


def test_a_column_that_comes_into_use_later_is_blank_in_the_file():
    analysis = open_example("new_hire")
    with_cases(analysis, b"age,job_area,education\n39,mis,14\n")
    analysis.set_role("age", Role.TARGET)
    analysis.set_role("income", Role.FEATURE)
    result = NeighborResult(analysis, "classify")
    assert result.case.uploaded.absent_columns == ["income"] and result.answers()["predicted age"].notna().all()


def test_the_table_with_its_groups_keeps_every_cell():
    text = "phone,paid,day,off\n+14155550101,4.10,25/04/2026,15%\n"
    text += '+14155550102,"1,250.00",01/05/2026,5%\n+14155550103,7,2/5/2026,0%\n'
    written = rows_of(to_csv(SegmentResult(uploaded("own", text)).grouped()))
    assert [row[:4] for row in written] == rows_of(text.encode())


def test_a_row_of_blanks_gets_no_group():
    analysis = open_example("mall")
    editing.add_row(analysis, {"customer": "new"})
    result = SegmentResult(analysis)
    assert result.grouped().frame["group"].isna().tolist() == [False] * 600 + [True] and result.sizes.sum() == 600


def test_a_change_of_kind_and_back_keeps_the_numbers(shared):
    analysis = from_shared(shared / "files/reported/branches_cp1252.csv")
    for kind in (Kind.CATEGORY, Kind.NUMBER):
        editing.change_kind(analysis, "Kunden", kind)
    assert analysis.frame["Kunden"].tolist()[:2] == [1067, 2040]


def test_a_number_column_made_a_category_gets_its_text_back():
    analysis = uploaded("codes", "code,y\n1.10,a\n1.1,b\n2,a\nspare,b\n")
    editing.change_kind(analysis, "code", Kind.CATEGORY)
    assert analysis.frame["code"].tolist() == ["1.10", "1.1", "2", "spare"]


def test_a_bad_form_field_is_named():
    with pytest.raises(InputError, match="“old” in “age” is not a number"):
        NeighborResult(open_example("new_hire"), "classify").case.read("age", "old")


def test_a_mistyped_class_is_retained_only_when_it_is_said_to_be_new():
    analysis = open_example("shapes")
    with pytest.raises(InputError, match=r"No row has the shape “trangle”\. Choose circle or triangle"):
        retain(NeighborResult(analysis, "classify"), "trangle")
    retain(NeighborResult(analysis, "classify"), " Triangle")
    assert analysis.frame["shape"].iloc[-1] == "triangle"
    retain(NeighborResult(analysis, "classify"), "square", is_new_class=True)
    assert analysis.frame["shape"].tolist()[18:] == ["square"]


def test_a_retained_case_from_a_file_keeps_its_name():
    analysis = uploaded("staff", "name,age,pay\nA,30,1\nB,40,2\nC,50,4\nD,55,5\n")
    retain(with_cases(analysis, b"Name,age\nE,33\n"), "1.5")
    assert analysis.frame.iloc[-1].tolist() == ["E", 33, 1.5]


def test_a_merged_spelling_counts_for_new_cases_too():
    analysis = uploaded("plans", "plan,y\n" + "Basic,1\nPlus,5\n" * 10 + "Basci,2\n")
    editing.merge_spellings(analysis, "plan", {"Basci": "Basic"})
    assert with_cases(analysis, b"plan\nbasci\n").case.values == {"plan": "Basic"}


def test_a_retained_case_is_stored_as_it_was_typed():
    analysis = uploaded("sales", "Tag;Rabatt;y\n25.04.2024;10,5%;1\n26.04.2024;12%;2\n27.04.2024;9%;4\n")
    retain(with_cases(analysis, b"Tag;Rabatt\n31.08.2024;28,5%\n"), "1.250")
    assert analysis.version.sheet.texts().iloc[-1].tolist() == ["31.08.2024", "28,5%", "1.250"]


def test_a_case_far_from_every_group_has_a_group_and_a_flag():
    answers = with_cases(open_example("new_hire"), b"age,education\n39,14\n3900,14\n", SegmentResult).answers()
    assert answers["group"].notna().all() and answers["flags"].str.startswith("Far").tolist() == [False, True]
