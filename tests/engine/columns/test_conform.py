"""Finding a stored table's columns among those of new cases."""

import pandas as pd
import pytest

from engine.columns import find_column, match_columns
from engine.errors import InputError


def test_a_thousand_names_are_matched_in_any_case_and_order():
    stored = [f"Column {at}" for at in range(1000)]
    new = pd.DataFrame({f"COLUMN_{at}": [at] for at in reversed(range(1000))})
    assert match_columns(new, stored).iloc[0].to_dict() == {name: at for at, name in enumerate(stored)}


def test_a_name_is_found_as_it_is_held_in_each_table():
    assert find_column("1", [1, "b"]) == 1
    assert find_column(" 1", ["1", "b"]) == "1"
    with pytest.raises(InputError, match="could each be"):
        find_column("unit price", ["Unit_Price", "UnitPrice"])
