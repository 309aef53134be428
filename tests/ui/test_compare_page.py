import pytest
from streamlit.delta_generator import DeltaGenerator

from likewise import DecisionTree
from likewise.analysis import ComparisonResult
from likewise.analysis.comparison import COMPARES_LEARNED
from likewise.analysis.examples import open_example
from likewise.analysis.tree import TreeResult
from likewise.ui import filling
from likewise.ui.compare import Compare
from likewise.ui.report import report, report_controls
from tests.awkward import uploaded
from tests.ui.driving import checked, headline, labelled, opened, texts


@pytest.fixture
def drawn(monkeypatch):
    """The second column of each table that a page draws on its way."""
    tables = []
    draw = DeltaGenerator.table

    def recorded(slot, rows, **options):
        tables.append([cell.replace("\\", "") for cell in rows.iloc[:, 1]])
        return draw(slot, rows, **options)

    monkeypatch.setattr(DeltaGenerator, "table", recorded)
    return tables


def test_slow_rows_appear_one_at_a_time_and_give_way_to_the_whole_table(drawn, monkeypatch):
    monkeypatch.setattr(filling, "_PATIENCE", 0)
    analysis = open_example("shapes")
    app = opened("compare", analysis)
    assert [rows.count("…") for rows in drawn] == [5, 4, 3, 2, 1]
    result = ComparisonResult(analysis)
    errors = result.comparison.scores.set_index("method")["error"]
    assert [float(cell.removesuffix("% right")) for cell in drawn[-1][:5]] == [
        round(100 - 100 * errors[name], 1) for name in result.methods[:5]
    ]
    assert not app.table

    drawn.clear()
    monkeypatch.setattr(filling, "_PATIENCE", 60)
    checked(app)
    assert not drawn


def test_the_new_case_has_each_trees_own_answer_and_reuses_the_tree_page(monkeypatch):
    analysis = open_example("vegetation")
    on_tree_page = TreeResult(analysis).stop.answer
    result = ComparisonResult(analysis)
    problem = result.problem
    for name in ("C4.5", "CART"):
        alone = DecisionTree(**result.entrants[name].keywords).fit(
            problem.frame[problem.features], problem.target_column()
        )
        assert result.case_answer(name) == alone.predict(problem.case.frame)[0]
    monkeypatch.delattr("engine.tree.model.grow")
    assert result.case_answer("ID3") == on_tree_page == "riparian"


def people():
    """Three odd rows, which leave the job blank, must not answer for someone who has only not said."""
    jobs = {"clerk": "yes", "nurse": "yes", "pupil": "no"}
    rows = [f"{job},{age},{votes}" for job, votes in jobs.items() for age in (20, 30, 40) * 4]
    rows += [f",{age},maybe" for age in (20, 30, 40)]
    analysis = uploaded("people", "\n".join(["job,age,votes", *rows]))
    analysis.set_target("votes")
    analysis.choices["new_case", "values", "age"] = 30
    return analysis


def test_a_tree_stops_at_a_field_that_is_not_filled_in():
    analysis = people()
    assert TreeResult(analysis).model.predict({"age": 30, "job": None})[0] == "maybe"
    tree = opened("tree", analysis, "Python")
    assert headline(tree) == "Predicted votes: yes" and "asks next for job" in texts(tree.warning)
    assert "unknown=['job']" in tree.code[0].value

    compare = opened("compare", analysis, "Try a case")
    assert compare.dataframe[1].value.iloc[-3:, 1].tolist() == ["yes"] * 3
    assert "fill in job" in texts(compare.warning)


def test_the_report_gives_each_methods_own_settings_and_states_the_case():
    analysis = people()
    analysis.choices |= {COMPARES_LEARNED: True, ("tree", "balance"): True, ("neighbors", "k", "classify"): 4}
    story = Compare(analysis)
    settings = dict(story.facts().values())
    assert settings["Column to predict"] == "votes" and settings["kNN: Neighbours (k)"] == "4"
    assert settings["Learned kNN: Neighbours (k)"] == str(story.result.learned.model.settings.k)
    assert settings["Trees: Balance the classes"] == "on" and settings["Shown on the Tree page"] == "CART"

    report_controls(story)[2].setting.set(True)
    page = report(story)
    assert "The trees balance the classes" in page and "Plain kNN has k = 4" in page and "The case: age 30." in page


def test_a_dropdown_stays_the_same_widget_when_it_is_changed():
    """The browser would keep the old one beside a new one for as long as the run lasts, and move all below it."""
    app = opened("compare", open_example("vegetation"))
    before = labelled(app.selectbox, "Column to predict")
    after = labelled(checked(before.select("SLOPE")).selectbox, "Column to predict")
    assert after.key == before.key and "SLOPE" in headline(app)
