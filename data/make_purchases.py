"""Write the synthetic log of purchases: python data/make_purchases.py"""

from pathlib import Path

import numpy as np
import pandas as pd

FIRST_DAY = pd.Timestamp("2025-01-01")
PRICES = {"Coffee": 8.5, "Tea": 4.2, "Chocolate": 3.1, "Biscuits": 2.4, "Mug": 11.0, "Grinder": 34.0}
# Each habit: its share of customers, orders in a year, most of one item in an order, and the last day on which it buys.
HABITS = [(0.15, 14, 6, 364), (0.35, 4, 2, 364), (0.2, 8, 4, 150), (0.3, 0.4, 1, 300)]
RETURNED = 0.03
WITHOUT_A_CARD = 0.04


def make_purchases(customers: int = 300, seed: int = 11) -> pd.DataFrame:
    """A row for each item in an order. A return has a negative amount, and some orders have no customer."""
    random = np.random.default_rng(seed)
    orders = []
    for number in range(1, customers + 1):
        _, yearly, most, last_day = HABITS[random.choice(len(HABITS), p=[habit[0] for habit in HABITS])]
        for day in random.integers(0, last_day + 1, 1 + random.poisson(yearly * last_day / 365)):
            customer = None if random.random() < WITHOUT_A_CARD else f"C{number:03d}"
            items = random.choice(list(PRICES), random.integers(1, 3), replace=False)
            lines = [(item, random.integers(1, most + 1)) for item in items]
            orders.append((day, customer, lines))
            if random.random() < RETURNED:
                orders.append((min(day + 7, 364), customer, [(lines[0][0], -1)]))
    rows = [
        (f"R{number:04d}", FIRST_DAY + pd.Timedelta(days=day), customer, item, count, round(count * PRICES[item], 2))
        for number, (day, customer, lines) in enumerate(sorted(orders, key=lambda order: order[0]), 1)
        for item, count in lines
    ]
    return pd.DataFrame(rows, columns=["receipt", "date", "customer", "item", "quantity", "amount"])


if __name__ == "__main__":
    make_purchases().to_csv(Path(__file__).with_name("purchases.csv"), index=False)
