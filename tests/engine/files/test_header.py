"""Headers of several rows are joined, and a row of data never becomes part of one."""

import numpy as np
import pytest

from engine.files import read_cells
from tests.engine.files.layouts import figures, labels, money, seen, written

TIERS = [
    [["Выручка", "Затраты", "Прибыль"], ["2022", "2023", "2024"]],
    [["2023", "2024"], ["Q1", "Q2", "Q3", "Q4"]],
    [["男", "女"], ["人数", "比率"]],
    [["Local", "Visitor"], ["Men", "Women"], ["young", "old"]],
    [["2020", "2021"], ["Einfuhr", "Ausfuhr"], ["Menge", "Wert"]],
    [["People"], ["Local", "Visitor"], ["Men", "Women"]],
    [["before", "after"], ["10", "20", "50"]],
]


@pytest.mark.parametrize("tiers", TIERS, ids=lambda tiers: tiers[0][0])
@pytest.mark.parametrize("across", ["repeated", "merged"])
@pytest.mark.parametrize("corner", ["top", "bottom", "repeated"])
@pytest.mark.parametrize("title", [[], [["Annual report"]], [["Annual report"], []]], ids=len)
def test_stacked_names_are_joined(tiers, across, corner, title):
    paths = [()]
    for names in tiers:
        paths = [(*path, name) for path in paths for name in names]
    header = []
    for depth in range(len(tiers)):
        has_corner = {"top": depth == 0, "bottom": depth == len(tiers) - 1, "repeated": True}[corner]
        opens = [at == 0 or path[: depth + 1] != paths[at - 1][: depth + 1] for at, path in enumerate(paths)]
        names = [path[depth] * (first or across == "repeated") for path, first in zip(paths, opens, strict=True)]
        header.append(["Town" * has_corner, *names])
    cents = figures(np.random.default_rng(0), 5, len(paths))
    body = [[label, *map(money, row)] for label, row in zip(labels(5), cents, strict=True)]
    padded = [row + [""] * len(paths) for row in title]
    raw = written([*padded, *header, *body])
    assert seen(raw) == [["Town", *map(" ".join, paths)], *body]
    assert seen(raw, header_row=read_cells(raw).header_row) == seen(raw)


@pytest.mark.parametrize(
    ("header", "names"),
    [
        (
            ",Sales,,Costs,\nShop,gross,net,fixed,other",
            ["Shop", "Sales gross", "Sales net", "Costs fixed", "Costs other"],
        ),
        ("Shop,Sales,,Staff,Area\n,gross,net,,", ["Shop", "Sales gross", "Sales net", "Staff", "Area"]),
        (
            "Shop,Gross,Net,Full,Part\nname,sales,sales,time,time",
            ["Shop name", "Gross sales", "Net sales", "Full time", "Part time"],
        ),
        (",a,a,b,b\n,x,y,x,y\nShop,,,,", ["Shop", "a x", "a y", "b x", "b y"]),
        ("Shop,a,,b,\n,x,y,x,y\n,kg,kg,%,%", ["Shop", "a x", "a y", "b x", "b y"]),
        ("Sales report,,,,Page 1\nShop,a,b,c,d", ["Shop", "a", "b", "c", "d"]),
        (",,Sales report,,\nShop,a,b,c,d", ["Shop", "a", "b", "c", "d"]),
        ("Sales report,,2024-01-05,,\nShop,a,b,c,d", ["Shop", "a", "b", "c", "d"]),
        ("Made by,Accounts,,,\nShop,a,b,c,d", ["Shop", "a", "b", "c", "d"]),
        ("Region:,North,Year:,2024,\nShop,a,b,c,d", ["Shop", "a", "b", "c", "d"]),
        ("Made by,Accounts\nShop,2021,2022,2023,2024", ["Shop", "2021", "2022", "2023", "2024"]),
        ("Who,,What,,\nShop,a,b,c,d", ["Shop", "a", "b", "c", "d"]),
        ("Shop,9:00,10:00,11:00,12:00", ["Shop", "9:00", "10:00", "11:00", "12:00"]),
        ("Shop,<5,5-9,10-20,>20", ["Shop", "<5", "5-9", "10-20", ">20"]),
        ("Shop,<5,<9,<20,>20", ["Shop", "<5", "<9", "<20", ">20"]),
        ("Shop,24h,48h,5%,$10", ["Shop", "24h", "48h", "5%", "$10"]),
        ("Shop,Jan-24,Feb-24,Mar-24,Apr-24", ["Shop", "Jan-24", "Feb-24", "Mar-24", "Apr-24"]),
    ],
)
def test_other_headers(header, names):
    body = "\nElm,15,11,5,6\nOak,27,21,7,8\nAsh,31,38,9,14\n"
    assert seen(header + body) == [names, *(line.split(",") for line in body.split())]


@pytest.mark.parametrize(
    "header",
    [
        "id,Name,,Home,\n,first,last,town,land",
        ",Name,,Home,\nid,first,last,town,land",
        "id,Name,Name,Home,Home\nid,first,last,town,land",
    ],
)
def test_stacked_names_over_text(header):
    found = seen(header + "\nk1,Ada,King,Lyon,FR\nk2,Bo,Lund,Kiel,DE\nk3,Cy,Ito,Nice,FR\n")
    assert (found[0], len(found)) == (["id", "Name first", "Name last", "Home town", "Home land"], 4)


@pytest.mark.parametrize("years", [(2020, 2021), (2024, 2023, 2022), (1990, 2000, 2010), (2015, 2019, 2020)])
@pytest.mark.parametrize("seed", range(4))
def test_years_are_names_over_numbers_that_look_like_years(years, seed):
    numbers = np.random.default_rng(seed).integers(1700, 2300, (6, len(years)))
    table = [
        ["town", *map(str, years)],
        *([label, *map(str, row)] for label, row in zip(labels(6), numbers, strict=True)),
    ]
    assert seen(written(table)) == table


def test_a_first_row_of_years_over_years_is_data():
    assert len(seen("Ada,1990,1994\nBo,1985,1991\nCy,2001,2003\n")) == 4


@pytest.mark.parametrize(
    "text",
    [
        "name,score,score\nAda,absent,5\nBo,3,4\nCy,2,6\nDi,1,1\n",
        "name,x,x,y,y\nAda,1,2,1,2\nBo,3,4,5,6\nCy,2,6,7,7\n",
        "name,phone,phone,mail,mail\nAda,a,b,c,d\nBo,e,f,g,h\nCy,i,j,k,l\n",
        "name,a,b\nAda,absent,absent\nBo,3,4\nCy,2,6\nDi,1,1\n",
        "name,a,b\nAda,late,sick\nBo,3,4\nCy,sick,6\nDi,1,1\nEd,2,2\n",
        ",from,to\n,1990,1994\nBo,1985,1991\nCy,2001,2003\n",
        "name,born,\nAda,1990,1994\nBo,1985,1991\nCy,2001,2003\n",
        "name,note,\nAda,new,vip\nBo,old,\nCy,late,\n",
        "team,name,age\nteam,Ada,56\nsolo,Bo,27\nsolo,Cy,50\n",
        "note,name,age\n,Ada,soon\nok,Bo,27\nfine,Cy,50\n",
        "name,age,plan\nEurope,,\nAda,56,basic\nBo,27,pro\n",
        "a,b,c\nTBD,later,x\n",
        "name,age,pay\nAda,TBD,ask\nBo,27,100\n",
    ],
)
def test_a_first_case_is_not_joined_to_the_header(text):
    assert len(seen(text)) == text.count("\n")


def test_a_surveys_questions_are_skipped():
    questions = "Who,How satisfied were you with the visit as a whole?,How long did you wait?\n"
    found = seen("id,Q1,Q2\n" + questions + "R1,5,12\nR2,3,40\nR3,4,7\n")
    assert (found[0], len(found)) == (["id", "Q1", "Q2"], 4)


def test_a_given_header_line_is_not_joined_to_the_one_above():
    assert seen(",Sales,,Costs,\nShop,a,b,c,d\nElm,1,2,3,4\n", header_row=2)[0] == ["Shop", "a", "b", "c", "d"]
