"""Money, percentages, limits and codes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.cells.columns import typed


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["1.200,50 TL", "900,00 TL"], [1200.5, 900]),
        (["%12", "%7,5", "-%3"], [12, 7.5, -3]),
        (["Rp12.500.000", "Rp 900"], [12_500_000, 900]),
        (["Rp 12.500", "Rp. 150.000", "Rp 900"], [12_500, 150_000, 900]),
        (["45.000 ₫", "120.000 ₫"], [45_000, 120_000]),
        (["IDR 12.500", "IDR 7.25"], [12.5, 7.25]),
        (["Rs. 1,20,000", "Rs.500/-"], [120_000, 500]),
        (["R$ 1.200,50", "-R$ 3,00", "R$ -4,00"], [1200.5, -3, -4]),
        (["R 1 200,50", "R 90,00"], [1200.5, 90]),
        (["S/. 45.50", "S/ 3"], [45.5, 3]),
        (["Bs. 12,50", "Bs. 7,00"], [12.5, 7]),
        (["AED 100", "AED 25"], [100, 25]),
        (["1 200 F CFA", "500 F CFA"], [1200, 500]),
        (["12,50 $ CA", "3 $ CA"], [12.5, 3]),
        (["US $12", "US $3"], [12, 3]),
        (["₦5", "₦7.5"], [5, 7.5]),
        (["$.50", "$2"], [0.5, 2]),
        (["$12 MXN", "$3 MXN"], [12, 3]),
        (["1 200,50 р.", "90 р.", "n/a"], [1200.5, 90, None]),
        (["12 дин", "7 дин", "0"], [12, 7, 0]),
        (["350บาท", "90บาท"], [350, 90]),
        (["\u200f1,200.50\u00a0\u200f₪", "\u200f\u200e-3.00\u00a0\u200f₪"], [1200.5, -3]),
        (["١٢٫٥ ر.س", "٣ ر.س"], [12.5, 3]),
        (["۱۲٪", "۷٪"], [12, 7]),
        (["१२", "७"], [12, 7]),
        (["1.200,- €", "12,50 €"], [1200, 12.5]),
        (["Fr. 12.–", "Fr. 1'200.50"], [12, 1200.5]),
        (["1 year", "2 years"], [1, 2]),
        (["1 Jahr", "2 Jahre", "3 Jahre"], [1, 2, 3]),
        (["5 mg/L", "<0.5 mg/L", "7 mg/L"], [5, 0.5, 7]),
        (["≤ 0,5", "1,5", ">=100", "7"], [0.5, 1.5, 100, 7]),
        (["+12000000", "-3000000"], [12e6, -3e6]),
    ],
)
def test_quantities(texts, expected):
    assert typed(texts)[0] == expected


@pytest.mark.parametrize(
    "texts",
    [
        ["G1", "G2", "G3"],
        ["Room 101", "Room 102"],
        ["Room 1.01", "Room 2.10"],
        ["SKU 100", "SKU 250"],
        ["USD-100", "USD-101"],
        ["v1.2", "v1.10"],
        ["E11.65", "E11.21"],
        ["Ch. 1.2", "Ch. 1.3"],
        ["12 Main St", "14 Main St"],
        ["900", "1.5 million", "2 million", "3 million"],
        ["3G", "4G", "5G"],
        ["1980s", "1990s"],
        ["20대", "30대"],
        ["3rd", *(f"{number}th" for number in range(4, 21))],
        ["007 AB", "012 AB"],
        ["900", "1.5k", "2k", "3k"],
        ["12 TL", "13 лв"],
        ["<=50K", ">50K"],
        ["<30", ">30", "NO"],
        ["<18", "18-65", ">65"],
        ["1", "2", "3", ">3"] * 3,
        ["+15550100000", "+442079460000"],
        ["+33 612 345 678", "+33 698 765 432"],
        ["+15550100000", "5550100737"],
        ["16:10", "16:9", "21:10"],
    ],
)
def test_codes_and_bands_stay_text(texts):
    assert typed(texts)[0] == texts


@given(
    st.lists(st.integers(-(10**10), 10**10), min_size=1, max_size=20),
    st.sampled_from(["{} сом", "{} ₸", "Gs. {}", "{} Lekë", "NT${}", "{} د.إ"]),
    st.sampled_from([",.", ".,", " ,"]),
)
def test_money_in_any_style_keeps_its_cents(cents, style, marks):
    texts = [style.format(f"{amount / 100:,.2f}".translate(str.maketrans(",.", marks))) for amount in cents]
    assert typed(texts)[0] == [amount / 100 for amount in cents]


def test_one_marker_of_a_blank_in_a_long_column_is_found():
    numbers = [at + 0.25 for at in range(5000)]
    values, notes = typed([*map(str, numbers), "NA"])
    assert values == [*numbers, None]
    assert notes == "In “x”, “NA” means blank (1 cell)."
