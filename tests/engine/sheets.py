"""Sheets from the text of a file."""

import pandas as pd

from engine.columns import Conventions
from engine.files import Sheet, read_cells, read_table

GERMAN = "Ort;Kunden;Marge;Tag\nKöln;1.067;4,10;25.04.2026\nBonn;950;1,5;01.02.2026\nköln;2.040;n/a;03.02.2026\n"


def sheet_of(source, **options):
    return Sheet.of(read_table(source.encode() if isinstance(source, str) else source, **options)).numbered()


def cases_of(source):
    table = read_cells(source.encode() if isinstance(source, str) else source)
    return Sheet(table.frame, table.cells, Conventions(table.decimal, table.date_order, table.separator))


def listed(column):
    return [None if pd.isna(cell) else cell for cell in column]
