"""Tables and settings that the tests of the neighbours share."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from tests.conftest import frame

NEW_HIRE = frame(age=[39], job_area=["mis"], education=[14], income=[55])


WEIGHTS = {"age": 1, "job_area": 0.15, "education": 1.5}


metrics = st.sampled_from(["manhattan", "euclidean"])


scales = st.sampled_from(["range", "max", "standard", "none"])


blank_rules = st.sampled_from(["worst", "skip"])


def houses(rows, seed=0):
    random = np.random.default_rng(seed)
    X = frame(area=random.uniform(50, 200, rows), garage=random.choice(["no", "yes"], rows), noise=random.random(rows))
    return X, 1000 * X["area"] + 20_000 * (X["garage"] == "yes")


def sales(rows, seed=0):
    """Prices that multiply their columns' effects, with more noise for old houses, and some blanks."""
    random = np.random.default_rng(seed)
    X = frame(
        area=random.uniform(50, 250, rows),
        age=random.integers(80, size=rows).astype(float),
        district=pd.Categorical(random.choice(list("abcd"), rows), list("abcd")),
        noise=random.random(rows),
    )
    log_price = np.log(X["area"]) + 0.25 * X["district"].cat.codes - X["age"] * (0.002 + 0.01 * (X["district"] == "a"))
    price = 1000 * np.exp(log_price + random.normal(size=rows) * (0.02 + X["age"] / 1000))
    return X.assign(noise=X["noise"].mask(random.random(rows) < 0.1)), price


def customers(rows, seed=0, level=-1.0):
    """Who left, and each one's true chance of leaving. Calls and a monthly plan raise it, and years lower it."""
    random = np.random.default_rng(seed)
    X = frame(
        calls=random.poisson(2, rows).astype(float),
        years=random.uniform(0, 10, rows),
        plan=pd.Categorical(random.choice(["monthly", "yearly"], rows)),
        noise=random.random(rows),
    )
    log_odds = level + 0.8 * (X["calls"] - 2) - 0.3 * (X["years"] - 5) + 1.5 * ((X["plan"] == "monthly") - 0.5)
    chance = 1 / (1 + np.exp(-log_odds))
    return X, pd.Series(np.where(random.random(rows) < chance, "left", "stayed")), chance
