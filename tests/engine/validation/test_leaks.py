"""Columns that give the target away."""

import numpy as np
import pandas as pd
import pytest

from engine.validation import find_leaks
from likewise import Neighbors
from tests.conftest import example, frame
from tests.engine.validation.tables import customers, noise, repeated, series


def leaks(X, y):
    return {leak.column: leak.how for leak in find_leaks(X, y)}


def test_a_restated_target_is_a_leak_and_noise_or_a_name_is_not():
    random = np.random.default_rng(0)
    score = random.random(300)
    passed = score > 0.5
    names = [f"name {rank:03}" for rank in score.argsort().argsort()]
    X = frame(score=score, grade=np.where(passed, "A", "F"), noise=random.random(300), name=names)
    assert leaks(X, passed) == {"score": "value", "grade": "near copy"}


@pytest.mark.parametrize(("rows", "share"), [(200, 0.3), (1000, 0.05), (50_000, 0.004)])
@pytest.mark.parametrize("refunded", [1, 0.6])
def test_a_column_filled_in_only_for_those_who_left_is_named(rows, share, refunded):
    random = np.random.default_rng(0)
    left = random.random(rows) < share
    refund = np.where(left & (random.random(rows) < refunded), random.random(rows), np.nan)
    X = frame(refund=refund, patchy=np.where(random.random(rows) < share, 1.0, np.nan), age=random.random(rows))
    assert leaks(X, left) == {"refund": "blanks"}
    assert "refund" in Neighbors().fit(X, left).warnings()[0]


@pytest.mark.parametrize("share", [0.5, 0.1])
def test_a_copy_with_three_in_a_hundred_wrong_is_named_under_any_labels(share):
    random = np.random.default_rng(0)
    left = random.random(1000) < share
    copy = left ^ (np.arange(1000) < 30)
    X = frame(same=np.where(copy, "yes", "no"), coded=copy * 1, lopsided=random.random(1000) < share)
    assert leaks(X, np.where(left, "yes", "no")) == {"same": "near copy", "coded": "near copy"}


def test_a_number_is_given_away_by_a_copy_a_function_of_it_or_blanks():
    random = np.random.default_rng(0)
    price = random.lognormal(size=500)
    X = frame(
        copy=np.where(np.arange(500) < 15, random.lognormal(size=500), price),
        falling=-np.log(price),
        luxury_tax=np.where(price > 3, 1.0, np.nan),
        size=price * random.lognormal(0, 0.2, 500),
    )
    assert leaks(X, price) == {"copy": "near copy", "falling": "value", "luxury_tax": "blanks"}


def test_copies_customers_trends_and_shared_zeros_are_not_leaks():
    X, y, customer = customers(0)
    days, walk = series(0)
    sparse = pd.DataFrame(np.random.default_rng(0).normal(size=(2000, 2))).clip(lower=2) - 2
    assert leaks(*repeated(*noise(0))) == leaks(X.assign(customer=customer), y) == {}
    assert leaks(days, walk + np.arange(800)) == leaks(sparse[[0]], sparse[1]) == {}


@pytest.mark.parametrize("target", ["species", "body_mass_g", "sex"])
def test_a_strong_honest_column_is_not_accused(target):
    penguins = example("penguins")
    assert leaks(penguins.drop(columns=target), penguins[target]) == {}
