import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.words import grouped, percent


@pytest.mark.parametrize(
    ("share", "decimals", "expected"),
    [(0, 0, "0%"), (1, 1, "100.0%"), (0.004, 0, "<1%"), (0.004, 1, "0.4%"), (0.9996, 1, ">99.9%"), (0.126, 0, "13%")],
)
def test_percent(share, decimals, expected):
    assert percent(share, decimals) == expected


@given(st.floats(0, 1, exclude_min=True, exclude_max=True), st.integers(0, 3))
def test_some_is_never_written_as_none_or_all(share, decimals):
    assert 0 < float(percent(share, decimals).strip("<>%")) < 100


def test_a_large_number_is_grouped_with_every_digit():
    assert list(map(grouped, [226500, -12345.678, 1994, "226500"])) == ["226,500", "-12,345.678", "1994", "226500"]
