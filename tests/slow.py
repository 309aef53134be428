"""The rules of each method, written the plain way, to check the kernels against."""

import math
import statistics
from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd


def close(a, b):
    return math.isclose(a, b, rel_tol=1e-9)


def is_unordered(column):
    return isinstance(column.dtype, pd.CategoricalDtype) and not column.cat.ordered


def plain_values(column):
    """Numbers, days, ranks or names, with None for a blank."""
    if column.dtype.kind == "M":
        column = (column - pd.Timestamp("1970-01-01")).dt.days
    elif isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered:
        column = column.cat.codes.where(column.notna())
    return [None if pd.isna(value) else value for value in column]


def column_differences(stored, asked, unordered, scale, missing):
    present = [value for value in stored if value is not None]
    if unordered:
        gaps, worst = [None if value is None else float(value != asked) for value in stored], 1
    else:
        size = math.inf
        if len(set(present)) > 1:
            sizes = {"range": max(present) - min(present), "max": max(map(abs, present)), "none": 1}
            size = statistics.pstdev(present) if scale == "standard" else sizes[scale]
        gaps = [None if value is None else abs(value - asked) / size for value in stored]
        worst = max((gap for gap in gaps if gap is not None), default=0)
    return [worst if gap is None and missing == "worst" else gap for gap in gaps]


def distances(table, case, weights, metric, scale, missing):
    """From the one row of `case` to every row of `table`."""
    power = 2 if metric == "euclidean" else 1
    totals, used = [0.0] * len(table), [0.0] * len(table)
    for name, column in table.items():
        [asked] = plain_values(case[name])
        if asked is not None:
            for row, gap in enumerate(
                column_differences(plain_values(column), asked, is_unordered(column), scale, missing)
            ):
                if gap is not None:
                    totals[row] += weights[name] * gap**power
                    used[row] += weights[name]
    if missing == "skip":
        totals = [
            total * sum(weights.values()) / part if part else math.inf for total, part in zip(totals, used, strict=True)
        ]
    return [total ** (1 / power) for total in totals]


def tie_groups(all_distances):
    groups = []
    for row in sorted(range(len(all_distances)), key=all_distances.__getitem__):
        if groups and close(all_distances[row], all_distances[groups[-1][0]]):
            groups[-1].append(row)
        else:
            groups.append([row])
    return [sorted(group) for group in groups]


def ranked(all_distances, k):
    """(rank, row) for the k nearest."""
    listed = []
    for group in tie_groups(all_distances):
        listed += [(len(listed) + 1, row) for row in group]
    return listed[:k]


def answer(all_distances, answers, k, by_similarity=False):
    groups = []
    for group in tie_groups(all_distances):
        if sum(map(len, groups)) < k:
            groups.append(group)
    weight = [max(1 / (1 + each), 1e-200) if by_similarity else 1 for each in all_distances]
    if not isinstance(answers[0], str):
        voters = [row for group in groups for row in group]
        return sum(weight[row] * answers[row] for row in voters) / sum(weight[row] for row in voters)
    while groups:
        votes, sums = Counter(), Counter()
        for row in (row for group in groups for row in group):
            votes[answers[row]] += weight[row]
            sums[answers[row]] += all_distances[row]
        leading = [name for name in votes if close(votes[name], max(votes.values()))]
        leading = [name for name in leading if close(sums[name], min(sums[each] for each in leading))]
        if len(leading) == 1:
            break
        groups.pop()
    return min(leading, key=lambda name: (-answers.count(name), name))


def lloyd(points, centres, max_iter, on_sphere=False):
    """Labels, centres and inertia. No group may empty."""
    labels = None
    for _ in range(max_iter + 1):
        squares = ((points[:, None, :] - centres[None, :, :]) ** 2).sum(axis=2)
        nearest = (squares <= squares.min(axis=1, keepdims=True) * (1 + 1e-9)).argmax(axis=1)
        result = nearest, centres, squares.min(axis=1).sum()
        if np.array_equal(nearest, labels) or len(set(nearest)) < len(centres):
            break
        labels = nearest
        centres = np.array([points[labels == group].mean(axis=0) for group in range(len(centres))])
        if on_sphere:
            centres /= np.linalg.norm(centres, axis=1, keepdims=True)
    return result


def impurity(answers, criterion):
    if not isinstance(answers[0], str):
        return statistics.pvariance(answers)
    shares = [count / len(answers) for count in Counter(answers).values()]
    return (
        -sum(share * math.log2(share) for share in shares)
        if criterion == "entropy"
        else 1 - sum(share**2 for share in shares)
    )


def possible_splits(values, rows, by_category, multiway):
    """Every way that one column can part these rows."""
    distinct = sorted({values[row] for row in rows} - {None})
    blank = [None] if any(values[row] is None for row in rows) else []
    everything = distinct + blank
    if by_category and multiway:
        sides = [[[value] for value in everything]]
    else:
        if by_category:
            lefts = [list(left) for size in range(1, len(everything)) for left in combinations(everything, size)]
        else:
            lefts = [distinct[: at + 1] + extra for extra in ([], blank) for at in range(len(distinct))]
        sides = [[left, [value for value in everything if value not in left]] for left in lefts]
    splits = [[[row for row in rows if values[row] in side] for side in split] for split in sides]
    return [split for split in splits if len(split) > 1 and all(split)]


def gain(split, answers, criterion):
    rows = [row for branch in split for row in branch]
    after = sum(len(branch) * impurity([answers[row] for row in branch], criterion) for branch in split) / len(rows)
    return impurity([answers[row] for row in rows], criterion) - after


def best_gains(table, answers, rows, algorithm, criterion, min_leaf):
    """For each column, its best split's gain and the entropy of its branch sizes; None if it has no split."""
    found, multiway = [], algorithm != "cart"
    slack = 1e-9 * impurity([answers[row] for row in rows], criterion)
    for _, column in table.items():
        by_category = is_unordered(column) or (multiway and isinstance(column.dtype, pd.CategoricalDtype))
        best = None
        for split in possible_splits(plain_values(column), rows, by_category, multiway):
            if min(map(len, split)) >= min_leaf and (best is None or gain(split, answers, criterion) > best[0] + slack):
                sizes = [str(at) for at, branch in enumerate(split) for _ in branch]
                best = gain(split, answers, criterion), impurity(sizes, "entropy")
        found.append(best)
    return found


def chosen_column(options, algorithm):
    """Of `best_gains`, the first with the highest gain; for C4.5, the highest ratio that has the mean gain."""
    gains = {at: each[0] for at, each in enumerate(options) if each is not None}
    merits = gains
    if algorithm == "c45":
        mean = statistics.fmean(gains.values())
        merits = {at: gain / options[at][1] for at, gain in gains.items() if gain > mean - 1e-9}
    return next(at for at, merit in merits.items() if merit > max(merits.values()) - 1e-9)
