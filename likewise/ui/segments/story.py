"""The Segments page: which groups are in here?"""

from collections.abc import Iterable
from functools import partial

import pandas as pd

from engine.kmeans import long_layout, record_steps
from engine.words import brief, counted, listing
from likewise.analysis import Analysis
from likewise.ui.blocks import Blocks, Table, Text
from likewise.ui.segments import describing, scatter, using
from likewise.ui.segments.options import SegmentOptions
from likewise.ui.segments.result import Result
from likewise.ui.settings import Setting
from likewise.ui.story import Story, Views, call
from likewise.ui.tables import SHOWN_ROWS


class Segments(Story):
    page = "segments"

    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis)
        self.options = SegmentOptions(analysis)
        self.result = Result(self.options)

    def draw_controls(self) -> None:
        self.options.draw()

    def all_settings(self) -> Iterable[Setting]:
        return self.options.all_settings

    def described(self) -> dict[str, str]:
        return self.options.described()

    def question(self) -> str:
        return "Which groups are in this table?"

    def answer(self) -> str:
        sizes = self.result.profile.sizes
        largest = self.result.name_settings[0].value
        return (
            f"{counted(len(sizes), 'group')}; the largest is “{largest}”, with {sizes[0] / sizes.sum():.0%} of the rows"
        )

    def lead(self) -> Blocks:
        result, options = self.result, self.options
        sizes = result.profile.sizes
        if len(sizes) > 1:
            others = (
                f"“{name.value}” ({size / sizes.sum():.0%})"
                for name, size in zip(result.name_settings[1:], sizes[1:], strict=True)
            )
            yield Text(f"Then {listing(others)}.")
        if options.follows_advice:
            yield Text(options.advice.reason, "note")
        if self.analysis.remember("long", None, lambda: long_layout(self.analysis.frame)):
            yield Text(
                "This looks like a row for each purchase. To group the customers, pivot it on the Data page first.",
                "warning",
            )
        if not result.model.groups.converged:
            yield Text("The iteration limit stopped it before the groups had settled.", "warning")

    def sureness(self) -> str:
        model = self.result.model
        fit = f"Inertia {brief(model.inertia_)} after {counted(model.n_iter_, 'iteration')}."
        if model.k < 2:
            return fit
        silhouettes, real = self.result.remembered(
            "Judging the groups", None, lambda _: (model.silhouettes(), model.beats_noise())
        )
        sampled = f" on a sample of {len(silhouettes):,} rows" if len(silhouettes) < len(self.analysis.frame) else ""
        verdict = (
            "more distinct than groups cut from patternless data"
            if real
            else "no more distinct than groups cut from patternless data, so these may not be real groups; see Choose k"
        )
        return f"Silhouette {silhouettes.mean():.2f}{sampled}: {verdict}. {fit}"

    def picture(self) -> Blocks:
        return scatter.scatter(self.result)

    def workings(self) -> Views:
        views = {
            "Groups": describing.groups,
            "Profiles": describing.profiles,
            "Members": describing.members,
            "Table": using.grouped_table,
            "Choose k": describing.choose_k,
            "Assign": using.assign,
            "Watch it work": scatter.watch,
        }
        return {title: partial(view, self.result) for title, view in views.items()}

    def reported(self) -> Views:
        views = self.workings()
        return {title: views[title] for title in ("Groups", "Profiles", "Choose k")} | {"Step by step": self._steps}

    def program(self) -> tuple[list[str], list[str]]:
        options = self.options
        labels = f", table[{options.labels.value!r}]" if options.from_labels else ""
        return ["KMeans"], [
            f"groups = {call('KMeans', **options.keywords)}",
            f"groups.fit(table[{options.columns.value!r}]{labels})",
            "print(groups.centers_)",
            "print(groups.inertia_)",
            "labels = groups.labels_ + 1  # The app numbers groups from 1.",
        ]

    def _steps(self) -> Blocks:
        model, rows = self.result.model, self.result.sample[:30]
        steps = record_steps(model.prepared.points, model.groups.start, rows, min(model.max_iter, SHOWN_ROWS // 2))[1:]
        yield Text(
            "From its start, k-means assigns each row to the nearest centre, "
            "moves each centre to its group's mean, and repeats."
        )
        figures = [
            (at, step.action, step.rows_moved, step.inertia, " ".join(map(str, step.labels + 1)))
            for at, step in enumerate(steps, 1)
        ]
        frame = pd.DataFrame(
            figures, columns=["step", "action", "rows that changed group", "inertia", "each row's group"]
        )
        yield Table(
            "steps", frame.iloc[:, : 5 if len(rows) == len(self.analysis.frame) else 4], formats={"inertia": "fixed"}
        )
