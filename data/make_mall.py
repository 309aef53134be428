"""Write the synthetic shopping mall table: python data/make_mall.py"""

from pathlib import Path

import numpy as np
import pandas as pd

COMMON = {"Supermarket": 9.0, "Food court": 7.0}
# Each taste: its three tenants, its share of customers, mean age, and share of women.
TASTES = [
    (("Toy shop", "Kids' wear", "Pharmacy"), 0.32, 37, 0.65),
    (("Fashion", "Cosmetics", "Shoes"), 0.28, 28, 0.75),
    (("Electronics", "Games", "Cinema"), 0.22, 25, 0.3),
    (("Books", "Garden centre", "Tea room"), 0.18, 58, 0.5),
]


def make_mall(customers: int = 600, seed: int = 7) -> tuple[pd.DataFrame, np.ndarray]:
    """Purchases by customer and tenant, and each customer's planted taste."""
    random = np.random.default_rng(seed)
    tenants, shares, ages, women = zip(*TASTES, strict=True)
    taste = random.choice(len(TASTES), customers, p=shares)
    appetite = random.lognormal(0.2, 0.6, customers)
    table = {
        "customer": [f"C{number:03d}" for number in range(1, customers + 1)],
        "age": np.clip(random.normal(np.array(ages)[taste], 7), 16, 85).round().astype(int),
        "gender": np.where(random.random(customers) < np.array(women)[taste], "female", "male"),
    }
    table |= {name: random.poisson(rate * appetite) for name, rate in COMMON.items()}
    for favoured, names in enumerate(tenants):
        for name in names:
            table[name] = random.poisson(np.where(taste == favoured, 3.5, 0.6) * appetite)
    return pd.DataFrame(table), taste


if __name__ == "__main__":
    make_mall()[0].to_csv(Path(__file__).with_name("mall.csv"), index=False)
