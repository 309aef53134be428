"""However a frame is stored, the API gives the answers that it gives for plain numpy columns."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from likewise import DecisionTree, InputError, KMeans, Neighbors, compare
from tests.conftest import frame

ROWS = 40


def plain_table():
    random = np.random.default_rng(0)
    days = pd.Timestamp("2024-03-01") + pd.to_timedelta(random.integers(0, 90, ROWS), "D")
    table = frame(
        smooth=random.normal(size=ROWS).round(2),
        day=days,
        stamp=days.tz_localize("Asia/Seoul"),
        wait=pd.to_timedelta(random.integers(0, 90, ROWS), "h"),
        word=random.choice(["a", "b", "c"], ROWS),
        size=pd.Categorical(random.choice(["S", "M", "L"], ROWS), ["S", "M", "L"], ordered=True),
    )
    table = table.mask(random.random(table.shape) < 0.1)
    return table.assign(whole=random.integers(0, 4, ROWS), flag=random.random(ROWS) < 0.5)


def arrow(table):
    return pa.Table.from_pandas(table).to_pandas(types_mapper=pd.ArrowDtype)


def arrow_decimals_and_days(table):
    decimals = [None if np.isnan(value) else Decimal(f"{value:.2f}") for value in table["smooth"]]
    return arrow(table.assign(smooth=decimals, day=table["day"].dt.date))


def big_endian(table):
    def swapped(values):
        return values.to_numpy().astype(values.dtype.newbyteorder(">"))

    columns = {name: swapped(table[name]) for name in ("smooth", "whole", "day", "wait")}
    return table.assign(**columns).set_axis(swapped(table.index))


def nullable(table):
    return table.convert_dtypes()


def sparse(table):
    return table.astype({"smooth": "Sparse[float]", "whole": "Sparse[int]"})


def results(table, new, target, task):
    X, y = table.drop(columns=target), table[target]
    neighbors = Neighbors(task=task).fit(X, y)
    tree = DecisionTree(task=task).fit(X, y)
    groups = KMeans().fit(X)
    return [
        neighbors.search(new).values.tolist(),
        list(map(str, neighbors.predict(new))),
        neighbors.explain(new.iloc[0]).matches["distance"].tolist(),
        list(map(str, tree.predict(new))),
        tree.score(new, new[target]).error,
        groups.predict(new).tolist(),
        compare({"kNN": Neighbors()}, X, y, task).scores["error"].tolist(),
    ]


@pytest.mark.parametrize("stored", [arrow, arrow_decimals_and_days, big_endian, nullable, sparse])
@pytest.mark.parametrize(("target", "task"), [("smooth", None), ("word", None), ("flag", None), ("whole", "classify")])
def test_the_storage_changes_no_answer(stored, target, task):
    plain = plain_table()
    expected = results(plain, plain, target, task)
    assert results(stored(plain), plain, target, task) == expected
    assert results(plain, stored(plain), target, task) == expected


def test_a_big_endian_array():
    X = np.random.default_rng(0).random((30, 3))
    swapped = X.astype(">f8")
    assert list(Neighbors(1).fit(swapped, swapped[:, 0]).predict(swapped[::-1])) == list(X[::-1, 0])


@pytest.mark.parametrize("dtype", ["Int64", "int64[pyarrow]"])
def test_whole_classes_beside_a_blank_stay_whole(dtype):
    predicted = Neighbors(1).fit(frame(x=[0, 1, 2]), pd.Series([7, None, 9], dtype=dtype)).predict(frame(x=[0, 2]))
    assert list(map(str, predicted)) == ["7", "9"]


def test_arrow_lists_are_refused_by_name():
    with pytest.raises(InputError, match="“tags” holds lists"):
        Neighbors(1).fit(arrow(frame(tags=[[1], [2, 3]])))
