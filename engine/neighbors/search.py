"""The stored cases, ready to be searched under any settings."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from engine.columns import Encoded, Spread, Target
from engine.compute import THREADS, Floats, Ints, Progress, aligned, chunks, in_threads, quiet
from engine.neighbors import scan, tiles
from engine.neighbors.distance import Distance
from engine.neighbors.shortlist import SPARE, Screen
from engine.neighbors.tiles import LANES

R = TypeVar("R")

_NO_SHORTLISTS = np.empty((0, LANES), np.int64)
_PROBES = 8


@dataclass(frozen=True)
class Matches:
    """For a run of queries, the k nearest rows in order, followed by any more tied with the k-th.

    Tied rows have exactly equal distances. Query i owns the entries from starts[i] to starts[i + 1].
    """

    queries: slice
    starts: Ints
    rows: Ints
    distances: Floats
    tiles_measured: int

    @property
    def sizes(self) -> Ints:
        return np.diff(self.starts)

    @cached_property
    def owners(self) -> Ints:
        return np.repeat(np.arange(len(self.starts) - 1), self.sizes)

    @property
    def places(self) -> Ints:
        return np.arange(len(self.rows)) - self.starts[self.owners]

    def ranks(self) -> Ints:
        entries = np.arange(len(self.rows))
        leads = (self.distances != np.roll(self.distances, 1)) | (self.places == 0)
        return np.asarray(np.maximum.accumulate(np.where(leads, entries, 0)) - self.starts[self.owners] + 1)

    def best(self) -> tuple[Ints, Floats]:
        """Each query's nearest row and its distance: -1 and NaN where a filter left none."""
        first = np.where(self.sizes > 0, self.starts[:-1], -1)
        return np.append(self.rows, -1)[first], np.append(self.distances, np.nan)[first]


def similarity(distances: Floats) -> Floats:
    return 1 / (1 + distances)


def differences(values: Floats, query: scan.Query, rows: Ints) -> Floats:
    """[query, term, row]: each term's share of the distance to the rows listed against each query."""
    out = np.empty((*query.terms.shape, rows.shape[1]))
    values = values.view()
    values.flags.writeable = False  # One compiled signature serves stored and made-up rows.
    scan.differences(values, np.array(rows, order="C"), query, _scratch(len(values)), out)
    return out


def _scratch(columns: int) -> scan.Scratch:
    depth = 8 * LANES
    (total, present), tile = aligned(2, LANES), aligned(1, columns, LANES)
    return scan.Scratch(total, present, tile, np.empty(depth, np.int64), np.empty(depth))


class CaseBase:
    def __init__(self, table: Encoded, target: Target | None) -> None:
        self.table, self.target = table, target
        self.spread = Spread(table.values)
        unordered = table.which(lambda column: not column.has_direction)
        self._tiles = tiles.lay_out(table.values, np.where(unordered, 0, self.spread.high - self.spread.low))
        self._boxes: dict[bool, tiles.Boxes] = {}

    @cached_property
    def _answered_tiles(self) -> tiles.Tiles:
        if self.target is None or self.target.known.all():
            return self._tiles
        return tiles.only(self._tiles, self.target.known)

    def search(
        self,
        distance: Distance,
        cases: Floats,
        k: int,
        use: Callable[[Matches], R],
        *,
        voters_only: bool = False,
        own_rows: Ints | None = None,
        progress: Progress = quiet,
    ) -> list[R]:
        """`use` on the matches of each run of cases, so that memory stays bounded however many rows tie.

        `voters_only` passes over rows with a blank target. `own_rows` leaves each case's own row out.
        """
        if not len(cases):
            return [use(Matches(slice(0, 0), np.zeros(1, np.int64), np.empty(0, np.int64), np.empty(0), 0))]
        layout = self._answered_tiles if voters_only else self._tiles

        def matches_of(part: slice) -> list[R]:
            query = distance.query(cases[part], leave_out=own_rows is not None)
            excluded = np.full(len(query.terms), -1) if own_rows is None else own_rows[part].copy()
            shortlists = screen.shortlists(cases[part], k) if screen else _NO_SHORTLISTS
            results, done = [], 0
            while done < len(excluded):
                rest = query._replace(terms=query.terms[done:])
                found = self._nearest(layout, rest, k, excluded[done:], shortlists[done:], part.start + done)
                results.append(use(found))
                done += len(found.sizes)
            return results

        screen = self._screen(distance, cases, k) if own_rows is None and layout is self._tiles else None
        cells = self.table.values.size
        # Runs short enough to report progress and fit in the cache, and one at least for each thread.
        size = 16 + min(2 * 10**9 // cells, 100_000 // (k + len(distance.weights)), len(cases) // THREADS)
        parts = in_threads(matches_of, chunks(len(cases), size), progress, cells * len(cases) > 1e7)
        return [result for part in parts for result in part]

    def _nearest(
        self, layout: tiles.Tiles, query: scan.Query, k: int, excluded: Ints, shortlists: Ints, first: int
    ) -> Matches:
        skips = query.full_weight > 0
        if skips not in self._boxes:
            self._boxes[skips] = tiles.bound(self._tiles, skips)
        room = len(self.table) + 2 * k * len(excluded) + 100_000
        starts, rows, distances = (np.zeros(len(excluded) + 1, np.int64), np.empty(room, np.int64), np.empty(room))
        done, measured = scan.nearest(
            self.table.values,
            layout,
            self._boxes[skips],
            query,
            k,
            excluded,
            shortlists,
            _scratch(len(self.table.columns)),
            starts[1:],
            rows,
            distances,
        )
        found = distances[: starts[done]]
        found = np.where(found >= scan.INCOMPARABLE, np.inf, np.sqrt(found) if query.squared else found)
        return Matches(slice(first, first + done), starts[: done + 1], rows[: len(found)].copy(), found, measured)

    def _screen(self, distance: Distance, cases: Floats, k: int) -> Screen | None:
        """The float32 screen, where it applies and a few trial queries show that boxes prune too little."""
        if not distance.squared or len(cases) < 200 or len(self.table) < 5000 or k + SPARE > LANES:
            return None
        probes = distance.query(cases[:: len(cases) // _PROBES])
        modes = probes.terms["mode"][0]
        plain = (
            len(modes) == len(distance.weights)
            and (modes == np.where(distance.weights, scan.NUMBER, scan.LEFT_OUT)).all()
        )
        if not plain or not all(column.is_measured for column in self.table.columns) or np.isnan(cases).any():
            return None
        trial = self._nearest(self._tiles, probes, k, np.full(len(probes.terms), -1), _NO_SHORTLISTS, 0)
        factors = probes.terms["above"][0] * np.sqrt(distance.weights)
        share = trial.tiles_measured / len(trial.sizes) / len(self._tiles.rows)
        if share < 0.1 or not factors.any() or (self.spread.counts < len(self.table)).any():
            return None
        return Screen(self.table.values, self.spread.mean, factors)
