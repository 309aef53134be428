"""What sets a group apart from the whole table, as data from which a name can be worded."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd

from engine.columns import Column, PlaceColumn, flattened, group_means, group_modes, level_counts
from engine.compute import Array, Floats, Ints
from engine.kmeans.axes import mean_place
from engine.kmeans.space import signed_log
from engine.ranking import top

_NOTABLE = 0.4  # Standard deviations from the whole, in one column.
_JUST_NOTABLE = 0.41
_NOTABLE_TOGETHER = 1.0  # The same, over many columns at once.
_USUAL_DISTANCE = 0.8  # From the mean, in standard deviations, for normally distributed values.
_MOST_OF_A_GROUP = 0.6
_NOTABLE_LIFT = 1.2
_NOTABLE_BASKET = 1.5
_MOST_LEVELS = 100
_TERMS_NAMED = 3
_SHARE_OF_FIRST = 0.2  # A term that far fewer members hold than hold the first is not named.
_WELL_NAMED = 0.5  # The shares of a group that hold each of its terms, added up.
_COMPASS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")


class Leaning(StrEnum):
    HIGH = "high"  # For a date, late.
    LOW = "low"
    VERY_HIGH = "very high"  # These four tell a group from another that would have the same name.
    VERY_LOW = "very low"
    HIGHER = "higher"
    LOWER = "lower"
    EXTREME = "extreme"  # Far out on both sides, so that the mean hides it.
    IS = "is"  # Most of the group have `value`.
    OFTEN = "often"  # Fewer have it, but far more than usual.
    SELDOM = "seldom"
    BLANK = "blank"
    HOLDS = "holds"  # `value` is the words or tags that set it apart.
    MIXED = "mixed"  # The same, where few members hold any of them, as in a group of all that fits no other.
    LIES = "lies"  # `value` is a point of the compass, from the middle of all the places, or "central".
    FAVOURS = "favours"  # The column is an item, and takes more of the basket than usual.
    LARGE_BASKETS = "large baskets"  # These two have no column.
    SMALL_BASKETS = "small baskets"


@dataclass(frozen=True)
class Trait:
    column: Hashable
    leaning: Leaning
    strength: float  # Standard deviations from the whole; for items and baskets, a lift.
    value: Any = None


def column_traits(
    column: Column, values: Floats, labels: Ints, sizes: Ints, terms: pd.DataFrame | None = None
) -> list[Trait]:
    """Each group's strongest trait in one column. For a text or tags, `terms` are its telling ones."""
    k = len(sizes)
    blanks = np.bincount(labels[np.isnan(values)], minlength=k)
    blank_strengths = _share_deviations(blanks[:, None], sizes)[:, 0]
    by_leaning = [[Trait(column.name, Leaning.BLANK, max(strength, 0.0)) for strength in blank_strengths.tolist()]]
    if blanks.sum() < len(values):
        if column.has_direction:
            by_leaning.append(list(_positions(column, values, labels, k)))
        if column.has_levels:
            by_leaning.append(list(_levels(column, values, labels, sizes)))
        if terms is not None:
            by_leaning.append(list(_terms(column, terms, sizes)))
        if isinstance(column, PlaceColumn):
            by_leaning.append(list(_bearings(column, values, labels, k)))
    return [max(own, key=lambda trait: trait.strength) for own in zip(*by_leaning, strict=True)]


def telling(traits: list[Trait]) -> list[Trait]:
    """Of one group's traits, those worth naming, strongest first."""
    strengths = np.array([trait.strength for trait in traits])
    least = _NOTABLE
    if not (strengths > least).any() and np.linalg.norm(strengths) > _NOTABLE_TOGETHER:
        least = 0  # It is a little apart in many columns, which is far apart in all.
    return [traits[at] for at in top(strengths) if strengths[at] > least]


def told_apart(by_group: list[list[Trait]], deviations: pd.DataFrame) -> list[list[Trait]]:
    """Of groups with the same traits in any order, all but one are marked by the number in which they differ most."""
    alike: dict[frozenset[tuple[Any, ...]], list[int]] = {}
    for group, traits in enumerate(by_group):
        alike.setdefault(frozenset((each.column, each.leaning, each.value) for each in traits), []).append(group)
    marked = list(by_group)
    for groups in alike.values():
        deviations_left = deviations
        while len(groups) > 1 and by_group[groups[0]]:
            own = deviations_left.iloc[groups]
            gaps = own.max() - own.min()
            if not (gaps > 0).any():
                break
            column = gaps.idxmax()
            farthest = groups[int(own[column].abs().argmax())]
            marked[farthest] = _marked(by_group[farthest], column, float(own[column].loc[farthest]))
            groups.remove(farthest)
            deviations_left = deviations_left.drop(columns=[column])  # So that no two get the same mark.
    return marked


def _marked(traits: list[Trait], column: Hashable, deviation: float) -> list[Trait]:
    stronger = {Leaning.HIGH: Leaning.VERY_HIGH, Leaning.LOW: Leaning.VERY_LOW}
    if any(each.column == column and each.leaning in stronger for each in traits):
        return [replace(each, leaning=stronger[each.leaning]) if each.column == column else each for each in traits]
    return [*traits, Trait(column, Leaning.HIGHER if deviation > 0 else Leaning.LOWER, abs(deviation))]


def basket_traits(lifts: "pd.Series[float]", overall: "pd.Series[float]") -> list[Trait]:
    """The items that one group favours, and then its size of basket if that is unusual."""
    if lifts.isna().all():
        return []
    basket = float((lifts * overall).sum() / overall.sum())
    # Big buyers buy more of everything, which is no taste of theirs.
    tastes = lifts.to_numpy() / (basket or 1)
    favourites = [at for at in top(tastes) if tastes[at] > _NOTABLE_LIFT]
    traits = [Trait(lifts.index[at], Leaning.FAVOURS, float(tastes[at])) for at in favourites]
    if basket > _NOTABLE_BASKET:
        traits.append(Trait(None, Leaning.LARGE_BASKETS, basket))
    elif basket < 1 / _NOTABLE_BASKET:
        traits.append(Trait(None, Leaning.SMALL_BASKETS, basket))
    return traits


def _positions(column: Column, values: Floats, labels: Ints, k: int) -> Iterator[Trait]:
    """Whether each group is high, low, or far out on both sides."""
    scores = _standardised(values)
    shifts, distances = np.nan_to_num([group_means(scores, labels, k), group_means(np.abs(scores), labels, k)])
    faint = np.abs(shifts) <= _NOTABLE
    if column.is_amount and faint.any():
        # A long tail swells the standard deviation and hides the low groups, which logarithms show.
        logged = np.nan_to_num(group_means(_standardised(signed_log(values)), labels, k))
        hidden = faint & (logged < shifts) & (shifts < 0)
        shifts = np.where(hidden, logged, shifts)
    for shift, distance in zip(shifts.tolist(), distances.tolist(), strict=True):
        if distance - _USUAL_DISTANCE > _NOTABLE and abs(shift) < distance / 2:
            yield Trait(column.name, Leaning.EXTREME, distance - _USUAL_DISTANCE)
        else:
            yield Trait(column.name, Leaning.HIGH if shift > 0 else Leaning.LOW, abs(shift))


def _levels(column: Column, codes: Floats, labels: Ints, sizes: Ints) -> Iterator[Trait]:
    """The value that most marks each group, by its presence or by its absence."""
    k = len(sizes)
    modes = group_modes(codes, labels, k)[0]
    levels = np.union1d(top(level_counts(codes), _MOST_LEVELS), modes[~np.isnan(modes)]).astype(np.int64)
    listed = np.isin(codes, levels)
    pairs = labels[listed] * len(levels) + np.searchsorted(levels, codes[listed])
    counts = np.bincount(pairs, minlength=k * len(levels)).reshape(k, -1)
    for own, deviations, size in zip(counts, _share_deviations(counts, sizes), sizes, strict=True):
        commonest, over, under = own.argmax(), deviations.argmax(), deviations.argmin()
        if own[commonest] >= _MOST_OF_A_GROUP * size and deviations[commonest] > _NOTABLE:
            leaning, at = Leaning.IS, commonest
        elif deviations[over] >= -deviations[under] - 1e-9:
            leaning, at = Leaning.OFTEN, over
        else:
            leaning, at = Leaning.SELDOM, under
        # Rows that are blank lack every value, and that is a trait of its own.
        strength = abs(float(deviations[at])) if own.any() else 0.0
        yield Trait(column.name, leaning, strength, column.levels[levels[at]])


def _terms(column: Column, terms: pd.DataFrame, sizes: Ints) -> Iterator[Trait]:
    for group, size in enumerate(sizes):
        own = terms[terms["group"] == group]
        if own.empty:
            yield Trait(column.name, Leaning.HOLDS, 0.0, ())
            continue
        named = own[own["share"] >= _SHARE_OF_FIRST * own["share"].iloc[0]][:_TERMS_NAMED]
        overall = (named["share"] * size + named["others"] * (sizes.sum() - size)) / sizes.sum()
        deviations = (named["share"] - overall) / np.sqrt(overall * (1 - overall))
        # A large group cannot lie far from a mean that it makes, and its words still say what it is about.
        strength = max(float(np.linalg.norm(deviations)), _JUST_NOTABLE)
        leaning = Leaning.HOLDS if named["share"].sum() >= _WELL_NAMED else Leaning.MIXED
        yield Trait(column.name, leaning, strength, tuple(named["term"]))


def _bearings(column: PlaceColumn, values: Floats, labels: Ints, k: int) -> Iterator[Trait]:
    offsets = flattened(column.vectors(values), *mean_place(column, values))
    deviation = np.sqrt(np.nanmean((offsets**2).sum(axis=0)))
    for east, north in zip(*(group_means(along, labels, k) for along in offsets), strict=True):
        if np.isnan(east) or column.extent == 0 or k == 1:
            yield Trait(column.name, Leaning.LIES, 0.0, "central")
        elif (strength := float(np.hypot(east, north) / deviation)) <= _NOTABLE:
            yield Trait(column.name, Leaning.LIES, _JUST_NOTABLE, "central")
        else:
            eighths = round(np.arctan2(east, north) / (2 * np.pi) * len(_COMPASS))
            yield Trait(column.name, Leaning.LIES, strength, _COMPASS[eighths % len(_COMPASS)])


def _share_deviations(counts: Array, sizes: Ints) -> Floats:
    """[group, value]: the share of the group that has each value less the table's, in standard deviations."""
    overall = counts.sum(axis=0) / sizes.sum()
    shares = np.where(sizes[:, None] > 0, counts / np.maximum(sizes, 1)[:, None], overall)
    deviation = np.sqrt(overall * (1 - overall))
    return np.asarray((shares - overall) / np.where(deviation > 0, deviation, np.inf))


def _standardised(values: Floats) -> Floats:
    """In standard deviations from the mean; 0 throughout a constant column."""
    blank = np.isnan(values)
    present = values[~blank] if blank.any() else values
    deviation = present.std() if present.min() < present.max() else 0
    return np.asarray((values - present.mean()) / (deviation or np.inf))
