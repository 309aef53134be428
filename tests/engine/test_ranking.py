from hypothesis import given
from hypothesis import strategies as st

from engine.ranking import top, top_in_order

scores = st.lists(st.sampled_from([-1, 0, 0.5, 2, float("inf"), float("nan")]), max_size=20)


@given(scores, st.none() | st.integers(0, 25))
def test_the_highest_come_first_and_the_earlier_wins_a_tie(values, most):
    scored = [at for at, value in enumerate(values) if value == value]
    assert list(top(values, most)) == sorted(scored, key=lambda at: -values[at])[:most]


def test_the_top_in_their_own_order():
    assert list(top_in_order([2, 1, 3, 2], 2)) == [0, 2]
