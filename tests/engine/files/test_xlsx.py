"""A sheet's extent and its cells as text, against plain Python."""

import datetime
import io
import random
import zipfile

from xlsxwriter.utility import xl_rowcol_to_cell

from engine.files.sheet_text import Percentage, as_text
from engine.files.xlsx import xlsx_extents


def test_the_extent_is_that_of_the_farthest_filled_cells_wherever_they_are_listed():
    chance = random.Random(0)
    for _ in range(100):
        near = (chance.choice([0, 8, 98, 1234]), chance.choice([0, 24, 25, 51, 701]))
        far = tuple(at + chance.choice([0, 1, 10, 700]) for at in near)
        filled = '<c r="{}"><v>1</v></c>'.format
        xml = filled(xl_rowcol_to_cell(*far)) + '<c r="XFD999999" s="1"/>' + filled(xl_rowcol_to_cell(*near)) * 300
        with zipfile.ZipFile(io.BytesIO(), "w") as archive:
            archive.writestr("sheet", f"<row>{xml}</row>")
            assert list(xlsx_extents(archive, "sheet"))[-1] == (far[0] + 1, far[1] + 1)


def test_numbers_of_every_size_are_written_as_python_writes_them():
    chance = random.Random(0)
    numbers = [round(chance.gauss(0, 1), chance.randrange(18)) * 10.0 ** chance.randint(-9, 22) for _ in range(5000)]
    assert as_text(numbers).to_pylist() == [repr(number).removesuffix(".0") for number in numbers]


def test_a_column_may_hold_cells_of_every_type():
    cells = [" a ", "", 1.5, 7, True, Percentage(0.15), datetime.datetime(2024, 3, 1, 9), datetime.date(2024, 3, 1)]
    assert as_text(cells).to_pylist() == ["a", None, "1.5", "7", "TRUE", "15%", "2024-03-01 09:00:00", "2024-03-01"]
