"""The app as a person meets it, in real Chromium."""

import csv
import io
import re
import sys
from pathlib import Path

import pytest

from likewise import read_table
from tests.conftest import MARKUP, ROOT, SHARED


def test_upload_then_move_the_sliders(arrive):
    titanic = SHARED / "reference/tables/titanic_891.csv"
    path, column = (titanic, "Age") if titanic.exists() else (ROOT / "data/penguins.csv", "bill_depth_mm")
    visitor = arrive().open().upload(path.name, path)
    assert visitor.headline.startswith(path.name)

    visitor.go("Similar cases").page.get_by_text("Textbook", exact=True).click()
    cells = visitor.settle().page.get_by_test_id("stDataFrame").first.locator("td")
    cells.first.wait_for(state="attached")
    before = cells.all_text_contents()
    assert "★ best" in before
    visitor.slide(column, "End")
    weighted = cells.all_text_contents()
    visitor.slide("Neighbours (k)", "PageUp")
    assert before != weighted != cells.all_text_contents()

    before = visitor.go("Classify").chart()
    assert visitor.slider(column).input_value() == "5"
    assert visitor.slide("Neighbours (k)", "End").chart() != before
    before = visitor.go("Segments").chart()
    assert visitor.slide("Groups (k)", "ArrowRight").chart() != before
    before = visitor.go("Tree").drawing()
    assert len(visitor.slide("Depth, at most", "Home").drawing()) < len(before)


def test_wholesale_customers_from_upload_to_named_groups(arrive, shared):
    path = shared / "reference/tables/wholesale_customers.csv"
    visitor = arrive().open().upload(path.name, path).go("Segments")
    assert "Shares of each row group by taste" in visitor.text
    name = visitor.page.get_by_label("Group 1", exact=True)
    name.fill("식당 & cafés")
    name.press("Enter")
    assert "“식당 & cafés”" in visitor.settle().headline
    grouped = read_table(visitor.download(visitor.tab("Use the groups").button("CSV"))).frame
    assert grouped.iloc[:, :8].equals(read_table(path).frame)
    assert set(grouped.loc[grouped["group"] == 1, "group name"]) == {"식당 & cafés"}
    assert read_table(visitor.download(visitor.button("Excel"))).frame.equals(grouped)


def test_selecting_points_lists_them(arrive):
    visitor = arrive().open("segments")
    visitor.chart()
    box = visitor.page.locator(".nsewdrag").first.bounding_box()
    visitor.page.mouse.move(box["x"] + 5, box["y"] + 5)
    visitor.page.mouse.down()
    visitor.page.mouse.move(box["x"] + box["width"] / 3, box["y"] + box["height"] - 5, steps=10)
    visitor.page.mouse.up()
    assert "rows selected" in visitor.settle().text
    selected = read_table(visitor.download(visitor.button("CSV").first)).frame
    assert 10 < len(selected) < 300 and (selected["group"] == 3).mean() > 0.9


def test_text_stays_text_on_every_page(arrive):
    words = [
        *MARKUP,
        "**bold** _it_",
        "![x](http://localhost/x.png)",
        ":smile: a -> b",
        "www.example.com",
        "`tick` :red[x]",
        "1. a_b &amp; # c",
    ]
    file = io.StringIO()
    csv.writer(file).writerows(
        [[*words, "<i>kind</i>"], *([*((row * 7 + at) % 17 for at in range(14)), words[row % 14]] for row in range(28))]
    )
    visitor = arrive(viewport={"width": 2600, "height": 2400}).open().upload("<b>a_b_c.csv", file.getvalue().encode())
    assert visitor.headline.startswith("<b>a_b_c.csv:")
    visitor.ask("Predict an outcome", lands_on="Classify").unfold("4 more fields")
    for title in ("Data", "Similar cases", "Classify", "Segments", "Tree", "Compare"):
        visitor.go(title)
        if title == "Tree":
            visitor.press("Try a case")
        if title in ("Similar cases", "Classify", "Tree"):
            labels = visitor.page.get_by_test_id("stWidgetLabel").all_inner_texts()
            assert set(words) <= {label.strip() for label in labels}
            assert "<i>kind</i>" in visitor.headline
        if title == "Compare":
            visitor.tab("Try a case")
        if title == "Segments":
            visitor.unfold("Compare the groups, column by column")
        assert [word for word in words if word not in visitor.text] == [], title
        assert not visitor.page.locator('[data-testid="stMarkdownContainer"] :is(img, a, del, em, .katex)').count()
    legend = visitor.go("Classify").page.locator(".legendtext").all_text_contents()
    assert set(words) <= set(legend)


def test_a_tree_shows_category_names_as_typed(arrive):
    file = io.StringIO()
    csv.writer(file).writerows([["<a & b>", "y"], *([word, f"{word}!"] for word in MARKUP * 2)])
    visitor = arrive().open().upload("t.csv", file.getvalue().encode()).go("Tree")
    visitor.page.get_by_role("radio", name="ID3").click()
    assert {"<a & b>?", *MARKUP, *(f"{word}!" for word in MARKUP)} <= set(visitor.settle().drawing())


def test_two_visitors_are_kept_apart(arrive, log):
    visitors = {}
    for secret in ("heron", "otter"):
        rows = "".join(f"{row * 0.5},{secret}{row % 2}\n" for row in range(90_000))
        visitors[secret] = arrive().open().upload("data.csv", f"x,y\n{rows}".encode())
    for secret, other in (("heron", "otter"), ("otter", "heron")):
        for title in ("Similar cases", "Tree", "Data"):
            visitors[secret].go(title).page.get_by_text(secret).first.wait_for(state="attached")
            text = visitors[secret].text
            assert secret in text and other not in text and secret not in visitors[secret].page.url
    assert "heron" not in arrive().open("data").text + log.read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="reads the server's write count from /proc")
def test_an_upload_is_not_written_to_disk(arrive, server, tmp_path):
    def written():
        return int(Path(f"/proc/{server.process.pid}/io").read_text().split("wchar:")[1].split()[0])

    large = tmp_path / "large.csv"
    size = large.write_bytes(b"x,y\n" + b"1234567.5,7654321.5\n" * 800_000)
    visitor = arrive().open()
    before = written()
    visitor.upload(large.name, large).page.get_by_role("heading", name="800,000 rows").wait_for()
    assert written() - before < size / 4


def test_the_command_listens_on_loopback_only(server, log):
    assert re.findall(r"http://[\w.]+", log.read_text()) == ["http://127.0.0.1"]


def test_editing_a_cell_and_a_role(arrive):
    visitor = arrive().open("data?example=new_hire")
    visitor.open_cell(1, 0.15, 5, 7, visitor.page.locator(".gdg-input")).fill("38,5")
    visitor.page.keyboard.press("Enter")
    visitor.button("Undo the edit").wait_for()
    visitor.settle().open_cell(0, 0.32, 2, 4, visitor.page.locator("#portal").get_by_role("combobox")).fill("ignored")
    visitor.page.get_by_role("option", name="ignored").click()
    visitor.page.get_by_text("from 2 features").wait_for()
    assert "|38.5 − 39|" in visitor.go("Similar cases").text


def test_a_partial_similarity_brings_a_category_closer(arrive):
    visitor = arrive().open("similar_cases").tab("Add what you know").unfold("Say what counts as alike")
    visitor.open_cell(1, 0.9, 3, 3, visitor.page.locator(".gdg-input")).fill("1")
    visitor.page.keyboard.press("Enter")
    assert str(1 / (1 + 5 / 55 + 1.5 * 2 / 18))[:10] in visitor.settle().text


def test_a_link_a_saved_file_and_a_report_carry_the_answer(arrive, tmp_path):
    first = arrive().open("similar_cases").slide("education", "Home")
    assert "0.8068" not in first.headline
    assert arrive().open(first.page.url.removeprefix(first.url + "/")).headline == first.headline
    saved = first.download(first.button("Save analysis"))
    assert arrive().open().upload("work.likewise", saved).go("Similar cases").headline == first.headline

    (tmp_path / "report.html").write_bytes(first.download(first.button("Download report")))
    reader = arrive()
    reader.page.route("http*://**", lambda route: route.abort())
    reader.page.goto((tmp_path / "report.html").as_uri())
    reader.page.wait_for_selector(".main-svg .point")
    assert reader.page.locator(".answer").inner_text() == first.headline
    assert len(re.findall(rb"/Type /Page\b", reader.page.pdf(format="Letter"))) == 1
