"""What finding duplicates and matching two lists have in common: settings, and the working behind a pair."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from engine.compute import Bools, Floats, Ints
from engine.errors import InputError, between, one_of
from engine.linkage.arrays import unpacked
from engine.linkage.decisions import Decisions, Labels, Pairs
from engine.linkage.levels import Level
from engine.linkage.scoring import Scorer

CUTOFF = 0.5


@dataclass(frozen=True)
class Settings:
    cutoff: float = CUTOFF
    weights: Mapping[Any, float] = field(default_factory=dict)
    same: Pairs = ()
    different: Pairs = ()
    one_to_one: bool = False
    join_identical: bool = False

    def changed(self, changes: Mapping[str, Any], *unavailable: str) -> "Settings":
        for name in changes:
            one_of("The setting", name, [each for each in vars(self) if each not in unavailable])
        return replace(self, **changes)


class Result:
    def __init__(self, scorer: Scorer, labels: Labels, settings: Settings) -> None:
        if isinstance(settings.cutoff, bool) or not between(settings.cutoff, 1e-9, 1 - 1e-9):
            raise InputError(f"cutoff is {settings.cutoff!r}; give a chance above 0 and below 1, such as 0.9.")
        self._scorer = scorer.weighted(settings.weights).joining_identical(settings.join_identical)
        self._labels = labels
        self._settings = settings
        self._least = scorer.least_score(settings.cutoff)
        self._decisions: Decisions = labels.decisions(settings.same, settings.different)

    @property
    def score_needed(self) -> float:
        """The cut-off, in bits of evidence."""
        return self._least

    @property
    def columns(self) -> pd.DataFrame:
        """A row for each column that is compared: how, what agreeing in it is worth, and its placeholders."""
        model = self._scorer.model
        rows = [
            (field.name, field.compared_as, field.part.name.lower(), *model.worth(at), weight, list(field.placeholders))
            for at, (field, weight) in enumerate(zip(model.records.fields, self._scorer.weights, strict=True))
        ]
        names = ["column", "compared_as", "part", "if_rare", "if_common", "if_different", "weight", "placeholders"]
        return pd.DataFrame(rows, columns=names)

    @property
    def left_out(self) -> list[str]:
        """The columns that only number the rows."""
        return list(self._scorer.records.row_numbers)

    def explain(self, left: Hashable, right: Hashable) -> pd.DataFrame:
        """A row a column: how the two cells agree, and the bits of evidence, which add up to the pair's score."""
        records = self._scorer.records
        pair = records.compare(*unpacked(self._labels.pairs("explain", [(left, right)])))
        agreement = [Level(level).name.lower().replace("_", " ") for level in pair.levels[:, 0]]
        evidence = self._scorer.evidence(pair)[:, 0]
        return pd.DataFrame({"column": records.names, "agreement": agreement, "evidence": evidence})

    def similarity(self, score: float) -> float:
        """The chance that a pair with this score is one thing."""
        return float(self._scorer.similarity(np.array(score)))

    def _table(self, left: Ints, right: Ints, scores: Floats, is_match: Bools) -> pd.DataFrame:
        labels = self._labels
        columns = {
            "left": labels.left[left].to_flat_index(),
            "right": labels.right[right - labels.offset].to_flat_index(),
            "similarity": self._scorer.similarity(scores),
            "is_match": is_match,
            "score": scores,
        }
        return pd.DataFrame(columns)

    def _undecided(self, keys: Ints) -> Bools:
        return ~np.isin(keys, np.concatenate(self._decisions))
