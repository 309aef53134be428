"""Choosing weights, k, vote weighting and adjustment, and keeping only what held-out rows support."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd

from engine.columns import Target, column_weights
from engine.compute import Floats, Ints, Progress, in_threads, quiet, stage
from engine.errors import InputError
from engine.neighbors import leave_one_out
from engine.neighbors.average import averages
from engine.neighbors.case_base import CaseBase
from engine.neighbors.retrieval import Retrieval
from engine.neighbors.search import Matches
from engine.neighbors.settings import ADJUSTMENTS, AVERAGES, Settings
from engine.neighbors.vote import take_votes
from engine.neighbors.weight_learning import learn_weights
from engine.validation import Fold, Score, Validation, cross_validate, naive_answer

FEWEST_TO_LEARN = 8
_KS = np.array([1, 2, 3, 4, 5, 7, 9, 12, 15, 20, 25, 32, 40, 50])
_VOTES = ("equal", "inverse")
_FOLDS = 4
_OUTER_FOLDS = 5
_STUDIED_ROWS = 4000
_MOST_TEACHERS = 1200
_POWERS = (0.5, 1.0)  # Learned weights are tried in full, and halfway back to equal.
_SMALLEST_WEIGHT = 0.01


@dataclass(frozen=True, eq=False)
class Tuning:
    """The errors are on rows kept out of the learning, each answered from the rows that the holdout allows.

    They decide which settings are kept, so the lower of them flatters; `validate_learning` does not.
    """

    start: Settings

    settings: Settings  # The learned ones if `improved`, or else the starting ones.
    improved: bool  # The learned settings differ from the starting ones, and did no worse.
    error_before: float
    error_learned: float
    tested: Ints  # The positions of the rows kept out.

    @property
    def error_after(self) -> float:
        """The error of `settings`."""
        return self.error_learned if self.improved else self.error_before

    @property
    def rows_tested(self) -> int:
        return len(self.tested)


@dataclass(frozen=True)
class _Trial:
    settings: Settings
    losses: Floats


def tune(retrieval: Retrieval, progress: Progress = quiet) -> Tuning:
    base = retrieval.base
    target = retrieval.target
    start = retrieval.settings
    if len(base.shuffled) < FEWEST_TO_LEARN:
        raise InputError(f"Learning needs at least {FEWEST_TO_LEARN} rows with an answer; add more rows.")
    fold = _final_test(base)
    tested = fold.tested
    learned = start
    if len(fold.training) > 1:
        learned = _choose(base.take(fold.training), start, _possible_adjustments(target), progress)

    def error(settings: Settings) -> float:
        predicted = Retrieval(base, settings).held_out(tested).values[:, 0]
        return Score(target, target.values[tested], predicted, naive_answer(target)).error

    before, after = error(start), error(learned)
    improved = after <= before and learned != start
    return Tuning(start, learned if improved else start, improved, before, after, tested)


def validate_learning(retrieval: Retrieval, start: Settings, progress: Progress = quiet) -> Validation:
    """The figure for learned settings: each row is answered under settings that were learned again without it."""
    base = retrieval.base

    def answer(fold: Fold, progress: Progress) -> Floats:
        settings = start
        if len(fold.training) >= FEWEST_TO_LEARN:
            opening = replace(start, k=min(start.k, len(fold.training)))
            settings = tune(Retrieval(base.take(fold.training), opening), progress).settings
        return Retrieval(base, settings).held_out(fold.tested).values[:, 0]

    predicted = cross_validate(base.holdout, _OUTER_FOLDS, answer, progress)
    flattered = leave_one_out.validate(retrieval)
    return replace(flattered, predicted=predicted, by_ratio=flattered.by_ratio and not (predicted <= 0).any())


def _final_test(base: CaseBase) -> Fold:
    """About a quarter of the rows, or of a sample; under an order, the latest."""
    holdout = base.holdout
    folds = holdout.deal(_FOLDS, holdout.answerable[:8000])
    return holdout.fold(folds[0 if holdout.periods is None else -1])


def _possible_adjustments(target: Target) -> tuple[str, ...]:
    if target.classifies:
        return ("none",)
    return ADJUSTMENTS if np.nanmin(target.values) > 0 else ("none", "amount")


def _choose(base: CaseBase, start: Settings, adjustments: Sequence[str], progress: Progress) -> Settings:
    """The best settings with equal weights, unless learned weights do clearly better on the same rows."""
    # A weight of zero is the user's word that a column is not to be used.
    allowed = column_weights(base.table, start.weights) > 0
    plain = _weighted(base, replace(start, k=1, adjust="none"), allowed.astype(np.float64))
    openings = [
        trial
        for scale in ("range", "standard")
        for trial in _best_trials(base, [(replace(plain, scale=scale), base.holdout.scored)], adjustments)
    ]
    best = min(openings, key=lambda trial: trial.losses.mean())
    progress(0.2)
    # Which columns matter depends on whether the matches are adjusted, so weights are learned both ways.
    ways = list(dict.fromkeys(["none", best.settings.adjust]))
    contenders: list[_Trial] = []
    for done, adjust in enumerate(ways):
        own_progress = stage(progress, 0.2 + 0.8 * done / len(ways), 0.2 + 0.8 * (done + 1) / len(ways))
        teaching = replace(plain, scale=best.settings.scale, adjust=adjust)
        contenders += _learned_trials(base, teaching, adjustments, own_progress)
    challenger = min(contenders, key=lambda trial: trial.losses.mean())
    gains = best.losses - challenger.losses
    standard_error = gains.std() / np.sqrt(len(gains))
    return challenger.settings if gains.mean() > 0.5 * standard_error else best.settings


def _learned_trials(
    base: CaseBase, settings: Settings, adjustments: Sequence[str], progress: Progress
) -> Iterator[_Trial]:
    """Each fold of the scored rows is judged with weights that were learned without it."""
    holdout = base.holdout
    scored = holdout.scored
    studied_rows = holdout.shuffled[:_STUDIED_ROWS]
    studied = Retrieval(base.take(studied_rows), settings)
    teachers = np.sort(studied.base.holdout.answerable)[: max(200, 30_000 // len(base.table.columns))]
    folds = holdout.deal(_FOLDS, scored)

    def weights_without(fold: Ints) -> Floats:
        others = teachers[~np.isin(studied_rows[teachers], fold)]
        return learn_weights(studied, (others if len(others) else teachers)[:_MOST_TEACHERS])

    by_fold = in_threads(weights_without, folds, stage(progress, 0, 0.7))
    in_scored_order = pd.Index(np.concatenate(folds)).get_indexer(pd.Index(scored))
    for power in _POWERS:
        runs = [(_weighted(base, settings, each**power), fold) for each, fold in zip(by_fold, folds, strict=True)]
        overall = np.sqrt(by_fold).mean(axis=0) ** (2 * power)
        for trial in _best_trials(base, runs, adjustments):
            yield _Trial(_weighted(base, trial.settings, overall), trial.losses[in_scored_order])
    progress(1)


def _weighted(base: CaseBase, settings: Settings, weights: Floats) -> Settings:
    """With these weights, at a mean of 1 and a slider's precision. Only a zero stays zero."""
    used = weights > 0
    relative = weights / weights[used].mean()
    rounded = np.maximum(np.round(relative, 2), _SMALLEST_WEIGHT) * used
    return replace(settings, weights=dict(zip(base.table.names, rounded.tolist(), strict=True)))


def _best_trials(base: CaseBase, runs: list[tuple[Settings, Ints]], adjustments: Sequence[str]) -> Iterator[_Trial]:
    """For each adjustment, the k, vote and average that answer the rows of all the runs best."""
    target = base.target
    ks = _KS[len(base.shuffled) > _KS]
    ways = list(product(_VOTES, AVERAGES[: 1 if target.classifies else 2]))
    parts = []
    for settings, rows in runs:
        retrievals = [Retrieval(base, replace(settings, adjust=adjust)) for adjust in adjustments]
        parts += _losses(retrievals, rows, ways, ks)
    for adjust, losses in zip(adjustments, np.concatenate(parts, axis=2), strict=True):
        # Neighbouring ks share their luck, so that a chance dip does not win.
        padded = np.pad(losses.mean(axis=1), ((0, 0), (1, 1)), mode="edge")
        smoothed = padded[:, :-2] + 3 * padded[:, 1:-1] + padded[:, 2:]
        way, at = np.unravel_index(smoothed.argmin(), smoothed.shape)
        vote, average = ways[way]
        yield _Trial(replace(runs[0][0], k=int(ks[at]), vote=vote, average=average, adjust=adjust), losses[way, :, at])


def _losses(retrievals: list[Retrieval], rows: Ints, ways: list[tuple[str, str]], ks: Ints) -> list[Floats]:
    """[adjustment, way, row, k] in runs of rows, all from one search."""
    target = retrievals[0].target
    cases = retrievals[0].table.values[:, rows].T
    naive = naive_answer(target)

    def loss(matches: Matches, offers: Floats, vote: str, average: str) -> Floats:
        truth = target.values[rows[matches.queries], None]
        if not target.classifies:
            return np.abs(np.nan_to_num(averages(matches, offers, vote, average, ks), nan=naive) - truth)
        # The share of the vote steadies the count of errors, which alone is too coarse to choose by.
        right = averages(matches, (offers == truth[matches.owners, 0]) * 1.0, vote, average, ks)
        wrong = take_votes(matches, offers, target.class_counts, vote, ks).winners != truth
        return np.asarray(wrong + 2 * (1 - np.nan_to_num(right)) ** 2)

    def all_losses(matches: Matches) -> Floats:
        offered = (retrieval.offers(cases, matches, rows) for retrieval in retrievals)
        return np.array([[loss(matches, offers, *way) for way in ways] for offers in offered])

    return retrievals[0].voters(cases, int(ks[-1]), all_losses, rows)
