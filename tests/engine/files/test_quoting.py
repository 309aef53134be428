"""Quotation marks as programs really write them."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError
from engine.files import read_cells
from tests.engine.files.layouts import seen, written


def films(count):
    return [
        ["title", "year", "by"],
        *([f"Film {row}", str(1950 + row * 7 % 60), f"Name {row}"] for row in range(count)),
    ]


def unquoted(rows, separator):
    return "".join(separator.join(row) + "\n" for row in rows)


@pytest.mark.parametrize("separator", "\t,;|")
@pytest.mark.parametrize(("opens", "closes", "column"), [(1, 2, 0), (2, 6, 0), (3, 4, 2), (1, 8, 2)])
def test_two_stray_marks_swallow_no_rows(separator, opens, closes, column):
    rows = films(8)
    rows[opens][column] = '"Red hill'
    rows[closes][column] = 'Remix 12"'
    assert seen(unquoted(rows, separator)) == rows
    assert f"line {opens + 1}" in read_cells(unquoted(rows, separator).encode()).notes[0]


@pytest.mark.parametrize("count", [5, 120_000])
def test_a_mark_that_is_never_closed(count):
    rows = films(count)
    rows[2][0] = '"Red hill'
    assert len(read_cells(unquoted(rows, "\t").encode()).frame) == count
    with pytest.raises(InputError, match="line 3"):
        seen(unquoted(rows, ","))


@pytest.mark.parametrize(("title", "year"), [('"Red" hill', "2002"), ('"Red hill', "2002"), ('"Red', '12"')])
def test_stray_marks_within_the_last_row(title, year):
    rows = [*films(3), [title, year, "Bo"]]
    assert seen(unquoted(rows, "\t")) == rows


def test_faulty_marks_between_commas_are_named():
    assert "line 2" in read_cells(b'id,text\n1,"He said "hi" to me"\n2,ok\n').notes[0]
    with pytest.raises(InputError, match="line 3"):
        seen('id,text,n\n1,a,3\n2,"cut off')


def test_stray_marks_among_real_quotes_are_refused_by_line():
    with pytest.raises(InputError, match="line 2"):
        seen('title,year\n"Red hill,2002\nMeadow,2003\nRemix 12",2004\n"Yes, no",2005\n')


@pytest.mark.parametrize("cell", ["12 Main St\nSpringfield, IL", "a, b\nc, d\ne, f", "x\ny,z", "one\n\ntwo"])
def test_a_cell_of_several_lines_stays_one(cell):
    rows = [["name", "address"], ["Ada", cell], ["Bo", "here"]]
    assert seen(written(rows)) == rows


CELLS = st.lists(st.sampled_from(['"', "\\", ",", "a", "b c", "40"]), max_size=5).map(
    lambda parts: "k" + "".join(parts)
)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=4), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_standard_files_keep_their_backslashes(pairs, quoting):
    rows = [["x", "y"], *map(list, pairs)]
    file = io.StringIO()
    csv.writer(file, quoting=quoting).writerows(rows)
    assert seen(file.getvalue(), header_row=1, separator=",") == rows


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize(
    "cell", ['screen 40" wide', 'pipe 2", steel', 'said "no"', '"quoted" first', 'C:\\new "x"', 'a "b"\nc']
)
def test_escaped_marks_are_read(cell, quoting):
    rows = [["item", "price"], [cell, "300"], ["lamp", "20"]]
    file = io.StringIO()
    csv.writer(file, quoting=quoting, doublequote=False, escapechar="\\").writerows(rows)
    assert seen(file.getvalue()) == rows


def test_other_backslashes_stay_beside_escaped_marks():
    assert seen('item,n\n"40\\" wide",1\nC:\\new,2\n')[1:] == [['40" wide', "1"], ["C:\\new", "2"]]
