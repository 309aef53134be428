"""The three models as scikit-learn estimators, judged by scikit-learn's own functions."""

import inspect
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn import cluster, metrics
from sklearn.base import clone, is_classifier, is_clusterer, is_regressor
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted

from likewise import DecisionTree, InputError, KMeans, Neighbors
from tests.conftest import ROOT, example

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(90, 3)) * [1, 10, 100]
AMOUNT = X[:, 0] + X[:, 1] / 10 + RANDOM.normal(size=90)
OUTCOME = (AMOUNT > 0).astype(int)
MODELS = [
    Neighbors(3, {0: 2.0}, directions={}, vote="inverse"),
    Neighbors(weights=pd.Series({0: 2.0, 1: 0.5}), adjust="amount"),
    KMeans(2, init=X[:2], log=False),
    DecisionTree("c45", force={(): 1}, max_depth=2),
]


def plain_neighbors(**settings):
    return Neighbors(metric="euclidean", scale="none", **settings)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_a_clone_and_a_pickle_give_the_same_answers(model):
    fitted = clone(model).fit(X, AMOUNT)
    check_is_fitted(fitted)
    with pytest.raises(NotFittedError):
        check_is_fitted(clone(fitted))
    assert list(fitted.get_params()) == list(inspect.signature(type(model)).parameters)
    expected = fitted.predict(X)
    for other in (clone(fitted).fit(X, AMOUNT), pickle.loads(pickle.dumps(fitted))):
        assert repr(other) == repr(model)
        assert (other.predict(X) == expected).all()


def test_a_learned_model_is_pickled_with_what_it_learned():
    model = Neighbors.tuned(X, OUTCOME)
    copy = pickle.loads(pickle.dumps(model))
    assert (copy.predict_proba(X) == model.predict_proba(X)).all()
    assert clone(model).settings == model.settings


@pytest.mark.parametrize("model", [Neighbors, KMeans, DecisionTree])
def test_text_and_places_are_cloned_and_pickled(model):
    desk = example("help_desk")[:60]
    features = desk[["message", "latitude", "longitude"]]
    declared = model(kinds={"message": "text"}, places={"at": ("latitude", "longitude")})
    fitted = clone(declared).fit(features[:50], desk["fix"][:50])
    assert fitted.get_params() == declared.get_params()
    assert (pickle.loads(pickle.dumps(fitted)).predict(features) == fitted.predict(features)).all()


def test_the_parameters_are_those_in_use():
    assert repr(KMeans()) == "KMeans()"
    assert repr(Neighbors(3).fit(X).with_settings(vote="inverse")) == "Neighbors(k=3, vote='inverse')"
    assert repr(DecisionTree().fit(X, OUTCOME).with_leaves(4)) == "DecisionTree(max_leaves=4)"
    assert DecisionTree().set_params(algorithm="id3").criterion == "entropy"


@pytest.mark.parametrize("change", [{"k": 0}, {"n_neighbors": 2}])
def test_a_bad_setting_leaves_the_model_as_it_was(change):
    model = Neighbors(3).fit(X, OUTCOME)
    with pytest.raises(InputError):
        model.set_params(**change)
    assert model.k == 3 and len(model.predict(X)) == len(X)


@pytest.mark.parametrize("model", [Neighbors, DecisionTree])
def test_the_target_makes_a_classifier_or_a_regressor(model):
    assert is_classifier(model().fit(X, OUTCOME)) and is_regressor(model(task="regression"))
    regressor = model().fit(X, AMOUNT)
    assert is_regressor(regressor) and not hasattr(regressor, "classes_")


@pytest.mark.parametrize(
    ("peer", "y", "scoring"),
    [
        (KNeighborsClassifier, OUTCOME, None),
        (KNeighborsClassifier, OUTCOME, "roc_auc"),
        (KNeighborsClassifier, OUTCOME == 1, "f1"),
        (KNeighborsClassifier, np.where(OUTCOME, "yes", "no"), "neg_log_loss"),
        (KNeighborsRegressor, AMOUNT, None),
        (KNeighborsRegressor, AMOUNT, "neg_mean_absolute_error"),
    ],
)
def test_cross_validation_of_a_pipeline_agrees_with_scikit_learns_own_model(peer, y, scoring):
    ours, theirs = (
        cross_val_score(make_pipeline(StandardScaler(), model), X, y, cv=3, scoring=scoring, error_score="raise")
        for model in (plain_neighbors(), peer())
    )
    assert ours == pytest.approx(theirs)


def test_a_search_over_a_mixed_table_sorted_by_class():
    penguins = example("penguins")
    features = penguins.drop(columns="species")
    search = GridSearchCV(DecisionTree(), {"max_depth": [1, 4]}, cv=3).fit(features, penguins["species"])
    assert search.best_params_ == {"max_depth": 4} and search.best_score_ > 0.9
    assert list(search.classes_) == ["Adelie", "Chinstrap", "Gentoo"]


def test_a_score_is_a_number_that_keeps_its_errors():
    tree = DecisionTree(max_depth=2).fit(X, AMOUNT)
    score = pickle.loads(pickle.dumps(tree.score(X, AMOUNT)))
    assert score == pytest.approx(metrics.r2_score(AMOUNT, tree.predict(X)))
    assert score.error == pytest.approx(metrics.mean_absolute_error(AMOUNT, tree.predict(X)))


def test_kmeans_agrees_with_scikit_learns_from_the_same_start():
    ours = KMeans(3, scale="none", init=X[:3])
    theirs = cluster.KMeans(3, init=X[:3], n_init=1, tol=0)
    assert is_clusterer(ours)
    assert cross_val_score(ours, X, cv=KFold(3)) == pytest.approx(cross_val_score(theirs, X, cv=KFold(3)))
    assert metrics.adjusted_rand_score(make_pipeline(ours).fit_predict(X), theirs.fit_predict(X)) == 1
    assert make_pipeline(KMeans(8), Neighbors(1)).fit(X, OUTCOME).score(X, OUTCOME) == 1


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_the_score_of_the_stored_rows_is_minus_the_inertia(metric):
    model = KMeans(metric=metric).fit(X)
    assert model.score(X) == pytest.approx(-model.inertia_)


def test_likewise_loads_without_scikit_learn():
    check = "import sys, likewise; repr(likewise.Neighbors().set_params(k=2)); sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], cwd=ROOT).returncode == 0
