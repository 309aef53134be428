"""Learning what text, tags and places are worth."""

import numpy as np
import pytest

from likewise import InputError, Neighbors
from tests.conftest import frame

DECLARED = {"kinds": {"note": "text", "tags": "tags"}, "places": {"at": ("lat", "lon")}}
FILLERS = ["quiet", "bright", "roomy", "modern", "cosy", "central", "leafy", "sunny", "classic", "tidy"]


def flats(rows, seed):
    """A balcony is worth 40, a lift 20, the north 30, and a unit of size 10."""
    random = np.random.default_rng(seed)
    has_balcony, has_lift = random.random((2, rows)) < 0.5
    X = frame(
        note=[" ".join([*random.choice(FILLERS, 4), "balcony" * int(has)]) for has in has_balcony],
        tags=["|".join([*random.choice(list("abcdef"), 2), "lift" * int(has)]) for has in has_lift],
        lat=random.uniform(50, 50.2, rows),
        lon=random.uniform(8, 8.3, rows),
        size=random.normal(size=rows),
    )
    return X, 200 + 40 * has_balcony + 20 * has_lift + 30 * (X["lat"] > 50.1) + 10 * X["size"]


@pytest.fixture(scope="module")
def learned():
    return Neighbors.tuned(*flats(400, seed=0), **DECLARED)


def test_each_kind_is_valued_for_a_number(learned):
    new, prices = flats(200, seed=1)
    plain = Neighbors(**DECLARED).fit(*flats(400, seed=0))
    assert np.abs(learned.predict(new) - prices).mean() < 0.5 * np.abs(plain.predict(new) - prices).mean()
    case = {"note": "quiet sunny roomy tidy", "tags": "a|b", "lat": 50.04, "lon": 8.15, "size": 0}
    for change, worth in (
        ({"note": "quiet sunny roomy tidy balcony"}, 40),
        ({"tags": "a|b|lift"}, 20),
        ({"lat": 50.16}, 30),
    ):
        assert learned.predict(case | change) - learned.predict(case) == pytest.approx(worth, abs=7)


def test_adjustments_add_up_and_are_nothing_where_the_cells_agree_or_the_case_is_blank(learned):
    X, _ = flats(400, seed=0)
    found = learned.explain(X.iloc[0].to_dict() | {"note": "a balcony, never seen before", "tags": None})
    moved = found.matches["answer"] + found.adjustments.sum(axis=1)
    assert moved.to_numpy() == pytest.approx(found.matches["adjusted"].to_numpy())
    assert np.average(moved, weights=found.matches["weight"]) == pytest.approx(found.answer, rel=0.02)
    assert not found.adjustments["tags"].any()
    assert found.adjustments["note"].all()
    assert learned.explain(X.iloc[0]).adjustments.loc[0].tolist() == [0, 0, 0, 0]


def test_what_was_learned_is_restored_exactly_and_only_to_the_same_texts(learned):
    X, y = flats(400, seed=0)
    new, _ = flats(20, seed=2)
    state = learned.learned_state()
    assert list(Neighbors(**DECLARED).fit(X, y).with_learned_state(state).predict(new)) == list(learned.predict(new))
    with pytest.raises(InputError, match="another table"):
        Neighbors(**DECLARED).fit(X.assign(note="a " + X["note"]), y).with_learned_state(state)
    with pytest.raises(InputError, match="damaged"):
        Neighbors(**DECLARED).fit(X, y).with_learned_state(state | {"linear.0.kept": state["linear.0.kept"] + 10**6})


def test_the_order_of_the_rows_changes_nothing(learned):
    X, y = flats(400, seed=0)
    new, _ = flats(20, seed=2)
    assert Neighbors.tuned(X[::-1], y[::-1], **DECLARED).predict(new) == pytest.approx(learned.predict(new))


def test_a_ranked_list_gives_the_text_as_its_reason():
    X, y = flats(200, seed=3)
    model = Neighbors.tuned(X, np.where(y > 245, "dear", "cheap"), **DECLARED)
    new = X[:1].assign(note="balcony and more balcony")
    reason = model.rank("dear", new).reasons().set_index("column").loc["note"]
    assert reason["value"] == "balcony and more balcony"
    assert reason["effect"] > 0


def test_copies_of_noise_are_no_better_than_chance():
    random = np.random.default_rng(0)
    texts = np.array([" ".join(map(str, random.integers(10**4, size=5))) for _ in range(200)])
    copies = np.repeat(np.arange(200), random.integers(1, 6, 200))
    classes = random.choice(["a", "b"], 200)
    model = Neighbors(1, kinds={"note": "text"}).fit(frame(note=texts[copies]), classes[copies])
    assert model.validate().error == pytest.approx(0.5, abs=0.1)
    assert model.learn().validate().error == pytest.approx(0.5, abs=0.1)


def test_words_are_valued_for_more_classes_than_numbers_are():
    random = np.random.default_rng(0)
    topics = np.tile(np.arange(120), 8)
    notes = [" ".join([f"t{topic}", *map(str, random.integers(1000, 1030, 3))]) for topic in topics]
    plain = Neighbors(kinds={"note": "text"}).fit(frame(note=notes[:840]), topics[:840].astype(str))
    new, actual = frame(note=notes[840:]), topics[840:].astype(str)
    learned = plain.learn()
    assert learned.settings.adjust == "learned"
    assert list(learned.predict(new)) == list(actual) != list(plain.predict(new))
