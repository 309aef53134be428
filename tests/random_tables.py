"""Seeded tables with everything that makes a method stumble: ties, blanks, constants and mixed kinds."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st

seeds = st.integers(0, 2**32 - 1)
KINDS = ("smooth", "whole", "category", "ordered", "date", "constant")


def random_column(random, kind, rows):
    if kind == "smooth":
        return pd.Series(random.normal(size=rows) * 10.0 ** random.integers(-2, 4))
    if kind == "whole":
        return pd.Series(random.integers(-3, 4, rows).astype(float))
    if kind == "date":
        return pd.Series(pd.Timestamp("2024-02-20") + pd.to_timedelta(random.integers(0, 20, rows), "D"))
    if kind == "constant":
        return pd.Series(np.full(rows, 7.0))
    names = list("dcbae")[: random.integers(2, 6)]
    return pd.Series(pd.Categorical(random.choice(names, rows), names, ordered=kind == "ordered"))


def random_table(random, rows, kinds=KINDS, blanks=None):
    blanks = random.choice([0, 0, 0.1, 0.4]) if blanks is None else blanks
    chosen = random.choice(kinds, random.integers(1, 5))
    columns = {f"{kind}{at}": random_column(random, kind, rows) for at, kind in enumerate(chosen)}
    return pd.DataFrame({name: column.mask(random.random(rows) < blanks) for name, column in columns.items()})


def random_target(random, rows, numeric):
    if numeric:
        return pd.Series(random.integers(0, 6, rows) * 1.5, name="y")
    return pd.Series(random.choice(list("pqr")[: random.integers(2, 4)], rows), name="y")
