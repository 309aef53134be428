"""Cases in order of their chance of an outcome, with the reasons for each."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from engine.columns import Encoded
from engine.compute import TIE, Array, Floats, Ints, Progress, chunks, in_threads, quiet, stage
from engine.errors import whole_number
from engine.neighbors.held_out import ask_by_folds, sample_for_crowds
from engine.neighbors.poll import Poll
from engine.neighbors.retrieval import Retrieval, Use
from engine.ranking import top
from engine.validation import Gains

_MOST_COMPARISONS = 6e10  # Of one cell with another, for all the stored rows together.
_FEWEST_MATCHED = 2000
_CELLS_AT_ONCE = 50_000


@dataclass(frozen=True, eq=False)
class RankedList:
    outcome: Any
    # Best first: position, rank, chance, matches, matches_with_outcome, best_match; for stored rows, actual.
    table: pd.DataFrame
    gains: Gains
    matched_among: int | None  # If the matches of stored rows came from a sample, its size.
    _retrieval: Retrieval
    _new: Encoded | None

    def reasons(self, rows: slice = slice(None), most: int = 3, progress: Progress = quiet) -> pd.DataFrame:
        """For these places in `table`, the columns that move each chance most: place, column, value and effect.

        An effect is the chance, less what it would be with an average value in that column. Only a learned model
        knows that; a plain one has no reason but its matches.
        """
        whole_number("most", most)
        retrieval = self._retrieval
        cases = retrieval.table if self._new is None else self._new
        places = np.arange(len(self.table))[rows] if retrieval.is_learned else np.empty(0, np.int64)
        parts = chunks(len(places), max(1000, _CELLS_AT_ONCE // len(cases.columns))) or [slice(0)]
        found = in_threads(lambda part: self._strongest(cases, places[part], most), parts, progress)
        places, columns, effects = map(np.concatenate, zip(*found, strict=True))
        encoded = cases.values[columns, self.table["position"].to_numpy()[places]]
        values = np.full(len(places), None, object)
        for at in np.unique(columns).tolist():
            filled = (columns == at) & ~np.isnan(encoded)
            values[filled] = np.asarray(cases.columns[at].decode(encoded[filled]).astype(object))
        names = pd.Index(cases.names, dtype=object, tupleize_cols=False)
        return pd.DataFrame(
            {"place": places, "column": names[columns], "value": pd.Series(values, dtype=object), "effect": effects}
        )

    def _strongest(self, cases: Encoded, places: Ints, most: int) -> tuple[Ints, Ints, Floats]:
        retrieval = self._retrieval
        worth = self._retrieval.worth
        if worth is None or not len(places):
            return places, places, np.empty(0)
        positions = self.table["position"].to_numpy()[places]
        values = cases.values[:, positions].T
        lanes = worth.lanes.as_case[positions] if self._new is None else np.full(len(places), -1)
        log_odds = worth.effects(values, lanes, retrieval.target.class_code(self.outcome), cases.columns)
        log_odds[worth.unknown(values, retrieval.used)] = 0
        columns = np.argsort(-np.abs(log_odds), axis=1, kind="stable")[:, :most]
        factors = np.exp(np.clip(-np.take_along_axis(log_odds, columns, axis=1), -200, 200))
        chances = self.table["chance"].to_numpy()[places, None]
        effects = chances - chances * factors / (chances * factors + (1 - chances))
        matters = np.abs(effects) > TIE
        return np.broadcast_to(places[:, None], matters.shape)[matters], columns[matters], effects[matters]


def rank_new(retrieval: Retrieval, outcome: Any, new: Encoded, progress: Progress = quiet) -> RankedList:
    code = retrieval.target.class_code(outcome)
    found = retrieval.about(new).ask(new.values.T, _chance_and_matches(code), progress)
    table = _in_order(retrieval, new, np.arange(len(new)), found)
    return RankedList(retrieval.target.classes[code], table, Gains(table["chance"].to_numpy()), None, retrieval, new)


def rank_stored(retrieval: Retrieval, outcome: Any, progress: Progress = quiet) -> RankedList:
    """A row with an answer gets its chance from the other folds, and one without gets it as a new case would."""
    table = retrieval.table
    target = retrieval.target
    holdout = retrieval.base.holdout
    code = target.class_code(outcome)
    holdout.require_rows()
    retrieval = retrieval.for_checking(stage(progress, 0, 0.1))
    use = _chance_and_matches(code)
    k = retrieval.settings.k
    rows = holdout.answerable
    open_rows = np.flatnonzero(~target.known)
    most = max(_FEWEST_MATCHED, 2 * k, int(_MOST_COMPARISONS / table.search_cost))
    most = min(most, sample_for_crowds(retrieval, rows, k) or most)
    middle = 0.1 + 0.9 * len(rows) / len(table)
    held_out = ask_by_folds(retrieval, rows, k, use, most, stage(progress, 0.1, middle))
    _level_a_crowd(retrieval, rows, held_out[0])
    as_new = retrieval.ask(table.values[:, open_rows].T, use, stage(progress, middle, 1))
    found = [np.concatenate(pair) for pair in zip(held_out, as_new, strict=True)]
    ranked = _in_order(retrieval, table, np.concatenate([rows, open_rows]), found)
    actual = target.values[ranked["position"].to_numpy()]
    ranked["actual"] = target.decode(actual)
    known = ~np.isnan(actual)
    gains = Gains(ranked["chance"].to_numpy()[known], actual[known] == code)
    matched_among = most if most < 0.75 * len(holdout.shuffled) else None
    return RankedList(target.classes[code], ranked, gains, matched_among, retrieval, None)


def _chance_and_matches(code: int) -> Use:
    def use(poll: Poll, own_rows: Ints | None) -> list[Array]:
        voters = poll.total(poll.is_voter)
        has_outcome = poll.is_voter & (poll.offers == code)
        chances = poll.chances()[:, 0, code] if poll.appraisal else poll.total(poll.says * has_outcome)
        return [np.where(voters > 0, chances, np.nan), voters, poll.total(has_outcome), poll.matches.best()[0]]

    return use


def _level_a_crowd(retrieval: Retrieval, rows: Ints, chances: Floats) -> None:
    """Where most rows are alike in every column that counts, only the luck of the folds would part their chances."""
    alike = np.arange(len(rows))
    for at in np.flatnonzero(retrieval.used):
        values = np.nan_to_num(retrieval.table.values[at, rows[alike]], nan=np.inf)
        alike = alike[values == np.partition(values, len(values) // 2)[len(values) // 2]]
        if 2 * len(alike) <= len(rows):
            return
    if len(alike := alike[~np.isnan(chances[alike])]):
        chances[alike] = chances[alike].mean()


def _in_order(retrieval: Retrieval, cases: Encoded, positions: Ints, found: list[Array]) -> pd.DataFrame:
    """Equal chances share a rank and are listed in table order. A case with no chance is not listed."""
    by_position = np.argsort(positions, kind="stable")
    chances, voters, with_outcome, best_rows = (each[by_position] for each in found)
    chances = np.clip(chances.round(12), 0, 1)  # Sums of the same shares in another order differ in their last bits.
    order = top(chances)
    positions = positions[by_position][order]
    columns = {
        "position": positions,
        "rank": np.searchsorted(-chances[order], -chances[order]) + 1,
        "chance": chances[order],
        "matches": voters[order].astype(np.int64),
        "matches_with_outcome": with_outcome[order].astype(np.int64),
        "best_match": retrieval.table.index[best_rows[order]].to_numpy(),
    }
    return pd.DataFrame(columns, cases.index[positions])
