"""The learned state: it restores the same answers, and a damaged one is refused."""

import io
import json
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from likewise import InputError, Neighbors
from tests.engine.neighbors.cases import sales

X, PRICE = sales(320)
NEW = sales(50, seed=1)[0]
TARGETS = {"number": PRICE, "classes": pd.qcut(PRICE, 3, labels=list("abc")).astype(str).mask(X.index < 5)}


@cache
def learned(kind):
    return Neighbors.tuned(X, TARGETS[kind])


def through_files(state):
    arrays = {key: value for key, value in state.items() if isinstance(value, np.ndarray)}
    text = json.dumps({key: value for key, value in state.items() if key not in arrays}, allow_nan=False)
    archive = io.BytesIO()
    np.savez_compressed(archive, allow_pickle=False, **arrays)
    assert archive.tell() < 1_000_000
    return json.loads(text) | dict(np.load(io.BytesIO(archive.getvalue())))


@pytest.mark.parametrize("kind", TARGETS)
@pytest.mark.parametrize("keys", [{}, {"order": X["age"], "groups": X["area"] // 5}])
def test_a_restored_model_answers_exactly_as_before_without_learning(kind, keys, monkeypatch):
    # As for a large table. A small one's figure comes from learning again without each fold.
    monkeypatch.setattr("engine.neighbors.tuning._MOST_ROWS_LEARNED_AGAIN", 0)
    model = Neighbors.tuned(X, TARGETS[kind], **keys)
    state = through_files(model.learned_state())
    monkeypatch.delattr("engine.neighbors.case_base.fit_worth")
    restored = Neighbors().fit(X, TARGETS[kind], **keys).with_learned_state(state)
    assert restored.settings == model.settings
    assert (restored.tuning_.error_after, restored.validate().error) == (
        model.tuning_.error_after,
        model.validate().error,
    )
    for changes in ({}, {"k": 3, "weights": {"age": 0}}):
        pd.testing.assert_frame_equal(
            *(each.with_settings(**changes).answers(NEW) for each in (model, restored)), check_exact=True
        )


def test_a_state_of_the_first_format_keeps_its_answers():
    """The file is never to be made again: it stands for the analyses that people have saved."""
    with np.load(Path(__file__).with_name("learned_state_1.npz")) as archive:
        saved = dict(archive)
    table = pd.DataFrame({"x": saved.pop("x"), "kind": saved.pop("kind")})
    model = Neighbors().fit(table, saved.pop("y")).with_learned_state(json.loads(str(saved.pop("json"))) | saved)
    assert model.predict(table.assign(x=table["x"] + 0.01)) == pytest.approx(saved["answers"], rel=1e-6)


def test_a_model_is_checked_afresh_under_a_holdout_that_its_state_did_not_know():
    state, groups = learned("number").learned_state(), X["area"] // 20
    restored = Neighbors().fit(X, PRICE, groups=groups).with_learned_state(state)
    assert restored.predict(NEW).tolist() == learned("number").predict(NEW).tolist()
    refitted = Neighbors(**vars(restored.settings)).fit(X, PRICE, groups=groups)
    assert restored.with_settings().validate().error == refitted.validate().error


def test_the_state_of_another_table_or_release_is_refused():
    state = learned("number").learned_state()
    with pytest.raises(InputError, match="another table"):
        Neighbors().fit(X, PRICE.mask(X.index == 7, 1.0)).with_learned_state(state)
    with pytest.raises(InputError, match="later release"):
        learned("number").with_learned_state(state | {"format": 2})
    with pytest.raises(InputError, match="learned nothing"):
        Neighbors().fit(X, PRICE).learned_state()
    with pytest.raises(InputError, match="must be the dict"):
        learned("number").with_learned_state([1])


@pytest.mark.parametrize("kind", TARGETS)
def test_every_missing_or_misshapen_entry_is_refused(kind):
    model = learned(kind)
    state = model.learned_state()
    for key, value in state.items():
        damaged = [None, [value]]
        if isinstance(value, np.ndarray) and value.size:
            damaged += [value.astype(object), value[None], value[:-1]]
            damaged += [value * np.nan] if value.dtype.kind == "f" else []
            damaged += [value + 100, value - 100] if value.dtype.kind == "i" else []
        for wrong in damaged:
            with pytest.raises(InputError):
                model.with_learned_state(state | {key: wrong})
