"""The Segments page's settings, which open on the preparation that suits the table."""

from functools import cached_property
from typing import Any

import streamlit as st

from engine.columns import Kind, Role
from engine.compute import Progress, sample_rows
from engine.errors import InputError
from engine.kmeans import KMeans, advise
from likewise.analysis import Analysis
from likewise.ui.neighbors.options import SCALE_HELP, SCALES
from likewise.ui.settings import Choice, Setting, Several, Toggle, Weight, Whole, in_batches, plain
from likewise.ui.story import in_words
from likewise.ui.waiting import remembered

STARTS = {
    "best": "Best (escapes local minima)",
    "k-means++": "k-means++",
    "partition": "Random partition",
    "random": "Random rows",
    "first": "First k rows",
    "spread": "Evenly spread",
    "labels": "From a label column",
}
MOST_GROUPS = 60


class SegmentOptions:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis, frame, features = analysis, analysis.frame, analysis.features()
        self.usable = [str(name) for name in frame if name in features or name == analysis.target]
        self.advice = analysis.remember(
            "advice", (tuple(features), analysis.target), lambda: advise(frame, features, analysis.target)
        )
        self.columns = Several(
            analysis,
            "segments.columns",
            "Columns that form the groups",
            self.advice.columns,
            self.usable,
            help="The other columns only describe the groups.",
        )
        self.numbers = [name for name in self.columns.value if analysis.kind(name) == Kind.NUMBER]
        self.metric = Choice(
            analysis,
            "segments.metric",
            "Metric",
            "euclidean",
            {"euclidean": "Euclidean", "cosine": "Cosine"},
            help="Euclidean is the straight-line distance; cosine compares direction and ignores size.",
        )
        self.shares = Toggle(
            analysis,
            "segments.shares",
            "Shares of each row",
            self.advice.shares and set(self.numbers) <= set(self.advice.columns) and len(self.numbers) > 1,
            help="Divide each number by its row's total, so that groups follow taste and not volume.",
        )
        self.log = Several(
            analysis,
            "segments.log",
            "Logarithms of",
            [name for name in self.advice.log if name in self.numbers],
            self.numbers,
            help="Tames amounts with a few very large values.",
        )
        self.scale = Choice(analysis, "segments.scale", "Scale", self.advice.scale, SCALES, help=SCALE_HELP)
        self.start = Choice(
            analysis, "segments.start", "Start", "best", STARTS, help="Where the centres are put before the first step."
        )
        self.max_iter = Whole(
            analysis,
            "segments.max_iter",
            "Iteration limit",
            300,
            1,
            10_000,
            help="An iteration assigns every row and moves every centre.",
        )
        self.restarts = Whole(
            analysis,
            "segments.restarts",
            "Restarts (0 is automatic)",
            0,
            0,
            100,
            help="Runs from different random starts; the one with the lowest inertia is kept.",
        )
        self.seed = Whole(
            analysis, "segments.seed", "Seed", 0, 0, 1_000_000, help="The same seed gives the same random start."
        )
        others = [str(name) for name in frame if analysis.role(str(name)) != Role.LABEL]
        self.labels = Choice(analysis, "segments.labels", "Label column", analysis.target or others[-1], plain(others))
        self.weights = {name: Weight(analysis, f"segments.weight.{name}", name, 1.0) for name in self.columns.value}
        self.scales = {
            name: Choice(analysis, f"segments.scale.{name}", name, "", {"": "As the others"} | SCALES)
            for name in self.numbers
        }
        most = min(MOST_GROUPS, len(frame))
        self.k = Whole(
            analysis, "segments.k", "Groups (k)", 1, 1, most, slider=True, help="The Choose k tab suggests a number."
        )
        if not self.k.allows(analysis.settings.get(self.k.key)):
            self.k.default = analysis.remember("opening k", repr(self.advice), self._opening_k)

    @property
    def from_labels(self) -> bool:
        return bool(self.start.value == "labels")

    @property
    def general(self) -> list[Setting]:
        basics = [self.columns, self.k, self.metric, self.shares, self.log, self.scale, self.start]
        return [*basics, *([self.labels] if self.from_labels else []), self.max_iter, self.restarts, self.seed]

    @property
    def all_settings(self) -> list[Setting]:
        return [*self.general, *self.weights.values(), *self.scales.values()]

    @cached_property
    def preparation(self) -> dict[str, Any]:
        own = any(each.value for each in self.scales.values())
        measured = [name for name in self.columns.value if self.analysis.kind(name) != Kind.CATEGORY]
        each = {name: (name in self.scales and self.scales[name].value) or self.scale.value for name in measured}
        chosen = {
            "shares": self.shares.value,
            "log": self.log.value,
            "weights": {name: weight.value for name, weight in self.weights.items() if weight.value != 1},
        }
        always = {"metric": self.metric.value, "scale": each if own else self.scale.value}
        return always | {name: value for name, value in chosen.items() if value}

    @cached_property
    def keywords(self) -> dict[str, Any]:
        k = self.analysis.frame[self.labels.value].nunique() if self.from_labels else self.k.value
        if k > MOST_GROUPS:
            raise InputError(
                f"The label column has {k:,} values and the page takes {MOST_GROUPS} groups; choose another."
            )
        run = {"init": self.start.value, "max_iter": self.max_iter.value, "seed": self.seed.value}
        return {"k": k} | self.preparation | run | ({"restarts": self.restarts.value} if self.restarts.value else {})

    @property
    def space_key(self) -> str:
        return repr((self.columns.value, self.preparation))

    @property
    def key(self) -> str:
        return repr((self.columns.value, self.keywords, self.from_labels and self.labels.value))

    @property
    def follows_advice(self) -> bool:
        advice = self.advice
        chosen = (self.columns.value, self.shares.value, self.log.value, self.scale.value)
        return chosen == (advice.columns, advice.shares, advice.log, advice.scale)

    def described(self) -> dict[str, str]:
        weights = {f"Weight: {name}": each.shown() for name, each in self.weights.items() if each.value != 1}
        scales = {f"Scale: {name}": each.shown() for name, each in self.scales.items() if each.value}
        return in_words(self.general) | weights | scales

    def model(self) -> KMeans:
        frame = self.analysis.frame

        def fit(progress: Progress) -> KMeans:
            if not self.columns.value:
                raise InputError("No column forms the groups; choose at least one.")
            labels = frame[self.labels.value] if self.from_labels else None
            return KMeans(**self.keywords).fit(frame[self.columns.value], labels, progress)

        return remembered(self.analysis, "Forming the groups", self.key, fit)

    def draw(self) -> None:
        setting: Setting
        (self.labels if self.from_labels else self.k).draw()
        for setting in (self.columns, self.shares, self.metric, self.start):
            setting.draw()
        with st.expander("More settings"):
            for setting in (self.scale, self.log, self.max_iter, self.restarts, self.seed):
                setting.draw()
        for title, settings in (("Weights", self.weights), ("Scale by column", self.scales)):
            folded = st.expander(title, key=f"segments:{title}", on_change="rerun")
            if folded.open:
                with folded:
                    for setting in in_batches(self.analysis, f"segments.batch.{title}", list(settings.values())):
                        setting.draw()

    def _opening_k(self) -> int:
        """What a quick sweep of a sample suggests, under the advised preparation."""
        advice, frame = self.advice, self.analysis.frame
        sample = frame.iloc[sample_rows(len(frame), 600)][advice.columns]
        try:
            found = (
                KMeans(1, scale=advice.scale, shares=advice.shares, log=advice.log)
                .fit(sample)
                .sweep(min(8, max(2, len(sample) // 3)))
            )
        except InputError:
            return 1
        return found.suggested_k if found.has_groups else min(3, int(found.scores["k"].max()))
