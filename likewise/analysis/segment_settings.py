"""The settings of k-means, which open on the preparation that suits the table."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from engine.columns import SCALES, Column, Declared, Role, column_class
from engine.compute import sample_rows
from engine.errors import InputError
from engine.kmeans import Advice, AdviceReason, KMeans, advise
from likewise.analysis.settings import Choice, Setting, Several, Switch, Weight, Whole
from likewise.analysis.starting_centres import StartingCentres
from likewise.analysis.state import TARGET, Analysis

STARTS = ("best", "k-means++", "partition", "random", "first", "spread", "labels", "given")
WITH_TARGET = ("segments", "with_target")
MOST_GROUPS = 60
_ROWS_IN_OPENING_SWEEP = 600
_MOST_OPENING_GROUPS = 8
_MOST_OPENING_SUBJECTS = 12


class SegmentSettings:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        choices = analysis.choices
        version = analysis.version
        analysis.features()  # Refuses a table with none.
        roles = analysis.roles()
        self.usable = [name for name, role in roles.items() if role in (Role.FEATURE, Role.TARGET)]
        # A column that is only guessed to be the target forms the groups like any other.
        is_kept_out = choices.get(TARGET) == analysis.target and not Switch(choices, WITH_TARGET, False).value
        self.target_kept_out = target = analysis.target if is_kept_out else None
        features = [name for name in self.usable if name != target]
        declared = version.declared_for(features)
        self.advice = advice = analysis.results.quick(
            "advice",
            (version.serial, tuple(features), target),
            lambda: advise(version.frame, features, target, declared),
        )
        self.columns = Several(choices, ("segments", "columns"), advice.columns, self.usable)
        columns = self.columns.value
        self.declared = version.declared_for(columns)
        self.compared = list(map(str, self.declared.names_in(columns)))  # With a place as one.
        self.numbers = [name for name in columns if name in self.compared and self._traits(name).is_amount]
        suits_shares = advice.shares and len(self.numbers) > 1 and set(self.numbers) <= set(advice.columns)
        self.shares = Switch(choices, ("segments", "shares"), suits_shares)
        skewed = [name for name in advice.log if name in self.numbers]
        self.log = Several(choices, ("segments", "log"), skewed, self.numbers)
        self.metric = Choice(choices, ("segments", "metric"), "euclidean", ("euclidean", "cosine"))
        self.scale = Choice(choices, ("segments", "scale"), advice.scale, SCALES)
        self.start = Choice(choices, ("segments", "start"), "best", STARTS)
        self.max_iter = Whole(choices, ("segments", "max_iter"), 300, 1, 10_000)
        self.restarts = Whole(choices, ("segments", "restarts"), 0, 0, 100)
        self.seed = Whole(choices, ("segments", "seed"), 0, 0, 1_000_000)
        unlabelled = [name for name, role in roles.items() if role != Role.LABEL]
        self.labels = Choice(choices, ("segments", "labels"), analysis.target or unlabelled[-1], unlabelled)
        self.weights = {name: Weight(choices, ("segments", "weights", name), 1.0) for name in self.compared}
        self.scales = {name: Choice(choices, ("segments", "scales", name), "", ("", *SCALES)) for name in self.numbers}

    @cached_property
    def k(self) -> Whole:
        most = min(MOST_GROUPS, len(self.analysis.frame))
        chosen = Whole(self.analysis.choices, ("segments", "k"), 1, 1, most)
        if chosen.is_chosen:
            return chosen
        advice = self.advice
        # People write about many more things than numbers have groups, so one k cannot stand for both.
        if self.is_by_terms or advice.reason == AdviceReason.TEXT:
            reason = AdviceReason.TEXT if self.is_by_terms else AdviceReason.NUMBERS
            advice = Advice(self.columns.value, shares=False, log=[], scale="standard", reason=reason)
        key = (self.analysis.version.serial, repr(advice))
        return replace(chosen, default=self.analysis.results.long("opening k", key, lambda _: self._opening_k(advice)))

    @property
    def from_labels(self) -> bool:
        return self.start.value == "labels"

    @property
    def from_centres(self) -> bool:
        return self.start.value == "given"

    @cached_property
    def centres(self) -> StartingCentres:
        return StartingCentres(self.analysis, self.columns.value, self.k.value)

    @property
    def all_settings(self) -> list[Setting[Any]]:
        preparation: list[Setting[Any]] = [self.columns, self.metric, self.shares, self.log, self.scale]
        run: list[Setting[Any]] = [self.k, self.start, self.labels, self.max_iter, self.restarts, self.seed]
        return [*preparation, *run, *self.weights.values(), *self.scales.values()]

    @cached_property
    def preparation(self) -> dict[str, Any]:
        """The arguments of `KMeans` that decide where rows lie."""
        chosen = {
            "shares": self.shares.value,
            "log": self.log.value,
            "weights": {name: weight.value for name, weight in self.weights.items() if weight.value != 1},
        }
        always = {"metric": self.metric.value, "scale": self._scale_argument()}
        return always | {name: value for name, value in chosen.items() if value} | self.declared.keywords

    @cached_property
    def keywords(self) -> dict[str, Any]:
        k = self.analysis.frame[self.labels.value].nunique() if self.from_labels else self.k.value
        if k > MOST_GROUPS:
            raise InputError(
                f"The label column has {k:,} values and the page takes {MOST_GROUPS} groups; choose another."
            )
        init = self.centres.values if self.from_centres else self.start.value
        run = {"init": init, "max_iter": self.max_iter.value, "seed": self.seed.value}
        restarts = {"restarts": self.restarts.value} if self.restarts.value else {}
        return {"k": k} | self.preparation | run | restarts

    @property
    def follows_advice(self) -> bool:
        advice = self.advice
        chosen = (self.columns.value, self.shares.value, self.log.value, self.scale.value)
        return chosen == (advice.columns, advice.shares, advice.log, advice.scale)

    @property
    def is_basket(self) -> bool:
        """Whether the columns are amounts of different items."""
        return self.shares.value or (self.advice.shares and self.columns.value == self.advice.columns)

    @property
    def is_by_terms(self) -> bool:
        """Whether nothing but text and tags forms the groups."""
        return len(self.declared.kinds) == len(self.compared)

    @property
    def unused_texts(self) -> list[str]:
        """The text and tags that could form the groups alone, and do not."""
        written = self.analysis.version.declared_for(self.usable).kinds
        return [str(name) for name in written if not (self.is_by_terms and name in self.compared)]

    def group_by(self, name: str) -> None:
        """By this column alone, into as many groups as suit it."""
        with self.analysis.change(f"grouping by {name}"):
            self.columns.set([name])
            self.k.reset()

    @property
    def described(self) -> Declared:
        """The kinds of the columns that describe the groups. Half of a place that forms them is a number."""
        return self.analysis.version.declared_for(self.usable).without(self.numbers)

    def _traits(self, name: str) -> type[Column]:
        return column_class(self.analysis.version.kinds[name])

    def _scale_argument(self) -> str | dict[str, str]:
        own = {name: scale.value for name, scale in self.scales.items() if scale.value}
        if not own:
            return self.scale.value
        scaled = [name for name in self.compared if name in self.declared.places or self._traits(name).has_direction]
        return {name: own.get(name, self.scale.value) for name in scaled}

    def _opening_k(self, advice: Advice) -> int:
        """What a quick sweep of a sample suggests, under the advised preparation."""
        frame = self.analysis.frame
        sample = frame.iloc[sample_rows(len(frame), _ROWS_IN_OPENING_SWEEP)][advice.columns]
        declared = self.analysis.version.declared_for(advice.columns)
        is_of_terms = advice.reason == AdviceReason.TEXT
        most = min(_MOST_OPENING_SUBJECTS if is_of_terms else _MOST_OPENING_GROUPS, max(2, len(sample) // 3))
        try:
            model = KMeans(1, scale=advice.scale, shares=advice.shares, log=advice.log, **declared.keywords)
            return model.fit(sample).opening_k(most)
        except InputError:
            return 1
