"""A saved analysis reopens with the same answers, in this release and every later one."""

import json
import re
import zipfile
from io import BytesIO

import numpy as np
import pandas as pd
import pytest

from engine.files import Limits, to_csv
from likewise import InputError
from likewise.analysis import EXAMPLES, Fact, NeighborResult, SegmentResult, Upload, editing, open_example, reopen, save
from likewise.analysis.scenarios import Scenarios
from likewise.ui.scenarios import side_by_side
from likewise.ui.story import headline_facts
from tests.awkward import CHANGES, uploaded
from tests.conftest import ROOT
from tests.engine.files.test_files import rewritten
from tests.ui.driving import STORIES, go, headline, opened, texts, upload

SAVED = ROOT / "tests" / "saved"
VERSION_1 = SAVED / "version_1.likewise"


def reopened(analysis):
    return reopen(save(analysis), Limits())


def fixture(name):
    return reopen((SAVED / f"{name}.likewise").read_bytes(), Limits())


def snapshot(story):
    return headline_facts(story) | story.facts()


def pinned_on(analysis, page):
    return next(each.facts for each in Scenarios(analysis).all if each.pinned_on == page)


def manifest_of(raw):
    return json.loads(zipfile.ZipFile(BytesIO(raw)).read("analysis.json"))


def with_manifest(raw, **changes):
    return rewritten(raw, "analysis.json", lambda text: json.dumps(json.loads(text) | changes))


@pytest.mark.parametrize("source", [*EXAMPLES, *range(len(CHANGES))])
def test_reopening_gives_the_same_answers_on_every_page(source):
    analysis = open_example(source) if source in EXAMPLES else uploaded("mixed")
    analysis.choices |= {} if source in EXAMPLES else CHANGES[source]
    again = reopened(analysis)
    pd.testing.assert_frame_equal(again.frame, analysis.frame)
    # A saved example is no longer one, so that it opens plain has become a choice.
    assert {path: value for path, value in again.choices.items() if path != ("neighbors", "mode")} == analysis.choices
    for story in (story for story in STORIES if not story.lacks(analysis)):
        assert snapshot(story(again)) == snapshot(story(analysis))


def test_cells_come_back_as_typed():
    analysis = uploaded("typed", "Preis;Tag;Ort;y\n4,10;25.04.2026;Köln;1\n1.500;n/a;köln;2\n7;01.02.2026;Ulm;3\n")
    analysis.choices |= {("new_case", "source"): "file", ("columns", "target"): "y"}
    cases = Upload("new.csv", b"Ort;Tag;Preis;Tel\nULM;3.2.2026;2,50;+4930123\n")
    NeighborResult(analysis, "classify").case.uploaded.upload(cases, Limits(), lambda file: None)
    again = reopened(analysis)
    assert to_csv(again.version.sheet) == to_csv(analysis.version.sheet)
    assert again.cases_file.sheet.texts().values.tolist() == [["ULM", "3.2.2026", "2,50", "+4930123"]]
    assert NeighborResult(again, "classify").case.values == {"Preis": 2.5, "Tag": "2026-02-03", "Ort": "Ulm"}


def test_a_saved_file_is_no_larger_than_the_csv_that_it_came_from():
    table = pd.DataFrame(np.random.default_rng(0).random((20_000, 8))).add_prefix("x")
    text = table.to_csv(index=False, float_format="%.7f")
    assert len(save(uploaded("large", text))) < len(text)


def test_a_default_that_has_since_changed_is_kept():
    raw = save(open_example("penguins"))
    defaults = manifest_of(raw)["defaults"]
    defaults["neighbors"]["scale"] = "standard"
    defaults["segments"] |= {"columns": ["island", "body_mass_g"], "k": 5}
    choices = reopen(with_manifest(raw, defaults=defaults), Limits()).choices
    assert choices["neighbors", "scale"] == "standard" and choices["segments", "k"] == 5
    assert choices["segments", "columns"] == ["island", "body_mass_g"] and ("neighbors", "metric") not in choices


@pytest.mark.parametrize("make", [lambda: reopened(open_example("penguins")), lambda: fixture("version_1")])
def test_a_reopened_analysiss_groups_follow_a_change_of_target(make):
    analysis = make()
    before = SegmentResult(analysis).settings.columns.value
    analysis.set_target(before[0])
    assert before[0] not in SegmentResult(analysis).settings.columns.value


def test_no_key_of_a_saved_file_is_a_sentence():
    def keys(value):
        children = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
        return [*(value if isinstance(value, dict) else []), *(key for child in children for key in keys(child))]

    manifest = manifest_of(save(fixture("version_1")))
    assert "Juniors" in str(manifest["choices"]) and [key for key in keys(manifest) if " " in key] == []


def test_a_version_1_file_opens_whole():
    analysis = fixture("version_1")
    assert analysis.frame.shape == (7, 7) and analysis.frame["hired"][1] == pd.Timestamp("2019-03-15")
    assert list(analysis.roles().values()) == ["label", *["feature"] * 3, "ignored", "ignored", "target"]
    assert analysis.version.orders == {"grade": ["low", "medium", "high"]}
    assert analysis.cases_file.sheet.frame["age"].tolist() == [39, 50]
    similar, classify, segments, tree, _ = (story(analysis) for story in STORIES)
    assert similar.answer().startswith("Closest to case 1 is E5 (row 5), with income 58: similarity 0.8068")
    assert (
        pinned_on(analysis, "similar_cases")["answer"].text
        == "Most similar: row 5 (사번 E5), income 58, similarity 0.8068"
    )
    assert (classify.result.explanation.answer, classify.result.explanation.voters) == (51.5, 2)
    assert "“Juniors”" in segments.answer()
    assert (tree.result.model.algorithm, tree.result.model.depth_) == ("id3", 1)


def what_it_says(headline):
    return set(re.findall(r"\w+(?:\.\d+)?", headline)) - {"Most", "similar"}


@pytest.mark.parametrize("name", ["version_1_every_setting", "version_2"])
def test_a_file_with_every_setting_gives_the_answers_that_were_pinned_in_it(name):
    for analysis in (fixture(name), reopened(fixture(name))):
        for story in (make_story(analysis) for make_story in STORIES):
            pinned = pinned_on(analysis, story.page)
            now = snapshot(story) | {"rows": Fact("Rows", f"{len(analysis.frame):,}")}
            # The sentences may be reworded, and Compare uses no forced split.
            stable = set(pinned) - {"answer", "detail", "sureness"} - {"tree.forced.root" * (story.page == "compare")}
            assert {key: now[key].text for key in stable} == {key: pinned[key].text for key in stable}
            assert what_it_says(pinned["answer"].text) <= what_it_says(now["answer"].text)
            assert pinned["answer"].text in next(side_by_side(story)).frame.iloc[:, -1].tolist()
        names = SegmentResult(analysis).names
        assert (names[0], names[1], names[3]) == ("Small ones", "Second of two", "Giants")


def test_a_version_2_file_keeps_its_cells_and_new_cases():
    analysis = fixture("version_2")
    assert analysis.version.sheet.text("bill_length_mm")[1] == "39.10"
    assert analysis.cases_file.name == "new.csv" and analysis.cases_file.sheet.text("phone")[1] == "+14155550101"


def test_a_version_2_file_keeps_its_steps_and_pinned_groups():
    analysis = fixture("version_2_steps")
    assert analysis.version.source.frame.equals(open_example("purchases").version.source.frame)
    assert {"recency", "frequency", "amount"} < set(analysis.frame)
    assert SegmentResult(analysis).sizes.tolist() == [103, 78, 74, 44]
    assert pinned_on(analysis, "segments")["answer"].text.startswith("4 groups")


def test_a_version_2_file_keeps_its_kinds_and_scenarios():
    analysis = fixture("version_2_words")
    assert analysis.version.declared == open_example("help_desk").version.declared
    assert [(each.name, each.values) for each in Scenarios(analysis).all] == [("bill", {"message": "charged twice"})]
    assert NeighborResult(analysis, "similar_cases").best_rows == [459]


def test_version_1_names_for_another_k_are_kept():
    raw = VERSION_1.read_bytes()
    settings = manifest_of(raw)["settings"] | {"segments.k": 1}
    analysis = reopen(with_manifest(raw, settings=settings), Limits())
    analysis.choices["segments", "k"] = 2
    assert SegmentResult(analysis).names[0] == "Juniors"


def version_2():
    analysis = open_example("new_hire")
    editing.edit_cells(analysis, {1: {"age": "30.0"}})
    return save(analysis)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: VERSION_1.read_bytes()[:-200], "damaged"),
        (lambda: b"not a zip", "damaged"),
        (lambda: with_manifest(version_2(), format=99), "newer"),
        (lambda: with_manifest(version_2(), format="one"), "damaged"),
        (lambda: with_manifest(version_2(), choices=[1]), "damaged"),
        (lambda: with_manifest(version_2(), table={"conventions": {}, "notes": [], "columns": []}), "damaged"),
        (lambda: rewritten(version_2(), "table_as_typed.parquet", lambda raw: raw[:-9]), "damaged"),
        (lambda: with_manifest(VERSION_1.read_bytes(), columns={}), "damaged"),
        (lambda: with_manifest(VERSION_1.read_bytes(), settings=[1]), "damaged"),
        (lambda: rewritten(VERSION_1.read_bytes(), "analysis.json", lambda _: "[" * 100_000), "damaged"),
        (lambda: rewritten(VERSION_1.read_bytes(), "table.parquet", lambda raw: raw[:-9]), "damaged"),
        (lambda: rewritten(VERSION_1.read_bytes(), "table.parquet", lambda _: bytes(110_000_000)), "limit"),
    ],
)
def test_a_bad_file_is_refused_and_the_work_stays(make, message):
    raw = make()
    with pytest.raises(InputError, match=message):
        reopen(raw, Limits.for_uploads_of(15))
    app = upload(opened("data", uploaded("mixed")), "work.likewise", raw)
    assert message in texts(app.error) and headline(app).startswith("mixed.csv")


def test_uploading_a_saved_file_restores_it_under_any_name():
    app = upload(opened("home"), "download (1).zip", save(open_example("new_hire")))
    assert "0.8068" in headline(go(app, "similar_cases"))
