"""A saved analysis reopens with the same answers, in this release and every later one."""

import json

import pandas as pd
import pytest

from engine.files.limits import Limits
from likewise import InputError
from likewise.examples import EXAMPLES, open_example
from likewise.saving import reopen, save
from likewise.ui.frame import STORIES, settings_in_use
from likewise.ui.pins import snapshot
from tests.awkward import uploaded
from tests.conftest import ROOT
from tests.engine.files.test_files import rewritten
from tests.ui.test_pages import CHANGES, checked, headline, opened, texts

VERSION_1 = ROOT / "tests" / "saved" / "version_1.likewise"


def saved(analysis):
    return save(analysis, settings_in_use(analysis))


@pytest.mark.parametrize("source", [*EXAMPLES, *range(len(CHANGES))])
def test_reopening_gives_the_same_answers_on_every_page(source):
    analysis = open_example(source) if source in EXAMPLES else uploaded("mixed")
    analysis.settings |= {} if source in EXAMPLES else CHANGES[source]
    again = reopen(saved(analysis), Limits())
    pd.testing.assert_frame_equal(again.frame, analysis.frame)
    for story in STORIES:
        assert snapshot(story(again)) == snapshot(story(analysis))


def test_a_version_1_file_opens_whole():
    analysis = reopen(VERSION_1.read_bytes(), Limits())
    assert analysis.frame.shape == (7, 7) and analysis.frame["hired"][1] == pd.Timestamp("2019-03-15")
    assert [analysis.role(name).value for name in analysis.frame] == [
        "label",
        *["feature"] * 3,
        "ignored",
        "ignored",
        "target",
    ]
    assert (
        list(analysis.frame["grade"].cat.categories) == ["low", "medium", "high"]
        and analysis.frame["grade"].cat.ordered
    )
    assert analysis.new_cases.frame["age"].tolist() == [39, 50] and "Answer" in analysis.pins["similar_cases"]
    similar, classify, segments, tree, _ = (story(analysis) for story in STORIES)
    assert similar.answer() == "Most similar: row 5 (사번 E5), income 58, similarity 0.8068"
    assert classify.answer() == "Estimated income: 51.5, from the 2 nearest rows"
    assert "“Juniors”" in segments.answer()
    assert (tree.result.model.algorithm, tree.result.model.depth_) == ("id3", 1)


def with_manifest(**changes):
    return rewritten(VERSION_1.read_bytes(), "analysis.json", lambda text: json.dumps(json.loads(text) | changes))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: VERSION_1.read_bytes()[:-200], "damaged"),
        (lambda: b"not a zip", "damaged"),
        (lambda: with_manifest(format=2), "newer"),
        (lambda: with_manifest(format="one"), "damaged"),
        (lambda: with_manifest(columns={}), "damaged"),
        (lambda: with_manifest(settings=[1]), "damaged"),
        (lambda: rewritten(VERSION_1.read_bytes(), "analysis.json", lambda _: "[" * 100_000), "damaged"),
        (lambda: rewritten(VERSION_1.read_bytes(), "table.parquet", lambda raw: raw[:-9]), "damaged"),
        (lambda: rewritten(VERSION_1.read_bytes(), "table.parquet", lambda _: bytes(110_000_000)), "limit"),
    ],
)
def test_a_bad_file_is_refused_and_the_work_stays(make, message):
    with pytest.raises(InputError, match=message):
        reopen(make(), Limits.for_uploads_of(15))
    app = checked(opened("data", uploaded("mixed")).file_uploader[0].upload("work.likewise", make()))
    assert message in texts(app.error) and headline(app).startswith("mixed.csv")


def test_uploading_a_saved_file_restores_it_under_any_name():
    app = checked(opened("home").file_uploader[0].upload("download (1).zip", saved(open_example("new_hire"))))
    assert headline(checked(app.switch_page("pages/similar_cases.py"))).endswith("0.8068")
