"""Gradient boosting in every lane in step, until the held-out rows stop gaining."""

from typing import NamedTuple

import numpy as np

from engine.compute import Array, Bools, Floats, Ints, Progress, compiled_kernel, in_threads, inlined, quiet
from engine.neighbors.worth.design import BINS, Design
from engine.neighbors.worth.forest import Forest
from engine.neighbors.worth.growth import SLOTS, Growth, grow
from engine.neighbors.worth.lanes import Lanes, best_for_each, has_stalled
from engine.neighbors.worth.loss import Loss

_ROUND = 10  # Trees between looks at the held-out rows.
_PATIENCE = 4
_LUCK = 0.15  # The spread of the noise in each column's log gain, which makes the trees differ.
_RIDGE_FOR_NUMBERS = 1.0
_RIDGE_FOR_CLASSES = 0.5


class Recipe(NamedTuple):
    depth: int
    rate: float
    most_trees: int
    share: float  # Of the rows, for one tree.
    tries: int  # Columns, for one split.


def boost(
    design: Design, bins: Array, loss: Loss, lanes: Lanes, starts: Floats, recipe: Recipe, progress: Progress = quiet
) -> list[Forest]:
    """A forest for each lane, that goes on from the scores `starts` [row, lane, output]."""
    boosters = [_Booster(design, bins, loss, lanes, lane, starts[:, lane], recipe) for lane in range(len(lanes))]
    losses: list[list[float]] = []
    rounds = recipe.most_trees // _ROUND
    while len(losses) < rounds and not has_stalled(losses, _PATIENCE):
        losses.append(in_threads(_Booster.advance, boosters, worthwhile=bins.size > 100_000))
        progress(len(losses) / rounds)
    kept = _ROUND * (best_for_each(np.array(losses)) + 1)
    return [booster.forest.take(slice(count)) for booster, count in zip(boosters, kept, strict=True)]


class _Booster:
    def __init__(
        self, design: Design, bins: Array, loss: Loss, lanes: Lanes, lane: int, starts: Floats, recipe: Recipe
    ) -> None:
        self._recipe = recipe
        self._random = np.random.default_rng([lane, recipe.depth])
        trained, tested = lanes.trained[lane], lanes.held_out[lane]
        self._bins, self._tested_bins = bins.take(trained, axis=1), bins.take(tested, axis=1)
        self._loss, self._tested_loss = loss.take(trained), loss.take(tested)
        self._scores, self._tested_scores = starts[trained], starts[tested]
        self._bends = design.bends
        self._filled = np.array([np.bincount(column, minlength=BINS) > 0 for column in self._bins])
        truth = self._loss.truth()
        self._leanings = truth - truth.mean(axis=0)
        self.forest = Forest.blank(recipe.most_trees, recipe.depth, loss.outputs)
        self._grown = 0

    def advance(self) -> float:
        """Grow one round of trees. Returns the held-out loss after it."""
        first = self._grown
        self._grown += _ROUND
        for tree in range(first, self._grown):
            grow(self._next_growth(), self.forest, tree)
            self.forest.take(slice(tree, tree + 1)).add_to(self._scores, self._bins)
        self.forest.take(slice(first, self._grown)).add_to(self._tested_scores, self._tested_bins)
        return self._tested_loss.total(self._tested_scores)

    def _next_growth(self) -> Growth:
        random, recipe, loss = self._random, self._recipe, self._loss
        columns, rows = self._bins.shape
        draws = random.random(rows, np.float32)
        sample = np.flatnonzero(draws < recipe.share)
        others = np.flatnonzero(draws >= max(recipe.share, 1 - recipe.share))
        _, slopes, curvatures = loss.take(sample).at(self._scores.take(sample, axis=0)[:, None])
        candidates = random.random((recipe.depth, columns)).argsort(axis=1)[:, : recipe.tries].copy()
        mixes = random.normal(size=(recipe.depth, loss.outputs)) if loss.outputs > 1 else np.ones((recipe.depth, 1))
        leanings = np.einsum("ro,o->r", self._leanings.take(others, axis=0), mixes[0])
        slots = np.empty((columns, BINS), np.uint8)
        coins = random.random((columns, 2))
        _line_up(self._bins, others, leanings, self._filled, self._bends, coins, np.empty((2, BINS)), slots)
        return Growth(
            bins=self._bins.take(sample, axis=1),
            slopes=slopes[:, 0],
            curvatures=curvatures[:, 0],
            mixes=mixes,
            candidates=candidates,
            slots=slots,
            luck=np.exp(_LUCK * random.normal(size=candidates.shape)),
            ridge=_RIDGE_FOR_CLASSES if loss.classes else _RIDGE_FOR_NUMBERS,
            rate=recipe.rate,
        )


@compiled_kernel
def _line_up(
    bins: Array, rows: Ints, leanings: Floats, filled: Bools, bends: Bools, coins: Floats, scratch: Floats, slots: Array
) -> None:
    """Put each column's bins in at most `SLOTS` runs, in the order in which one tree may cut them.

    Numbers keep their order, with blanks at either end. Categories go by their mean leaning in `rows`, which the
    tree is not grown from: otherwise a column of many categories would always seem to gain most.
    """
    for column in range(len(bins)):
        present, ranks = filled[column], slots[column]
        size = 0
        for is_present in present:
            size += is_present
        if bends[column]:
            _rank_in_order(present, coins[column, 0] < 0.5 and present[-1], ranks)
        else:
            _rank_by_mean(bins[column], rows[: len(rows) if size > 2 else 0], leanings, present, scratch, ranks)
        run = size // SLOTS + 1
        shift = int(coins[column, 1] * run)
        for each in range(BINS):
            ranks[each] = min((min(ranks[each], size - 1) + shift) // run, SLOTS - 1)


@inlined
def _rank_in_order(present: Bools, blank_first: bool, ranks: Array) -> None:
    rank = int(blank_first)
    for each in range(BINS):
        ranks[each] = rank
        rank += present[each]
    if blank_first:
        ranks[-1] = 0


@inlined
def _rank_by_mean(bins: Array, rows: Ints, leanings: Floats, present: Bools, scratch: Floats, ranks: Array) -> None:
    means, counts = scratch[0], scratch[1]
    scratch[:] = 0
    for at, row in enumerate(rows):
        means[bins[row]] += leanings[at]
        counts[bins[row]] += 1
    for each in range(BINS):
        means[each] = means[each] / (counts[each] + 3) + 1e-12 * each
    for each in range(BINS):
        rank = 0
        for other in range(BINS):
            rank += present[other] & (means[other] < means[each])
        ranks[each] = rank
