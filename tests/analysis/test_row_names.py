"""What a row is called, and finding it by that."""

import pytest

from likewise.analysis.row_names import RowNames
from tests.awkward import uploaded

HOUSES = "id,Address,area\n0071,14 Elm Street,80\n0072,9 Oak Road,95\n0073,2 Élm (rear),60\n0074,,70\n0075,Ash Way,70\n"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (HOUSES, "14 Elm Street"),
        ("Order ID,amount\n0071,5\n0072,7\n0073,6\n", "Order ID 0071"),
        ("id,first_name,last_name,x\n1,Aa,Bb,5\n2,Aa,Cc,7\n3,Dd,Bb,6\n", "Aa Bb"),
        ("customer_id,x\n" + "".join(f"C{row % 20 + 10},{row}\n" for row in range(60)), "C10 (row 1)"),
        ("x,y\n1,5\n2,7\n3,6\n", "row 1"),
    ],
)
def test_a_row_is_called_what_a_person_would_call_it(text, name):
    assert RowNames(uploaded("t", text)).name(1) == name


@pytest.mark.parametrize(
    ("words", "rows"), [("élm", [1, 3]), ("STREET elm", [1]), ("(rear", [3]), ("4", [4, 1]), ("0072", [2]), (".*", [])]
)
def test_a_row_is_found_by_part_of_its_name(words, rows):
    names = RowNames(uploaded("t", HOUSES))
    assert names.find(words) == rows and names.in_full(4) == "row 4"
