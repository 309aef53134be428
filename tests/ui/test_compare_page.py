import pytest
from streamlit.delta_generator import DeltaGenerator

from likewise import DecisionTree
from likewise.analysis import ComparisonResult
from likewise.analysis.examples import open_example
from likewise.analysis.tree import TreeResult
from likewise.ui import filling
from tests.ui.driving import checked, opened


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
    assert [rows.count("…") for rows in drawn] == [4, 3, 2, 1]
    result = ComparisonResult(analysis)
    errors = result.comparison.scores.set_index("method")["error"]
    assert [float(cell.removesuffix("% right")) for cell in drawn[-1][:4]] == [
        round(100 - 100 * errors[name], 1) for name in result.methods[:4]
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
