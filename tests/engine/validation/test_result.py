"""The figure that each method gives holds for fresh rows."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix

from engine.validation import later_is_worse
from likewise import DecisionTree, InputError, Neighbors, compare
from tests.engine.validation.tables import customers, noise, repeated, series

METHODS = {
    "nearest": lambda X, y, **keys: Neighbors(1).fit(X, y, **keys),
    "learned": Neighbors.tuned,
    "grown": lambda X, y, **keys: DecisionTree("c45").fit(X, y, **keys),
    "pruned": lambda X, y, **keys: DecisionTree(prune=True).fit(X, y, **keys),
}
methods = pytest.mark.parametrize("fit", METHODS.values(), ids=METHODS)


@methods
def test_copies_of_noise_are_half_right(fit):
    checked = fit(*repeated(*noise(0))).validate()
    assert (checked.check, checked.error) == ("copies", pytest.approx(0.5, abs=0.09))


@methods
def test_repeated_customers_are_half_right(fit):
    X, y, customer = customers(0)
    checked = fit(X, y, groups=customer).validate()
    assert (checked.check, checked.groups_scored, checked.error) == ("groups", 250, pytest.approx(0.5, abs=0.09))
    assert np.ptp(checked.interval) > 0.09  # 750 independent rows would give 0.07.


@pytest.mark.parametrize("name", ["learned", "pruned"])
def test_choosing_settings_on_noise_earns_no_credit(name):
    errors = [METHODS[name](*noise(seed, 80, 12)).validate().error for seed in range(12)]
    assert np.mean(errors) == pytest.approx(0.5, abs=0.04)


def test_a_table_of_few_cases_in_many_rows_is_judged_by_learning_again(monkeypatch):
    X, y = noise(0, 100, 3)
    model = Neighbors.tuned(pd.concat([X] * 12), np.tile(y, 12))
    monkeypatch.setattr("engine.neighbors.tuning._learn_and_answer", lambda *given: np.zeros(len(given[2].tested)))
    assert not model.validate().predicted.any()


def test_a_random_walk_gets_the_error_of_later_rows_and_no_range():
    claimed, fresh = [], []
    for seed in range(20):
        X, y = series(seed, 920)
        model = Neighbors().fit(X[:800], y[:800])
        later = model.validate(order=X["day"][:800])
        assert later_is_worse(later, model.validate())
        assert later.no_range == "drift" and np.isnan(later.ranges(np.zeros(1))).all()
        claimed.append(later.error)
        fresh.append(np.abs(model.predict(X[800:]) - y[800:]).mean())
    assert np.mean(claimed) == pytest.approx(np.mean(fresh), rel=0.25)


def test_a_steady_series_keeps_its_range():
    X, y = series(0, 3000, drift=False)
    model = Neighbors().fit(X[["x"]][:2000], y[:2000], order=X["day"][:2000])
    answers = model.answers(X[2000:])
    assert y[2000:].between(answers["low"], answers["high"]).mean() == pytest.approx(0.8, abs=0.05)
    assert not later_is_worse(model.validate(), model.with_holdout().validate())


@pytest.mark.parametrize("names", [["groups"], ["order"], ["groups", "order"]])
def test_one_search_gives_what_fitting_again_without_the_barred_rows_gives(names):
    random = np.random.default_rng(1)
    X, y = pd.DataFrame(random.normal(size=(200, 2))), pd.Series(random.normal(size=200))
    groups, times = random.integers(15, size=200), X[0].rank().to_numpy() - 1
    keys = {name: {"groups": groups, "order": times}[name] for name in names}
    checked = Neighbors(3, scale="none").fit(X, y).validate(**keys)
    for row, predicted in list(zip(checked.holdout.scored, checked.predicted, strict=True))[:25]:
        allowed = groups != groups[row] if "groups" in names else np.ones(200, bool)
        if "order" in names:
            allowed &= times < max(start for start in (80, 110, 140, 170) if start <= times[row])
        assert predicted == pytest.approx(
            Neighbors(3, scale="none").fit(X[allowed], y[allowed]).predict(X[row:][:1])[0]
        )


def test_an_adjustment_does_not_learn_a_held_out_group():
    random = np.random.default_rng(0)
    shops = np.repeat(np.arange(20), 15)
    X, y = pd.DataFrame(random.normal(size=(20, 25))[shops]), random.normal(size=20)[shops]
    checked = Neighbors(adjust="amount").fit(X, y, groups=shops).validate()
    assert checked.error > 0.8 * checked.baseline_error


@methods
@pytest.mark.parametrize("names", [[], ["groups"], ["order"], ["groups", "order"]])
def test_the_figure_is_the_same_on_compare_and_in_any_order_of_rows(fit, names, shared_calculations):
    X, _, customer = customers(2, 30)
    y = X[0] + np.random.default_rng(0).normal(size=90)
    keys = {name: {"groups": customer, "order": X[1]}[name] for name in names}
    model = fit(X, y, **keys)
    own = model.validate()
    errors = compare({"it": model}, X, y, **keys).scores.set_index("method")["error"]
    assert (errors["it"], errors["Baseline"]) == (own.error, own.baseline_error)
    backwards = fit(X[::-1], y[::-1], **{name: key[::-1] for name, key in keys.items()})
    assert backwards.validate().error == pytest.approx(own.error)


def test_another_size_of_tree_has_the_figure_of_one_fitted_at_that_size():
    X, y = noise(0, 100)
    model = DecisionTree().fit(X, y)
    model.validate()
    assert model.with_leaves(3).validate().error == DecisionTree(max_leaves=3).fit(X, y).validate().error


def test_settings_copied_from_learning_can_be_validated_as_learned():
    X, y = noise(3, 60)
    learned = Neighbors.tuned(X, y)
    plain = Neighbors(**vars(learned.settings)).fit(X, y)
    assert plain.with_tuning(learned.tuning_).validate().error == learned.validate().error


def test_a_rare_class_is_counted_as_found_and_as_false_alarms():
    X, y = noise(0, 500, 2)
    checked = Neighbors(1).fit(X, X[0] > 1.6).validate()
    (_, false_alarms), (missed, found) = confusion_matrix(checked.score.actual, checked.score.predicted)
    assert checked.rare == checked.detection(True) == (True, missed + found, found, false_alarms)
    assert Neighbors().fit(X, y).validate().rare is None
    with pytest.raises(InputError, match="has no class"):
        checked.detection("maybe")


def test_few_rows_or_groups_give_no_range():
    X, _ = noise(0, 100)
    assert Neighbors().fit(X[:15], X[0][:15]).validate().no_range == "few rows"
    assert Neighbors().fit(X, X[0]).validate(groups=np.arange(100) % 4).no_range == "few groups"
