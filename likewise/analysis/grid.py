"""The appraiser's grid: from each match's own value, by its adjustments, to the answer."""

from decimal import Decimal

import pandas as pd

from engine.neighbors import Explanation
from engine.ranking import top

OTHER_COLUMNS = "\0others"
_DIGITS = 4


class Grid:
    """Each row adds up across, and the last is the weighted mean of those above it."""

    def __init__(self, explanation: Explanation, most_columns: int | None = None) -> None:
        matches = explanation.matches[explanation.matches["voter"]]
        self.matches = matches
        self.is_complete = len(matches) == explanation.voters  # A crowd of tied matches is listed only in part.
        steps = explanation.adjustments.loc[matches.index]
        steps = steps.loc[:, steps.any()]
        largest = steps.columns[top(steps.abs().sum().to_numpy(), most_columns)]
        self.adjustments = steps[largest]
        if len(largest) < steps.shape[1]:
            self.adjustments = self.adjustments.assign(**{OTHER_COLUMNS: steps.drop(columns=largest).sum(axis=1)})

    def with_mean(self, columns: pd.DataFrame) -> pd.DataFrame:
        """Columns that have a row for each match, with one more row for their weighted means."""
        means = columns.mul(self.matches["weight"].to_numpy(), axis="index").sum()
        return pd.concat([columns, means.to_frame().T], ignore_index=True)

    def totals(self, scale: float = 1) -> tuple[Decimal, Decimal, Decimal]:
        """The weighted means of the matches' own values, of all that is added to them, and of the adjusted values.

        They are rounded to the same decimal place, and still add up.
        """
        weights = self.matches["weight"]
        own = weights @ self.matches["value" if "value" in self.matches else "answer"]
        adjusted = weights @ self.matches["adjusted"]
        magnitude = Decimal(scale * max(abs(own), abs(adjusted))).adjusted()
        decimals = max(0, _DIGITS - 1 - magnitude)
        start, end = (Decimal(f"{scale * total:.{decimals}f}") for total in (own, adjusted))
        return start, end - start, end
