"""Text, tags and a place, from the form to the working."""

from tests.conftest import MARKUP


def test_a_ticket_is_typed_marked_fenced_and_kept_across_pages(arrive):
    visitor = arrive().open("similar_cases?example=help_desk")
    page = visitor.slide("message", "End").page
    typed = f"I was CHARGED twice. The money has left my bank. {' '.join(MARKUP)}"
    message = page.get_by_role("textbox", name="message")
    message.fill(typed)
    message.press("Control+Enter")
    page.get_by_role("heading", name="refund the charge").wait_for()
    assert {"charged", "twice"} <= set(visitor.settle().page.locator("mark").all_inner_texts())

    visitor.type_in("Only rows within so many km of the place", "0.5").go("Classify")
    assert message.input_value() == typed
    assert visitor.controls()["stMultiSelect", "equipment"] == "router, landline"
    distances = [cell for cell in page.locator(".marked td").all_inner_texts() if cell.endswith(" km")]
    assert len(distances) == 3 and all(float(cell.split()[0]) <= 0.5 for cell in distances)
    assert "within 0.5 km" in visitor.chart()
    pixels_a_km = "['xaxis', 'yaxis'].map(axis => document.querySelector('.js-plotly-plot')._fullLayout[axis]._m)"
    across, up = page.evaluate(pixels_a_km)
    assert abs(across / up + 1) < 0.001
