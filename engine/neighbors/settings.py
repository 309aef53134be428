"""Everything that can be chosen about a neighbour search, checked once."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from engine.columns import SCALES, check_weights
from engine.errors import InputError, between, by_name, column_list, one_of, whole_number
from engine.words import quoted

METRICS = ("manhattan", "euclidean")
MISSING = ("worst", "skip")
VOTES = ("equal", "similarity", "inverse")
AVERAGES = ("mean", "median")
ADJUSTMENTS = ("none", "amount", "percent", "learned")
DIRECTIONS = ("more", "less")
_SIMILARITIES = '{"job": {("law", "tax"): 0.5}}'


@dataclass(frozen=True)
class Settings:
    k: int = 5
    weights: Mapping[Hashable, float] = field(default_factory=dict)
    metric: str = "manhattan"
    scale: str = "range"
    missing: str = "worst"
    vote: str = "equal"
    average: str = "mean"
    adjust: str = "none"
    same: Sequence[Hashable] = ()
    directions: Mapping[Hashable, str] = field(default_factory=dict)
    similarities: Mapping[Hashable, Mapping[tuple[Any, Any], float]] = field(default_factory=dict)
    within: Mapping[Hashable, float] = field(default_factory=dict)  # For a place, the most km to a match.
    credibility: float = 0.15  # Under learned adjustment, how much of a match's class is not put down to luck.
    rare_from: float = 1.0  # Under learned adjustment, the chance from which a rare class is named; 1 for no favour.

    def __post_init__(self) -> None:
        whole_number("k", self.k)
        one_of("metric", self.metric, METRICS)
        one_of("scale", self.scale, SCALES)
        one_of("missing", self.missing, MISSING)
        one_of("vote", self.vote, VOTES)
        one_of("average", self.average, AVERAGES)
        one_of("adjust", self.adjust, ADJUSTMENTS)
        for setting, share in (("credibility", self.credibility), ("rare_from", self.rare_from)):
            if isinstance(share, bool) or not between(share, 0, 1):
                raise InputError(f"{setting} is {share!r}; give a number from 0 to 1.")
        check_weights(self.weights)
        column_list("same", self.same)
        by_name("directions", self.directions, '{"age": "more"}')
        by_name("similarities", self.similarities, _SIMILARITIES)
        by_name("within", self.within, '{"at": 5}')
        for name, limit in self.within.items():
            if isinstance(limit, bool) or not between(limit, 0, math.inf):
                raise InputError(f"within gives {quoted(name)} {limit!r}; give a number of km, 0 or more.")
        for name, direction in self.directions.items():
            one_of(f"The direction of {quoted(name)}", direction, DIRECTIONS)
        for name, pairs in self.similarities.items():
            by_name("similarities", pairs, _SIMILARITIES)
            for pair, alike in pairs.items():
                if not (isinstance(pair, tuple) and len(pair) == 2 and between(alike, 0, 1)):
                    raise InputError(f"A similarity in {quoted(name)} takes two categories and a number from 0 to 1.")
