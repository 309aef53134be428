"""From a log to named groups, and then the same analysis on the next file."""

from tests.conftest import ROOT

LOG = (ROOT / "data" / "purchases.csv").read_bytes()


def test_a_log_is_summarised_and_a_newer_one_with_a_renamed_column_shows_who_moved(arrive):
    visitor = arrive().open("data").upload("autumn.csv", b"\n".join(LOG.splitlines()[:1900]))
    visitor.press("Get recency, frequency and amount")
    assert "1,899 → 295 rows" in visitor.text

    visitor.page.get_by_text("Use a newer file").click()
    box = visitor.settle().page.get_by_test_id("stMain").locator("input[type=file]")
    box.set_input_files({"name": "winter.csv", "mimeType": "text/csv", "buffer": LOG.replace(b"customer", b"card", 1)})
    visitor.page.get_by_text("The file has no column “customer”").wait_for()
    assert visitor.settle().headline.startswith("autumn.csv")
    assert visitor.press("Use the file").headline.startswith("winter.csv")
    assert "moved to another group" in visitor.go("Segments").text
    assert "moved to another group" not in visitor.press("Undo using winter.csv").text
