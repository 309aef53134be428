"""The error that each method claims, beside its error on fresh rows, and how many of those its ranges hold.

python -m benchmarks.honesty [made-up] [real] [groups]
"""

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from benchmarks.real_tables import HELD_BACK, load
from engine.validation import later_is_worse, suggest_groups, suggest_time_order
from engine.validation.intervals import margin
from likewise import DecisionTree, KMeans, Neighbors

REPEATS = 12
REAL_TABLES = ("ggplot2:diamonds", "Ecdat:Computers", "ISLR:College", "modeldata:Sacramento", "AER:HMDA")
STORED_ROWS = 400
METHODS: dict[str, Callable[..., Any]] = {
    "kNN": lambda X, y, **keys: Neighbors().fit(X, y, **keys),
    "learned": Neighbors.tuned,
    "C4.5": lambda X, y, **keys: DecisionTree("c45").fit(X, y, **keys),
    "pruned CART": lambda X, y, **keys: DecisionTree(prune=True).fit(X, y, **keys),
}


class Trial(NamedTuple):
    """The target is the column `y`. A column `customer` is a label, and no feature."""

    stored: pd.DataFrame
    fresh: pd.DataFrame


def _noise(random: np.random.Generator, rows: int, columns: int, numeric: bool = False) -> pd.DataFrame:
    table = pd.DataFrame(random.normal(size=(rows, columns))).add_prefix("x")
    return table.assign(y=table["x0"] + random.normal(size=rows) if numeric else random.choice(["a", "b"], rows))


def copies(random: np.random.Generator) -> Trial:
    return Trial(pd.concat([_noise(random, 250, 6)] * 3), _noise(random, 2000, 6))


def customers(random: np.random.Generator, numeric: bool) -> Trial:
    stored = pd.concat([_noise(random, 250, 6, numeric)] * 3)
    stored.iloc[:, :6] += random.normal(0, 0.02, (750, 6))
    return Trial(stored.assign(customer=stored.index), _noise(random, 2000, 6, numeric))


def series(random: np.random.Generator, walks: bool) -> Trial:
    """The fresh rows are the next 15%, which is as far ahead as the check looks."""
    table = _noise(random, 920, 2, numeric=True).assign(day=pd.date_range("2020-01-01", periods=920))
    if walks:
        table["y"] = random.normal(size=920).cumsum()
    return Trial(table[:800], table[800:])


def selection(random: np.random.Generator) -> Trial:
    return Trial(_noise(random, 80, 12), _noise(random, 2000, 12))


def part_of(table: pd.DataFrame, random: np.random.Generator) -> Trial:
    shuffled = table.sample(frac=1, random_state=random)
    return Trial(shuffled[:STORED_ROWS], shuffled[STORED_ROWS:])


MADE_UP = {
    "noise, each row three times": copies,
    "noise, three rows a customer": partial(customers, numeric=False),
    "a number, three rows a customer": partial(customers, numeric=True),
    "a random walk": partial(series, walks=True),
    "a steady series": partial(series, walks=False),
    "80 x 12 noise": selection,
}


def real() -> Iterator[tuple[str, Callable[[np.random.Generator], Trial]]]:
    for name, X, y in load([each for each in HELD_BACK if each[0] in REAL_TABLES]):
        yield name, partial(part_of, X.assign(y=y))


def measure(fit: Callable[..., Any], trial: Trial) -> tuple[float, float, float]:
    """The claimed error, the fresh error, and the share in range. Rows are held out as the app would."""
    stored, fresh = trial
    group, date = suggest_groups(stored, "y"), suggest_time_order(stored, "y")
    X, y = stored.drop(columns=["y", "customer"], errors="ignore"), stored["y"]
    keys = {} if group is None else {"groups": stored[group]}
    model = fit(X, y, **keys)
    checked = model.validate()
    if date is not None:
        in_time = fit(X, y, order=stored[date], **keys)
        if later_is_worse(later := in_time.validate(), checked):
            model, checked = in_time, later
    predicted, actual = model.predict(fresh), fresh["y"].to_numpy()
    if checked.no_range == "classes":
        return checked.error, float((predicted != actual).mean()), np.nan
    low, high = checked.ranges(predicted)
    held = np.nan if checked.no_range else float(((low <= actual) & (actual <= high)).mean())
    return checked.error, float(np.abs(predicted - actual).mean()), held


def report(tables: Iterable[tuple[str, Callable[[np.random.Generator], Trial]]]) -> None:
    print(f"| Table | Method | Claimed | Fresh | Noise | Agree | In range | Ranges given |\n{'|---' * 8}|")
    for name, make in tables:
        trials = [make(np.random.default_rng(seed)) for seed in range(REPEATS)]
        for method, fit in METHODS.items():
            claimed, fresh, held = np.array([measure(fit, trial) for trial in trials]).T
            noise = margin(claimed - fresh)
            agree = "yes" if abs(claimed.mean() - fresh.mean()) <= noise else "no"
            given = held[~np.isnan(held)]
            in_range = f"{given.mean():.0%}" if len(given) else ""
            counted = f"{len(given)} of {REPEATS}" if trials[0].stored["y"].dtype.kind in "if" else ""
            cells = [name, method, f"{claimed.mean():.4g}", f"{fresh.mean():.4g}", f"{noise:.2g}", agree]
            print(f"| {' | '.join([*cells, in_range, counted])} |", flush=True)


def report_groups() -> None:
    shapes: dict[str, Callable[..., Any]] = {
        "independent log-normal columns": lambda own, shared: np.exp(own),
        "one correlated blob": lambda own, shared: own + 2 * shared,
        "one correlated, skewed blob": lambda own, shared: np.exp(0.6 * own + 0.8 * shared),
        "two planted groups": lambda own, shared: own + 3 * (shared > 0),
        "two planted groups, skewed": lambda own, shared: np.exp(0.4 * (own + 3 * (shared > 0))),
    }
    print("| 500 x 4 | Called real groups |\n|---|---|")
    for name, shape in shapes.items():
        randoms = map(np.random.default_rng, range(REPEATS))
        tables = (shape(random.normal(size=(500, 4)), random.normal(size=(500, 1))) for random in randoms)
        print(f"| {name} | {sum(KMeans().fit(X).sweep().has_groups for X in tables)} of {REPEATS} |", flush=True)


if __name__ == "__main__":
    parts = {"made-up": lambda: report(MADE_UP.items()), "real": lambda: report(real()), "groups": report_groups}
    for part in sys.argv[1:] or parts:
        parts[part]()
