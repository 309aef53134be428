import pytest

from engine.files import Limits
from likewise import InputError
from likewise.analysis import Upload, open_example, read_second_table, reopen, save
from likewise.hosting.memory import bytes_held

PRICES = Upload("prices.csv", "code;price\n007;2,50 €\n008;3,10 €\n".encode())


def with_prices():
    analysis = open_example("new_hire")
    with analysis.change("the upload of prices.csv"):
        analysis.keep_second_table("prices", read_second_table(PRICES, Limits()))
    return analysis


def test_a_second_table_is_saved_with_its_cells_as_typed():
    table = reopen(save(with_prices()), Limits()).second_tables["prices"]
    assert table.name == "prices.csv"
    assert table.sheet.frame["price"].tolist() == [2.5, 3.1]
    assert table.sheet.texts().to_numpy().tolist() == [["007", "2,50 €"], ["008", "3,10 €"]]


def test_keeping_one_can_be_undone_and_makes_the_analysis_private():
    analysis = with_prices()
    assert analysis.has_own_data
    analysis.history.undo(analysis)
    assert not analysis.second_tables and not analysis.has_own_data
    analysis.history.redo(analysis)
    assert list(analysis.second_tables) == ["prices"]


def test_a_second_table_counts_as_memory_held():
    analysis = open_example("new_hire")
    before = bytes_held([analysis])
    numbers = Upload("numbers.csv", b"n\n" + b"\n".join(b"%d" % n for n in range(20_000)))
    analysis.keep_second_table("numbers", read_second_table(numbers, Limits()))
    assert bytes_held([analysis]) - before > 8 * 20_000


def test_a_saved_analysis_is_no_second_table():
    with pytest.raises(InputError, match="saved analysis"):
        read_second_table(Upload("a.likewise", save(open_example("new_hire"))), Limits())
