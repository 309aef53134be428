"""The settings that learning chooses among, each tried on the held-out rows."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from engine.compute import Array, Bools, Floats, Ints, Progress, quiet, stage
from engine.neighbors.average import averages
from engine.neighbors.held_out import ask_held_out
from engine.neighbors.poll import Poll
from engine.neighbors.rare_classes import OFF, name_classes
from engine.neighbors.retrieval import Retrieval
from engine.neighbors.search import typical_differences
from engine.neighbors.settings import AVERAGES, Settings
from engine.neighbors.worth import FOLDS
from engine.validation import Validation, losses

_KS = np.array([1, 2, 3, 5, 7, 10, 15, 20, 30, 50])
_VOTES = ("equal", "inverse")
_CREDIBILITIES = (0.05, 0.15, 0.3, 0.5, 0.75)
_POWERS = (1.0, 0.5)  # The columns' importance is tried in full, and halfway back to equal.
_SMALLEST_WEIGHT = 0.01
_PAIRS = 200
_FEWEST_RARE = 20
_USUAL_K = 30
_CAUTION = 1.0  # Other settings have to beat the usual ones by so many standard errors.


@dataclass(frozen=True, eq=False)
class Start:
    """How the starting settings did. The arrays are [scored row], and are as those of `Trials`."""

    errors: Floats
    losses: Floats
    is_rare: Bools  # The row is of a rare class.

    def is_no_better(self, errors: Floats, losses: Floats, rows: Ints) -> Bools:
        """Than each trial, on these rows.

        With a rare class, a mistake or two either way is luck, and would cost the chances by which such cases are
        found. So there a trial also passes if it is level within a standard error and its chances are clearly better.
        """
        extra, extra_noise = _mean_and_error(errors[:, rows] - self.errors[rows])
        gain, gain_noise = _mean_and_error(self.losses[rows] - losses[:, rows])
        is_level = (extra <= extra_noise) & (gain > 2 * gain_noise) & (self.is_rare[rows].sum() >= _FEWEST_RARE)
        return np.asarray((extra <= 0) | is_level)


@dataclass(frozen=True, eq=False)
class Trials:
    """The arrays are [trial, scored row]."""

    settings: list[Settings]
    predicted: Floats
    errors: Floats  # What is reported: a wrong class, or the distance from a number.
    losses: Floats  # What is chosen by. For classes it is the Brier score, which a rare class can move.

    def best(self, rows: Ints, start: Start) -> int:
        """The trial that does best on these rows, if possible among those that do no worse than the start."""
        gaps, noise = _mean_and_error(self.losses[:, rows] - self.losses[self._usual, rows])
        does_no_worse = start.is_no_better(self.errors, self.losses, rows)
        does_no_worse &= self.losses[:, rows].mean(axis=1) <= start.losses[rows].mean()
        return int(np.lexsort(((gaps + _CAUTION * noise).round(12), ~does_no_worse))[0])

    @property
    def _usual(self) -> int:
        """The first trial of those nearest the usual settings."""
        gaps = [abs(each.k - _USUAL_K) + abs(each.credibility - Settings.credibility) for each in self.settings]
        return int(np.argmin(gaps))


def try_start(retrieval: Retrieval) -> tuple[Validation, Start]:
    holdout, target = retrieval.base.holdout, retrieval.target
    k = retrieval.settings.k
    found = ask_held_out(
        retrieval, holdout.scored, k, lambda poll, rows: _judge(poll, np.array([k]), rows), thins_crowds=True
    )
    predicted, briers = (each[:, 0] for each in found)
    validation = Validation(holdout, predicted)
    score = validation.score
    is_rare = target.is_rare[score.actual.astype(np.int64)] if target.classifies else np.zeros(len(predicted), bool)
    return validation, Start(score.losses, np.where(np.isnan(briers), score.losses, briers), is_rare)


def run_trials(start: Retrieval, importance: Floats, progress: Progress = quiet) -> Trials:
    """With the retrieval's worth if it has one, and otherwise with no adjustment."""
    target = start.target
    holdout = start.base.holdout
    # A new case is read by each of its matches' fits, and gains by having them all; no held-out row can show that.
    ks = _KS[(max(len(holdout.shuffled), 2) > _KS) & ((FOLDS if start.worth else 1) <= _KS)]
    opening = replace(start.settings, adjust="learned" if start.worth else "none", rare_from=OFF)
    ways = _ways(opening, target.classifies)
    actual = target.values[holdout.scored]

    def try_all(poll: Poll, own_rows: Ints | None) -> list[Array]:
        """Predictions and losses, [row, way and k]."""
        polls = [replace(poll, settings=replace(poll.settings, **way)) for way in ways]
        found = [_judge(each, ks, own_rows) for each in polls]
        return [np.concatenate(each, axis=1) for each in zip(*found, strict=True)]

    settings: list[Settings] = []
    parts = []
    weightings = [_weights(start, importance**power) for power in _POWERS]
    for done, weights in enumerate(weightings):
        retrieval = start.under(replace(opening, weights=weights))
        own_progress = stage(progress, done / len(weightings), (done + 1) / len(weightings))
        parts.append(ask_held_out(retrieval, holdout.scored, int(ks[-1]), try_all, own_progress, thins_crowds=True))
        settings += [replace(retrieval.settings, k=k, **way) for way, k in product(ways, ks.tolist())]
    predicted, row_losses = (np.concatenate(each, axis=1).T for each in zip(*parts, strict=True))
    errors = losses(target, actual, np.where(np.isnan(predicted), holdout.naive, predicted))
    return Trials(settings, predicted, errors, np.where(np.isnan(row_losses), errors, row_losses))


def _judge(poll: Poll, ks: Ints, own_rows: Ints | None) -> tuple[Floats, Floats]:
    """[row, k]: held-out predictions, and for classes their Brier scores; NaN where the error has to serve."""
    target = poll.target
    assert target is not None and own_rows is not None
    if not target.classifies:
        values = poll.decisions(ks)[0]
        return values, np.full(values.shape, np.nan)
    actual = target.values[own_rows]
    if poll.appraisal is None:
        # The right class's share alone is looked at, since there may be thousands of classes.
        is_right = (poll.offers == actual[poll.matches.owners]) * 1.0
        shares = averages(poll.matches, is_right, poll.settings.vote, "mean", ks)
        return poll.decisions(ks)[0], 2 * (1 - shares) ** 2
    chances = poll.chances(ks)
    right = chances[np.arange(len(actual)), :, actual.astype(np.int64)]
    briers = np.einsum("rkc,rkc->rk", chances, chances) - 2 * right + 1
    return name_classes(target, chances, poll.settings.rare_from), briers


def _mean_and_error(values: Floats) -> tuple[Floats, Floats]:
    """For each row of `values`, its mean and the standard error of that."""
    return values.mean(axis=1), values.std(axis=1) / np.sqrt(values.shape[1])


def _ways(settings: Settings, classifies: bool) -> list[dict[str, Any]]:
    if not classifies:
        return [{"vote": vote, "average": average} for vote, average in product(_VOTES, AVERAGES)]
    credibilities = _CREDIBILITIES if settings.adjust == "learned" else [settings.credibility]
    return [{"vote": vote, "credibility": each} for vote, each in product(_VOTES, credibilities)]


def _weights(retrieval: Retrieval, importance: Floats) -> dict[Hashable, float]:
    """Weights under which each column's part of a typical distance is as its importance. Only a zero stays zero."""
    table, used = retrieval.table, retrieval.used
    rows = retrieval.base.shuffled[: _PAIRS + 1]
    typical = typical_differences(table, retrieval.distance, rows, plain=True)
    # A column that is nearly constant would get a weight so great that its few other rows had no match.
    is_comparable = retrieval.settings.scale in ("range", "standard")
    floor = 0.1 * typical[used].mean() if is_comparable else 0
    sizes = np.maximum(typical, floor)
    weights = np.divide(importance, sizes, out=np.zeros(len(used)), where=sizes > 0) ** (1 + retrieval.distance.squared)
    if not weights[used].any():
        weights = used * 1.0
    rounded = np.maximum(np.round(weights / weights[used].mean(), 2), _SMALLEST_WEIGHT) * used
    return dict(zip(table.names, rounded.tolist(), strict=True))
