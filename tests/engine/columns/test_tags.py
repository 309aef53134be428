import pytest

from likewise import Neighbors
from tests.conftest import frame


def differences(stored, new):
    model = Neighbors(len(stored), kinds={"t": "tags"}).fit(frame(t=stored))
    return model.explain(frame(t=[new])).differences["t"].sort_index().tolist()


@pytest.mark.parametrize(
    "stored",
    [
        ["drama|comedy", "drama", "war"],
        ["Comedy, Drama, drama", " drama ,", "war"],
        ["drama; comedy", "drama", "war"],
        ["drama、comedy", "drama", "war"],
        ["['drama', 'comedy']", '["drama"]', "{war}"],
        [["drama", "comedy"], ("drama",), {"war"}],
    ],
)
@pytest.mark.parametrize("new", ["comedy|DRAMA|new", "comedy, drama, new", ["comedy", "drama", "new"]])
def test_the_difference_is_jaccards_however_the_list_is_written(stored, new):
    assert differences(stored, new) == pytest.approx([1 / 3, 2 / 3, 1])


def test_a_weaker_mark_beside_a_stronger_is_part_of_a_tag():
    assert differences(["Food, drink|Travel", "Food"], "Food, drink") == [0.5, 1]
    assert differences(["AC/DC, Queen", "AC"], "AC/DC") == [0.5, 1]
    assert differences(["red/blue", "red"], "blue") == [0.5, 1]


@pytest.mark.parametrize("empty", [None, " ", ", ,", "[]", []])
def test_a_cell_with_no_tag_is_blank(empty):
    assert differences(["a, b", empty, "a"], "a") == [0.5, 0.5, 0]
