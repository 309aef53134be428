"""Odd rows beside scikit-learn's isolation forest and local outlier factor, on errors planted in real tables.

Each figure is an average precision: 1 if every spoiled row is listed before every sound one, and 0.02 by chance.
The tables have odd rows of their own, and some errors leave a row plausible, so no method can reach 1.
"""

import argparse
import time
import warnings

import numpy as np
import pandas as pd
from sklearn.ensemble import IsolationForest
from sklearn.metrics import average_precision_score
from sklearn.neighbors import LocalOutlierFactor

from benchmarks.real_tables import DEVELOPMENT, HELD_BACK, load
from benchmarks.tables import mixed
from likewise import Neighbors

SPOILED_SHARE = 0.02
MOST_ROWS = 1000
MOST_COLUMNS = 30


def quantities(table):
    return [name for name in table.select_dtypes("number") if table[name].nunique() > 10]


def slipped_decimal(table, row, random):
    name = random.choice(quantities(table))
    return {name: table.at[row, name] * random.choice([0.1, 10])}


def swapped_columns(table, row, random):
    one, other = random.choice(quantities(table), 2, replace=False)
    return {one: table.at[row, other], other: table.at[row, one]}


def far_value(table, row, random):
    """Four to six standard deviations from the mean."""
    name = random.choice(quantities(table))
    return {name: table[name].mean() + random.choice([-1, 1]) * random.uniform(4, 6) * table[name].std()}


def other_end(table, row, random):
    """A value that is usual in its column, but from the far side of it."""
    name = random.choice(quantities(table))
    is_high = table.at[row, name] > table[name].median()
    return {name: table[name].quantile(0.05 if is_high else 0.95)}


def wrong_category(table, row, random):
    name = random.choice([name for name in table if 1 < table[name].nunique() <= 10])
    others = table[name][table[name] != table.at[row, name]].dropna()
    return {name: others.iloc[random.integers(len(others))]}


def mixed_rows(table, row, random):
    """Each cell from another row, as after sorting some columns and not the rest."""
    return {name: table[name].iloc[random.integers(len(table))] for name in table}


ERRORS = [slipped_decimal, swapped_columns, far_value, other_end, wrong_category, mixed_rows]


def can_take(table, error):
    if error is wrong_category:
        return table.nunique().between(2, 10).any()
    return len(quantities(table)) >= 2


def spoil(table, error, seed):
    """The table with this error in some rows, and which those are."""
    random = np.random.default_rng(seed)
    spoiled = table.copy()
    is_spoiled = np.zeros(len(table), bool)
    for row in random.permutation(len(table)):
        cells = error(table, row, random)
        if any(pd.notna(cell) and cell != table.at[row, name] for name, cell in cells.items()):
            for name, cell in cells.items():
                spoiled.at[row, name] = cell
            is_spoiled[row] = True
        if is_spoiled.sum() >= max(5, SPOILED_SHARE * len(table)):
            break
    return spoiled, is_spoiled


def for_scikit_learn(table, encode_category):
    """Standardised numbers with the median for a blank, beside the categories as each method does best with them."""
    numbers = table.select_dtypes("number")
    numbers = numbers.fillna(numbers.median())
    scaled = ((numbers - numbers.mean()) / numbers.std()).fillna(0)
    levels = [encode_category(table[name]) for name in table if name not in numbers]
    return pd.concat([scaled, *levels], axis=1).to_numpy(float)


def likewise(table):
    return Neighbors().fit(table).outliers()["oddness"].sort_index()


def isolation_forest(table):
    points = for_scikit_learn(table, lambda cells: cells.astype("category").cat.codes)
    return -IsolationForest(random_state=0).fit(points).score_samples(points)


def local_outlier_factor(table):
    return -LocalOutlierFactor().fit(for_scikit_learn(table, pd.get_dummies)).negative_outlier_factor_


METHODS = {"Likewise": likewise, "Isolation forest": isolation_forest, "Local outlier factor": local_outlier_factor}


def trials(tables):
    for name, features, target in load(tables):
        table = pd.concat([target, features], axis=1).iloc[:MOST_ROWS, :MOST_COLUMNS].reset_index(drop=True)
        table = table.astype(dict.fromkeys(table.select_dtypes("number"), float))
        for seed, error in enumerate(ERRORS):
            if can_take(table, error):
                yield name, error.__name__.replace("_", " "), *spoil(table, error, seed)


def accuracy(tables):
    scores = {
        (name, error): {title: average_precision_score(truth, method(table)) for title, method in METHODS.items()}
        for name, error, table, truth in trials(tables)
    }
    scores = pd.DataFrame(scores).T.rename_axis(["table", "error"])
    by_table = scores.groupby("table").mean()
    print(by_table.round(2), scores.groupby("error").mean().round(2), scores.mean().round(3), sep="\n\n")
    wins = (by_table["Likewise"] >= by_table.max(axis=1)).sum()
    print(f"\nLikewise is at least as good as the better of the two on {wins} of {len(by_table)} tables.\n")


def speed(rows):
    table = mixed(rows)
    start = time.perf_counter()
    likewise(table)
    print(f"{rows:,} rows of {table.shape[1]} columns: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--development", action="store_true", help="the tables that the method was tuned on")
    parser.add_argument("--large", action="store_true", help="also time a million rows")
    options = parser.parse_args()
    warnings.filterwarnings("ignore", "Duplicate values")  # From the local outlier factor, on tables with copies.
    accuracy(DEVELOPMENT if options.development else HELD_BACK)
    for rows in (10_000, 100_000, *([1_000_000] if options.large else [])):
        speed(rows)
