"""The stored rows, ready to be searched under any distance."""

from collections.abc import Callable
from copy import copy
from typing import Self, TypeVar

import numpy as np

from engine.columns import Encoded, Spread
from engine.compute import THREADS, Bools, Floats, Ints, Progress, aligned, chunks, in_threads, quiet
from engine.neighbors.search import scan, tiles
from engine.neighbors.search.distance import Distance
from engine.neighbors.search.matches import Matches
from engine.neighbors.search.shortlist import SPARE, Screen
from engine.neighbors.search.terms import LEFT_OUT, NUMBER, Query
from engine.neighbors.search.tiles import LANES

R = TypeVar("R")

_NO_SHORTLISTS = np.empty((0, LANES), np.int64)
_NO_FENCE = np.empty(0, np.int64)
_PROBES = 8
_MOST_LOOKED_UP = 1_000_000  # Differences in the tables of one run of queries.


class SearchIndex:
    def __init__(self, table: Encoded, weights: Floats | None = None) -> None:
        """Any weights can be searched under, but those that it is laid out for are the quickest."""
        self.table = table
        self.spread = Spread(table.values)
        has_direction = table.which(lambda column: column.has_direction)
        # Near codes are not near texts, tags or places, so tiles are cut along those only where nothing else varies.
        by_equality = np.where(table.which(lambda column: column.is_compound), 1e-6, ~has_direction)
        rates = np.array([has_direction / self.spread.extent("range").scale, by_equality])
        self._rates = rates if weights is None else rates * weights
        self._tiles = tiles.lay_out(table.values, self._rates)
        self._boxes: dict[bool, tiles.Boxes] = {}  # By whether blanks are skipped.
        self._has_every_row = True
        self._fences = scan.Fences(_NO_FENCE, _NO_FENCE, _NO_FENCE)

    def only(self, eligible: Bools) -> Self:
        """This index, passing over all other rows. The scales stay those of the whole table."""
        fewer = copy(self)
        fewer._tiles = tiles.only(self._tiles, eligible)
        fewer._has_every_row = False
        return fewer

    def fenced(self, units: Ints | None, periods: Ints | None) -> Self:
        """This index, where a row that is left out also passes over its unit, and finds only earlier periods."""
        other = copy(self)
        other._fences = self._fences._replace(units=_NO_FENCE if units is None else units)
        if periods is not None:
            rows = self._tiles.rows
            earliest = np.where(rows < 0, periods.max(), periods[rows]).min(axis=1)
            other._fences = other._fences._replace(periods=periods, earliest=earliest)
        return other

    def quickest_order(self, cases: Encoded) -> Ints:
        """Near cases together, so that each finds in the cache the tiles that the last one read."""
        return tiles.near_together(cases.values, self._rates) if len(cases) > LANES else np.arange(len(cases))

    def search(
        self,
        distance: Distance,
        cases: Floats,
        k: int,
        use: Callable[[Matches], R],
        own_rows: Ints | None = None,
        progress: Progress = quiet,
    ) -> list[R]:
        """`use` on the matches of each run of cases, so that memory stays bounded however many rows tie.

        With `own_rows`, the cases are those stored rows, and each is left out of its own search.
        """
        if not len(cases):
            return [use(Matches(slice(0, 0), np.zeros(1, np.int64), np.empty(0, np.int64), np.empty(0), 0))]
        screen = self._screen(distance, cases, k) if own_rows is None and self._has_every_row else None

        def matches_of(part: slice) -> list[R]:
            query = distance.query(cases[part], leave_out=own_rows is not None)
            excluded = np.full(len(query.terms), -1) if own_rows is None else own_rows[part].copy()
            shortlists = screen.shortlists(cases[part], k) if screen else _NO_SHORTLISTS
            results = []
            done = 0
            while done < len(excluded):
                rest = query._replace(terms=query.terms[done:])
                found = self._nearest(rest, k, excluded[done:], shortlists[done:], part.start + done)
                results.append(use(found))
                done += len(found.sizes)
            return results

        cells = self.table.values.size
        # Runs short enough to report progress and fit in the cache, and one at least for each thread.
        size = 16 + min(2 * 10**9 // cells, 100_000 // (k + len(distance.weights)), len(cases) // THREADS)
        looked_up = distance.look_up_size(cases)
        size = min(size, 1 + _MOST_LOOKED_UP // max(looked_up, 1))
        if looked_up:  # Texts are cut up on first use, which every thread would otherwise do at once.
            distance.query(cases[:1], leave_out=own_rows is not None)
        is_long = (cells + 10 * looked_up) * len(cases) > 1e7
        parts = in_threads(matches_of, chunks(len(cases), size), progress, worthwhile=is_long)
        return [result for part in parts for result in part]

    def all_distances(self, distance: Distance, cases: Floats) -> Floats:
        """[case, stored row], and infinite where a filter rules the row out. Rounding may hide a tie."""
        totals = np.full((len(cases), len(self.table)), np.inf)
        query = distance.query(cases)
        scan.measure_all(self._tiles, query, _scratch(len(self.table.values)), totals)
        return _distances_of(totals, query)

    def _nearest(self, query: Query, k: int, excluded: Ints, shortlists: Ints, first: int) -> Matches:
        """The matches of as many queries as the buffers hold."""
        values = self.table.values
        skips = query.full_weight > 0
        if skips not in self._boxes:
            self._boxes[skips] = tiles.bound(self._tiles, skips)
        for_ties = min(len(self.table) * len(excluded), 100_000)
        room = len(self.table) + 2 * k * len(excluded) + for_ties
        starts = np.zeros(len(excluded) + 1, np.int64)
        rows = np.empty(room, np.int64)
        distances = np.empty(room)
        scratch = _scratch(len(values))
        done, measured = scan.nearest(
            values,
            self._tiles,
            self._boxes[skips],
            query,
            k,
            excluded,
            self._fences,
            shortlists,
            scratch,
            starts[1:],
            rows,
            distances,
        )
        found = _distances_of(distances[: starts[done]], query)
        return Matches(slice(first, first + done), starts[: done + 1], rows[: len(found)].copy(), found, measured)

    def _screen(self, distance: Distance, cases: Floats, k: int) -> Screen | None:
        """The float32 screen, where it applies and a few trial queries show that boxes prune too little."""
        table = self.table
        if not distance.squared or len(cases) < 200 or len(table) < 5000 or k + SPARE > LANES:
            return None
        if not all(column.is_measured for column in table.columns):
            return None
        probes = distance.query(cases[:: len(cases) // _PROBES])
        is_plain = np.array_equal(probes.terms["mode"][0], np.where(distance.weights, NUMBER, LEFT_OUT))
        has_blanks = np.isnan(cases).any() or (self.spread.counts < len(table)).any()
        if not is_plain or has_blanks:
            return None
        trial = self._nearest(probes, k, np.full(len(probes.terms), -1), _NO_SHORTLISTS, 0)
        share_measured = trial.tiles_measured / len(trial.sizes) / len(self._tiles.rows)
        factors = probes.terms["above"][0] * np.sqrt(distance.weights)
        if share_measured < 0.1 or not factors.any():
            return None
        return Screen(table.values, self.spread.mean, factors)


def differences(values: Floats, query: Query, rows: Ints) -> Floats:
    """[query, term, row]: each term's share of the distance to the rows listed against each query."""
    out = np.empty((*query.terms.shape, rows.shape[1]))
    values = values.view()
    values.flags.writeable = False  # One compiled signature serves stored and made-up rows.
    scan.differences(values, np.array(rows, order="C"), query, _scratch(len(values)), out)
    return out


def paired_differences(values: Floats, distance: Distance, rows: Ints, partners: Ints, plain: bool = False) -> Floats:
    """[pair, column]: the same for pairs of stored rows. If `plain`, before any weight or square."""
    query = distance.paired_query(values[:, rows].T, values[:, partners].T, weighted=not plain)
    return differences(values, query._replace(squared=query.squared and not plain), partners[:, None])[:, :, 0]


def typical_differences(table: Encoded, distance: Distance, shuffled: Ints, plain: bool = False) -> Floats:
    """Each column's, from each of these rows against the next."""
    gaps = paired_differences(table.values, distance, shuffled[:-1], shuffled[1:], plain)
    # Any two texts differ by nearly 1, and only what varies from pair to pair can put rows in order.
    has_terms = table.which(lambda column: column.has_terms)
    return np.asarray(np.where(has_terms, gaps.std(axis=0), gaps.mean(axis=0)))


def _distances_of(totals: Floats, query: Query) -> Floats:
    return np.where(totals < scan.INCOMPARABLE, np.sqrt(totals) if query.squared else totals, np.inf)


def _scratch(columns: int) -> scan.Scratch:
    depth = 8 * LANES
    total, present = aligned(2, LANES)
    lanes = np.empty(LANES, np.uint64)
    tile = aligned(1, columns, LANES)
    return scan.Scratch(total, present, lanes, tile, np.empty(scan.RUNGS), np.empty(depth, np.int64), np.empty(depth))
