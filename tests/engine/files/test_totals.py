"""Totals are found by their arithmetic, and cases that resemble them stay."""

import numpy as np
import pytest

from engine.files import read_cells
from tests.engine.files.layouts import figures, labels, money, seen, written

SUMS = ["Итого", "Razem", "Toplam", "总计", "Σύνολο", "Yhteensä", "المجموع", "All shops", "Total", ""]
MEANS = ["Среднее", "Średnia", "Ortalama", "Durchschnitt", "Moyenne", "Average"]
FOOTERS = [["Źródło: GUS"], ["Hazırlayan", "Muhasebe"], ["数据来源：统计局"], ["Prepared by the accounts office"]]


def shops(random, rows, columns):
    cents = figures(random, rows, columns)
    names = ["shop", *(f"sales {letter}" for letter in "abcdef"[:columns])]
    return cents, [names, *([label, *map(money, row)] for label, row in zip(labels(rows), cents, strict=True))]


@pytest.mark.parametrize("place", ["first", "last", "with a mean", "mean first", "before a footer", "a mean alone"])
@pytest.mark.parametrize("seed", range(12))
def test_a_total_in_any_language(place, seed):
    random = np.random.default_rng(seed)
    columns = random.integers(2 if place == "a mean alone" else 1, 6)
    cents, table = shops(random, random.choice([4, 7, 30, 900]), columns)
    total = [random.choice(SUMS), *map(money, cents.sum(axis=0))]
    mean = [random.choice(MEANS), *map(money, cents.mean(axis=0))]
    footer = [*FOOTERS[seed % len(FOOTERS)], *[""] * columns][: columns + 1]
    rows = {
        "first": [table[0], total, *table[1:]],
        "last": [*table, total],
        "with a mean": [*table, total, mean],
        "mean first": [*table, mean, total],
        "before a footer": [*table, total, *[[]] * (seed % 2), footer],
        "a mean alone": [*table, mean],
    }[place]
    assert seen(written(rows, ";")) == table


@pytest.mark.parametrize("seed", range(8))
def test_subtotals_in_any_language(seed):
    random = np.random.default_rng(seed)
    cents, table = shops(random, 12, random.integers(1, 4))
    rows = table[:1]
    for start, stop in [(0, 3), (3, 8), (8, 12)]:
        rows += [*table[start + 1 : stop + 1], ["Подытог", *map(money, cents[start:stop].sum(axis=0))]]
    assert seen(written([*rows, ["Всего", *map(money, cents.sum(axis=0))]])) == table


@pytest.mark.parametrize(
    "foot",
    [
        "Razem,105,6.3,\n",
        "Razem,105,,\nMin,10,2.5,\nMaks,45,9.5,\n",
        "Średnia,26.25,6.25,\n",
        "Razem,105,25,\nStrona,1,,\n",
    ],
)
def test_rates_and_other_statistics_beside_a_total(foot):
    table = "shop,sold,rate,open\nA,10,2.5,yes\nB,20,9.5,no\nC,30,6,yes\nD,45,7,no\n"
    assert seen(table + foot) == seen(table)


@pytest.mark.parametrize("shape", ["{},50 TL", "%{}", "R$ 1.{},00", "{} kg"])
def test_a_total_of_amounts_with_units(shape):
    amounts = [120, 345, 210, 133]
    total = {"{},50 TL": "810,00 TL", "R$ 1.{},00": "R$ 4.808,00"}.get(shape, shape.format(808))
    table = "ürün;fiyat;renk\n" + "".join(f"masa {at};{shape.format(each)};mavi\n" for at, each in enumerate(amounts))
    assert seen(f"{table}Toplam;{total};\n") == seen(table)


@pytest.mark.parametrize(
    ("table", "foot"),
    [
        ("day,visits\n2024-01-01,12\n2024-01-02,31\n2024-01-03,17\n", "合计,60\n"),
        ("town,a,b\nA,10,1\nB,20,2\nC,30,3\n", "Jumlah,60,6\n"),
        ("town,a,b\nA,10,1\nB,20,2\nC,30,3\nD,40,4\n", "Jumlah,100,10\nRata-rata,25,2.5\n"),
        ("nr,item,price,sum\n1,desk,450,900\n2,chair,125.5,753\n3,lamp,99,99\n", ",I alt,,1752\n,Moms,,438\n"),
    ],
)
def test_totals_of_few_rows(table, foot):
    assert seen(table + foot) == seen(table)


def test_a_total_of_rounded_figures():
    table = "land,people,area\nA,1203,35.1\nB,877,20.4\nC,5410,70.6\nD,96,0.8\nE,2311,15.2\n"
    assert seen(table + "Kraj,9898,142.2\n") == seen(table)


@pytest.mark.parametrize(
    "text",
    [
        "x\n1\n2\n3\n",
        "k,x\na,1\nb,2\nc,3\n",
        "k,x\na,3\nb,2\nc,1\n",
        "k,x,y\na,1,10\nb,2,20\nc,3,30\n",
        "k,x,y\na,1,7\nb,2,4\nc,3,9\nd,6,5\n",
        "k,x\na,5\nb,10\nc,15\nd,30\n",
        "k,x\na,100\nb,250\nc,350\n",
        "k,x\na,10\nb,30\nc,20\n",
        "n,x\n1,12\n2,7\n3,31\n4,25\n5,75\n",
        "k,x,y\na,0,0\nb,0,0\nc,0,0\nd,0,0\n",
        "k,x\na,5\nb,0\nc,0\nd,0\ne,5\n",
        "side,x\nin,412\nout,37\nin,150\nout,98\nin,697\n",
        "title,genre\nHeat,crime\nTotal Recall,action\nUp,family\nThe Sum of Us,\n",
        "rating,n,note\nGood,4,a\nAverage,9,b\nPoor,1,c\nGood,7,d\nAverage,5,\n",
        "firm,city\nShell,London\nEni,Rome\nTotal,Paris\n",
        "title,year\nHeat,1995\nUp,2009\nTotal Recall,1990\n",
    ],
)
def test_cases_that_resemble_totals_stay_without_a_word(text):
    table = read_cells(text.encode())
    assert (len(table.frame), table.notes) == (text.count("\n") - 1, [])


def test_a_count_after_as_many_ones_is_a_case():
    assert len(seen("site,n\n" + "".join(f"s{at},1\n" for at in range(8)) + "gum,8\n")) == 10


def test_a_doubtful_total_is_kept_and_named():
    raw = b"k,x\na,12\nb,25\nc,96\nd,133\n"
    table = read_cells(raw)
    assert len(table.frame) == 4 and "may be totals, on line 5" in table.notes[0]
    assert len(read_cells(raw, drop_totals=True).frame) == 3


@pytest.mark.parametrize("seed", range(10))
def test_small_random_tables_lose_no_row(seed):
    random = np.random.default_rng(seed)
    for _ in range(15):
        rows, columns = random.integers(2, 12), random.integers(1, 5)
        numbers = random.integers(0, random.choice([3, 10, 100]), (rows, columns)) * random.choice([1, 5, 100])
        table = [
            ["k", *"wxyz"[:columns]],
            *([label, *map(str, row)] for label, row in zip(labels(rows), numbers, strict=True)),
        ]
        assert seen(written(table)) == table
