"""The groups, worked out once for all the views of them."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from engine.compute import Ints, Progress
from engine.files import beside
from engine.kmeans import KMeans, PrincipalPlane, Profile, profile
from likewise.ui.segments.options import SegmentOptions
from likewise.ui.settings import Choice, Words
from likewise.ui.waiting import remembered

T = TypeVar("T")

SHOWN_POINTS = 3000


class Result:
    def __init__(self, options: SegmentOptions) -> None:
        self.options, self.analysis = options, options.analysis

    @cached_property
    def model(self) -> KMeans:
        return self.options.model()

    @cached_property
    def profile(self) -> Profile:
        frame, usable = self.analysis.frame, self.options.usable
        return self.remembered(
            "Describing the groups", tuple(usable), lambda _: profile(frame[usable], self.model.labels_, self.model.k)
        )

    @property
    def is_basket(self) -> bool:
        return bool(
            self.options.shares.value
            or (self.options.advice.shares and self.options.columns.value == self.options.advice.columns)
        )

    @cached_property
    def name_settings(self) -> list[Words]:
        """A name is kept under the suggested one, so it stays with a group that keeps its character."""
        suggested = self.profile.names(self.options.columns.value, self.is_basket)
        return [
            Words(self.analysis, f"segments.name.{name}", f"Group {number}", name)
            for number, name in enumerate(suggested, 1)
        ]

    @cached_property
    def names(self) -> list[str]:
        """Numbered, and padded so that they sort by number and keep their colours as classes."""
        width = len(str(self.model.k))
        return [f"{number:0{width}}. {each.value}" for number, each in enumerate(self.name_settings, 1)]

    @cached_property
    def group_choice(self) -> Choice:
        return Choice(self.analysis, "segments.group", "Group", 0, dict(enumerate(self.names)))

    @cached_property
    def sample(self) -> Ints:
        return np.sort(self.model.prepared.shuffled[:SHOWN_POINTS])

    @cached_property
    def principal_plane(self) -> PrincipalPlane:
        points = self.model.prepared.points
        return self.analysis.remember("plane", self.options.space_key, lambda: PrincipalPlane(points.take(self.sample)))

    def group_columns(self, labels: Ints) -> pd.DataFrame:
        names = np.array([each.value for each in self.name_settings], object)
        return pd.DataFrame({"group": labels + 1, "group name": names[labels]})

    def grouped(self, positions: Any = slice(None)) -> pd.DataFrame:
        """The user's rows, whole and in order, with their group."""
        return beside(self.analysis.frame.iloc[positions], self.group_columns(self.model.labels_[positions]))

    def remembered(self, label: str, key: Hashable, work: Callable[[Progress], T]) -> T:
        return remembered(self.analysis, label, (self.options.key, key), work)
