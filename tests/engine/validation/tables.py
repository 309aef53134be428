"""Tables on which a careless check flatters."""

import numpy as np
import pandas as pd


def noise(seed, rows=250, columns=6):
    random = np.random.default_rng(seed)
    return pd.DataFrame(random.normal(size=(rows, columns))), pd.Series(random.choice(["yes", "no"], rows))


def repeated(X, y, times=3):
    return pd.concat([X] * times, ignore_index=True), pd.concat([y] * times, ignore_index=True)


def customers(seed, count=250, visits=3):
    """Each customer's rows are nearly the same, and the class is a coin flip."""
    X, y = repeated(*noise(seed, count), visits)
    jitter = np.random.default_rng(seed + 1).normal(0, 0.02, X.shape)
    return X + jitter, y, pd.Series([f"C{number:04}" for number in range(count)] * visits)


def series(seed, rows=800, drift=True):
    """A random walk, or a steady relation with `x`."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=rows), "x": random.normal(size=rows)})
    steps = random.normal(size=rows)
    return X, pd.Series(steps.cumsum() if drift else 2 * X["x"] + steps)
