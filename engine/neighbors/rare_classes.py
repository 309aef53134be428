"""Naming a rare class that is seldom the likeliest, so that learning does not give up on it."""

import numpy as np

from engine.columns import Target
from engine.compute import Bools, Floats

OFF = 1.0
# The bar is never under so many times the rare classes' share of the table, unless it is still this high.
_LEAST_LIFT = 3
_HIGH_ENOUGH = 0.3


def name_classes(target: Target, chances: Floats, rare_from: float) -> Floats:
    """From chances [..., class]: the likeliest rare class if it reaches `rare_from`, and otherwise the likeliest."""
    rare_chances = chances * target.is_rare
    reaches = (rare_chances.max(axis=-1) >= rare_from) & target.is_rare.any()
    named = np.where(reaches, rare_chances.argmax(axis=-1), chances.argmax(axis=-1))
    return np.where(np.isnan(chances[..., 0]), np.nan, named)


def choose_rare_from(target: Target, chances: Floats, actual: Floats, before: Floats) -> float:
    """The bar at which held-out chances find as many rare cases as the answers `before` did, or as near as can be.

    It is lowered only if they would find under half as many, and never so far that more answers are wrong than before.
    """
    is_rare: Bools = target.is_rare[actual.astype(np.int64)]
    likeliest = name_classes(target, chances, OFF)
    wanted, found = ((is_rare & (answers == actual)).sum() for answers in (before, likeliest))
    if 2 * found >= wanted:
        return OFF
    bars = np.floor(1000 * (chances * target.is_rare).max(axis=1)) / 1000
    rare_share = target.class_counts[target.is_rare].sum() / target.class_counts.sum()
    lowest = min(_LEAST_LIFT * rare_share, _HIGH_ENOUGH)
    chosen = OFF
    for bar in np.unique(bars[bars >= lowest])[::-1].tolist():
        answers = name_classes(target, chances, bar)
        if (answers != actual).sum() > (before != actual).sum():
            break
        chosen = bar
        if (is_rare & (answers == actual)).sum() >= wanted:
            break
    return chosen
