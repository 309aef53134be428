"""Text files as people save them give the table that a person sees in them."""

import csv
import io
import json
import unicodedata

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import AmbiguousError
from engine.files.limits import Limits
from likewise import InputError, read_table
from tests.random_tables import seeds

CLEAN = "name,age,plan\nAda,56,basic\nBo,27,pro\nCy,50,pro\n"
HEAD, BODY = CLEAN.split("\n", 1)


def read(text, **options):
    return read_table(text.encode(), **options)


def cells(table):
    return {name: [None if pd.isna(cell) else cell for cell in column] for name, column in table.frame.items()}


def column_of(*texts, separator="\t", **options):
    table = read(
        "".join(f"{key}{separator}{text}\n" for key, text in zip("kabcdefghijklmnop", ["x", *texts], strict=False)),
        **options,
    )
    return cells(table)["x"], " ".join(table.notes)


LAYOUTS = {
    "bars": CLEAN.replace(",", "|"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no final line end": CLEAN.strip(),
    "spaces after separators": CLEAN.replace(",", ", "),
    "spaces before quotes": CLEAN.replace(",pro", ', "pro"'),
    "quoted sep line": '"sep=;"\n' + CLEAN.replace(",", ";"),
    "title with commas over semicolons": "Plans, ages, and names\nMade by us, 2024\n" + CLEAN.replace(",", ";"),
    "export details": "Exported,2024-01-05\nBy,Sales\nRows,3\nFilter,none\n" + CLEAN,
    "padded details and a gap": "Report:,Plans,\nDate:,2024-01-05,\n,,\n" + CLEAN,
    "comments as wide as the table": "# made, by, hand\n# for, a, test\n" + CLEAN,
    "group names above": "Who,,What\n" + CLEAN,
    "units": f"{HEAD}\n,years,\n{BODY}",
    "units in brackets": f"{HEAD}\n(text),(yrs),(text)\n{BODY}",
    "dashes for units": f"{HEAD}\n,-,\n{BODY}",
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "total": CLEAN + "Total,133,\n",
    "rounded total and mean": CLEAN + "\nGrand total,130,\nAverage,44.3,\n",
    "Korean total on top": f"{HEAD}\n합계,133,\n{BODY}",
    "unlabelled total": CLEAN + ",133,\n",
    "subtotals": f"{HEAD}\nAda,56,basic\nBo,27,pro\nSubtotal,83,\nCy,50,pro\nSubtotal,50,\nTotal,133,\n",
    "footnotes": CLEAN + "Total,133,\n\n* provisional\nSource: our own records, 2024\n",
    "padded footnote": CLEAN + "※ 단위: 명,,\n",
    "a second table": CLEAN + "\nBy plan\nplan,people\npro,2\nbasic,1\n",
    "repeated header": CLEAN.replace("Bo,", f"{HEAD}\nBo,"),
    "Markdown": "```\n|name|age|plan|\n|---|--:|---|\n"
    + "".join(f"|{line.replace(',', '|')}|\n" for line in BODY.splitlines())
    + "```\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_gives_its_clean_twin(layout):
    pd.testing.assert_frame_equal(read(LAYOUTS[layout]).frame, read(CLEAN).frame)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("firm,sales\nShell,380\nBP,240\nTotal,200\n", 3),
        ("firm,sales\nTotal,200\nShell,380\nBP,240\n", 3),
        ("firm,sales\nShell,100\nBP,300\nMean Machines,200\n", 3),
        (
            "sex,n\nmen,1\nwomen,2\ntotal,3\nmen,4\nwomen,5\ntotal,9\nmen,1\nwomen,1\ntotal,2\nmen,1\nwomen,1\ntotal,2\n",
            12,
        ),
        ("item,qty\npen,1\nink,1\nTotal Care,2\npad,5\nTotal Care,1\ncap,1\n", 6),
        ("item,qty\npen,10\nink,30\nTotal Care,20\n", 3),
        ("name,age\nAda,56\nBo,27\nCy,\n", 3),
        ("name,age\nAda,unknown\nBo,27\nCy,50\n", 3),
        ("name,age\nAda,about 50\nBo,27\nCy,50\n", 3),
        ("name,age\nAda,\nBo,\nCy,50\n", 3),
        (",a,b\r\r\n0,x,1\r\r\n1,y,2\r\r\n2,z,3\r\r\n", 3),
        (",price\n0,5\n1,7\n2,6\n", 3),
        ("a,b,\n1,2,\n3,4,\n\n5,6,late\n7,8,\n", 4),
        ("k,a,b\n\np,1,2\n\nq,3,4\n\nr,tbd,soon\n\ns,5,6\n\nt,7,8\n", 5),
        ("a,b,\nx,y,z\nu,v,w\n", 2),
        ("#,name,age\n1,Ada,56\n2,Bo,27\n", 2),
        ("#,name\na,Ada\nb,Bo\n\nc,Cy\nd,Di\n", 4),
        ("name,age\n\nAda,56\n\nBo,27\n\nCy,50\n", 3),
        ("town\nParis, France\nLyon\nNice\nMetz\n", 4),
        ("a,b,c\nx,,\ny,,\nz,p,q\nw,p,q\n", 4),
    ],
)
def test_real_rows_are_not_taken_for_clutter(text, rows):
    table = read(text)
    assert (len(table.frame), table.header_row) == (rows, 1)


@pytest.mark.parametrize("details", ["Made,2024-01-05\nRows,2\n\n", "Exported,2024-01-05\n"])
def test_details_above_a_table_of_the_same_width(details):
    assert cells(read(details + "name,age\nAda,56\nBo,27\n")) == {"name": ["Ada", "Bo"], "age": [56, 27]}


def test_names():
    assert list(read("a,,a,A b\n1,2,3,4\n").frame) == ["a", "column 2", "a (2)", "A b"]
    assert list(read("country,2022,2023\nPeru,5,6\nChad,7,8\n").frame) == ["country", "2022", "2023"]
    assert list(read("0,1,2\n5.5,6,7\n8,9,1\n").frame) == ["0", "1", "2"]
    assert list(read(",a,b\n0,x,1\n1,y,2\n").frame) == ["column 1", "a", "b"]


@pytest.mark.parametrize("text", [BODY, "5.1,3.5\n4.9,3\n4.7,3.2\n", "n,y,a\ny,y,b\nn,n,a\n", "56\n27\n50\n"])
def test_no_header(text):
    table = read(text)
    assert (len(table.frame), table.frame.columns[0], table.header_row) == (3, "column 1", 0)


def test_a_total_of_european_thousands():
    assert cells(read("item;price;qty\npen;1,5;1.200\nink;2,5;950\nSumme;4;2.150\n"))["qty"] == [1200, 950]


def test_one_column_of_decimal_commas():
    assert cells(read("price\n1,5\n22,75\n3\n")) == {"price": [1.5, 22.75, 3]}


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["1,234.5", "12", "1,000,000"], [1234.5, 12, 1e6]),
        (["1.234,5", "0,25", "1.200"], [1234.5, 0.25, 1200]),
        (["1 234,5", "1\u00a0000", "2\u202f000"], [1234.5, 1000, 2000]),
        (["1'234.5", "1,23,456"], [1234.5, 123456]),
        (["1,395", "477"], [1395, 477]),
        (["1.395", "2.477"], [1.395, 2.477]),
        (["12%", "7.5 %", "0"], [12, 7.5, 0]),
        (["$1,200.50", "-$3", "($4.25)", "$ (5)"], [1200.5, -3, -4.25, -5]),
        (["$ -", "$5"], [0, 5]),
        (["12,50 €", "3 €"], [12.5, 3]),
        (["₩1,000", "₩500"], [1000, 500]),
        (["1,000원", "500원"], [1000, 500]),
        (["(300)", "45-", "−6", "△7", "+8"], [-300, -45, -6, -7, 8]),
        (["１２．５", "－３"], [12.5, -3]),
        (["1.5E+03", "2e-2", ".5"], [1500, 0.02, 0.5]),
        (["1,5E+03", "2,5"], [1500, 2.5]),
        (["12 kg", "7.5kg"], [12, 7.5]),
        (["1", "n/a", "-", "#DIV/0!", "NULL", "#WERT!", "inf", "?"], [1, *[None] * 7]),
        (["0.1", "0.30000000000000004"], [0.1, 0.30000000000000004]),
    ],
)
def test_numbers(texts, expected):
    assert column_of(*texts)[0] == expected


@pytest.mark.parametrize(
    "texts",
    [
        ["01234", "98765", "11111"],
        ["1234567890123456789", "1234567890123456788"],
        ["$5", "€5"],
        ["12%", "0.15", "30%"],
        ["0", "1", "2", "3+"],
        ["①", "②"],
        ["1.2.10", "1.3.11"],
        ["NA", "None", "EU"],
    ],
)
def test_text_that_only_resembles_numbers_is_kept_whole(texts):
    assert column_of(*texts)[0] == texts


def test_a_stray_word_is_named_with_its_line():
    table = read('Title\n\nnote,x\n"two\nlines",1\nb,2\nc,about 3\nd,4\n')
    assert cells(table)["x"] == [1, 2, None, 4]
    assert "“about 3” on line 7" in table.notes[-1]


@pytest.mark.parametrize(
    "text",
    [
        *[
            "2024-03-15",
            "2024/3/15",
            "2024.03.15",
            "2024. 3. 15.",
            "2024년 3월 15일",
            "2024年3月15日",
            "２０２４/０３/１５",
        ],
        *["15.03.2024", "15.03.24", "15/03/2024", "3/15/24", "15-Mar-24", "15 March 2024", "Mar 15, 2024"],
        *[
            "Friday, March 15th, 2024",
            "15. März 2024",
            "2024-03-15 00:00:00",
            "3/15/2024 12:00 AM",
            "2024-03-15T09:00:00+09:00",
        ],
    ],
)
def test_dates(text):
    assert column_of(text, "n/a", text)[0] == [pd.Timestamp("2024-03-15"), None, pd.Timestamp("2024-03-15")]


def test_what_excel_makes_of_months_and_codes():
    assert column_of("Jan-24", "Dec-99")[0] == [pd.Timestamp("2024-01-01"), pd.Timestamp("1999-12-01")]
    assert column_of('="007"', '="010"')[0] == ["007", "010"]


def test_times_of_day():
    assert (
        column_of("2024-03-15 오후 2:30", "3/15/2024 2:30 PM", "2024-03-15T14:30:00Z")[0]
        == [pd.Timestamp("2024-03-15 14:30")] * 3
    )


def test_what_could_be_either_is_asked_about():
    with pytest.raises(
        AmbiguousError, match=r'“01/02/2024” on line 2 could be 2024-02-01 or 2024-01-02.*date_order="dmy"'
    ):
        column_of("01/02/2024", "03/04/2024")
    assert column_of("01/02/2024", date_order="mdy")[0] == [pd.Timestamp("2024-01-02")]
    assert column_of("01/02/2024", "13/02/2024")[0][0] == pd.Timestamp("2024-02-01")
    with pytest.raises(AmbiguousError, match=r"“1\.200” on line 2 could be 1\.2 or 1200"):
        column_of("1.200", "950", separator=";")
    assert column_of("1.200", "950", separator=";", decimal=",")[0] == [1200, 950]


def test_one_decimal_far_down_a_long_column_is_noticed():
    assert read("x;y\n" + "5;1\n" * 5000 + "1.200;2,5\n").frame.iloc[-1].tolist() == [1200, 2.5]


def test_spellings_of_a_category_are_one():
    values, notes = column_of("Café", " café ", unicodedata.normalize("NFD", "Café"), "Ｃａｆé", "tea")
    assert values == ["Café"] * 4 + ["tea"] and "merged" in notes


def test_a_few_accents_in_utf_8_are_not_taken_for_japanese():
    assert cells(read("name,x\nKöln,1\nSaë Rälä-Voçtömä,2\nKöln,−3\n"))["name"][1] == "Saë Rälä-Voçtömä"


def test_each_guess_can_be_overridden():
    raw = "junk line\nимя имя2\nда 1\nнет 2\n".encode("cp1251")
    table = read_table(io.BytesIO(raw), encoding="cp1251", separator=" ", header_row=2, kinds={"имя2": "category"})
    assert cells(table) == {"имя": ["да", "нет"], "имя2": ["1", "2"]}
    assert len(read(CLEAN + "Total,133,\n", drop_totals=False).frame) == 4


def test_new_cases_are_read_in_the_light_of_the_stored_table():
    stored = read("code;Price;day\n1.10;2,5;13/02/2024\nA;3;14/02/2024\nB;4;15/02/2024\n")
    new = read("DAY;price;code\n01/02/2024;1.200;1.10\n", like=stored)
    assert cells(new) == {"DAY": [pd.Timestamp("2024-02-01")], "price": [1200], "code": ["1.10"]}


@pytest.mark.parametrize(
    ("raw", "options", "message"),
    [
        (b"", {}, "empty"),
        (b"\n , ,\n", {}, "empty"),
        (b"a,b\n", {}, "no rows"),
        (b"a,b\n1,2\n3,4,5\n", {}, "Line 3 has 3 cells"),
        (b'a,b\n1,"open\n2,x\n3,y\n', {}, "quotation mark on line 2"),
        (b'a,b\n1,"open\n2,x\n3,"y"\n', {}, "quotation mark on line 2"),
        (bytes(range(256)) * 9, {}, "not"),
        (b"PK\x03\x04broken", {}, "damaged"),
        (b"PAR1\0broken", {}, "damaged"),
        (b"a\n\xff\n", {"encoding": "utf-8"}, "cannot be read as utf-8"),
        (b"a\n1\n", {"encoding": "klingon"}, "klingon"),
        (b"a\n1\n", {"separator": "::"}, "separator"),
        (b"a\n1\n", {"header_row": 9}, "Line 9"),
        (b"a\nten\n", {"kinds": {"a": "number"}}, "“ten” on line 2"),
        (b"a," * 1001 + b"\n1\n", {}, "limit is 1,000"),
        (b"a\n" + b"1\n" * 11, {"limits": Limits(rows=10)}, "limit of 10 rows"),
        (b"a\n" + b"1\n" * 600_000, {"limits": Limits(file_mb=1)}, "limit of 1 MB"),
        ("no such file.csv", {}, "cannot be opened"),
        (io.StringIO("a\n1\n"), {}, "binary"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named(raw, options, message):
    with pytest.raises(InputError, match=message):
        read_table(raw, **options)


WORDS = {
    "utf-8": ["Köln", "서울", "東京", "a, b", 'say "hi"', "two\nlines", "x;y", "plain"],
    "utf-8-sig": ["서울", "a|b", "plain"],
    "utf-16": ["東京", "a\tb", "plain"],
    "cp949": ["서울특별시 강남구", "부산광역시 해운대구", "영업 담당"],
    "cp932": ["東京都の営業部", "大阪府のスーパー", "開発を担当"],
    "cp1252": ["Größe und Qualität", "région Île-de-France", "año pequeño"],
}


@given(
    seeds,
    st.sampled_from(",;\t|"),
    st.sampled_from(list(WORDS)),
    st.sampled_from(["\n", "\r\n"]),
    st.booleans(),
    st.booleans(),
)
@settings(max_examples=200)
def test_random_tables_in_random_dialects_read_back_equal(seed, separator, encoding, line_end, decimal_comma, titled):
    random = np.random.default_rng(seed)
    rows, date_format = (
        random.integers(8, 40),
        random.choice(["%Y-%m-%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y"]),
    )
    columns = {
        "word": list(random.choice(WORDS[encoding], rows)),
        "amount": [round(value, 2) for value in random.normal(0, 5000, rows)],
        "count": [None if at and random.random() < 0.2 else int(random.integers(10**5)) for at in range(rows)],
        "day": list(pd.Timestamp("2024-01-25") + pd.to_timedelta([0, *random.integers(400, size=rows - 1)], "D")),
    }
    table = {name: columns[name] for name in random.permutation(list(columns))}
    grouping, marks = random.choice(["", ","]), str.maketrans(".,", ",." if decimal_comma else ".,")

    def written(value):
        if isinstance(value, int | float):
            return format(value, grouping + (".2f" if isinstance(value, float) else "d")).translate(marks)
        return value.strftime(date_format) if isinstance(value, pd.Timestamp) else value

    file = io.StringIO()
    writer = csv.writer(
        file,
        delimiter=separator,
        lineterminator=line_end,
        quoting=int(random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
    )
    writer.writerows([["Monthly export"], []] if titled else [])
    writer.writerows([list(table), *(map(written, row) for row in zip(*table.values(), strict=True))])
    assert cells(read_table(file.getvalue().encode(encoding))) == table


@given(
    st.lists(st.sampled_from([*'ab1025,,;;\t\n\n\n\r"" .-/%$(e', "Total", "sep=", "é", "\0", "2024-01-01"])).map(
        "".join
    )
)
@settings(max_examples=400)
def test_any_text_is_read_or_refused(text):
    try:
        table = read(text)
    except InputError as error:
        assert str(error).endswith(".")
    else:
        assert not table.frame.empty and table.frame.columns.is_unique


def test_shared_encodings(shared):
    paths = sorted((shared / "files/encodings").iterdir())
    for path in paths:
        named = path.name.split("_")[0]
        text = path.read_bytes().decode({"utf16tab": "utf-16", "utf8bom": "utf-8-sig"}.get(named, named))
        expected = pd.read_csv(io.StringIO(text), sep="[,;\t]", engine="python", dtype=str)
        table = read_table(path)
        if path.stem in ("cp932_3", "cp949_3"):  # Two rows of a few characters are too few to tell by.
            assert table.encoding in table.notes[0]
            table = read_table(path, encoding=named)
        assert table.frame.astype(str).to_dict("list") == expected.to_dict("list")
    assert paths


def test_shared_layouts(shared):
    cities = ["Lyon", "서울", "大阪"]
    usual = {"city": cities, "age": [56, 27, 50], "plan": ["basic", "pro", "pro"]}
    special = {
        "decimal_comma": {"city": cities, "price": [8.2, 22.5, 78.1], "size": [11.6, 33.4, 75.3]},
        "decimal_comma_units_in_header": {"length, cm": [56.7, 48.9, 35.1], "mass, kg": [93.9, 57.9, 4.6]},
        "european": {
            "tag": list(pd.to_datetime(["2024-02-01", "2024-03-15"])),
            "preis": [2.5, 3.75],
            "menge": [1200, 950],
        },
        "hash_first_cell": usual | {"city": ["#N/A", *cities[1:]]},
        "leading_zero": {"code": ["007", "07", "7"]},
        "na_words": {"region": ["NA", "EU", None], "cover": ["None", "Full", "Basic"]},
        "one_col_number": {"score": [56, 27, 50]},
        "one_col_text": {"home town": ["Le Mans"] * 3},
        "quoted_newline": usual | {"plan": ["basic", 'two\nlines, "quoted"', "pro"]},
        "quoted_newline_header": {"city": cities, "age (years)": usual["age"], "plan": usual["plan"]},
    }
    for path in (shared / "files/layouts").iterdir():
        if path.stem != "ragged":
            assert cells(read_table(path)) == special.get(path.stem, usual), path.name
    with pytest.raises(InputError, match="Line 4"):
        read_table(shared / "files/layouts/ragged.csv")


def test_csv_spectrum(shared):
    paths = list((shared / "reference/csv_spectrum").glob("*.csv"))
    for path in paths:
        found = [
            {
                name: "" if cell is None else f"{cell:g}" if isinstance(cell, float) else str(cell)
                for name, cell in row.items()
            }
            for row in pd.DataFrame(cells(read_table(path)), dtype=object).to_dict("records")
        ]
        assert found == json.loads(path.with_suffix(".json").read_text("utf-8")), path.name
    assert paths


def test_government_files(shared, reference):
    crime, census = reference("real_files/kr_seoul_crime_cp949.csv"), reference("real_files/jp_census_cp932.csv")
    assert (crime.shape, crime["절도 발생"].sum()) == ((31, 11), 55307)
    assert (census.shape, census["人口（総数）"].dtype, census["人口（総数）"].isna().sum()) == ((980, 9), float, 1)
    assert "0A" in set(census["都道府県コード"])
    path = shared / "reference/real_files/de_btw17_cp1252.csv"
    election = read_table(path)
    assert (election.frame.shape, election.header_row, election.frame.iloc[0, 4]) == ((316, 52), 9, 2128.1)
    assert len(election.frame.select_dtypes("number").columns) == 49
    assert any("17 rows that may be totals" in note for note in election.notes)
    assert len(read_table(path, drop_totals=True).frame) == 299
