"""The suggested preparation, and the groups that it leads to."""

import numpy as np
import pandas as pd

from data.make_mall import COMMON, TASTES, make_mall
from engine.kmeans import advise, go_together, profile
from engine.kmeans.scores import adjusted_rand
from likewise import KMeans
from tests.conftest import example, frame


def test_the_mall_on_its_suggested_settings_recovers_the_planted_tastes():
    mall, (made, tastes) = example("mall"), make_mall()
    assert mall.astype(str).equals(made.astype(str))
    advice = advise(mall, list(mall.columns[1:]))
    assert advice.shares and advice.columns == list(mall.columns[3:])
    groups = KMeans(4, scale=advice.scale, shares=advice.shares, log=advice.log).fit(mall[advice.columns])
    assert groups.sweep().suggested_k == 4 and adjusted_rand(groups.labels_, tastes) > 0.9
    described = profile(mall.iloc[:, 1:], groups.labels_, 4)
    assert {frozenset(top) for top in described.top_three("lift", advice.columns)} == {
        frozenset(taste[0]) for taste in TASTES
    }
    assert all(top[:2] == list(COMMON) for top in described.top_three("mean", advice.columns))
    pd.testing.assert_frame_equal(described.means, mall.groupby(groups.labels_).mean(numeric_only=True))
    pairs = go_together(mall[advice.columns], by_share=True)[:12]
    assert all(any({a, b} <= set(taste[0]) for taste in TASTES) for a, b, _ in pairs.values)


def test_skewed_amounts_get_logarithms():
    random = np.random.default_rng(0)
    advice = advise(frame(age=random.normal(40, 5, 500), income=random.lognormal(10, 1.2, 500)), ["age", "income"])
    assert (advice.shares, advice.log) == (False, ["income"])
