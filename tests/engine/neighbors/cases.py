"""Tables and settings that the tests of the neighbours share."""

import numpy as np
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
