from engine.files import Sheet
from engine.prepare import merge_spellings
from likewise import DecisionTree, read_table
from tests.engine.tree.sql.files import file_of, fitted_on


def test_a_column_that_the_table_lacks_is_read_without_its_help():
    table, _, _ = fitted_on(file_of(["1", "2"]))
    model = DecisionTree().fit(table.frame[["x"]].rename(columns={"x": "made later"}), table.frame["y"])
    assert model.to_sql(table=table) == model.to_sql()


def test_spellings_that_a_person_merged(database):
    content = file_of(["accounting", "sales", "accounting."])
    sheet = merge_spellings(Sheet.of(read_table(content.encode())), "x", {"accounting.": "accounting"})
    model = DecisionTree().fit(sheet.frame[["x"]], ["a", "s", "a"])
    database.import_text(file_of(["Accounting.", "sales"]))
    assert "'accounting.'" in model.to_sql(database.dialect, table=sheet)
    assert database.answers(model, table=sheet) == ["a", "s"]


def test_some_rows_of_a_sheet(database):
    content = file_of(["25/04/2026", "03/04/2026", "04/03/2026"])
    sheet = Sheet.of(read_table(content.encode())).numbered().take([2, 0])
    model = DecisionTree().fit(sheet.frame[["x"]], sheet.frame["y"])
    database.import_text(content)
    assert database.answers(model, table=sheet) == ["row 0", "row 0", "row 2"]
