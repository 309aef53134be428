"""Test error of `Neighbors.tuned` beside CatBoost at its defaults, and of pruned trees beside scikit-learn's.

python -m benchmarks.accuracy [neighbors] [large] [tree]
"""

import sys
import time
import warnings
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from benchmarks.real_tables import DEVELOPMENT, HELD_BACK, load
from benchmarks.tables import mixed
from engine.compute import THREADS
from likewise import DecisionTree, Neighbors

FOLDS = KFold(3, shuffle=True, random_state=0)
TREE_FOLDS = KFold(5, shuffle=True, random_state=0)
TREE_GRID = {"max_depth": [2, 3, 4, 6, 8, 12, None], "min_samples_leaf": [1, 2, 5, 10, 20, 50]}
RARE = 0.1
LARGE_ROWS = 100_000
TABLES = {"Development": DEVELOPMENT, "Held back": HELD_BACK}


class Run(NamedTuple):
    answers: pd.Series | pd.DataFrame  # Estimates, or a column of chances for each class.
    seconds: float  # Of processor time on all threads, to learn.


def is_number(y: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(y) and y.nunique() > 2


def run(learn, X: pd.DataFrame, y: pd.Series, new: pd.DataFrame) -> Run:
    start = time.process_time()
    model = learn(X, y)
    seconds = time.process_time() - start
    if is_number(y):
        return Run(pd.Series(model.predict(new), new.index), seconds)
    return Run(pd.DataFrame(model.predict_proba(new), new.index, model.classes_), seconds)


def ours(X: pd.DataFrame, y: pd.Series, new: pd.DataFrame) -> Run:
    return run(Neighbors.tuned, X, y, new)


def catboost(X: pd.DataFrame, y: pd.Series, new: pd.DataFrame) -> Run:
    from catboost import CatBoostClassifier, CatBoostRegressor

    categories = [name for name in X if not pd.api.types.is_numeric_dtype(X[name])]

    def with_text(table: pd.DataFrame) -> pd.DataFrame:
        return table.assign(**{name: table[name].astype(object).fillna("").astype(str) for name in categories})

    kind = CatBoostRegressor if is_number(y) else CatBoostClassifier
    model = kind(cat_features=categories, thread_count=THREADS, verbose=0, allow_writing_files=False)
    return run(model.fit, with_text(X), y.astype(object).infer_objects(), with_text(new))


def measures(runs: list[Run], y: pd.Series) -> pd.Series:
    answers = pd.concat([each.answers for each in runs])
    y = y.loc[answers.index]
    found = {"seconds": np.mean([each.seconds for each in runs]), "brier": np.nan, "auc": np.nan}
    if is_number(y):
        return pd.Series(found | {"error": (answers - y).abs().mean()})
    shares = y.value_counts(normalize=True)
    chances = answers.reindex(columns=list(shares.index)).fillna(0).to_numpy()
    happened = y.to_numpy()[:, None] == shares.index.to_numpy()
    found["error"] = 1 - happened[np.arange(len(y)), chances.argmax(axis=1)].mean()
    found["brier"] = ((chances - happened) ** 2).sum(axis=1).mean()
    if len(shares) == 2 and shares.iloc[1] < RARE:
        found["auc"] = roc_auc_score(happened[:, 1], chances[:, 1])
    return pd.Series(found)


def beside_catboost(name: str, X: pd.DataFrame, y: pd.Series, splits: list) -> pd.Series:
    """Ours over CatBoost's, or for the area under the ROC curve, ours less theirs. Prints the table's row."""
    own, peer = (
        measures([method(X.iloc[train], y.iloc[train], X.iloc[test]) for train, test in splits], y)
        for method in (ours, catboost)
    )
    ratios = own / peer
    ratios["auc"] = own["auc"] - peer["auc"]
    cells = [f"{len(X):,} x {X.shape[1]}", f"{own['error']:.4g}", f"{peer['error']:.4g}"]
    cells += ["" if np.isnan(each) else f"{each:.3f}" for each in ratios[["error", "brier", "auc"]]]
    print(f"| {name} | {' | '.join(cells)} | {own['seconds']:.2f} | {peer['seconds']:.2f} |", flush=True)
    return pd.Series({**ratios, "is_number": is_number(y)}, name=name)


def print_heading(title: str) -> None:
    print(f"\n| {title} | Size | Error | CatBoost's | Ratio | Brier ratio | AUC gain | Seconds | CatBoost's |")
    print("|---" * 9 + "|")


def geometric_mean(ratios: pd.Series) -> float:
    return float(np.exp(np.log(ratios.astype(float)).mean()))


def summary(results: pd.DataFrame) -> dict[str, str]:
    numbers = results["is_number"].astype(bool)
    errors = results["error"].astype(float)
    return {
        "Tables: numbers, classes, rare": f"{numbers.sum()}, {(~numbers).sum()}, {results['auc'].count()}",
        "Mean absolute error, numbers": f"{geometric_mean(errors[numbers]):.3f}",
        "Share wrong, classes": f"{geometric_mean(errors[~numbers]):.3f}",
        "Brier score": f"{geometric_mean(results['brier']):.3f}",
        "The worst table's error": f"{errors.max():.3f} ({errors.idxmax()})",
        "Area under the ROC curve, rare outcomes: mean gain": f"{results['auc'].mean():+.3f}",
        "Time to learn": f"{geometric_mean(results['seconds']):.2f}",
    }


def warm_up() -> None:
    """So that compiling is not timed."""
    table = mixed(300)
    for target in ("outcome", "x0"):
        Neighbors.tuned(table.drop(columns=target), table[target])


def neighbors() -> None:
    warm_up()
    results = {}
    for title, tables in TABLES.items():
        print_heading(title)
        rows = [beside_catboost(name, X, y, list(FOLDS.split(X))) for name, X, y in load(tables)]
        results[title] = pd.DataFrame(rows)
    results["All"] = pd.concat(results.values())
    summaries = pd.DataFrame({title: summary(each) for title, each in results.items()})
    print(f"\n| Ours over CatBoost's | {' | '.join(summaries)} |\n|---|---|---|---|")
    for measure, figures in summaries.iterrows():
        print(f"| {measure} | {' | '.join(figures)} |")


def large() -> None:
    warm_up()
    table = mixed(LARGE_ROWS + 20_000)
    split = [(np.arange(LARGE_ROWS), np.arange(LARGE_ROWS, len(table)))]
    print_heading(f"Learned from {LARGE_ROWS:,} rows")
    rows = [beside_catboost(name, table.drop(columns=name), table[name], split) for name in ("outcome", "x0")]
    print(f"\nTime to learn, {LARGE_ROWS:,} rows: {geometric_mean(pd.DataFrame(rows)['seconds']):.2f} of CatBoost's")


def searched_tree(X: pd.DataFrame, y: pd.Series, new: pd.DataFrame) -> np.ndarray:
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    prepare = make_column_transformer((SimpleImputer(), list(X.select_dtypes("number"))), remainder=encoder)
    model = DecisionTreeRegressor(random_state=0) if is_number(y) else DecisionTreeClassifier(random_state=0)
    scoring = "neg_mean_absolute_error" if is_number(y) else "accuracy"
    search = GridSearchCV(model, TREE_GRID, scoring=scoring, cv=TREE_FOLDS)
    return search.fit(prepare.fit_transform(X), np.asarray(y)).predict(prepare.transform(new))


def pruned_tree(X: pd.DataFrame, y: pd.Series, new: pd.DataFrame) -> np.ndarray:
    return DecisionTree(prune=True).fit(X, y).predict(new)


def tree_error(predict, X: pd.DataFrame, y: pd.Series) -> float:
    losses = []
    for train, test in TREE_FOLDS.split(X):
        predicted, actual = predict(X.iloc[train], y.iloc[train], X.iloc[test]), np.asarray(y.iloc[test])
        losses.append(np.abs(predicted - actual) if is_number(y) else predicted != actual)
    return float(np.concatenate(losses).mean())


def tree() -> None:
    for title, tables in TABLES.items():
        print(f"\n| {title} | Rows | Pruned tree | scikit-learn | Ratio |\n|---|---|---|---|---|")
        ratios = []
        for name, X, y in load(tables):
            own, peer = (tree_error(predict, X, y) for predict in (pruned_tree, searched_tree))
            ratios.append(own / peer)
            print(f"| {name} | {len(X)} | {own:.4g} | {peer:.4g} | {ratios[-1]:.3f} |", flush=True)
        print(f"| Geometric mean | | | | {geometric_mean(pd.Series(ratios)):.3f} |")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    parts = {part.__name__: part for part in (neighbors, large, tree)}
    for name in sys.argv[1:] or parts:
        parts[name]()
