"""Editing in the Data page's grids."""

TABLE = "Kunden;Ort\n" + "".join(f"{1000 + row * 37:,};Ort {row % 7}\n".replace(",", ".") for row in range(200))
TABLE += "2,5;Ort 1\n"


def scroller(visitor):
    return visitor.page.locator(".st-key-rows-grid .dvn-scroller")


def cells_in_view(visitor):
    return visitor.page.locator(".st-key-rows-grid canvas td").all_text_contents()


def test_an_edit_keeps_the_scroll_and_the_focus_and_can_be_undone(arrive):
    visitor = arrive().open().upload("filialen.csv", TABLE.encode()).go("Data")
    scroller(visitor).evaluate("grid => grid.scrollTop = 3000")
    visitor.open_cell(1, 0.3, 3, 10, visitor.page.locator(".gdg-input")).fill("77.777")
    visitor.page.keyboard.press("Enter")
    visitor.button("Undo the edit").wait_for()
    assert scroller(visitor.settle()).evaluate("grid => grid.scrollTop") == 3000

    visitor.page.keyboard.press("Enter")
    visitor.page.locator(".gdg-input").fill("1,250")
    visitor.page.keyboard.press("Enter")
    visitor.page.get_by_text("1.25 to 77,777").wait_for(state="attached")
    assert {"77.777", "1,250"} <= set(cells_in_view(visitor.settle()))

    visitor.press("Undo the edit").press("Undo the edit")
    assert not {"77.777", "1,250"} & set(cells_in_view(visitor))
    visitor.page.get_by_text("2.5 to 8363").wait_for(state="attached")


def test_a_refused_edit_does_not_stay_in_the_grid(arrive):
    visitor = arrive().open("data?example=new_hire")
    visitor.open_cell(1, 0.15, 5, 7, visitor.page.locator(".gdg-input")).fill("old")
    visitor.page.keyboard.press("Enter")
    visitor.page.get_by_text("is not a number").wait_for()
    assert "old" not in cells_in_view(visitor.settle()) and "35" in cells_in_view(visitor)


def test_numbers_are_never_sorted_as_text_and_a_new_row_is_in_view(arrive):
    visitor = (
        arrive().open().upload("t.csv", ("x,y\n" + "".join(f"{x},a\n" for x in range(30, 0, -1))).encode()).go("Data")
    )
    scroller(visitor).scroll_into_view_if_needed()
    grid = scroller(visitor).bounding_box()
    visitor.page.mouse.click(grid["x"] + grid["width"] / 3, grid["y"] + 15)
    assert cells_in_view(visitor.settle())[1:8:3] == ["30", "29", "28"]
    assert cells_in_view(visitor.choose("Sort by", "x"))[1:8:3] == ["1", "2", "3"]
    assert cells_in_view(visitor.press("Add a row"))[-3] == "31"
