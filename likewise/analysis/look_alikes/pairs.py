"""What Duplicates and Match two lists share: the cut-off, the weights, and the pairs with their working."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from engine.columns import Role
from engine.errors import InputError
from engine.files import Sheet
from engine.linkage import CUTOFF, Duplicates, Matches, Paired, Pieces, differences
from likewise.analysis.look_alikes.decisions import Decisions, Pair
from likewise.analysis.settings import Choice, Weight
from likewise.analysis.state import Analysis

Found = TypeVar("Found", Duplicates, Matches)

CUTOFFS = (0.001, 0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999, 0.9999, 0.999999)
_LONGEST_SHOWN = 600
_BARS = 40


class Line(NamedTuple):
    """One column of a pair, side by side."""

    title: str
    left: Pieces
    right: Pieces
    agreement: str
    evidence: float | None  # None for a column that is not compared.


class PairResult(ABC, Generic[Found]):
    question: str

    def __init__(self, analysis: Analysis, right: Sheet, right_ids: "pd.Index[Any]") -> None:
        self.analysis = analysis
        self.left = analysis.version.sheet
        self.right = right
        self.usable = [name for name, role in analysis.roles().items() if role != Role.IGNORED]
        self.cutoff = Choice(analysis.choices, (self.question, "cutoff"), CUTOFF, CUTOFFS)
        self.decisions = Decisions(analysis, self.question, right_ids)

    @property
    @abstractmethod
    def compared(self) -> list[Paired]: ...

    @property
    @abstractmethod
    def found(self) -> Found:
        """Under the present settings and decisions."""

    def check_size(self, rows: int) -> None:
        if (most := self.analysis.most_linked_rows) is not None and rows > most:
            raise InputError(
                f"This server has room to compare {most:,} rows with each other, and here are {rows:,}. "
                "Keep fewer with a step on the Data page, or run Likewise on your own computer."
            )

    @cached_property
    def weights(self) -> dict[str, Weight]:
        choices = self.analysis.choices
        return {each.name: Weight(choices, (self.question, "weights", each.name), 1.0) for each in self.compared}

    @cached_property
    def decided(self) -> dict[Pair, bool]:
        return self.decisions.given()

    @property
    def keywords(self) -> dict[str, Any]:
        """The settings that differ from the defaults, as the Python calls take them."""
        chosen = {
            "cutoff": self.cutoff.value if self.cutoff.value != CUTOFF else None,
            "weights": {name: weight.value for name, weight in self.weights.items() if weight.value != 1},
            "same": [pair for pair, same in self.decided.items() if same],
            "different": [pair for pair, same in self.decided.items() if not same],
        }
        return {name: value for name, value in chosen.items() if value}

    @cached_property
    def matches(self) -> pd.DataFrame:
        """In the order of their rows."""
        pairs = self.found.pairs
        return pairs[pairs["is_match"]].sort_values(["left", "right"])

    def is_match(self, pair: Pair) -> bool:
        left, right = self.decisions.in_order(pair)
        return bool(((self.matches["left"] == left) & (self.matches["right"] == right)).any())

    def side_by_side(self, pair: Pair) -> list[Line]:
        explained = {line["column"]: line for line in self.found.explain(*pair).to_dict("records")}
        lines = []
        for paired in self.shown:
            [ours] = joined_cells(self.left, paired.left, [pair[0]])
            [theirs] = joined_cells(self.right, paired.right, [pair[1]])
            line = explained.get(paired.name, {"agreement": "not compared", "evidence": None})
            if line["agreement"] in ("same", "blank", "not compared"):
                pieces = [[(ours, False)], [(theirs, False)]]
            else:
                pieces = [differences(ours, theirs), differences(theirs, ours)]
            agreement = "placeholder" if line["agreement"] == "blank" and ours and theirs else line["agreement"]
            lines.append(Line(paired.name, pieces[0], pieces[1], agreement, line["evidence"]))
        return lines

    @property
    def shown(self) -> list[Paired]:
        """The columns of a pair side by side."""
        return self.compared

    def names(self, pairs: pd.DataFrame) -> tuple[list[str], list[str]]:
        """What the rows on each side are called: by the column that names them, or else by the first few."""
        columns = self.found.columns
        named = set(columns["column"][columns["part"] == "name"])
        compared = [each for each in self.compared if each.name in set(columns["column"])]
        first = next((at for at, each in enumerate(compared) if each.name in named), 0)
        naming = compared[first : first + (2 if named else 3)]
        left = joined_cells(self.left, [name for each in naming for name in each.left], pairs["left"].tolist(), ", ")
        right = joined_cells(
            self.right, [name for each in naming for name in each.right], pairs["right"].tolist(), ", "
        )
        return left, right

    def score_counts(self) -> pd.DataFrame:
        """A histogram of the scores, with an edge at the cut-off: `score`, `width`, `same`, `different`."""
        pairs = self.found.pairs.dropna(subset="score")
        margins = pairs["score"].to_numpy() - self.found.score_needed
        width = max(1, np.ceil(np.ptp(margins) / _BARS)) if len(margins) else 1
        scores = self.found.score_needed + (np.floor(margins / width) + 0.5) * width
        counts = pd.DataFrame({"score": scores, "same": pairs["is_match"], "different": ~pairs["is_match"]})
        return counts.groupby("score", as_index=False).sum().assign(width=width)


def joined_cells(sheet: Sheet, names: Sequence[Hashable], rows: list[int], between: str = " ") -> list[str]:
    """As typed, and cut short where they are very long."""
    texts = sheet.select(list(dict.fromkeys(map(str, names)))).take([row - 1 for row in rows]).texts().fillna("")
    whole = (between.join(filter(None, cells)) for cells in texts.to_numpy().tolist())
    return [text if len(text) <= _LONGEST_SHOWN else text[: _LONGEST_SHOWN - 1] + "…" for text in whole]
