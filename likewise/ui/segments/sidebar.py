"""The controls of the Segments page."""

from typing import Any

import streamlit as st

from likewise.analysis import Facts, SegmentSettings
from likewise.ui.controls import (
    Control,
    Counter,
    Multiple,
    Select,
    Slider,
    Toggle,
    WeightSlider,
    facts_of,
    fold,
    in_batches,
)
from likewise.ui.neighbors.sidebar import SCALE_HELP, SCALES

STARTS = {
    "best": "Best (escapes local minima)",
    "k-means++": "k-means++",
    "partition": "Random partition",
    "random": "Random rows",
    "first": "First k rows",
    "spread": "Evenly spread",
    "labels": "From a label column",
    "given": "Centres that you pick or type",
}


class SegmentControls:
    def __init__(self, settings: SegmentSettings) -> None:
        self._settings = settings
        self._k = Slider(settings.k, "Groups (k)", help="The tab “Choose how many” suggests a number.")
        self._labels = Select(settings.labels, "Label column")
        self._main: list[Control[Any]] = [
            Multiple(
                settings.columns, "Columns that form the groups", help="The other columns only describe the groups."
            ),
            Toggle(
                settings.shares,
                "Shares of each row",
                help="Divide each number by its row's total, so that groups follow taste and not volume.",
            ),
            Select(
                settings.metric,
                "Metric",
                {"euclidean": "Euclidean", "cosine": "Cosine"},
                help="Euclidean is the straight-line distance; cosine compares direction and ignores size.",
            ),
            Select(settings.start, "Start", STARTS, help="Where the centres are put before the first step."),
        ]
        self._more: list[Control[Any]] = [
            Select(settings.scale, "Scale", SCALES, help=SCALE_HELP),
            Multiple(settings.log, "Logarithms of", help="Tames amounts with a few very large values."),
            Counter(
                settings.max_iter, "Iteration limit", help="An iteration assigns every row and moves every centre."
            ),
            Counter(
                settings.restarts,
                "Restarts (0 is automatic)",
                help="Runs from different random starts; the one with the lowest inertia is kept.",
            ),
            Counter(settings.seed, "Seed", help="The same seed gives the same random start."),
        ]
        self._weights = [WeightSlider(weight, name) for name, weight in settings.weights.items()]
        self._scales = [Select(scale, name, {"": "As the others"} | SCALES) for name, scale in settings.scales.items()]

    def facts(self) -> Facts:
        labels = [self._labels] if self._settings.from_labels else []
        facts = facts_of([self._k, *labels, *self._main, *self._more])
        facts |= facts_of([weight for weight in self._weights if weight.setting.value != 1], "Weight: ")
        return facts | facts_of([scale for scale in self._scales if scale.setting.value], "Scale: ")

    def draw(self) -> None:
        analysis = self._settings.analysis
        for control in [self._labels if self._settings.from_labels else self._k, *self._main]:
            control.draw()
        with st.expander("More settings"):
            for control in self._more:
                control.draw()
        for title, controls in (("Weights", self._weights), ("Scale by column", self._scales)):
            if opened := fold(analysis, title):
                with opened:
                    for control in in_batches(analysis, f"segments {title}", controls):
                        control.draw()
