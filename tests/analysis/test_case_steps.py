import pandas as pd
import pytest

from engine.columns import Role
from engine.prepare import RFM, Compute, KeepValues, Pivot
from likewise import InputError, open_analysis
from likewise.analysis import NeighborResult, SegmentResult, Upload, reopen, retaining, save, use_newer_file
from likewise.analysis.problem import problem_of
from tests.analysis.test_steps import IN_YORK, LIMITS, column, houses, towns

ROOT = Compute("root", "sqrt(area)")
SIZE = Compute("size", "bands(root, 8)")
LOG = b"""customer,date,item,amount
Ann,2024-05-01,tea,10
Ann,2024-05-20,jam,5
Bob,2024-05-31,tea,7
Cy,2024-05-11,jam,90
Cy,2024-05-12,bag,1
"""


def priced(*more):
    analysis = houses(ROOT, SIZE, towns(), *more)
    for name, role in {"area": Role.IGNORED, "root": Role.IGNORED, "price": Role.TARGET}.items():
        analysis.set_role(name, role)
    return analysis


def uploaded(analysis, raw, case_of=lambda analysis: problem_of(analysis).case):
    case_of(analysis).source.set("file")
    case_of(analysis).uploaded.upload(Upload("new.csv", raw), LIMITS, lambda file: None)
    return case_of(analysis)


def test_a_typed_case_is_given_in_the_original_form():
    analysis = priced()
    case = problem_of(analysis).case
    assert case.fields_in(case.columns) == ["town", "area", "size", "rate"]
    case.cells["area"].set(81)
    assert problem_of(analysis).case.unknown == ["town", "rate"]
    case.cells["town"].set("york")
    case = problem_of(analysis).case
    assert case.values == {"town": "york", "size": "8 or more", "rate": 5}
    assert case.known_values == {"town": "york", "area": 81}
    case.cells["rate"].set(6)
    assert problem_of(analysis).case.values["rate"] == 6


def test_a_change_to_a_picked_row_reaches_the_columns_made_from_it():
    analysis = priced()
    problem_of(analysis).case.start_from(1)
    assert problem_of(analysis).case.values == {"town": "Leeds", "size": "under 8", "rate": 7}
    problem_of(analysis).case.cells["area"].set(64)
    assert problem_of(analysis).case.values == {"town": "Leeds", "size": "8 or more", "rate": 7}


def test_a_sweep_gives_the_answers_that_typing_each_value_would():
    analysis = houses(Compute("small", "1000 / (area + 10)"), towns())
    analysis.choices["neighbors", "k", "similar_cases"] = 1
    analysis.choices["neighbors", "weights", "small"] = 50.0

    def result(area):
        problem_of(analysis).case.become({"area": area, "town": "York"}, None)
        return NeighborResult(analysis, "similar_cases")

    swept = result(5).sweep("area").iloc[::20]
    assert swept["answer"].tolist() == [result(area).explanation.answer for area in swept["value"]]
    assert swept["answer"].nunique() > 1


def test_a_retained_case_is_stored_in_the_original_form():
    analysis = priced()
    problem_of(analysis).case.become({"area": 36, "town": "York"}, None)
    retaining.retain(NeighborResult(analysis, "similar_cases"), "150")
    assert analysis.version.sheet.texts().iloc[-1].dropna().tolist() == ["York", "36", "150", "6", "under 8", "5%"]
    assert not any(plan.amendments for plan in analysis.version.plans)
    assert retaining.row_of_case(NeighborResult(analysis, "similar_cases")) == 6


def test_a_files_cases_get_the_columns_that_it_lacks_and_are_not_filtered():
    case = uploaded(priced(IN_YORK), b"Town,AREA\nLeeds,4\nBath,big\nYork,81\n")
    cases = case.uploaded.conformed()
    assert cases.frame["size"].tolist()[::2] == ["under 8", "8 or more"]
    assert cases.frame["rate"].fillna(0).tolist() == [7, 0, 5] and case.uploaded.unread() == [2]
    assert uploaded(priced(), b"town,size,rate\nYork,under 8,1%\n").values["rate"] == 1
    with pytest.raises(InputError, match="lack “area”"):
        uploaded(priced(), b"town\nYork\n")


def test_a_log_of_new_cases_is_summarised_as_the_stored_one_was(tmp_path):
    taken = [KeepValues("item", ["bag"], exclude=True), RFM("customer", "date", "amount")]
    analysis = houses(*taken, Compute("each", "amount / frequency"), raw=LOG)
    analysis.choices["segments", "k"] = 2
    new = b"customer,date,item,amount\nDi,2024-05-02,tea,4\nDi,2024-05-21,tea,8\nDi,2024-05-30,bag,1\n"
    case = uploaded(analysis, new, lambda analysis: SegmentResult(analysis).case)
    assert case.values == {"recency": 10, "amount": 12, "each": 6}
    assert "The steps made 1 case of its 3 rows." in case.uploaded.notes
    assert "Left out 1 row, since the table summarises only those where “item” is not “bag”." in case.uploaded.notes

    (tmp_path / "a.likewise").write_bytes(save(analysis))
    (tmp_path / "new.csv").write_bytes(new)
    open_analysis(tmp_path / "a.likewise").score_file(tmp_path / "new.csv", tmp_path / "out.csv", "segments")
    [scored] = pd.read_csv(tmp_path / "out.csv").to_dict("records")
    assert (scored["customer"], scored["group"]) == ("Di", SegmentResult(analysis).case_group()[0] + 1)


def test_a_bad_cell_in_a_log_costs_only_its_customer_and_a_mapped_name_is_remembered():
    renamed = LOG.replace(b"customer", b"client")
    analysis = houses(RFM("customer", "date", "amount"), raw=LOG)
    analysis = use_newer_file(analysis, Upload("june.csv", renamed, columns={"customer": "client"}), LIMITS)
    analysis = reopen(save(analysis), LIMITS)
    assert len(use_newer_file(analysis, Upload("july.csv", renamed), LIMITS).frame) == 3
    case = uploaded(analysis, renamed.replace(b"jam,90", b"jam,lots"))
    assert case.uploaded.conformed().problems.tolist() == ["", "", "In row 4, “lots” in “amount” is not a number."]


def test_an_item_that_the_new_log_lacks_was_not_bought():
    analysis = houses(Pivot("customer", "item", "amount"), raw=LOG)
    assert column(analysis, "bag") == ["0", "0", "1"]
    case = uploaded(analysis, b"customer,item,amount\nDi,tea,4\nDi,cake,2\n")
    assert case.values == {"bag": 0, "jam": 0, "tea": 4}
