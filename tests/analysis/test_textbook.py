"""The Textbook switch, and starting centres that are picked or typed."""

import pytest

from engine.files import Limits
from likewise import InputError
from likewise.analysis import ComparisonResult, NeighborResult, SegmentResult, TreeResult, open_example, reopen, save
from likewise.analysis.segment_pictures import SegmentPictures
from likewise.analysis.starting_centres import TYPED
from likewise.analysis.textbook import TextbookSwitch, by_hand
from tests.awkward import uploaded

POINTS = "x;y\n2;10\n2;10\n2;5\n8;4,5\n5;8\n7;5\n"


def test_one_switch_makes_every_page_plain_and_gives_the_settings_back():
    analysis = open_example("mall")
    analysis.choices |= {("neighbors", "mode"): "learned", ("tree", "balance"): True, ("segments", "k"): 4}
    own = dict(analysis.choices)
    TextbookSwitch.of(analysis).set(True)
    analysis = reopen(save(analysis), Limits())
    assert not NeighborResult(analysis, "classify").is_learned and ComparisonResult(analysis).learned is None
    assert TreeResult(analysis).settings.keywords == {
        "algorithm": "cart",
        "max_depth": 30,
        "min_leaf": 1,
        "prune": False,
    }
    plain = {"k": 4, "metric": "euclidean", "scale": "none", "init": "first", "max_iter": 300, "seed": 0}
    assert SegmentResult(analysis).settings.keywords == plain
    TextbookSwitch.of(analysis).set(False)
    assert analysis.choices.items() >= own.items() and SegmentResult(analysis).settings.shares.value
    assert TreeResult(analysis).settings.prune.value


def test_an_exercise_keeps_the_start_and_changes_nothing():
    analysis = uploaded("points", POINTS)
    analysis.choices |= {("segments", "start"): "given", ("segments", "metric"): "cosine"}
    own = dict(analysis.choices)
    settings = SegmentResult(by_hand(analysis)).settings
    assert (settings.start.value, settings.metric.value, analysis.choices) == ("given", "euclidean", own)
    with pytest.raises(InputError, match="at most 50 rows"):
        by_hand(open_example("mall"))


@pytest.fixture
def points():
    analysis = uploaded("points", POINTS)
    analysis.set_target(None)
    analysis.choices |= {("segments", "start"): "given", ("segments", "k"): 2}
    return analysis


def centres(analysis):
    return SegmentResult(analysis).settings.centres


def test_centres_open_on_rows_that_differ_and_are_picked_or_typed_as_the_file_writes(points):
    assert [pick.value for pick in centres(points).picks()] == [1, 3]
    centres(points).picks()[1].set(4)
    centres(points).type_in({0: {"x": "1,5"}})
    assert [pick.value for pick in centres(points).picks()] == [TYPED, 4]
    assert centres(points).texts().to_numpy().tolist() == [["1,5", "10"], ["8", "4,5"]]
    start = SegmentResult(reopen(save(points), Limits())).model.step_tables()[0]
    assert start.centres.to_numpy().tolist() == [[1.5, 10], [8, 4.5]]


def test_two_columns_are_watched_along_their_own_axes(points):
    points.choices["segments", "scale"] = "standard"
    start = SegmentPictures(SegmentResult(points)).at_step(0)
    assert sorted(zip(start.centres_x, start.centres_y, strict=True)) == [(2, 5), (2, 10)]
    assert start.x.tolist() == [2, 2, 2, 8, 5, 7]


def test_a_centre_outlasts_a_lower_k_and_a_word_is_refused(points):
    centres(points).picks()[1].set(6)
    points.choices["segments", "k"] = 1
    centres(points).picks()[0].set(3)
    points.choices["segments", "k"] = 3
    with pytest.raises(InputError, match="not a number"):
        centres(points).type_in({0: {"x": "far"}})
    assert [pick.value for pick in centres(points).picks()] == [3, 6, 1]
