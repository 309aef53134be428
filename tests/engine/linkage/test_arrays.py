import numpy as np
import pytest

from engine.linkage.arrays import ranks_within, sorted_by


@pytest.mark.parametrize("size", [0, 1, 500])
def test_rows_with_equal_keys_keep_their_order(size):
    random = np.random.default_rng(size)
    keys = random.choice([-1, 0, 7, 2**40, 2**62], size)
    rows = np.flatnonzero(random.random(size) < 0.8)
    assert sorted_by(keys, rows).tolist() == sorted(rows, key=lambda row: keys[row])


def test_a_rank_counts_the_owners_higher_and_earlier_scores():
    random = np.random.default_rng(0)
    owners = random.integers(-1, 20, 200)
    scores = random.integers(4, size=200) / 2
    ahead = [
        np.sum((owners == owner) & ((scores > score) | ((scores == score) & (np.arange(200) < at))))
        for at, (owner, score) in enumerate(zip(owners, scores, strict=True))
    ]
    assert ranks_within(owners, scores).tolist() == ahead
