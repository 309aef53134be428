"""Groups described in the table's own terms: means, lifts, commonest values, and what sets each apart."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.columns import Encoded, PlaceColumn, Spread, WrittenColumn, encode, group_means, group_modes
from engine.compute import Ints, in_threads
from engine.kmeans.axes import mean_place
from engine.kmeans.telling_terms import telling_terms
from engine.kmeans.traits import Trait, basket_traits, column_traits, telling, told_apart
from engine.ranking import top

_ROWS_WORTH_THREADS = 200_000


@dataclass(frozen=True, eq=False)
class Profile:
    """Each frame has a row for each group, and is blank where the group has only blanks."""

    sizes: Ints
    # A column for each number column:
    means: pd.DataFrame
    lifts: pd.DataFrame  # Blank for a column with negative values, where a ratio means nothing.
    deviations: pd.DataFrame  # From the whole table's mean, in standard deviations.
    overall: "pd.Series[float]"  # The whole table's means.
    # A column for each date column:
    mean_dates: pd.DataFrame
    # A column for each category, ordered or not:
    commonest: pd.DataFrame
    commonest_shares: pd.DataFrame
    # For each text or tags, the `telling_terms`:
    terms: dict[Hashable, pd.DataFrame]
    # For each place, each group's mean latitude and longitude:
    places: dict[Hashable, list[tuple[float, float]]]
    # For each column, each group's strongest trait in it, however faint.
    strongest: dict[Hashable, list[Trait]]

    def top_three(self, by: str, among: Sequence[Hashable]) -> list[list[Hashable]]:
        """For each group, the columns with the highest `mean` or `lift`."""
        figures = self.means if by == "mean" else self.lifts
        figures = figures[[name for name in among if name in figures.columns]]
        return [list(figures.columns[top(row, 3)]) for row in figures.to_numpy()]

    def traits(self, among: Sequence[Hashable], by_lift: bool, most: int = 2) -> list[list[Trait]]:
        """For each group, what most sets it apart in these columns; nothing if it lies near the average.

        `by_lift` is for amounts bought, where the items that a group favours say more than highs and lows.
        """
        names = [name for name in among if name in self.strongest]
        items = [name for name in names if name in self.lifts.columns and self.lifts[name].notna().any()]
        lifts = self.lifts[items]
        overall = self.overall[lifts.columns]
        found = []
        for group in range(len(self.sizes)):
            of_basket = basket_traits(lifts.iloc[group], overall) if by_lift and items else []
            found.append((of_basket or telling([self.strongest[name][group] for name in names]))[:most])
        if by_lift and items:
            return found
        return told_apart(found, self.deviations[[name for name in names if name in self.deviations.columns]])


def profile(X: pd.DataFrame | Encoded, labels: Ints, k: int) -> Profile:
    table = encode(X)
    sizes = np.bincount(labels, minlength=k)
    means = {}
    mean_dates = {}
    commonest = {}
    shares = {}
    terms = {}
    places = {}
    for column, values in zip(table.columns, table.values, strict=True):
        if isinstance(column, WrittenColumn):
            terms[column.name] = telling_terms(column, values, labels, k)
        elif isinstance(column, PlaceColumn):
            places[column.name] = [mean_place(column, values[labels == group]) for group in range(k)]
        elif column.is_amount:
            means[column.name] = group_means(values, labels, k)
        elif column.is_measured:
            mean_dates[column.name] = column.decode(group_means(values, labels, k))
        else:
            codes, shares[column.name] = group_modes(values, labels, k)
            commonest[column.name] = column.decode(codes)

    def traits_in(at: int) -> list[Trait]:
        return column_traits(table.columns[at], table.values[at], labels, sizes, terms.get(table.names[at]))

    strongest = in_threads(traits_in, range(len(table.columns)), worthwhile=len(table) > _ROWS_WORTH_THREADS)
    amounts = table.which(lambda column: column.is_amount)
    spread = Spread(table.values)
    overall = spread.mean[amounts]
    has_lift = (spread.low[amounts] >= 0) & (overall > 0)
    by_group = pd.DataFrame(means, range(k))
    return Profile(
        sizes=sizes,
        means=by_group,
        lifts=by_group.div(np.where(has_lift, overall, np.nan)),
        deviations=by_group.sub(overall).div(spread.extent("standard").scale[amounts]),
        overall=pd.Series(overall, by_group.columns),
        mean_dates=pd.DataFrame(mean_dates, range(k)),
        commonest=pd.DataFrame(commonest, range(k)),
        commonest_shares=pd.DataFrame(shares, range(k)),
        terms=terms,
        places=places,
        strongest=dict(zip(table.names, strongest, strict=True)),
    )
