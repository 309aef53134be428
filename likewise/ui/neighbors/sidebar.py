"""The controls of a neighbour search."""

from typing import Any

import streamlit as st

from engine.words import counted
from likewise.analysis import Fact, Facts, NeighborResult
from likewise.analysis.settings import Choice
from likewise.ui.controls import (
    IN_VIEW,
    Control,
    LimitBox,
    Multiple,
    Select,
    Slider,
    WeightSlider,
    facts_of,
    fold,
    in_batches,
)
from likewise.ui.neighbors.learning import draw_mode, mode_facts
from likewise.ui.story import target_control

SCALES = {"range": "Range", "max": "Largest value", "standard": "Standard deviation", "none": "None"}
SCALE_HELP = "What a number's difference is divided by, so that its units do not decide."
_DIRECTIONS = {"": "Any difference counts", "more": "More is fine", "less": "Less is fine"}
# By the setting's name: its label, its options and its help.
_RULES = {
    "metric": (
        "Metric",
        {"manhattan": "Manhattan", "euclidean": "Euclidean"},
        "Manhattan adds the columns' differences up; Euclidean is the straight line, "
        "so one large difference counts for more.",
    ),
    "scale": ("Scale", SCALES, SCALE_HELP),
    "missing": (
        "Blanks in stored rows",
        {"worst": "Count as the worst difference", "skip": "Skip the column (Gower)"},
        "As the worst difference, a blank can never make a row look closer.",
    ),
    "vote": (
        "Each neighbour counts",
        {"equal": "Equally", "similarity": "By its similarity", "inverse": "By 1 / distance"},
        "Weighting gives nearer rows more say.",
    ),
    "average": (
        "Average",
        {"mean": "Mean", "median": "Median"},
        "The median is not pulled about by one unusual match.",
    ),
    "adjust": (
        "Adjust each match",
        {"none": "No", "amount": "By amount", "percent": "By percent", "learned": "As learned"},
        "Correct each match for how it differs from the new case, as an appraiser adjusts comparable sales.",
    ),
}


class NeighborControls:
    def __init__(self, result: NeighborResult) -> None:
        self._result = result
        settings = result.settings
        self.target = target_control(result.analysis)
        self.k = Slider(
            settings.k,
            "Neighbours (k)",
            help="How many of the nearest rows give the answer. Rows tied with the last one count too.",
        )
        self.rules = [_rule_control(rule) for rule in settings.rules]
        self.same = Multiple(
            settings.same,
            "Only rows with the same",
            help="A hard filter: rows that differ from the new case in these columns cannot match.",
        )
        self.within = [
            LimitBox(
                limit,
                f"Only rows within so many km of the {name}",
                help="A hard filter: rows that are farther from the new case, or have no place, cannot match.",
            )
            for name, limit in settings.within.items()
        ]
        self.directions = [Select(direction, name, _DIRECTIONS) for name, direction in settings.directions.items()]
        self._top = Select(
            Choice(result.analysis.choices, ("view", "heaviest"), 5, (5, 20, 100)), "Weight sliders reach"
        )

    def facts(self) -> Facts:
        settings = self._result.settings
        filters = [self.same] if settings.same.value else []
        limits = [each for each in self.within if each.setting.value is not None]
        facts = facts_of([self.target]) | mode_facts(self._result) | facts_of([self.k, *self.rules, *filters, *limits])
        facts |= facts_of(self._weights({}), "Weight: ")
        facts |= facts_of([each for each in self.directions if each.setting.value], "Direction: ")
        for name, pairs in settings.keywords.get("similarities", {}).items():
            for (this, that), similarity in pairs.items():
                pair = f"{name}: {this} and {that}"
                facts[f"neighbors.similarities.{pair}"] = Fact(f"Similarity in {pair}", f"{similarity:g}")
        return facts

    def draw(self, reaches: dict[str, float]) -> None:
        """`reaches` has, for some weights, a value that the slider must get to."""
        self.target.draw()
        with st.container():
            draw_mode(self._result)
        self.k.draw()
        st.subheader("Weights", anchor=False, help="How much a difference in each column counts. Zero leaves it out.")
        metric, scale, *other_rules = self.rules
        analysis = self._result.analysis
        weights = self._weights(reaches)
        for control in weights[:IN_VIEW]:
            control.draw()
        if (rest := weights[IN_VIEW:]) and (opened := fold(analysis, counted(len(rest), "more weight"))):
            with opened:
                for control in in_batches(analysis, "weights", rest):
                    control.draw()
        for limit in self.within:
            limit.draw()
        metric.draw()
        scale.draw()
        with st.expander("More settings"):
            self.same.draw()
            for control in [*other_rules, self._top]:
                control.draw()

    def _weights(self, reaches: dict[str, float]) -> list[Control[Any]]:
        top = self._top.setting.value
        weights = self._result.settings.weights
        order = self._result.ranked_compared
        return [WeightSlider(weights[name], name, top, reaches.get(name, 0)) for name in order]


def _rule_control(rule: Choice[str]) -> Select:
    label, names, explanation = _RULES[rule.path[-1]]
    return Select(rule, label, names, help=explanation)
