"""Tables to lay out in the ways that people do."""

import csv
import io

import numpy as np

from engine.files import read_cells

PLACES = [
    "Alby",
    "Born",
    "Cray",
    "Dell",
    "Eton",
    "Fife",
    "Goch",
    "Hull",
    "Iver",
    "Jena",
    "Kiel",
    "Lund",
    "Metz",
    "Nice",
]


def written(rows, separator=","):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, lineterminator="\n").writerows(rows)
    return file.getvalue().encode()


def as_text(rows):
    return [[str(cell) for cell in row] for row in rows]


def seen(source, **options):
    """The names and the rows that are read, as text."""
    table = read_cells(source.encode() if isinstance(source, str) else source, **options)
    return [list(table.frame), *table.frame.fillna("").to_numpy().tolist()]


def figures(random, rows, columns):
    """Amounts of mixed sizes, whole or in cents, as whole cents."""
    amounts = random.lognormal(random.uniform(8, 13, columns), random.uniform(0.3, 1.2, columns), (rows, columns))
    steps = random.choice([1, 100], columns)
    return (np.ceil(amounts / steps) * steps).astype(int)


def money(cents):
    return f"{cents / 100:.2f}".removesuffix(".00")


def labels(rows):
    return [PLACES[row] if row < len(PLACES) else f"Shop {row}" for row in range(rows)]
