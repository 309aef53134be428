"""Steps on a log of a million purchases by 100,000 customers, beside the same sums in plain pandas.

python -m benchmarks.steps [rows]
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from engine.files import Limits
from likewise import RFM, BringIn, Compute, KeepNear, KeepRange, KeepText, Pivot, Summarise
from likewise.analysis import Step, Upload, open_upload, steps

RUNS = 3


def purchase_log(rows: int, seed: int = 0) -> bytes:
    """Three rows to an order. One row in fifty is a return, and one order in twenty has no customer."""
    random = np.random.default_rng(seed)
    orders = random.integers(rows // 3, size=rows)
    customers = pd.Series(random.integers(rows // 10, size=rows // 3)).map("C{:06d}".format)
    moments = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(730 * 24 * 60, size=rows // 3), "min")
    log = {
        "order": orders,
        "customer": customers.mask(random.random(rows // 3) < 0.05).to_numpy()[orders],
        "date": moments[orders],
        "item": np.array([f"item {number}" for number in range(40)])[random.integers(40, size=rows)],
        "quantity": random.integers(1, 6, rows) * np.where(random.random(rows) < 0.02, -1, 1),
        "price": random.lognormal(2, 1, rows).round(2),
        "lat": random.uniform(50, 55, rows).round(4),
        "lon": random.uniform(-4, 1, rows).round(4),
    }
    return pd.DataFrame(log).to_csv(index=False).encode()


def rfm_by_pandas(log: pd.DataFrame) -> pd.DataFrame:
    bought = log[log["quantity"] > 0].groupby("customer", observed=True)
    amounts = (log["quantity"] * log["price"]).groupby(log["customer"], observed=True).sum()
    recency = (log["date"].max().normalize() - bought["date"].max().dt.normalize()).dt.days
    return pd.DataFrame({"recency": recency, "frequency": bought["order"].nunique(), "amount": amounts[recency.index]})


def best_time(work: Callable[[], Any]) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(once() for _ in range(RUNS))


def main(rows: int) -> None:
    analysis = open_upload(Upload("log.csv", purchase_log(rows)), Limits())
    log = analysis.frame

    def add_and_undo(step: Step) -> None:
        steps.add_step(analysis, step, Limits())
        analysis.history.undo(analysis)

    rfm = RFM("customer", "date", "price", "order", "quantity")
    np.testing.assert_allclose(rfm.apply(log).iloc[:, 1:], rfm_by_pandas(log), atol=1e-6)
    of_dates = [(how, "date") for how in ("first", "last", "days_since")]
    measures = ["rows", ("sum", "price"), ("mean", "price"), *of_dates, ("distinct", "item"), ("commonest", "item")]
    customers = pd.DataFrame({"customer": log["customer"].cat.categories}).assign(age=lambda table: table.index % 80)
    timed: dict[str, Step] = {
        "Recency, frequency and amount": rfm,
        "Summarise, with eight measures": Summarise(("customer",), tuple(measures)),
        "Pivot to 40 items": Pivot("customer", "item", "price"),
        "Keep a range of dates": KeepRange("date", "2025-01-01"),
        "Keep by text": KeepText("item", "1"),
        "Keep within 50 km": KeepNear("lat", "lon", (53.8, -1.55), 50),
        "Compute a column": Compute("total", "round(quantity * price * 1.2, 2)"),
        "Bring in a column": BringIn(customers, "customer"),
    }
    print(f"| Step, on {rows:,} rows | In Python, s | In an analysis, s |\n|---|---|---|")
    for title, step in timed.items():
        alone = best_time(partial(step.apply, log))
        print(f"| {title} | {alone:.2f} | {best_time(partial(add_and_undo, step)):.2f} |", flush=True)
    print(f"\nRecency, frequency and amount in plain pandas: {best_time(partial(rfm_by_pandas, log)):.2f} s")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
