"""Every control shows what the analysis holds, whatever came before."""

import random

import pytest

from engine.files import Limits
from engine.words import exact
from likewise.analysis import EXAMPLES, reopen
from likewise.ui.frame import TITLES
from likewise.ui.neighbors.classify import classify_story
from tests.ui.driving import STORIES, opened
from tests.ui.test_python_tab import check_against_the_api

PAGES = {TITLES[story.page]: story for story in STORIES}
TABLES = [f"{EXAMPLES[key].title} (example)" for key in ("new_hire", "shapes", "vegetation", "penguins")]
OWN_TABLE = "name,size,colour,day,price\n" + "".join(
    f"n{row},{row * 7 % 11 + 0.5},{['red', 'blue', 'green'][row % 3]},2024-03-{row % 28 + 1:02},{row * 13 % 50}\n"
    for row in range(40)
)
# These hold no setting: they are read only when their form is sent, or they are not part of a saved analysis.
UNBOUND = ("Table", "It is a new class", "True ")


def test_a_change_of_page_leaves_the_controls_as_they_were(arrive):
    visitor = arrive().open("similar_cases?example=new_hire")
    controls, headline = visitor.controls(), visitor.headline
    assert (controls["stSelectbox", "Column to predict"], controls["stNumberInput", "age"]) == ("income", "39")
    assert visitor.go("Classify").go("Similar cases").controls() == controls
    assert visitor.slide("age", "ArrowRight", "ArrowLeft").headline == headline


def drawn_afresh(page, analysis, tab):
    """What a new session's controls hold for this analysis, as a browser writes it."""
    app = opened(page, analysis, tab)
    kinds = {
        "stSlider": [(each.label, exact(each.value)) for each in [*app.slider, *app.select_slider]],
        "stSelectbox": [(each.label, "" if each.value is None else each.options[each.index]) for each in app.selectbox],
        "stNumberInput": [(each.label, "" if each.value is None else exact(each.value)) for each in app.number_input],
        "stTextInput": [(each.label, each.value) for each in app.text_input],
        "stCheckbox": [(each.label, str(each.value).lower()) for each in app.toggle],
        "stButtonGroup": [(each.label, each.format_func(each.value)) for each in app.button_group],
        "stMultiSelect": [(each.label, ", ".join(each.value)) for each in app.multiselect],
    }
    return {(kind, label.replace("\\", "")): value for kind, pairs in kinds.items() for label, value in pairs}


class Wanderer:
    """Each step returns how many choices it may have changed; None where that is not known."""

    def __init__(self, visitor, seed):
        self.visitor, self.page, self.random = visitor, visitor.page, random.Random(seed)
        self.title = "Similar cases"

    def pick(self, kind):
        labels = [label for each, label in self.visitor.controls() if each == kind and not label.startswith(UNBOUND)]
        return self.random.choice(labels) if labels else None

    def change_page(self):
        self.title = self.random.choice([title for title in PAGES if title != self.title])
        self.visitor.go(self.title)
        return 0

    def change_tab(self):
        if titles := self.page.get_by_role("tab").all_inner_texts():
            self.visitor.tab(self.random.choice(titles))
        return 0

    def change_table(self):
        self.visitor.choose("Table", self.random.choice([*TABLES, "own.csv (yours)"]))

    def reload(self):
        self.page.reload()
        self.page.wait_for_selector("h1")
        self.visitor.settle()
        return 0

    def undo(self):
        if self.visitor.button("Undo").count():
            self.visitor.press("Undo")

    def slide(self):
        if label := self.pick("stSlider"):
            self.visitor.slide(label, self.random.choice(["ArrowRight", "PageUp", "ArrowLeft"]))
        return 1

    def type_a_number(self):
        if label := self.pick("stNumberInput"):
            self.page.get_by_role("spinbutton", name=label, exact=True).fill(str(self.random.randint(2, 5)))
            self.page.keyboard.press("Enter")
            self.visitor.settle()
            assert self.visitor.controls()["stNumberInput", label] in list("2345")
        return 1

    def select(self):
        if label := self.pick("stSelectbox"):
            self.page.get_by_role("combobox", name=label, exact=True).click()
            options = self.page.get_by_role("option")
            options.first.wait_for()
            option = options.nth(self.random.randrange(min(options.count(), 4)))
            chosen = option.inner_text()
            option.click()
            assert self.visitor.settle().controls().get(("stSelectbox", label), chosen) == chosen
        return 1

    def step(self):
        steps = [self.change_table, self.reload, self.undo, self.type_a_number]
        steps += [self.change_page] * 4 + [self.change_tab, self.slide, self.select] * 2
        return self.random.choice(steps)()


@pytest.mark.parametrize("seed", range(2))
def test_the_controls_and_the_headline_stay_true_on_a_wander(arrive, tmp_path, seed, shared_calculations):
    visitor = arrive().open().upload("own.csv", OWN_TABLE.encode()).go("Similar cases")
    wanderer, choices, compared = Wanderer(visitor, seed), {}, 0
    for _ in range(16):
        most_changed = wanderer.step()
        analysis = reopen(visitor.download(visitor.button("Save analysis")), Limits())
        changed = [path for path in choices | analysis.choices if choices.get(path) != analysis.choices.get(path)]
        assert most_changed is None or len(changed) <= most_changed, changed
        choices = dict(analysis.choices)

        make_story = classify_story(analysis) if wanderer.title == "Classify" else PAGES[wanderer.title]
        tabs = visitor.page.get_by_role("tab", selected=True).all_inner_texts()
        analysis.open_parts["Try a case"] = True
        expected = drawn_afresh(make_story.page, analysis, tabs[0] if tabs else None)
        shown = {key: value for key, value in visitor.controls().items() if not key[1].startswith(UNBOUND)}
        assert shown and shown == {key: expected.get(key) for key in shown}
        assert visitor.controls()["stSelectbox", "Table"].startswith(analysis.name)
        if tabs:
            story = make_story(analysis)
            assert visitor.headline == story.answer()
            check_against_the_api(story, tmp_path)
            compared += 1
    assert compared >= 8
