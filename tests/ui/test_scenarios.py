"""Scenarios side by side, and what it would take."""

import pytest

from engine.files import Limits
from likewise import InputError
from likewise.analysis import open_example, reopen, save
from likewise.analysis.scenarios import MOST_SCENARIOS, Scenario, Scenarios
from likewise.ui.report import report
from tests.ui.driving import (
    Classify,
    analysis_of,
    checked,
    go,
    headline,
    in_tab,
    labelled,
    opened,
    press,
    texts,
    unfolded,
)

EDITORS = "Open, rename, pin or remove a scenario"


def kept(app, name, pinned=False):
    labelled(app.text_input, "Scenario's name").set_value(name)
    if pinned:
        app.checkbox[0].check()
    return press(app, "Keep")


def compared(app):
    table = app.table[0].value.map(lambda text: text.replace("\\", "")).set_index("scenario")
    return {label: list(cells) for label, cells in table.iterrows()}


def test_scenarios_show_their_changed_fields_and_follow_the_settings():
    app = kept(opened("similar_cases", open_example("new_hire")), "as hired")
    app = checked(labelled(app.number_input, "education").set_value(18))
    # Employees 6, 5 and 3 earn 70, 58 and 70; employees 5, 7 and 2 earn 58, 45 and 60.
    assert compared(app)["Estimated income"] == ["66", "54.33"] and compared(app)["education"] == ["18", "14"]
    assert "age" not in compared(app)
    assert compared(checked(labelled(app.slider, "Neighbours (k)").set_value(1)))["Estimated income"] == ["70", "58"]
    assert compared(go(app, "tree"))["education"] == ["18", "14"]


def test_a_pinned_scenario_keeps_its_answer_and_shows_which_setting_differs():
    app = kept(opened("classify"), "three", pinned=True)
    differences = compared(checked(labelled(app.slider, "Neighbours (k)").set_value(1)))
    assert differences["Neighbours (k)"] == ["1", "3"] and differences["Predicted shape"] == ["circle", "triangle"]
    assert compared(press(unfolded(app, EDITORS), "Unpin"))["Predicted shape"] == ["circle", "circle"]


def test_a_pinned_answer_is_not_shown_as_that_of_another_target():
    app = kept(opened("similar_cases", open_example("new_hire")), "income", pinned=True)
    rows = compared(checked(labelled(app.selectbox, "Column to predict").set_value("job_area")))
    assert rows["Predicted job_area"][1] == "" and rows["Estimated income"] == ["", "54.33"]


def test_the_one_page_report_has_every_scenario_and_every_change():
    analysis = open_example("penguins")
    for number in range(MOST_SCENARIOS):
        Scenarios(analysis).keep(Scenario(f"penguin {number}", {"body_mass_g": 3001 + number, "sex": "female"}))
    page = report(Classify(analysis))
    assert all(f"penguin {number}" in page and f">{3001 + number}<" in page for number in range(MOST_SCENARIOS))


def test_a_page_without_a_case_pins_its_answer():
    app = kept(opened("segments"), "four")
    differences = compared(checked(labelled(app.slider, "Groups (k)").set_value(3)))
    assert [answer[:8] for answer in differences["Answer"]] == ["3 groups", "4 groups"]


def test_a_scenario_is_saved_opened_renamed_removed_and_brought_back():
    app = kept(opened("similar_cases", open_example("new_hire")), "*a* <b>")
    before = headline(app)
    checked(labelled(app.number_input, "age").set_value(55))
    app = unfolded(opened("similar_cases", reopen(save(analysis_of(app)), Limits())), EDITORS)
    assert headline(app) != before and headline(press(app, "Open in the form")) == before
    app = checked(labelled(app.text_input, "Name of *a* <b>").set_value("first"))
    assert list(app.table[0].value) == ["scenario", "now", "first"] and not press(app, "Remove").table
    assert len(press(app, "Undo removing “first”").table) == 1


def test_names_are_kept_apart_and_the_number_is_limited():
    scenarios = Scenarios(open_example("new_hire"))
    for age in range(MOST_SCENARIOS):
        scenarios.keep(Scenario("same", {"age": age}))
    with pytest.raises(InputError, match="already kept"):
        scenarios.keep(Scenario("same", {"age": 0}))
    assert len({each.name for each in scenarios.all}) == MOST_SCENARIOS
    with pytest.raises(InputError, match="remove one"):
        scenarios.keep(Scenario("more", {"age": 30}))


def test_what_it_would_take_is_kept_as_a_scenario_that_gets_there():
    app = in_tab(opened("similar_cases", open_example("new_hire")), "similar_cases", "Ask what if")
    app = checked(labelled(app.number_input, "income").set_value(62))
    assert "For income of at least 62, change education from 14 to" in texts(app.markdown)
    assert float(compared(press(app, "Keep this change as a scenario"))["Estimated income"][1]) >= 62
    app = checked(labelled(app.number_input, "income").set_value(99))
    assert "No realistic change" in texts(app.markdown)
