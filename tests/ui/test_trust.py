"""What the pages say about how far an answer can be trusted."""

import re

import numpy as np
import pandas as pd
import pytest

from likewise.analysis import open_example
from tests.awkward import uploaded
from tests.ui.driving import analysis_of, checked, go, labelled, opened, press, texts

PREDICTING = ["classify", "tree", "compare"]


def analysis_with(table, target="y"):
    analysis = uploaded("table", table.to_csv(index=False))
    analysis.set_target(target)
    return analysis


def noise(rows, seed=0):
    random = np.random.default_rng(seed)
    return pd.DataFrame(random.random((rows, 4)).round(4)).add_prefix("x").assign(y=random.choice(["a", "b"], rows))


def customers():
    table = noise(150).assign(customer=[f"C{number:03}" for number in range(150)])
    table = table.loc[table.index.repeat(4)]
    table.iloc[:, :4] += np.random.default_rng(1).normal(0, 0.002, (600, 4)).round(4)
    return table


def share_right(app):
    return float(re.search(r"([\d.]+)% right", texts(app.caption))[1])


@pytest.mark.parametrize("page", PREDICTING)
def test_a_customers_rows_are_held_out_together_unless_chosen_otherwise(page):
    app = opened(page, analysis_with(customers()))
    assert "For a customer it had not seen" in texts(app.caption) and share_right(app) < 63
    app = checked(labelled(app.selectbox, "Hold out together").set_value(""))
    assert "On rows it had not seen" in texts(app.caption) and share_right(app) > 85


def test_copies_are_held_out_together():
    app = opened("classify", analysis_with(pd.concat([noise(200)] * 3)))
    assert "nor any copy of them" in texts(app.caption) and share_right(app) < 60


@pytest.mark.parametrize(("drifts", "words"), [(True, "On later rows"), (False, "about as well")])
@pytest.mark.parametrize("page", ["similar_cases", "tree", "compare"])
def test_later_rows_lead_only_where_they_are_harder(page, drifts, words):
    random = np.random.default_rng(0)
    table = pd.DataFrame({"date": pd.date_range("2022-01-13", periods=400), "x": random.random(400).round(3)})
    table["y"] = (random.normal(size=400).cumsum() if drifts else 5 * table["x"] + random.normal(size=400)).round(3)
    assert words in texts(opened(page, analysis_with(table)).caption)


@pytest.mark.parametrize("make", [lambda: open_example("penguins"), lambda: analysis_with(customers())])
def test_a_method_has_one_figure_on_its_page_and_on_compare(make):
    analysis = make()
    analysis.choices |= {("new_case", "source"): "row", ("neighbors", "mode"): "textbook"}
    app = opened("compare", analysis)
    errors = app.dataframe[0].value.set_index("method")["share wrong"]
    for page, method in (("classify", "kNN"), ("tree", "CART")):
        assert share_right(go(app, page)) == pytest.approx(100 - 100 * errors[method], abs=0.051)
        assert "(likely" in texts(app.caption)


def test_a_rare_class_is_counted():
    table = noise(500).assign(y=lambda rows: np.where(rows["x0"] > 0.95, "fraud", "fine"))
    table.loc[:9, "y"] = "fraud"
    count = (table["y"] == "fraud").sum()
    app = opened("classify", analysis_with(table))
    assert re.search(
        rf"Of the {count} rows of the rare class “fraud”, it found \d+, with \d+ false", texts(app.caption)
    )
    assert go(app, "compare").dataframe[0].value.set_index("method").loc["Baseline", "“fraud” found"] == 0


@pytest.mark.parametrize("page", ["similar_cases", *PREDICTING])
def test_a_leak_is_named_and_left_out_with_one_click(page):
    table = noise(200)
    app = opened(page, analysis_with(table.assign(refund=table["x0"].where(table["y"] == "a"))))
    assert texts(app.warning).count("“refund” gives “y” away: whether it is blank") == 1
    app = press(app, "Leave refund out")
    assert "away" not in texts(app.warning) and "refund" not in analysis_of(app).features()


def test_a_leak_that_is_known_beforehand_stays_without_a_warning():
    table = noise(200)
    app = press(opened("tree", analysis_with(table.assign(copy=table["y"].str.upper()))), "It is known beforehand")
    assert not app.warning and "copy" in analysis_of(app).features()


def test_a_repeating_identifier_and_its_twins_are_not_features():
    table = customers().assign(mail=lambda rows: rows["customer"] + "@example.com", area=list("NSEW") * 150)
    analysis = analysis_with(table[["customer", "mail", "area", "x0", "x1", "y"]])
    assert analysis.features() == ["area", "x0", "x1"]
