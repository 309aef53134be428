"""The sidebar of "More like these" and "Odd ones out"."""

from typing import Any

from likewise.analysis import Analysis, Facts
from likewise.analysis.look_alikes.compared import Compared
from likewise.ui.controls import Control, Multiple, WeightSlider, facts_of, fold, in_batches
from likewise.ui.python_tab import call


class ComparedControls:
    def __init__(self, analysis: Analysis, compared: Compared, *own: Control[Any]) -> None:
        self._analysis = analysis
        self._compared = compared
        self._main = [Multiple(compared.columns, "Columns compared"), *own]
        self._weights = [WeightSlider(weight, name) for name, weight in compared.weights.items()]

    def facts(self) -> Facts:
        moved = [weight for weight in self._weights if weight.setting.value != 1]
        return facts_of(self._main) | facts_of(moved, "Weight: ")

    def draw(self) -> None:
        for control in self._main:
            control.draw()
        if opened := fold(self._analysis, "Weights"):
            with opened:
                for control in in_batches(self._analysis, f"{self._compared.columns.name} weights", self._weights):
                    control.draw()

    def model_line(self) -> str:
        return f"model = {call('Neighbors', **self._compared.keywords)}.fit(table[{self._compared.names!r}])"
