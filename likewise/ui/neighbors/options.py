"""The settings of a neighbour search, as the Similar cases, Classify and Compare pages share them."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import streamlit as st

from engine.columns import Kind
from engine.errors import InputError, between
from engine.neighbors import Neighbors, Settings
from likewise.analysis import Analysis
from likewise.ui.new_case import NewCase
from likewise.ui.settings import Choice, Setting, Several, Weight, Whole, in_batches
from likewise.ui.story import in_words, target_choice
from likewise.ui.waiting import remembered

SCALES = {"range": "Range", "max": "Largest value", "standard": "Standard deviation", "none": "None"}
SCALE_HELP = "What a number's difference is divided by, so that its units do not decide."
_MOST_K = 50
_DIRECTIONS = {"": "Any difference counts", "more": "More is fine", "less": "Less is fine"}


class NeighborOptions:
    def __init__(self, analysis: Analysis, page: str) -> None:
        self.analysis, self.features = analysis, analysis.features()
        self.target, self.case = target_choice(analysis), NewCase(analysis, self.features)
        self.estimates = analysis.estimates
        most = max(1, min(_MOST_K, len(analysis.frame) - bool(self.case.stored_row)))
        self.k = Whole(
            analysis,
            f"{page}.k",
            "Neighbours (k)",
            min(5, most),
            1,
            most,
            slider=True,
            help="How many of the nearest rows give the answer. Rows tied with the last one count too.",
        )
        self.top = Choice(analysis, "weights.top", "Weight sliders reach", 5, {5: "5", 20: "20", 100: "100"})
        self.weights = {name: Weight(analysis, f"weight.{name}", name, 1.0, self.top.value) for name in self.features}
        self.metric = Choice(
            analysis,
            "metric",
            "Metric",
            "manhattan",
            {"manhattan": "Manhattan", "euclidean": "Euclidean"},
            help="Manhattan adds the columns' differences up; Euclidean is the straight line, "
            "so one large difference counts for more.",
        )
        self.scale = Choice(analysis, "scale", "Scale", "range", SCALES, help=SCALE_HELP)
        self.missing = Choice(
            analysis,
            "missing",
            "Blanks in stored rows",
            "worst",
            {"worst": "Count as the worst difference", "skip": "Skip the column (Gower)"},
            help="As the worst difference, a blank can never make a row look closer.",
        )
        self.vote = Choice(
            analysis,
            "vote",
            "Each neighbour counts",
            "equal",
            {"equal": "Equally", "similarity": "By its similarity", "inverse": "By 1 / distance"},
            help="Weighting gives nearer rows more say.",
        )
        self.average = Choice(
            analysis,
            "average",
            "Average",
            "mean",
            {"mean": "Mean", "median": "Median"},
            help="The median is not pulled about by one unusual match.",
        )
        self.adjust = Choice(
            analysis,
            "adjust",
            "Adjust each match",
            "none",
            {"none": "No", "amount": "By amount", "percent": "By percent"},
            help="Correct each match for how it differs from the new case, as an appraiser adjusts comparable sales.",
        )
        self.same = Several(
            analysis,
            "same",
            "Only rows with the same",
            [],
            self.features,
            help="A hard filter: rows that differ from the new case in these columns cannot match.",
        )
        self.directions = {
            name: Choice(analysis, f"direction.{name}", name, "", _DIRECTIONS)
            for name in self.features
            if analysis.kind(name) != Kind.CATEGORY
        }

    @property
    def learnable(self) -> list[Setting]:
        return [self.k, self.scale, self.vote, self.average, self.adjust, *self.weights.values()]

    @property
    def all_settings(self) -> list[Setting]:
        fixed = [self.target, self.metric, self.missing, self.same, *self.directions.values()]
        return [*self.learnable, *fixed, *self.case.all_settings]

    def alike(self, name: str) -> dict[tuple[str, str], float]:
        """The partial similarities given for a category."""
        stored = self.analysis.settings.get(f"alike.{name}")
        if not isinstance(stored, list) or self.analysis.kind(name) != Kind.CATEGORY:
            return {}
        levels = self.analysis.frame[name].cat.categories
        triples = [each for each in stored if isinstance(each, list) and len(each) == 3 and between(each[2], 0, 1)]
        return {
            (a, b): alike for a, b, alike in triples if all(isinstance(each, str) and each in levels for each in (a, b))
        }

    @cached_property
    def keywords(self) -> dict[str, Any]:
        """The arguments of `Neighbors` that differ from its defaults, and k."""
        chosen = {each.key: each.value for each in self._choices()}
        chosen |= {
            "weights": {name: weight.value for name, weight in self.weights.items() if weight.value != 1},
            "same": self.same.value,
            "directions": {name: each.value for name, each in self.directions.items() if each.value},
            "similarities": {name: pairs for name in self.features if (pairs := self.alike(name))},
        }
        defaults = vars(Settings())
        return {"k": self.k.value} | {
            name: value for name, value in chosen.items() if value and value != defaults[name]
        }

    @property
    def table_key(self) -> str:
        return repr((self.features, self.analysis.target, self.case.stored_row))

    @property
    def key(self) -> str:
        return self.table_key + repr(self.keywords)

    def described(self) -> dict[str, str]:
        weights = {f"Weight: {name}": weight.shown() for name, weight in self.weights.items()}
        directions = {f"Direction: {name}": each.shown() for name, each in self.directions.items() if each.value}
        alike = {
            f"Similarity in {name}: {a} and {b}": f"{value:g}"
            for name, pairs in self.keywords.get("similarities", {}).items()
            for (a, b), value in pairs.items()
        }
        filters = [self.same] if self.same.value else []
        return in_words([self.target, self.k, *self._choices(), *filters]) | weights | directions | alike

    def model(self) -> Neighbors:
        """Fitted once for the table; a change of setting reuses its layout."""
        analysis, left_out = self.analysis, self.case.stored_row

        def fit() -> Neighbors:
            if not left_out:
                return Neighbors(1).fit(analysis.encoded(), analysis.answers() if analysis.target else None)
            if len(analysis.frame) < 2:
                raise InputError("The table has no other row to compare this one with; type a case instead.")
            others = np.delete(np.arange(len(analysis.frame)), left_out - 1)
            answers = analysis.answers().iloc[others] if analysis.target else None
            return Neighbors(1, task=self.task).fit(analysis.encoded().take(others), answers)

        base = remembered(analysis, "Laying out the rows", self.table_key, lambda _: fit())
        return analysis.remember("neighbors", self.key, lambda: base.with_settings(**self.keywords))

    @property
    def task(self) -> str:
        return "regression" if self.estimates else "classification"

    def draw(self, learn_button: Callable[["NeighborOptions"], None]) -> None:
        self.target.draw()
        self.k.draw()
        learn_button(self)
        st.subheader("Weights", anchor=False, help="How much a difference in each column counts. Zero leaves it out.")
        for weight in in_batches(self.analysis, "weights.batch", list(self.weights.values())):
            weight.draw()
        self.metric.draw()
        self.scale.draw()
        with st.expander("More settings"):
            for setting in [self.same, *self._choices()[2:], self.top]:
                setting.draw()

    def _choices(self) -> list[Choice]:
        return [
            self.metric,
            self.scale,
            self.missing,
            self.vote,
            *([self.average, self.adjust] if self.estimates else []),
        ]
