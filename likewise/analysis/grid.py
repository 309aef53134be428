"""The appraiser's grid: from each match's own value, by its adjustments, to the answer."""

import pandas as pd

from engine.neighbors import Explanation
from engine.ranking import top

OTHER_COLUMNS = "\0others"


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

    def totals(self) -> tuple[float, float, float]:
        """The weighted means of the matches' own values, of all that is added to them, and of the adjusted values."""
        weights = self.matches["weight"]
        own = weights @ self.matches["value" if "value" in self.matches else "answer"]
        adjusted = weights @ self.matches["adjusted"]
        return float(own), float(adjusted - own), float(adjusted)
