"""Columns that give the target away."""

import numpy as np

from engine.columns import encode, encode_target
from engine.validation import giveaways, shuffled_cases
from tests.conftest import frame


def test_a_restated_target_is_a_leak_and_noise_or_a_name_is_not():
    random = np.random.default_rng(0)
    score = random.random(300)
    passed = score > 0.5
    names = [f"name {rank:03}" for rank in score.argsort().argsort()]
    table = encode(frame(score=score, grade=np.where(passed, "A", "F"), noise=random.random(300), name=names))
    target = encode_target(passed, 300)
    assert giveaways(table, target, shuffled_cases(table, target)).tolist() == [True, True, False, False]
