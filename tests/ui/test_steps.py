"""Steps, from the Data page to the other pages, the report and the Python tab."""

import contextlib
import io

import pandas as pd
import pytest

from engine.prepare import (
    RFM,
    Compute,
    KeepBlank,
    KeepNear,
    KeepRange,
    KeepRecent,
    KeepText,
    KeepValues,
    Pivot,
    Summarise,
)
from likewise.analysis import editing, link_parameters, open_example, steps
from likewise.ui.blocks import Code, Downloads
from likewise.ui.python_tab import python_lines
from likewise.ui.report import report
from tests.analysis.test_steps import HOUSES, IN_YORK, LIMITS, PER_AREA, houses, towns
from tests.ui.driving import Segments, analysis_of, checked, go, labelled, opened, press, texts

SALES = b"who,day,what,lat,lon,n\nAnn,13.05.2024,tea,53.8,-1.5,2\nBob,14.05.2024,jam,53.9,-1.6,3\n"


def test_a_bad_formula_is_pointed_at_and_can_be_mended_and_a_filter_is_on_every_page():
    app = press(opened("data", houses(IN_YORK)), "Compute a column")
    labelled(app.text_input, "Formula").set_value("area * * 2")
    app = press(app, "Add this step")
    assert "At character 8" in texts(app.error) and app.code[0].value == "area * * 2\n       ^"
    labelled(app.text_input, "Formula").set_value("area * 2")
    app = press(app, "Add this step")
    assert analysis_of(app).frame["area * 2"].tolist() == [160, 200]
    for page in ("segments", "tree"):
        assert "A filter is on" in texts(go(app, page).info)


def test_each_form_opens_on_its_step_and_gives_it_back():
    analysis = houses(raw=SALES)
    app = opened("data", analysis)
    for step in (
        KeepValues("what", ["tea"], exclude=True),
        KeepRange("day", "2024-05-14"),
        KeepRange("lat", 53.85, 60),
        KeepRecent("day", 7),
        KeepText("what", "a"),
        KeepBlank("n", exclude=True),
        KeepNear("lat", "lon", (53.8, -1.5), 2.5),
        Summarise(["who", "what"], [("days_since", "day"), "rows"], "2024-06-01"),
        RFM("who", "day", "lat", quantity="n"),
        Pivot("what", "who"),
        Compute("twice", "2 * n"),
    ):
        steps.add_step(analysis, step, LIMITS)
        app = press(press(checked(app), "Change"), "Apply the change")
        [stage] = analysis.version.stages
        assert stage.step == step and stage.step is not step
        app = press(app, "Remove")


@pytest.mark.parametrize("is_edited", [False, True])
def test_the_python_lines_take_the_steps(is_edited, tmp_path):
    analysis = houses(KeepRange("area", low=55), PER_AREA, towns(), Compute("size", "bands(area, 70)"))
    if is_edited:
        editing.edit_cells(analysis, {1: {"per area": "9"}})
    (tmp_path / "houses.csv").write_bytes(HOUSES)
    blocks = list(python_lines(Segments(analysis)))
    for name, make in next(block for block in blocks if isinstance(block, Downloads)).files.values():
        (tmp_path / name).write_bytes(make())
    source = next(block.source for block in blocks if isinstance(block, Code))
    made = {}
    with contextlib.redirect_stdout(io.StringIO()), contextlib.chdir(tmp_path):
        exec(source, made)
    pd.testing.assert_frame_equal(made["table"], analysis.frame)
    assert "Compute(name='per area', formula='price / area')" in source


def test_the_report_lists_the_steps_and_says_that_a_filter_is_on():
    html = report(Segments(houses(KeepText("town", "<e", exclude=True), PER_AREA)))
    assert "A filter is on" in html and "1. Keep rows where “town” does not contain “&lt;e”" in html
    assert "Division by zero gave a blank in 1 row." in html


def test_an_example_has_a_link_only_with_its_own_steps():
    analysis = open_example("purchases")
    assert link_parameters(analysis) == {"example": "purchases"}
    steps.remove_step(analysis, 0, LIMITS)
    assert link_parameters(analysis) is None
