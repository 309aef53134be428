"""Settings at work on a case base: the answers for new cases, and for stored rows left out in turn."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np

from engine.columns import Encoded, Target
from engine.compute import Array, Floats, Ints, Progress, quiet
from engine.errors import InputError
from engine.neighbors.appraisal import Appraisal
from engine.neighbors.case_base import CaseBase
from engine.neighbors.poll import Answers, Poll
from engine.neighbors.search import Distance, Matches, SearchIndex
from engine.neighbors.settings import Settings
from engine.neighbors.worth import Worth
from engine.validation import Check
from engine.words import counted, quoted

# Makes arrays with a row for each of a poll's cases, given which stored rows they are if they are held out.
Use = Callable[[Poll, Ints | None], Sequence[Array]]

NONE_PASS_FILTERS = "No stored row passes the filters; remove one, or change the new case."


class Retrieval:
    def __init__(self, base: CaseBase, settings: Settings, worth: Worth | None = None) -> None:
        """A `worth` is kept whatever the settings. If they need one and there is none, it is fitted."""
        self.base = base
        self.settings = settings
        self.table = base.table
        self.asked = base.table.columns  # They read the cases' values.
        self.spread = base.index.spread
        self.has_target = base.optional_target is not None
        self.distance = Distance(
            self.table,
            self.spread,
            weights=settings.weights,
            metric=settings.metric,
            scale=settings.scale,
            missing=settings.missing,
            same=settings.same,
            directions=settings.directions,
            similarities=settings.similarities,
            within=settings.within,
        )
        if settings.k > len(self.table):
            raise InputError(f"k is {settings.k:,} but the table has {counted(len(self.table), 'row')}; lower k.")
        self.used = self.distance.weights > 0
        self.is_learned = self.has_target and settings.adjust == "learned"
        self.worth = worth or (base.worth(self.used) if self.is_learned else None)
        if self.worth and self.is_learned:
            self.base = base.arranged(self.worth, self.distance.weights)
        is_additive = self.has_target and settings.adjust in ("amount", "percent")
        if is_additive and self.target.classifies:
            raise InputError(
                f"{quoted(self.target.name)} holds classes, and only a number can be adjusted by {settings.adjust}."
            )
        self.adjuster = base.adjuster(settings.adjust, self.used) if is_additive else None

    @property
    def target(self) -> Target:
        return self.base.target

    @property
    def by_ratio(self) -> bool:
        """Whether its misses are best taken as multiples of the estimate."""
        kind = self.worth.link.kind if self.worth and self.is_learned else self.settings.adjust
        return kind == "percent"

    def about(self, cases: Encoded) -> "Retrieval":
        """This retrieval, able to read the texts, tags and places of these new cases."""
        other = copy(self)
        other.asked = cases.columns
        other.distance = self.distance.about(cases)
        return other

    def asking(self, case: Any) -> tuple["Retrieval", Floats]:
        """The same for one case in any form, with its values [1, column]."""
        cases = self.table.conform_one(case)
        return self.about(cases), cases.values.T

    def under(self, settings: Settings) -> "Retrieval":
        return Retrieval(self.base, settings, self.worth)

    def for_checking(self, progress: Progress = quiet) -> "Retrieval":
        """This one, unless its worth has seen rows that the case base now holds out together."""
        worth = self.worth
        if not (worth and self.is_learned) or worth.can_check(self.base.holdout):
            return self
        return Retrieval(self.base, self.settings, self.base.worth(worth.used, progress))

    def voters(self, case: Floats, k: int) -> Matches:
        """Of a single case. Tied rows are in the table's order, wherever the search came upon them."""
        [matches] = self.base.voter_index.search(self.distance, case, k, lambda found: found)
        matches.rows[k:].sort()
        return matches

    def poll(self, cases: Floats, matches: Matches, own_rows: Ints | None = None) -> Poll:
        """`cases` and `own_rows` are those of `matches` alone."""
        target = self.base.optional_target
        offers = target.values[matches.rows] if target else np.full(len(matches.rows), np.nan)
        appraisal = None
        if self.worth and self.is_learned:
            appraisal = Appraisal(self.worth, self.used, self.asked, cases, matches, own_rows)
            offers = offers if self.target.classifies else appraisal.numbers()
        elif self.adjuster and own_rows is not None and self.base.holdout.check != Check.ROWS:
            adjusters = self.base.fold_adjusters(self.settings.adjust, self.used)
            offers = self.adjuster.apply(offers, adjusters.total_steps(cases, matches.owners, matches.rows, own_rows))
        elif self.adjuster:
            steps = self.adjuster.steps(cases, matches.owners, matches.rows, own_rows)
            offers = self.adjuster.apply(offers, sum((step for _, step in steps), np.zeros(len(offers))))
        return Poll(matches, self.settings, target, offers, appraisal, self.by_ratio)

    def answers(self, cases: Floats, progress: Progress = quiet) -> Answers:
        return Answers(*self.ask(cases, lambda poll, _: poll.answers(), progress))

    def ask(self, cases: Floats, use: Use, progress: Progress = quiet) -> list[Array]:
        first, repeats = distinct(cases)
        found = self.search(self.base.voter_index, cases[first], self.settings.k, use, progress)
        return [each[repeats] for each in found]

    def search(
        self,
        index: SearchIndex,
        cases: Floats,
        k: int,
        use: Use,
        progress: Progress,
        own_rows: Ints | None = None,
        leaves_out: bool = False,
        pool: Ints | None = None,
    ) -> list[Array]:
        """`own_rows` says which stored rows the cases are, and `leaves_out` that the index has to pass over them.

        With `pool`, the index is of those stored rows alone.
        """

        def answer(matches: Matches) -> Sequence[Array]:
            own = None if own_rows is None else own_rows[matches.queries]
            matches = matches if pool is None else replace(matches, rows=pool[matches.rows])
            return use(self.poll(cases[matches.queries], matches, own), own)

        distance = self.distance if pool is None else self.distance.among(index.table)
        parts = index.search(distance, cases, k, answer, own_rows if leaves_out else None, progress)
        return [np.concatenate(each) for each in zip(*parts, strict=True)]


def distinct(cases: Floats) -> tuple[Ints | slice, Ints | slice]:
    """Where rows repeat, each case ties with a crowd, so a case that repeats is answered once."""
    if len(cases) <= 30:
        return slice(None), slice(None)
    as_bytes = np.ascontiguousarray(cases).view(f"V{cases.shape[1] * 8}").ravel()
    _, first, repeats = np.unique(as_bytes, return_index=True, return_inverse=True)
    return first, repeats
