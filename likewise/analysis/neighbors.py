"""The nearest rows to the new case, the answer that they give, and how far it can be trusted."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from engine.columns import Encoded, PlaceColumn, Target
from engine.compute import Array, Floats, Progress
from engine.errors import InputError
from engine.files import Sheet
from engine.neighbors import Closeness, Explanation, Neighbors, input_flags, match_flags
from engine.ranking import top_in_order
from engine.validation import Validation
from engine.words import quoted
from likewise.analysis.case_steps import CaseSteps
from likewise.analysis.checking import Checking
from likewise.analysis.fence import Fence
from likewise.analysis.file_cases import ALL_BLANK
from likewise.analysis.learning import LEARNED, TEXTBOOK, Learning
from likewise.analysis.neighbor_settings import NeighborSettings
from likewise.analysis.problem import problem_of
from likewise.analysis.settings import HEAVIEST
from likewise.analysis.state import Analysis

T = TypeVar("T")

_SHOWN_IN_FULL = 12  # A textbook's table lists every row, not just the k nearest.
_FEWEST_KS_TRIED = 30
_JUST_PAST = 1.02


@dataclass(frozen=True)
class Terms:
    """The weights in one match's distance."""

    counted: dict[str, float]  # Of the columns that were not left out.
    counted_weight: float
    full_weight: float
    is_scaled_up: bool  # To the full weight, by Gower's rule.


class NeighborResult:
    def __init__(self, analysis: Analysis, page: str, mode: str | None = None) -> None:
        """`mode` takes the place of the person's choice between learned and textbook settings."""
        self.analysis = analysis
        self.page = page
        self.problem = problem_of(analysis)
        self.case = self.problem.case
        self.checking = Checking(self.problem)
        self.learning = Learning(self.problem, self.checking)
        self.is_learned = (mode or self.learning.mode.value) == LEARNED
        self._mode = LEARNED if self.is_learned else TEXTBOOK
        self.settings = NeighborSettings(self.problem, page, self._start.settings if self.is_learned else None)

    @property
    def key(self) -> str:
        """Equal for two results of the same rows and settings."""
        return self.learning.key + self._mode + repr(self.settings.keywords)

    @property
    def whole_model(self) -> Neighbors:
        """Of every row."""
        if not self.settings.keywords:
            return self._start
        task = f"{self._mode} model"
        return self.analysis.results.quick(task, self.key, lambda: self._start.with_settings(**self.settings.keywords))

    @property
    def model(self) -> Neighbors:
        """For the new case: without the row that it came from, and without the fields that are unknown."""
        return self.knowing()

    @cached_property
    def unknown(self) -> list[str]:
        """The compared columns that were not filled in. A place takes both of its fields."""
        fields = set(self.case.unknown)
        return [name for name in self.problem.compared if fields.intersection(self.problem.sources(name))]

    @property
    def left_out(self) -> list[str]:
        """Those, and a text, tags or a place that is blank, since the others can seldom make up for one."""
        blank = []
        with suppress(InputError):  # A case that has no answer has no check of its own.
            compound = [name for name in self.problem.compared if self.problem.traits(name).is_compound]
            blank = [name for name in compound if self.case_values[name] is None]
        return list(dict.fromkeys([*self.unknown, *blank]))

    def knowing(self, *names: str) -> Neighbors:
        """The model for the new case, were these fields filled in too."""
        if row := self.case.stored_row:
            return self._without_row(row)
        unknown = [name for name in self.unknown if name not in names]
        if not unknown:
            return self.whole_model
        weights = self.whole_model.weights | dict.fromkeys(unknown, 0.0)
        if not any(weights.get(name, 1) for name in self.problem.compared):
            raise InputError(" ".join(self._half_places()) or f"{ALL_BLANK} Fill in a column, or pick another case.")
        task = f"{self._mode} model of known fields{' and more' * bool(names)}"
        key = (self.key, tuple(unknown))
        return self.analysis.results.quick(task, key, lambda: self.whole_model.with_settings(weights=weights))

    @property
    def weights(self) -> dict[str, float]:
        """As they count for the new case."""
        chosen = {name: weight.value for name, weight in self.settings.weights.items()}
        return chosen | dict.fromkeys(self.unknown, 0.0)

    @property
    def gives_chances(self) -> bool:
        """Rather than a vote."""
        return not self.problem.estimates and self.settings.adjust.value == "learned"

    @property
    def target(self) -> Target:
        self.problem.target_column()
        return self.whole_model.retrieval.target

    def answerable_case(self) -> Encoded:
        case = self.problem.encoded_case(self.model.retrieval.table)
        if self.model.blank_rows(case).all():
            raise InputError(f"{ALL_BLANK} Fill in a column, or pick another case.")
        return case

    @cached_property
    def explanation(self) -> Explanation:
        listed = _SHOWN_IN_FULL if len(self.problem.frame) <= _SHOWN_IN_FULL else 1
        for fence in self.fences():
            if not fence.rows:
                raise InputError(f"{fence.in_words()} Raise the limit, or move the new case.")
        return self.for_case("search", None, lambda _: self.model.explain(self.answerable_case(), listed))

    def fences(self) -> list[Fence]:
        """For each limit in km that applies to the case."""
        limits = {name: limit.value for name, limit in self.settings.within.items()}
        table, case = self.model.retrieval.table, self.answerable_case()
        fences = (Fence.around(table, case, name, limit) for name, limit in limits.items() if limit is not None)
        return [fence for fence in fences if fence]

    def every_match(self) -> Explanation:
        """For a small table."""
        return self.model.explain(self.answerable_case(), len(self.problem.frame))

    def explanation_at(self, k: int) -> Explanation:
        return self.model.with_settings(k=k).explain(self.answerable_case())

    @cached_property
    def rows(self) -> pd.DataFrame:
        """The stored rows of the listed matches, with each place written out."""
        rows = self.problem.frame.loc[self.explanation.matches.index]
        table = self.problem.encoded()
        return rows.assign(**_places_written(table, table.values[:, rows.index - 1]))

    @cached_property
    def case_values(self) -> dict[str, Any]:
        """The case's own, and each place written out."""
        case = self.answerable_case()
        return self.case.values | {name: cells[0] for name, cells in _places_written(case, case.values).items()}

    def distances_away(self, place: str) -> "pd.Series[Any]":
        """From the case to each listed match, as in `1.25 km`; blank where either has no place."""
        table = self.model.retrieval.table
        case = self.answerable_case()
        at = table.names.index(place)
        column = case.columns[at]
        assert isinstance(column, PlaceColumn)
        rows = self.explanation.matches.index
        stored = table.values[at, table.index.get_indexer(rows)]
        return pd.Series(column.distances_in_words(case.values[at, 0], stored), rows, "str")

    def matched_rows(self, names: list[str]) -> Sheet:
        """Some of their columns, with the cells as typed. A place is given by how far away it is."""
        places = {name: self.distances_away(name) for name in names if name in self.problem.declared.places}
        own = self.problem.version.sheet.select([name for name in names if name not in places])
        rows = self.explanation.matches.index
        return own.take(rows.to_numpy() - 1).beside(pd.DataFrame(places, rows)).select(names)

    @property
    def best_rows(self) -> list[int]:
        """The best match, and any that tie with it."""
        matches = self.explanation.matches
        return list(matches.index[matches["rank"] == 1])

    @property
    def unanswered_rows(self) -> int:
        return int((~self.target.known).sum())

    @property
    def ranked_features(self) -> list[str]:
        return [source for name in self.ranked_compared for source in self.problem.sources(name)]

    @property
    def ranked_compared(self) -> list[str]:
        """Those that matter most first: by the size of their learned effect, where there is one. No slider moves it."""
        retrieval = self._start.retrieval
        if not (retrieval.is_learned and retrieval.worth):
            return self.problem.ranked_compared
        effects = dict(zip(retrieval.table.names, retrieval.worth.importance, strict=True))
        return sorted(self.problem.ranked_compared, key=lambda name: -effects.get(name, np.inf))

    def telling_features(self, most: int) -> list[str]:
        """Of those that count for the new case, the ones that matter most, in the order of the form."""
        weights = self.weights
        counted = [name for name in self.ranked_compared if weights[name]]
        if self.problem.target and self.learning.is_worthwhile:
            return counted[:most]
        return [counted[at] for at in top_in_order([weights[name] for name in counted], most)]

    def closeness(self) -> Closeness:
        return self.for_case("closeness", None, lambda _: self.model.closeness(self.answerable_case()))

    def contributions(self, matches: int, columns: int) -> tuple[pd.DataFrame, "pd.Series[float] | None"]:
        """The first matches' distances by the columns that add most, and what any other columns add together."""
        parts = self.explanation.contributions.iloc[:matches]
        largest = parts.columns[top_in_order(parts.sum().to_numpy(), columns)]
        rest = parts.drop(columns=largest)
        return parts[largest], rest.sum(axis=1) if rest.shape[1] else None

    def terms(self, place: int) -> Terms:
        is_left_out = self.explanation.differences.iloc[place].isna()
        weights = self.weights
        counted = {name: weight for name, weight in weights.items() if weight and not is_left_out[name]}
        counted_weight = sum(counted.values())
        full_weight = sum(weights.values())
        is_scaled_up = self.settings.missing.value == "skip" and 0 < counted_weight < full_weight
        return Terms(counted, counted_weight, full_weight, is_scaled_up)

    def cautions(self) -> list[str]:
        """What is doubtful in the case or in the columns."""
        flags = self._half_places() + input_flags(*self.model.retrieval.asking(self.answerable_case()))[0]
        if self.problem.target:
            flags += self.for_settings("column checks", None, lambda _: self.whole_model.dominance_warnings())
        return flags

    def validation(self) -> Validation:
        return self.for_settings(
            f"{self._mode} check", None, lambda progress: self.whole_model.validate(progress=progress)
        )

    def case_validation(self) -> Validation:
        """A case with few fields filled in is checked on stored rows cut down to the same fields."""
        if not (names := self.left_out):
            return self.validation()
        model = self.whole_model
        cut_down = model.weights | dict.fromkeys(names, 0.0)
        return self.for_settings(
            "check of known fields",
            tuple(names),
            lambda progress: model.with_settings(weights=cut_down).validate(progress=progress),
        )

    def estimate_range(self) -> tuple[float, float]:
        found = self.explanation
        [low], [high] = self.case_validation().ranges(np.array([found.answer]), found.answers.doubts)
        return low, high

    def weaknesses(self) -> list[str]:
        """What is doubtful in the matches."""
        cases = self.answerable_case().values.T
        return match_flags(self.model.retrieval, cases, self.explanation.answers, self.case_validation())[0]

    def error_by_k(self) -> tuple[pd.DataFrame, int]:
        """The curve, and the k at which it is lowest."""
        most = max(_FEWEST_KS_TRIED, self.settings.k.value)
        key = (self.problem.key, self.checking.key, self._mode, repr(self.settings.keywords | {"k": most}))
        curve = self.analysis.results.long(
            "every k", key, lambda progress: self.whole_model.error_by_k(most, progress=progress)
        )
        return curve, int(curve["k"].iloc[int(curve["error"].argmin())])

    def weight_ranges(self) -> pd.DataFrame:
        case = self.answerable_case()
        return self.for_case("weight ranges", None, lambda progress: self.model.weight_ranges(case, progress))

    def flipping_weights(self) -> dict[str, float]:
        """For each weight that can be raised until another row is the best match, a value at which one is."""
        ranges = self.weight_ranges().dropna(subset="above")
        limits = zip(ranges["column"], ranges["high"], strict=True)
        return {name: limit * _JUST_PAST for name, limit in limits if limit < HEAVIEST}

    def sweep(self, name: str) -> pd.DataFrame:
        """A column that a step works out from this one moves with it."""
        case = self.answerable_case()

        def work(progress: Progress) -> pd.DataFrame:
            model = self.knowing(name)
            swept = model.sweep(case, name, progress)
            steps = CaseSteps(self.problem.version, self.problem.features)
            cases = steps.varied(self.case.field_values, name, swept["value"])
            return swept if cases is None else swept[["value"]].assign(answer=model.answers(cases)["answer"])

        return self.for_case("sweep", name, work)

    def answers(self, rows: slice = slice(None)) -> pd.DataFrame:
        """For the cases of the uploaded file."""
        titles = {
            "answer": f"predicted {self.problem.target}",
            "share": "chance" if self.gives_chances else "vote share",
            "best_match": "best match",
            "low": "80% from",
            "high": "80% to",
        }
        return self.case.uploaded.answers(rows, self.model.answers, self.model.blank_rows).rename(columns=titles)

    def for_settings(self, task: str, key: Hashable, work: Callable[[Progress], T]) -> T:
        return self.analysis.results.long(task, (self.key, key), work)

    def for_case(self, task: str, key: Hashable, work: Callable[[Progress], T]) -> T:
        return self.for_settings(task, (self.case.key, key), work)

    def _half_places(self) -> list[str]:
        unknown = set(self.case.unknown)
        halves = {name: unknown.intersection(pair) for name, pair in self.problem.declared.places.items()}
        return [
            f"Fill in {quoted(min(lacking))} too, and the {name} will count."
            for name, lacking in halves.items()
            if len(lacking) == 1
        ]

    def _without_row(self, row: int) -> Neighbors:
        if len(self.problem.frame) < 2:
            raise InputError("The table has no other row to compare this one with; type a case instead.")
        results = self.analysis.results
        key = (self.learning.key, self._mode, row)
        others = results.long("layout without a row", key, lambda _: self._start.without_row(row - 1))
        return results.quick("others", (self.key, row), lambda: others.with_settings(**self.settings.keywords))

    @property
    def _start(self) -> Neighbors:
        """The model that the settings are applied to."""
        return self.learning.learned() if self.is_learned else self.learning.laid_out()


def _places_written(table: Encoded, values: Floats) -> dict[str, Array]:
    """For [column, row] values in the table's encoding: each place as `latitude, longitude`."""
    places = [
        (column, own) for column, own in zip(table.columns, values, strict=True) if isinstance(column, PlaceColumn)
    ]
    return {str(column.name): column.decode(own).to_numpy() for column, own in places}
