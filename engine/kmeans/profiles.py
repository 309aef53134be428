"""Groups described in the table's own terms: means, lifts, names, rules and members."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.columns import Encoded, Kind, Spread, encode, group_means, group_modes
from engine.compute import Floats, Ints, sample_rows
from engine.tree import DecisionTree, conditions_of, in_words
from engine.words import exact, unused_name

_SAMPLED_ROWS = 20_000
_NOTABLE = 0.4  # Standard deviations from the whole.


@dataclass(frozen=True, eq=False)
class Profile:
    """Each frame has a row for each group; the first three have a column for each number column."""

    means: pd.DataFrame
    lifts: pd.DataFrame  # Blank for a column with negative values, where a ratio means nothing.
    deviations: pd.DataFrame  # From the whole table's mean, in standard deviations.
    others: pd.DataFrame  # In words: each category's commonest value and its share, or the mean date.
    overall: "pd.Series[float]"
    sizes: Ints

    def top_three(self, by: str, among: Sequence[Hashable]) -> list[list[Hashable]]:
        """For each group, the columns with the highest `mean` or `lift`."""
        figures = self.means if by == "mean" else self.lifts
        figures = figures[[name for name in among if name in figures.columns]]
        return [list(row.dropna().nlargest(3).index) for _, row in figures.iterrows()]

    def names(self, among: Sequence[Hashable], by_lift: bool) -> list[str]:
        """From what sets each group apart: the items that it favours, or its highs and lows."""
        names: list[str] = []
        deviations = self.deviations[[name for name in among if name in self.deviations.columns]]
        for group, favourites in enumerate(self.top_three("lift", among)):
            if by_lift:
                name = " & ".join(str(item) for item in favourites[:2] if self.lifts[item].iloc[group] > 1.2)
            else:
                own = deviations.iloc[group]
                notable = own[own.abs().nlargest(2).index].loc[lambda each: each.abs() > _NOTABLE]
                traits = [f"{'high' if size > 0 else 'low'} {column}" for column, size in notable.items()]
                traits += [
                    self.others[name].iloc[group].rpartition(" (")[0] for name in among if name in self.others.columns
                ]
                name = ", ".join(list(filter(None, traits))[:2])
            names.append(unused_name(name or "near the average", names))
        return names


def profile(X: pd.DataFrame | Encoded, labels: Ints, k: int) -> Profile:
    table = encode(X)
    means, others = {}, {}
    for column, values in zip(table.columns, table.values, strict=True):
        if column.kind == Kind.NUMBER:
            means[column.name] = group_means(values, labels, k)
        elif column.kind == Kind.DATE:
            others[column.name] = [
                f"{exact(day.normalize() if pd.notna(day) else day)} (mean)"
                for day in column.decode(group_means(values, labels, k))
            ]
        else:
            codes, shares = group_modes(values, labels, k)
            others[column.name] = [
                f"{exact(value)} ({share:.0%})" if share > 0 else ""
                for value, share in zip(column.decode(codes), shares, strict=True)
            ]
    numbers, spread = [column.kind == Kind.NUMBER for column in table.columns], Spread(table.values)
    by_group, overall = pd.DataFrame(means, range(k)), spread.mean[numbers]
    lifts = by_group.div(np.where((spread.low[numbers] >= 0) & (overall > 0), overall, np.nan))
    deviations = by_group.sub(overall).div(spread.extent("standard").scale[numbers])
    whole = pd.Series(overall, by_group.columns)
    return Profile(by_group, lifts, deviations, pd.DataFrame(others, range(k)), whole, np.bincount(labels, minlength=k))


def group_rules(X: pd.DataFrame, labels: Ints, k: int) -> pd.DataFrame:
    """For each group, the best node of a shallow tree: how many that it picks belong, and how many it finds."""
    rows = sample_rows(len(labels), _SAMPLED_ROWS)
    table, found = encode(X.iloc[rows]), []
    for group in range(k):
        members = labels[rows] == group
        tree = DecisionTree(max_depth=3).fit(table, members).tree
        hits = np.array([members[tree.rows_of(node)].sum() for node in range(len(tree.nodes))])
        node = int((hits / (tree.sizes + members.sum())).argmax())
        rule = in_words(tree, conditions_of(tree, node), 5) or "any row"
        found.append((rule, hits[node] / tree.sizes[node], hits[node] / max(members.sum(), 1)))
    return pd.DataFrame(found, columns=["rule", "precision", "recall"])


def typical_and_odd(misses: Floats, labels: Ints, group: int, count: int = 5) -> tuple[Ints, Ints]:
    """The positions of the members nearest to their centre, and farthest from it."""
    members = pd.Series(misses)[labels == group]
    return members.nsmallest(count).index.to_numpy(), members.nlargest(count).index.to_numpy()


def go_together(amounts: pd.DataFrame, by_share: bool, most: int = 15) -> pd.DataFrame:
    """The pairs of columns that correlate most. Shares keep big buyers from tying every pair together."""
    rows = amounts.iloc[sample_rows(len(amounts), _SAMPLED_ROWS)].astype(np.float64)
    if by_share:
        rows = rows.div(rows.abs().sum(axis=1), axis=0)
    centred = (rows - rows.mean()).fillna(0).to_numpy()
    centred = centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-300)
    first, second = np.triu_indices(rows.shape[1], 1)
    correlations = (centred.T @ centred)[first, second]
    pairs = pd.DataFrame({"item": rows.columns[first], "goes with": rows.columns[second], "correlation": correlations})
    return pairs[pairs["correlation"] > 0].nlargest(most, "correlation").reset_index(drop=True)
