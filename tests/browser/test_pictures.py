"""Pictures and layout, as the browser draws them."""

import numpy as np
import pandas as pd
import pytest

from likewise.ui.frame import TITLES
from likewise.ui.report import report
from tests.awkward import uploaded
from tests.ui.driving import Trees

PHONE = {"viewport": {"width": 390, "height": 844}, "color_scheme": "dark"}
BOXES = """nodes => nodes.map(node => {
  const shape = node.querySelector('path, polygon');
  return shape.getBBox().width > node.querySelector('text').getBBox().width && shape.getAttribute('fill') !== 'none';
})"""
OVERLAPS = """main => {
  const boxes = [...main.querySelectorAll('h1, h2, p, input')]
    .filter(each => each.checkVisibility({visibilityProperty: true}))
    .filter(each => !each.closest('[role=tab], details:not([open]), [data-testid=stSlider]'))
    .map(each => { const range = new Range(); range.selectNodeContents(each);
                   return [each.innerText, (each.innerText ? range : each).getBoundingClientRect()] });
  const cross = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
  return boxes.flatMap(([text, a], at) =>
    boxes.slice(0, at).filter(([, b]) => cross(a, b)).map(([other]) => [text, other]));
}"""


def test_every_node_keeps_its_box_when_the_algorithm_changes(arrive):
    visitor = arrive(color_scheme="dark").open("tree")
    for algorithm in ("CART", "C4.5", "CART", "ID3"):
        visitor.page.get_by_role("radio", name=algorithm).click()
        visitor.settle().drawing()
        has_a_box = visitor.page.get_by_test_id("stGraphVizChart").first.locator("g.node").evaluate_all(BOXES)
        assert len(has_a_box) > 4 and all(has_a_box), algorithm


def test_the_neighbourhood_is_a_circle(arrive):
    visitor = arrive().open("classify")
    visitor.chart()
    outline = visitor.page.locator(".js-plotly-plot path.js-line").first.bounding_box()
    assert outline["width"] == pytest.approx(outline["height"], rel=0.03)


@pytest.mark.parametrize("page", list(TITLES)[1:])
def test_a_cold_link_fits_a_phone(arrive, page):
    visitor = arrive(**PHONE).open(page)
    main = visitor.page.get_by_test_id("stMain")
    assert visitor.page.locator("h2").first.bounding_box()["y"] < 400
    assert main.evaluate("main => main.scrollWidth <= main.clientWidth")
    assert main.evaluate(OVERLAPS) == []
    # The bar's buttons stay in place, so text must not show through it.
    bar = visitor.page.get_by_test_id("stHeader").evaluate("bar => getComputedStyle(bar).backgroundColor")
    assert bar.startswith("rgb(")


def test_the_report_of_a_large_tree_is_a_few_pages_long(arrive, tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).random((3000, 40)).round(3)).add_prefix("column ")
    analysis = uploaded("wide", table.assign(price=table.iloc[:, :6].sum(axis=1)).to_csv(index=False))
    analysis.choices |= {("tree", "prune"): False, ("report", "in_full"): True}
    (tmp_path / "report.html").write_text(report(Trees(analysis)), "utf-8")
    reader = arrive()
    reader.page.goto((tmp_path / "report.html").as_uri())
    assert 2000 < reader.page.evaluate("document.body.scrollHeight") < 9000
    assert reader.page.evaluate("document.body.scrollWidth <= document.body.clientWidth")
