"""Large text files are refused past a limit before they are parsed, and never short of it."""

import tracemalloc

import pytest

from engine.errors import InputError
from engine.files import Limits, read_table

ROWS = 45_000
NAMES = b"id,size,remark\n"
LINES = [b"%d,%d,%s\n" % (at, at * 7919 % 1000, b"x" * 100) for at in range(ROWS)]


def with_middle(middle):
    return b"".join([*LINES[: ROWS // 2], middle, *LINES[ROWS // 2 + 1 :]])


BODY = b"".join(LINES)
MIDDLE = LINES[ROWS // 2]


def peak_in_refusing(raw, limits, message):
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=message):
            read_table(raw, limits=limits)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("above", [b"", NAMES, b"Report\n\n" + NAMES], ids=["bare", "names", "title"])
def test_one_row_too_many_is_refused_without_a_copy_of_the_file(above):
    raw = above + BODY * 4
    rows = 4 * ROWS - 1 - (not above)
    assert peak_in_refusing(raw, Limits(rows=rows), f"limit of {rows:,} rows") < len(raw) / 2


def test_too_many_columns_are_refused_without_a_copy_of_the_file():
    raw = (b"1," * 1999 + b"1\n") * 5000
    assert peak_in_refusing(raw, Limits(), "has 2,000 columns") < len(raw) / 2


@pytest.mark.parametrize(
    "layout",
    [
        lambda: b"Report\n\n" + NAMES + BODY + b"\nSource: a survey\n",
        lambda: NAMES + BODY + b"Total,%d,\n" % sum(at * 7919 % 1000 for at in range(ROWS)),
        lambda: NAMES + with_middle(MIDDLE + b",,\n"),
        lambda: NAMES + with_middle(MIDDLE + NAMES),
        lambda: NAMES + with_middle(b'1,2,"two\nlines"\n'),
    ],
    ids=["title and source", "total", "empty row", "names again", "cell of two lines"],
)
def test_lines_that_are_no_rows_do_not_count_against_the_limit(layout):
    assert len(read_table(layout(), limits=Limits(rows=ROWS)).frame) == ROWS
