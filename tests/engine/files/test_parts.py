"""A file read in parts has the rows and cells that it has when read whole."""

import io

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.files import OnlyWholeError, parts, read_cells, read_parts

ROWS = [f"c{at},{at * 37 % 101}.5,{'abc'[at % 3]}" for at in range(1500)]
HEADER = "id,size,kind"


@pytest.fixture(autouse=True, scope="module")
def small_parts():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parts, "PART_BYTES", 5000)
        yield


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("parts") / "cases"


def assert_read_as_whole(path, raw):
    path.write_bytes(raw)
    tables = [table for table, _ in read_parts(path)]
    assert len(tables) > 1
    joined = pd.concat([table.frame for table in tables], ignore_index=True)
    pd.testing.assert_frame_equal(joined, read_cells(raw).frame)
    return tables


@pytest.mark.parametrize(
    ("lines", "ending", "codec"),
    [
        (["Stock report", "", HEADER, *ROWS, "", "Source: the warehouse"], "\r\n", "utf_8_sig"),
        (["sep=,", HEADER, *ROWS], "\r", "utf_16"),
        ([HEADER, *ROWS, "Zoë à Sèvres,1.5,café crème"], "\n", "cp1252"),
        ([HEADER, *ROWS[:900], "", HEADER, *ROWS[900:]], "\n", "utf_8"),
        ([HEADER, *ROWS, "", "Towns", "town,people,area", "York,5,b", "Hull,6,c"], "\n", "utf_8"),
        (ROWS, "\n", "utf_8"),
    ],
    ids=["title and note", "declared separator", "late accents", "repeated header", "second table", "no header"],
)
def test_layouts(path, lines, ending, codec):
    tables = assert_read_as_whole(path, ending.join(lines).encode(codec))
    whole = read_cells(path)
    assert [line for table in tables for line in table.lines] == list(whole.lines)


ODD_ROWS = [
    'x,1.5,"two\nlines"',
    'x,1.5,"a ""b"", c"',
    "",
    ",,",
    "* alone",
    "x,1.5",
    'x,1.5,5" pipe',
    "Total Gym,2.5,a",
]


@settings(max_examples=10)
@given(st.lists(st.sampled_from(ODD_ROWS), min_size=1, max_size=3), st.integers(2, 9))
def test_odd_rows_wherever_a_part_ends(path, odd, every):
    lines = [row if at < 600 or at % every else odd[at % len(odd)] for at, row in enumerate(ROWS)]
    try:
        assert_read_as_whole(path, "\n".join([HEADER, *lines, *ROWS[:20]]).encode())
    except OnlyWholeError:
        assert {'x,1.5,5" pipe', "Total Gym,2.5,a"} & set(odd)


@pytest.mark.parametrize(
    "lines",
    [
        [HEADER, *ROWS, "Yhteensä,75751.0,"],
        [HEADER, *ROWS[:800], "Subtotal,40000.0,", *ROWS[800:]],
        [HEADER, *ROWS[:800], "x,1.5,a,one too many", *ROWS[800:]],
        [HEADER, *ROWS[:800], "", "Towns", "town,people,area", *ROWS[800:]],
        [HEADER, *ROWS[:5]],
    ],
    ids=["total", "subtotal", "fault", "second table", "short"],
)
def test_what_only_the_whole_file_can_settle(path, lines):
    path.write_bytes("\n".join(lines).encode())
    with pytest.raises(OnlyWholeError):
        list(read_parts(path))


def test_parquet_with_one_long_number_is_text_in_every_part(path):
    table = pd.DataFrame({"id": [*range(1999), 2**60], "size": [at / 7 for at in range(2000)]})
    file = io.BytesIO()
    table.to_parquet(file)
    assert_read_as_whole(path, file.getvalue())
