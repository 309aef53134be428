"""What a page downloads is what its saved analysis scores."""

from likewise import open_analysis


def test_a_saved_analysis_reopens_on_its_page_and_scores_that_pages_download(arrive, tmp_path):
    new, saved, out = (tmp_path / name for name in ("new.csv", "work.likewise", "out.csv"))
    new.write_text("who;x;y\n007;4,50;5\n=A1;far;2\n", "utf-8")
    visitor = arrive().open("classify?example=shapes")
    saved.write_bytes(visitor.download(visitor.button("Save analysis")))

    reopened = arrive().open().upload(saved.name, saved)
    assert reopened.page.url.endswith("/classify") and reopened.headline == visitor.headline
    reopened.page.get_by_role("radio", name="Upload a file").click()
    reopened.settle().upload(new.name, new)
    below_the_cases = reopened.page.locator("xpath=//h3[contains(., 'All 2 new cases')]/following::button")
    open_analysis(saved).score_file(new, out)
    assert out.read_bytes() == reopened.download(below_the_cases.filter(has_text="CSV").first)
