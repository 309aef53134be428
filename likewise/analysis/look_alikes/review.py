"""Going through pairs one at a time."""

from dataclasses import replace
from typing import Any

import pandas as pd

from likewise.analysis.look_alikes.decisions import Pair, place_in_review
from likewise.analysis.look_alikes.pairs import PairResult
from likewise.analysis.look_alikes.two_lists import ListResult
from likewise.analysis.settings import Choice, Whole

MATCHES = "matches"
DOUBTFUL = "doubtful"
UNMATCHED = "unmatched"
DECIDED = "decided"
ANY = "any"
_FAR = 10**9


class Review:
    def __init__(self, result: PairResult[Any]) -> None:
        self._result = result
        choices = result.analysis.choices
        self._section = section = place_in_review(result.question)
        self.queues = {MATCHES: result.matches, DOUBTFUL: result.found.doubtful}
        if isinstance(result, ListResult):
            self.queues[UNMATCHED] = result.unmatched
        self.queues[DECIDED] = pd.DataFrame(list(result.decided)[::-1], columns=["left", "right"])
        opening = next((name for name in (MATCHES, DOUBTFUL, UNMATCHED) if len(self.queues.get(name, ()))), MATCHES)
        self.queue = Choice(choices, (*section, "queue"), opening, [*self.queues, ANY])
        self.left_row = Whole(choices, (*section, "left"), 1, 1, len(result.left.frame))
        self.right_row = Whole(
            choices, (*section, "right"), min(2, len(result.right.frame)), 1, len(result.right.frame)
        )

    @property
    def length(self) -> int:
        return len(self.queues.get(self.queue.value, ()))

    @property
    def place(self) -> Whole:
        """In the queue, from 1. It stays at the end when the last pair leaves."""
        asked = Whole(self.queue.choices, (*self._section, self.queue.value), 1, 1, _FAR)
        last = max(1, self.length)
        return replace(asked, default=min(asked.value, last), most=last)

    @property
    def pair(self) -> Pair | None:
        if self.queue.value == ANY:
            pair = (self.left_row.value, self.right_row.value)
            return pair if self._result.decisions.is_a_pair(pair) else None
        if not self.length:
            return None
        queue = self.queues[self.queue.value]
        return int(queue["left"].iloc[self.place.value - 1]), int(queue["right"].iloc[self.place.value - 1])

    def decide(self, pair: Pair, same: bool | None) -> None:
        """And go on to the next pair. Where this one leaves the queue, the next takes its place."""
        queue = self.queue.value
        self.queue.set(queue)
        self._result.decisions.decide(pair, same)
        if queue == MATCHES and same:
            self.place.set(min(self.place.value + 1, self.length))
