"""Test error of `Neighbors.tuned` and of pruned trees against grid-searched scikit-learn.

python -m benchmarks.accuracy [neighbors] [tree]
"""

import sys
import warnings

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from benchmarks.real_tables import DEVELOPMENT, HELD_BACK, load
from likewise import DecisionTree, Neighbors

FOLDS = KFold(5, shuffle=True, random_state=0)
OURS = {"neighbors": Neighbors.tuned, "tree": lambda X, y: DecisionTree(prune=True).fit(X, y)}
PEERS = {
    "neighbors": (
        (KNeighborsClassifier(), KNeighborsRegressor()),
        {"n_neighbors": [1, 3, 5, 7, 11, 15, 21, 31, 51], "weights": ["uniform", "distance"]},
    ),
    "tree": (
        (DecisionTreeClassifier(random_state=0), DecisionTreeRegressor(random_state=0)),
        {"max_depth": [2, 3, 4, 6, 8, 12, None], "min_samples_leaf": [1, 2, 5, 10, 20, 50]},
    ),
}


def is_number(y: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(y) and y.nunique() > 2


def peer_predictions(method: str, X: pd.DataFrame, y: pd.Series, new: pd.DataFrame) -> np.ndarray:
    numbers = list(X.select_dtypes("number"))
    prepare = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), numbers),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    models, grid = PEERS[method]
    scoring = "neg_mean_absolute_error" if is_number(y) else "accuracy"
    search = GridSearchCV(models[is_number(y)], grid, scoring=scoring, cv=FOLDS)
    return search.fit(prepare.fit_transform(X), np.asarray(y)).predict(prepare.transform(new))


def test_error(predict, X: pd.DataFrame, y: pd.Series) -> float:
    losses = []
    for train, test in FOLDS.split(X):
        predicted, actual = predict(X.iloc[train], y.iloc[train], X.iloc[test]), np.asarray(y.iloc[test])
        losses.append(np.abs(predicted - actual) if is_number(y) else predicted != actual)
    return float(np.concatenate(losses).mean())


def compare(method: str, title: str, tables: list) -> None:
    print(f"\n{method}, {title}\n\n| Table | Rows | Likewise | scikit-learn | Ratio |\n|---|---|---|---|---|")
    ratios = []
    for name, X, y in load(tables):
        ours = test_error(lambda X, y, new: OURS[method](X, y).predict(new), X, y)
        theirs = test_error(lambda X, y, new: peer_predictions(method, X, y, new), X, y)
        ratios.append(ours / theirs)
        print(f"| {name} | {len(X)} | {ours:.4g} | {theirs:.4g} | {ratios[-1]:.3f} |", flush=True)
    print(f"| Geometric mean | | | | {np.exp(np.log(ratios).mean()):.3f} |")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for method in sys.argv[1:] or OURS:
        compare(method, "development tables", DEVELOPMENT)
        compare(method, "held-back tables", HELD_BACK)
