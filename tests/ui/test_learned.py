"""Learned settings on the pages: the switch, the grid, chances and the ranked list."""

import re
import threading
from dataclasses import replace
from decimal import Decimal
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest

from engine.files import Limits, to_csv
from likewise import Neighbors, read_table
from likewise.analysis import NeighborResult, Upload, open_example, reopen, save
from likewise.analysis.ranking import Ranking
from tests.awkward import uploaded
from tests.ui.driving import analysis_of, checked, go, headline, labelled, opened, press, texts


def customers(rows=400, seed=0):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.random((rows, 3)).round(2), columns=["calls", "bill", "noise"])
    table["plan"] = random.choice(["monthly", "yearly"], rows)
    risk = 6 * table["calls"] + 2 * (table["plan"] == "monthly") - 6
    table["spend"] = (100 * table["bill"] + 20 * table["calls"] + random.normal(size=rows)).round(1)
    table["churn"] = np.where(random.random(rows) < 1 / (1 + np.exp(-risk)), "left", "stayed")
    return table


def churn():
    return uploaded("churn", customers().drop(columns="spend").to_csv(index=False, float_format="%.2f"))


def spend():
    return uploaded("spend", customers().drop(columns="churn").to_csv(index=False))


def sliders(app):
    return {slider.label: slider.value for slider in app.slider}


def to_textbook(app):
    return checked(labelled(app.toggle, "Textbook").set_value(True))


@pytest.fixture
def lessons(monkeypatch):
    """Grows by one each time that a table is learned from, the server's warm-up aside."""
    calls = []
    learn = Neighbors.learn

    def counted(*given, **more):
        if threading.current_thread().name != "warm-up":
            calls.append(1)
        return learn(*given, **more)

    monkeypatch.setattr(Neighbors, "learn", counted)
    return calls


def test_an_upload_opens_on_learned_settings_and_a_slider_does_not_learn_again(lessons):
    analysis = spend()
    tuned = Neighbors.tuned(analysis.frame.iloc[:, :-1], analysis.frame["spend"])
    app = opened("similar_cases", analysis)
    assert sliders(app) == {"Neighbours (k)": tuned.k, **tuned.weights}
    before, learned = headline(app), len(lessons)
    assert headline(checked(labelled(app.slider, "noise").set_value(5.0))) != before
    assert sliders(go(go(app, "classify"), "similar_cases"))["noise"] == 5 and "may flatter" in texts(app.caption)
    assert headline(press(go(app, "similar_cases"), "Back to the learned settings")) == before
    assert len(lessons) == learned


def test_the_switch_gives_the_plain_method_and_can_be_undone():
    app = opened("classify", churn())
    learned = headline(app), sliders(app)
    assert "with a chance of" in headline(app)
    assert list(sliders(to_textbook(app)).values()) == [5, 1, 1, 1, 1] and "votes" in headline(app)
    checked(labelled(app.slider, "bill").set_value(3.0))
    assert (headline(press(app, "Undo the switch to Textbook")), sliders(app)) == learned
    assert sliders(to_textbook(app))["bill"] == 3


def test_a_learned_estimate_leads_and_the_best_match_follows():
    app = opened("similar_cases", spend())
    assert headline(app).startswith("Estimated spend") and "Closest is" in texts(app.markdown)
    assert headline(to_textbook(app)).startswith("Closest to")


def test_examples_and_small_tables_stay_plain():
    small = uploaded("small", customers(20).to_csv(index=False))
    for analysis in (open_example("penguins"), small):
        app = opened("classify", analysis)
        assert "votes" in headline(app) and labelled(app.button, "Learn the settings")
    app = opened("similar_cases")
    assert "Too few rows to learn from" in texts(app.caption) and not app.error


def predict(app, target):
    return checked(labelled(app.selectbox, "Column to predict").set_value(target))


def test_moved_sliders_stay_with_their_target():
    app = checked(labelled(opened("similar_cases", spend()).slider, "noise").set_value(5.0))
    moved = headline(app), sliders(app)
    assert sliders(predict(app, "bill"))["noise"] < 1
    assert (headline(predict(app, "spend")), sliders(app)) == moved
    assert (headline(press(predict(app, "bill"), "Undo the change of target")), sliders(app)) == moved


@pytest.mark.parametrize("page", ["similar_cases", "tree"])
def test_a_model_kept_through_another_target_still_answers(page):
    app = opened(page, spend())
    before = headline(app)
    predict(predict(go(app, "classify"), "bill"), "spend")
    assert headline(go(app, page)) == before and not app.error


def test_a_picked_row_shows_its_own_answer():
    analysis = spend()
    analysis.choices |= {("new_case", "source"): "row", ("new_case", "row"): 1}
    assert f"true spend of row 1 is {analysis.frame['spend'].iloc[0]}" in texts(
        opened("similar_cases", analysis).markdown
    )


def test_learning_that_does_worse_is_not_applied():
    """On a chessboard no column says anything alone, and the nearest rows say it all."""
    x, y = np.random.default_rng(0).random((2, 400)).round(3)
    board = pd.DataFrame({"x": x, "y": y, "colour": np.where((x * 8 // 1 + y * 8 // 1) % 2, "white", "black")})
    analysis = uploaded("board", board.to_csv(index=False))
    tuning = NeighborResult(analysis, "classify").learning.learned().tuning_
    assert tuning.error_after <= tuning.error_before

    worse = replace(tuning, settings=tuning.start, improved=False, error_learned=tuning.error_before + 0.1)
    analysis.results.drop()
    with patch("engine.neighbors.model.tune", return_value=worse):
        app = opened("classify", analysis)
    assert "the plain settings stay" in texts(app.caption) and "votes" in headline(app)
    assert list(sliders(app).values()) == [5, 1, 1]


@pytest.mark.parametrize(("make", "page"), [(spend, "similar_cases"), (churn, "classify")])
def test_the_grid_adds_up_across_and_down(make, page):
    analysis = make()
    analysis.choices["learned", analysis.target, "average"] = "mean"
    grid = opened(page, analysis).dataframe[1].value
    figures, found = grid.iloc[:, 3:], NeighborResult(analysis, page).explanation
    shown_precision = 0.1 if make is spend else 1e-9
    assert list(figures.iloc[:, :-1].sum(axis=1)) == pytest.approx(list(figures["adjusted"]), abs=shown_precision)
    assert list(grid["say"][:-1] @ figures[:-1]) == pytest.approx(list(figures.iloc[-1]), abs=shown_precision)
    answer = found.answer if make is spend else found.chance
    assert figures["adjusted"].iloc[-1] == pytest.approx(answer, abs=shown_precision)


@pytest.mark.parametrize("make", [spend, churn])
def test_the_grids_totals_add_up_as_they_are_written(make):
    analysis = make()
    analysis.choices["learned", analysis.target, "average"] = "mean"
    line = opened("similar_cases" if make is spend else "classify", analysis).code[0].value
    own, added, adjusted = map(Decimal, re.findall(r"[\d.]+", line))
    assert own + (-added if "−" in line else added) == adjusted


def ranking(analysis):
    return checked(labelled(opened("classify", analysis).button_group, "Job").set_value("rank"))


def test_a_cut_among_tied_rows_says_how_many_it_leaves_out():
    analysis = churn()
    analysis.choices |= {("neighbors", "mode"): "textbook", ("ranking", "count"): 100}
    listed = Ranking(NeighborResult(analysis, "classify")).whole().frame
    chances = listed["chance of left"]
    left_out = (chances.iloc[100:] == chances.iloc[99]).sum()
    assert left_out and f"leaves out {left_out} rows" in texts(ranking(analysis).markdown)
    assert list(analysis.frame["calls"].loc[listed["row"]]) == list(listed["calls"])


def test_the_chances_have_a_calibration_chart():
    assert "taken at their word" in texts(opened("classify", churn(), "Check it").subheader)


def test_the_ranked_list_says_what_its_top_holds():
    app = ranking(churn())
    app = checked(labelled(app.number_input, "How many").set_value(50))
    found = re.search(r"The likeliest 50 of 400 rows hold (\d+) of the (\d+) whose churn is “left”", headline(app))
    listed = read_table(to_csv(Ranking(NeighborResult(analysis_of(app), "classify")).whole()))
    has_left = listed.frame["churn"] == "left"
    assert (int(found[1]), int(found[2])) == (has_left[:50].sum(), has_left.sum())
    assert has_left[:50].mean() > 2 * has_left.mean() and listed.frame["chance of left"].is_monotonic_decreasing
    assert list(listed.frame["above the cut-off"]) == ["yes"] * 50 + ["no"] * 350
    assert listed.frame["reason 1"][0].startswith("for: calls is") and listed.cells["calls"].str.len().eq(4).all()

    app = checked(labelled(app.selectbox, "Cut the list by").set_value("profit"))
    assert "for a profit, with hindsight, of" in texts(app.markdown)
    assert "no call pays" in headline(checked(labelled(app.number_input, "Cost of a call").set_value(9.0)))


@pytest.mark.parametrize("mode", ["learned", "textbook"])
def test_new_cases_are_ranked_and_a_bad_one_comes_last(mode):
    analysis = churn()
    analysis.choices |= {("new_case", "source"): "file", ("neighbors", "mode"): mode}
    raw = b"who,calls,bill,noise,plan\nbad,TBD,0.5,0.5,monthly\ncalm,0.10,0.5,0.5,yearly\nbusy,0.99,0.5,0.5,monthly\n"
    NeighborResult(analysis, "classify").case.uploaded.upload(Upload("new.csv", raw), Limits(), lambda file: None)
    whole = Ranking(NeighborResult(analysis, "classify")).whole()
    assert whole.text("who").tolist() == ["busy", "calm", "bad"] and whole.text("calls").tolist()[1] == "0.10"
    assert whole.frame["rank"].isna().tolist() == [False, False, True]
    assert "should hold about" in headline(ranking(analysis))


@pytest.mark.parametrize("make", [spend, churn])
def test_a_saved_analysis_keeps_its_answer_without_learning_again(make, lessons):
    analysis = make()
    analysis.choices["learned", analysis.target, "weights", "noise"] = 2.0
    raw, expected = save(analysis), NeighborResult(analysis, "classify").explanation
    lessons.clear()
    found = NeighborResult(reopen(raw, Limits()), "classify").explanation
    assert found.answer == expected.answer and found.matches.equals(expected.matches) and not lessons


def test_compare_gives_the_learned_method_its_own_pages_figure():
    app = opened("classify", churn())
    right = float(re.search(r"([\d.]+)% right", texts(app.caption))[1])
    errors = go(app, "compare").dataframe[0].value.set_index("method")["share wrong"]
    assert 100 - 100 * errors["Learned kNN"] == pytest.approx(right, abs=0.051)
