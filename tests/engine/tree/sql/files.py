"""Small files whose trees have to tell every value apart, so that any cell misread changes an answer."""

import csv
import io

from likewise import DecisionTree, read_table


def file_of(cells, separator=","):
    """A column `x` of these cells, beside a class for each row."""
    content = io.StringIO()
    rows = [(cell, f"row {at}") for at, cell in enumerate(cells)]
    csv.writer(content, delimiter=separator).writerows([("x", "y"), *rows])
    return content.getvalue()


def fitted_on(content, algorithm="cart", **options):
    """The table, a tree of its last column, and the tree's answers for it."""
    table = read_table(content.encode(), encoding="utf-8", header_row=1, drop_totals=False, **options)
    features = table.frame.iloc[:, :-1]
    model = DecisionTree(algorithm).fit(features, table.frame.iloc[:, -1])
    return table, model, list(model.predict(features))
