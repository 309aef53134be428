"""The settings of a neighbour search. Similar cases, Classify and Compare share all but k."""

from functools import cached_property
from itertools import combinations
from typing import Any

from engine.columns import SCALES
from engine.errors import between
from engine.neighbors import Settings
from likewise.analysis.problem import Problem
from likewise.analysis.settings import Choice, Limit, Records, Setting, Several, Weight, Whole

Pair = tuple[str, str]

MOVED_FROM_LEARNED = "learned"  # The section of the choices that override learned settings, by target.
_MOST_K = 50
_MOST_PAIRED_AT_ONCE = 15


class NeighborSettings:
    """Given the `learned` settings, those are its defaults, and what is moved from them is kept apart."""

    def __init__(self, problem: Problem, page: str, learned: Settings | None = None) -> None:
        self.problem = problem
        self._start = start = learned or Settings()
        self._is_learned = learned is not None
        choices = problem.analysis.choices
        features = problem.compared
        self._section = section = (MOVED_FROM_LEARNED, str(problem.target)) if learned else ("neighbors",)
        other_rows = len(problem.frame) - bool(problem.case.stored_row)
        most = max(1, min(_MOST_K, other_rows))
        self.k = Whole(choices, (*section, "k", page), min(int(start.k), most), 1, most)
        self.weights = {
            name: Weight(choices, (*section, "weights", name), float(start.weights.get(name, 1))) for name in features
        }
        self.metric = Choice(choices, (*section, "metric"), start.metric, ("manhattan", "euclidean"))
        self.scale = Choice(choices, (*section, "scale"), start.scale, SCALES)
        self.missing = Choice(choices, (*section, "missing"), start.missing, ("worst", "skip"))
        self.vote = Choice(choices, (*section, "vote"), start.vote, ("equal", "similarity", "inverse"))
        self.average = Choice(choices, (*section, "average"), start.average, ("mean", "median"))
        adjustments = ("learned", "none") if start.adjust == "learned" else ("none", "amount", "percent")
        self.adjust = Choice(choices, (*section, "adjust"), start.adjust, adjustments)
        places = [name for name in features if name in problem.declared.places]
        self.same = Several(choices, ("neighbors", "same"), [], [name for name in features if name not in places])
        self.within = {name: Limit(choices, ("neighbors", "within", name), None) for name in places}
        self.directions = {
            name: Choice(choices, ("neighbors", "directions", name), "", ("", "more", "less"))
            for name in features
            if problem.traits(name).has_direction
        }
        self._similarities = {
            name: Records(choices, ("neighbors", "similarities", name), [])
            for name in features
            if problem.traits(name).can_be_partly_alike
        }

    @property
    def rules(self) -> list[Choice[str]]:
        """How distance is measured and the answer taken. Each is named as the argument of `Neighbors` that it is."""
        rules = [self.metric, self.scale, self.missing, self.vote]
        if self.problem.estimates:
            return [*rules, self.average, self.adjust]
        return [*rules, self.adjust] if self._start.adjust == "learned" else rules

    @property
    def has_moved(self) -> bool:
        """From the learned settings."""
        learned: list[Setting[Any]] = [self.k, *self.rules, *self.weights.values()]
        return self._is_learned and any(setting.value != setting.default for setting in learned)

    def forget_moves(self) -> None:
        with self.problem.analysis.change("going back to the learned settings"):
            self.problem.analysis.forget_section(self._section)

    @property
    def all_settings(self) -> list[Setting[Any]]:
        return [self.k, *self.rules, self.same, *self.weights.values(), *self.directions.values()]

    @property
    def category_columns(self) -> list[str]:
        return list(self._similarities)

    def similarities(self, name: str) -> dict[Pair, float]:
        """The partial similarities given between a column's categories."""
        if not (records := self._similarities[name].value):
            return {}
        levels = self.problem.frame[name].cat.categories
        given = {}
        for record in records:
            this, that, similarity = (record.get(field) for field in ("this", "that", "similarity"))
            are_known = all(isinstance(level, str) and level in levels for level in (this, that))
            if are_known and between(similarity, 0, 1):
                given[str(this), str(that)] = float(record["similarity"])
        return given

    def set_similarities(self, name: str, changes: dict[Pair, float | None]) -> None:
        """A pair has one similarity whichever way round it is named."""
        kept = {pair: alike for pair, alike in self.similarities(name).items() if pair[::-1] not in changes}
        records = [
            {"this": this, "that": that, "similarity": alike} for (this, that), alike in (kept | changes).items()
        ]
        self._similarities[name].set([record for record in records if record["similarity"]])

    def categories(self, name: str) -> list[str]:
        return list(self.problem.frame[name].cat.categories)

    def has_few_categories(self, name: str) -> bool:
        return len(self.categories(name)) <= _MOST_PAIRED_AT_ONCE

    def pairs(self, name: str, level: str | None) -> dict[Pair, float]:
        """The similarity of `level` to every other category, or with None that of every pair."""
        levels = self.categories(name)
        pairs = combinations(levels, 2) if level is None else ((level, other) for other in levels if other != level)
        given = self.similarities(name)
        return {pair: given.get(pair, given.get(pair[::-1], 0.0)) for pair in pairs}

    @cached_property
    def keywords(self) -> dict[str, Any]:
        """The settings of `Neighbors` that differ from the learned ones; or else from its defaults, and k."""
        chosen: dict[str, Any] = {}
        if self.k.value != self._start.k or not self._is_learned:
            chosen["k"] = self.k.value
        chosen |= {rule.path[-1]: rule.value for rule in self.rules if rule.value != rule.default}
        if any(weight.value != weight.default for weight in self.weights.values()):
            chosen["weights"] = {name: weight.value for name, weight in self.weights.items() if weight.value != 1}
        own_rules = {
            "same": self.same.value,
            "within": {name: limit.value for name, limit in self.within.items() if limit.value is not None},
            "directions": {name: each.value for name, each in self.directions.items() if each.value},
            "similarities": {name: pairs for name in self._similarities if (pairs := self.similarities(name))},
        }
        return chosen | {name: value for name, value in own_rules.items() if value}
