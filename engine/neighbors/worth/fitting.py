"""Fitting the worth: an additive fit, trees on what it misses, deeper trees and a network, and then their blend."""

from dataclasses import replace

import numpy as np

from engine.columns import Encoded, Target
from engine.compute import Bools, Floats, Ints, Progress, quiet, stage
from engine.errors import InputError
from engine.neighbors.worth.additive import AdditiveFitter, additive_scores
from engine.neighbors.worth.blend import blend
from engine.neighbors.worth.boosting import boost
from engine.neighbors.worth.budget import Budget, most_rows
from engine.neighbors.worth.design import Cells, Design
from engine.neighbors.worth.fit import Fit, weighted_sum
from engine.neighbors.worth.lanes import Lanes, assign_lanes
from engine.neighbors.worth.linear import LinearFit, affordable_rows, fit_linear
from engine.neighbors.worth.link import Link
from engine.neighbors.worth.loss import Loss
from engine.neighbors.worth.model import BACKGROUND_ROWS, Worth
from engine.neighbors.worth.training import train_networks
from engine.validation import Holdout
from engine.words import quoted

MOST_CLASSES = 100
_MOST_TOPICS = 250  # Words tell more classes apart than numbers do, and a linear fit to them is cheap.
_FIRST_BEND = 0.5
_LEAST_BEND = 0.05


def most_classes(table: Encoded, used: Bools) -> int:
    return _MOST_TOPICS if (used & table.which(lambda column: column.has_terms)).any() else MOST_CLASSES


def fit_worth(holdout: Holdout, used: Bools, progress: Progress = quiet) -> Worth:
    """`used` says which columns it may read."""
    table = holdout.table
    target = holdout.target
    classes = len(target.classes)
    most = most_classes(table, used)
    if target.classifies and not 2 <= classes <= most:
        raise InputError(f"Matches are adjusted for 2 to {most} classes; {quoted(target.name)} has {classes:,}.")
    holdout.require_rows()
    studied, log_rates = _study(target, holdout.shuffled, most_rows(int(used.sum()), max(classes - 1, 1)))
    # The linear fit may afford more rows than the others, or fewer.
    linear_rows = affordable_rows(table, used, holdout.shuffled, max(classes - 1, 1))
    others = holdout.shuffled[:linear_rows]
    every_row = np.append(studied, others[~np.isin(others, studied)])
    assignment, all_lanes = assign_lanes(holdout, every_row)
    lanes = all_lanes.take(np.arange(len(studied)))
    design = Design.of(table, studied, used)
    values = table.values.take(studied, axis=1)
    cells = design.cells(values, table.columns)
    budget = Budget(len(studied), len(design.columns), classes if classes > 2 else 1)
    first = np.arange(budget.additive_rows)
    fitter = AdditiveFitter(design, cells.take(first), lanes.take(first))
    progress(0.05)
    link = Link()
    loss = Loss(target.values[studied], classes)
    if not classes:
        link, loss = _choose_link(fitter, loss.answers, float(np.nanmin(target.values)))
    constants = np.zeros((design.terms, len(lanes), loss.outputs))
    constants[-1] = [loss.take(rows).constant() for rows in lanes.trained]
    parts = [[Fit(constants[:, lane].copy())] for lane in range(len(lanes))]
    coefficients = constants
    middle = 0.6 if linear_rows else 0.95
    if len(design.columns) and all(map(len, lanes.trained)):
        coefficients = fitter.best(loss.take(first), stage(progress, 0.1, 0.25)).coefficients
        parts = _parts(design, cells, loss, lanes, budget, coefficients, constants, stage(progress, 0.25, middle))
    linear = []
    if len(rows := every_row[:linear_rows]):
        answers = target.values[rows] if classes else link.scores(target.values[rows])
        own_cells = design.cells(table.values.take(rows, axis=1), table.columns)
        linear = fit_linear(
            table,
            used,
            rows,
            replace(loss, answers=answers),
            all_lanes.take(np.arange(len(rows))),
            [additive_scores(own_cells, coefficients[:, lane]).astype(np.float32) for lane in range(len(lanes))],
            stage(progress, middle, 0.95),
        )
    fits, linear = _blended(parts, linear, cells, values, loss, lanes, log_rates)
    progress(1)
    return Worth(holdout, used, design, link, fits, assignment, linear)


def _study(target: Target, shuffled: Ints, most: int) -> tuple[Ints, Floats]:
    """The rows to fit to, and how far their choice shifts each score. A sample keeps more of a rare class."""
    if len(shuffled) <= most or not target.classifies:
        return shuffled[:most], np.zeros(1)
    counts = np.maximum(target.class_counts, 1)
    quotas = np.minimum(counts, np.maximum(counts * most // len(shuffled), most // (5 * len(counts))))
    classes = target.values[shuffled].astype(np.int64)
    by_class = np.split(np.argsort(classes, kind="stable"), np.cumsum(target.class_counts)[:-1])
    kept = np.concatenate([places[:quota] for places, quota in zip(by_class, quotas, strict=True)])
    log_rates = np.log(quotas / counts)
    mixed = np.random.default_rng(0).permutation(shuffled[kept])
    return mixed, log_rates if len(counts) > 2 else np.diff(log_rates)


def _choose_link(fitter: AdditiveFitter, numbers: Floats, lowest: float) -> tuple[Link, Loss]:
    """The scale on which an additive fit misses held-out rows by least, and a loss that suits its misses."""
    fitted = numbers[: fitter.rows]
    trials = []
    for link in Link.possible(numbers, lowest):
        loss = Loss(link.scores(fitted), 0, _FIRST_BEND)
        rows, scores = fitter.held_out_scores(fitter.fit(loss, 1.0, 30.0))
        misses = scores[:, 0] - loss.answers[rows]
        error = np.abs(link.moved(fitted[rows], misses) - fitted[rows]).sum()
        trials.append((error, link, float(np.median(np.abs(misses))) if len(rows) else _FIRST_BEND))
    _, link, typical_miss = min(trials, key=lambda trial: trial[0])
    return link, Loss(link.scores(numbers), 0, max(1.5 * typical_miss, _LEAST_BEND))


def _parts(
    design: Design,
    cells: Cells,
    loss: Loss,
    lanes: Lanes,
    budget: Budget,
    additive: Floats,
    constants: Floats,
    progress: Progress,
) -> list[list[Fit]]:
    """For each lane, the fits to be blended. `additive` and `constants` are [term, lane, output]."""

    def boosted(start: Floats, is_deep: bool, progress: Progress) -> list[Fit]:
        recipe = budget.deep_trees if is_deep else budget.shallow_trees
        forests = boost(design, cells.bins, loss, lanes, additive_scores(cells, start), recipe, progress)
        return [Fit(start[:, lane].copy(), (forest,)) for lane, forest in enumerate(forests)]

    plain = [Fit(additive[:, lane].copy()) for lane in range(len(lanes))]
    shallow = boosted(additive, False, stage(progress, 0, 0.2))
    deep = boosted(constants, True, stage(progress, 0.2, 0.7))
    background = cells.take(np.arange(min(cells.rows, BACKGROUND_ROWS)))
    importance = [
        one.importance(background) + other.importance(background) for one, other in zip(shallow, deep, strict=True)
    ]
    steps = budget.network_steps(int(design.input_counts.sum()))
    networks = train_networks(design, cells, loss, lanes, importance, steps, budget.batch, stage(progress, 0.7, 1))
    smooth = [Fit(np.zeros_like(constants[:, 0]), (), (network,)) for network in networks]
    return [list(fits) for fits in zip(plain, shallow, deep, smooth, strict=True)]


def _blended(
    parts: list[list[Fit]],
    linear: list[LinearFit],
    cells: Cells,
    values: Floats,
    loss: Loss,
    lanes: Lanes,
    log_rates: Floats,
) -> tuple[list[Fit], list[LinearFit]]:
    """Each lane's parts, weighted as the other lanes' held-out rows advise. The linear fits go with every part."""
    by_lane = []
    for fits, rows in zip(parts, lanes.held_out, strict=True):
        tested = cells.take(rows)
        shared = sum(each.scores(values[each.at, rows], lanes.judged_by[rows]) for each in linear)
        by_lane.append(np.stack([fit.scores(tested) + shared for fit in fits], axis=1))
    scores = np.concatenate(by_lane)
    judged = np.concatenate(lanes.held_out)
    blended = []
    totals = np.empty(len(parts))
    for lane, fits in enumerate(parts):
        others = lanes.judged_by[judged] != lane
        weights, offsets = blend(scores[others], loss.take(judged[others]))
        blended.append(weighted_sum(fits, weights, offsets - log_rates))
        totals[lane] = weights.sum()
    return blended, [each.scaled(totals) for each in linear]
