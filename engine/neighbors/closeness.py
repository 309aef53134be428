"""How close a match is by the table's own standard. Over many columns, even a very good one has a low similarity."""

from dataclasses import dataclass

import numpy as np

from engine.compute import TIE, Floats, sample_rows
from engine.neighbors.retrieval import Retrieval

_MOST_PROBES = 200
_FEWEST_PROBES = 40
_CELLS_SEARCHED = 400_000_000


@dataclass(frozen=True)
class Closeness:
    distance: float  # Of the case's best match.
    farther: int  # Stored rows whose own best match is farther off than that.
    nearer: int
    rows: int  # Stored rows that were tried.

    @property
    def rank(self) -> float:
        """From 0, the most distant in the table, to 1. Rows that tie with it count half."""
        return 0.5 + (self.farther - self.nearer) / (2 * self.rows) if self.rows else 0.5


def closeness(retrieval: Retrieval, case: Floats) -> Closeness:
    distance = float(retrieval.voters(case, 1).best()[1][0])
    usual = usual_distances(retrieval, case)
    farther = int((usual > distance * (1 + TIE)).sum())
    nearer = int((usual < distance * (1 - TIE)).sum())
    return Closeness(distance, farther, nearer, len(usual))


def usual_distances(retrieval: Retrieval, case: Floats) -> Floats:
    """From some stored rows to their own best matches, over just the columns that the case has."""
    values = retrieval.table.values
    most = int(np.clip(_CELLS_SEARCHED // retrieval.table.search_cost, _FEWEST_PROBES, _MOST_PROBES))
    rows = sample_rows(len(retrieval.table), most)
    probes = np.where(np.isnan(case), np.nan, values[:, rows].T)
    has_cells = ~np.isnan(probes[:, retrieval.used]).all(axis=1)
    index = retrieval.base.held_out_index
    parts = index.search(retrieval.distance, probes[has_cells], 1, lambda found: found.best()[1], rows[has_cells])
    distances = np.concatenate(parts)
    return np.asarray(distances[np.isfinite(distances)])
