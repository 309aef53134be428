"""Seeded tables of any size, in the usual shape and in awkward ones."""

import numpy as np
import pandas as pd


def mixed(rows: int, numbers: int = 8, categories: int = 4, levels: int = 6, seed: int = 0) -> pd.DataFrame:
    """Correlated numbers in loose groups, independent categories, and a noisy yes or no."""
    layout, random = np.random.default_rng(99), np.random.default_rng(seed)
    centres = layout.normal(size=(5, numbers))
    values = centres[random.integers(5, size=rows)] + random.normal(size=(rows, numbers))
    table = pd.DataFrame((values * 10 + 50).round(2)).add_prefix("x")
    names = [f"v{level}" for level in range(levels)]
    for at in range(categories):
        table[f"c{at}"] = pd.Categorical.from_codes(random.integers(levels, size=rows), names)
    score = values[:, 0] * values[:, 1] + values[:, 2] + (table["c0"].cat.codes % 2) + random.normal(size=rows)
    return table.assign(outcome=pd.Categorical.from_codes((score > np.median(score)).astype(int), ["no", "yes"]))


def awkward(shape: str, rows: int) -> pd.DataFrame:
    if shape == "wide":
        return mixed(rows // 10, numbers=480, categories=19)
    if shape == "categories":
        return mixed(rows, levels=3000)
    if shape == "duplicates":
        return mixed(40).sample(rows, replace=True, random_state=0)
    table = mixed(rows)
    return table.mask(np.random.default_rng(0).random(table.shape) < [0.4] * 12 + [0])
