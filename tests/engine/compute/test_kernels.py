"""Kernels give the same answers as plain Python and compiled, and run plain only while that saves waiting."""

import importlib.util
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.compute.kernels import KERNELS, Kernel
from likewise import DecisionTree, Neighbors
from tests.conftest import example
from tests.random_tables import random_table, random_target, seeds

DOUBLING = """
from engine.compute import inlined, kernel

@inlined
def twice(value):
    return 2 * value

@kernel
def double(values):
    for at in range(len(values)):
        values[at] = twice(values[at])
"""


@contextmanager
def plain_python():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Kernel, "__call__", lambda kernel, *arguments: kernel._run_plain(arguments))
        patch.setattr(Kernel, "patience", 0)
        yield


def assert_same_both_ways(work):
    with plain_python():
        plain = work()
    for found, compiled in zip(plain, work(), strict=True):
        pd.testing.assert_frame_equal(found, compiled, rtol=1e-9, atol=1e-12)


@settings(max_examples=20)
@given(seeds, st.booleans(), st.sampled_from(["manhattan", "euclidean"]), st.sampled_from(["worst", "skip"]))
def test_neighbours_are_the_same_both_ways(seed, numeric, metric, missing):
    random = np.random.default_rng(seed)
    rows = int(random.integers(3, 90))
    X = random_table(random, rows)
    y = random_target(random, rows, numeric)

    def work():
        model = Neighbors(3, metric=metric, missing=missing).fit(X, y)
        return model.search(X[:5]), model.answers(X[:5]), model.error_by_k(2), model.resembling(list(X.index[::2]))

    assert_same_both_ways(work)


@settings(max_examples=20)
@given(seeds, st.booleans(), st.sampled_from(["id3", "c45", "cart"]), st.booleans())
def test_trees_are_the_same_both_ways(seed, numeric, algorithm, prune):
    random = np.random.default_rng(seed)
    rows = int(random.integers(3, 20))
    X = random_table(random, rows)
    y = random_target(random, rows, numeric)

    def work():
        model = DecisionTree(algorithm, prune=prune).fit(X, y)
        return model.rules(), model.answers(X), model.candidates()

    assert_same_both_ways(work)


def test_texts_tags_and_places_are_the_same_both_ways():
    tickets = example("help_desk")[:25]
    X = tickets[["message", "equipment", "latitude", "longitude"]]
    declared = {"kinds": {"message": "text", "equipment": "tags"}, "places": {"at": ("latitude", "longitude")}}

    def work():
        neighbours = Neighbors(3, **declared).fit(X, tickets["fix"])
        return neighbours.answers(X[:3]), DecisionTree(**declared).fit(X, tickets["fix"]).rules()

    assert_same_both_ways(work)


@pytest.fixture
def load_doubling(tmp_path, monkeypatch):
    """Each call stands for a new process, which finds what the last one left in numba's cache."""
    monkeypatch.setattr("engine.compute.kernels.KERNELS", list(KERNELS))
    monkeypatch.setattr(Kernel, "patience", 1)
    path = tmp_path / "doubling.py"
    path.write_text(DOUBLING)

    def load():
        spec = importlib.util.spec_from_file_location("doubling", path)
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module.double

    return load


def is_compiled_for(double, size):
    values = np.arange(size, dtype=float)
    double(values)
    assert np.array_equal(values, 2 * np.arange(size))
    return bool(double.compiled.signatures)


def test_a_small_table_runs_plain_until_a_large_one_has_filled_the_cache(load_doubling, tmp_path):
    first = load_doubling()
    assert not is_compiled_for(first, 10)
    assert is_compiled_for(first, 1_000_000)
    assert load_doubling().is_cached()
    (tmp_path / "doubling.py").write_text(DOUBLING + "# An edit.")
    assert not is_compiled_for(load_doubling(), 10)


def test_plain_python_has_only_so_long(load_doubling, monkeypatch):
    monkeypatch.setattr(Kernel, "patience", 1e-9)
    double = load_doubling()
    assert not is_compiled_for(double, 200_000)
    assert is_compiled_for(double, 10)
