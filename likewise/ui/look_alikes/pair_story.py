"""What Duplicates and Match two lists tell alike: the settings, the pairs, and how sure they are."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from engine.words import counted, listing, quoted
from likewise.analysis import Fact, Facts
from likewise.analysis.look_alikes.pairs import PairResult
from likewise.analysis.look_alikes.review import Review
from likewise.analysis.settings import Choice
from likewise.ui.blocks import Blocks, Table, Text, Whole
from likewise.ui.controls import Control, WeightSlider, facts_of, fold, in_batches
from likewise.ui.look_alikes import reviewing, weighing
from likewise.ui.look_alikes.story import LookAlikes
from likewise.ui.story import Views
from likewise.ui.tables import SHOWN_ROWS

_PAIRS_REPORTED = 50


@dataclass
class ChanceSlider(Control[Choice[float]]):
    def shown(self) -> str:
        return _in_percent(self.setting.value)

    def draw(self) -> None:
        value = self.setting.value
        st.select_slider(options=list(self.setting.options), value=value, format_func=_in_percent, **self._bind(value))


class OfPairs(LookAlikes):
    result: PairResult[Any]
    sides: tuple[str, str]  # What to call a row on each side, before its number.

    @abstractmethod
    def own_controls(self) -> list[Control[Any]]: ...

    @abstractmethod
    def draw_own_controls(self) -> None: ...

    def draw_controls(self) -> None:
        self._cutoff().draw()
        self.draw_own_controls()
        if opened := fold(self.analysis, "Weights"):
            with opened:
                st.caption("Each column's evidence is learned from the table. A weight multiplies it.")
                for control in in_batches(self.analysis, f"{self.result.question} weights", self._weights()):
                    control.draw()

    def facts(self) -> Facts:
        facts = facts_of([self._cutoff(), *self.own_controls()])
        facts |= facts_of([weight for weight in self._weights() if weight.setting.value != 1], "Weight: ")
        return facts | {
            f"{self.result.question}.decisions": Fact("Pairs decided by hand", f"{len(self.result.decided):,}")
        }

    def sureness(self) -> str:
        doubtful = len(self.result.found.doubtful)
        sentences = [
            f"A pair counts from a chance of {self._cutoff().shown()}.",
            "The chances are learned from the rows themselves, with no known answers to check them against.",
            f"{counted(doubtful, 'pair is', 'pairs are')} close enough to the line to be worth a look."
            * bool(doubtful),
            f"You have decided {counted(len(self.result.decided), 'pair')}." * bool(self.result.decided),
        ]
        return " ".join(filter(None, sentences))

    def picture(self) -> Blocks:
        return reviewing.one_pair_at_a_time(self.result, Review(self.result), self.sides)

    def summary(self) -> Blocks:
        yield from self.listed("pairs", self.result.matches)
        yield from weighing.scores(self.result)

    def reported_picture(self) -> Blocks:
        if pair := Review(self.result).pair:
            yield from reviewing.side_by_side(self.result, pair, self.sides)

    def reported(self) -> Views:
        return {
            "The pairs": partial(self.listed, "pairs", self.result.matches, _PAIRS_REPORTED),
            "Worth a look": partial(self.listed, "doubtful pairs", self.result.found.doubtful, _PAIRS_REPORTED),
            "How it was weighed": partial(weighing.worth_of_columns, self.result),
        }

    def listed(self, name: str, pairs: pd.DataFrame, most: int = SHOWN_ROWS) -> Blocks:
        if len(pairs) > most:
            yield Text(f"The first {most} of {len(pairs):,}.", "note")
        if len(pairs):
            whole = Whole(partial(self._pair_table, pairs), len(pairs))
            yield Table(name, self._pair_table(pairs[:most]), formats={"chance": "share"}, whole=whole)

    def set_aside(self) -> Blocks:
        """What was not taken as evidence."""
        found = self.result.found
        sentences = []
        if found.left_out:
            sentences.append(f"Left out, as only numbering the rows: {listing(map(quoted, found.left_out))}.")
        stand_ins = zip(found.columns["column"], found.columns["placeholders"], strict=True)
        if blanks := [f"{quoted(values[0])} in {quoted(name)}" for name, values in stand_ins if values]:
            sentences.append(f"Placeholders count as blanks, such as {listing(blanks, most=3)}.")
        if sentences:
            yield Text(" ".join(sentences), "note")

    def _pair_table(self, pairs: pd.DataFrame) -> pd.DataFrame:
        ours, theirs = self.result.names(pairs)
        columns = {
            "first row": pairs["left"].to_numpy(int),
            "first": ours,
            "second row": pairs["right"].to_numpy(int),
            "second": theirs,
            "chance": pairs["similarity"].to_numpy().round(4).clip(0.0001, 0.9999),
            "score": pairs["score"].to_numpy().round(1),
        }
        if decided := self.result.decided:
            is_decided = [pair in decided for pair in zip(pairs["left"], pairs["right"], strict=True)]
            return pd.DataFrame(columns).assign(**{"decided by": ["you" * each for each in is_decided]})
        return pd.DataFrame(columns)

    def at_the_cutoff(self) -> str:
        """For the end of a headline, where the cut-off has been moved."""
        cutoff = self.result.cutoff
        return f" at a cut-off of {self._cutoff().shown()}" if cutoff.value != cutoff.default else ""

    def _cutoff(self) -> ChanceSlider:
        return ChanceSlider(self.result.cutoff, "Cut-off", help="How likely a pair has to be to count as one thing.")

    def _weights(self) -> list[Control[Any]]:
        return [WeightSlider(weight, name, top=3) for name, weight in self.result.weights.items()]


def _in_percent(chance: float) -> str:
    return f"{100 * chance:.6g}%"
