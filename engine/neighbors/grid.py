"""The appraiser's grid: each match's value, an adjustment for each column that differs, and the adjusted value."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from engine.compute import Floats, Ints
from engine.neighbors.adjustment import Adjuster
from engine.neighbors.appraisal import Walk
from engine.neighbors.poll import Answers, Poll
from engine.neighbors.retrieval import Retrieval


@dataclass(frozen=True, eq=False)
class Grid:
    """The last five fields are those of `Explanation`."""

    # When adjusted: `adjusted` and `weight`, a voter's share of the average; for classes also `value` and `luck`.
    columns: dict[str, Floats] = field(default_factory=dict)
    steps: Floats | None = None  # [match, column]
    outcome: Any = None
    chance: float = np.nan
    unadjusted: float = np.nan
    adjusted_share: float = 0.0
    rests_on_adjustments: bool = False


def lay_grid(retrieval: Retrieval, case: Floats, poll: Poll, answers: Answers, shown: int, outcome: Any) -> Grid:
    """For the first `shown` matches of one case. For classes it follows `outcome`, or else the winner."""
    target = retrieval.target
    rows = poll.matches.rows[:shown]
    figures = answers.values[:, 0]
    code = 0
    if target.classifies or outcome is not None:
        code = int(figures[0]) if outcome is None else target.class_code(outcome)
        figures = poll.chances()[:, 0, code]
    reliance = poll.reliance(figures, np.array([float(code)]) if target.classifies else None)
    walk = None
    if poll.appraisal:
        walk = poll.appraisal.walk(shown, retrieval.settings.credibility, code)
    elif retrieval.adjuster:
        walk = _additive_walk(retrieval.adjuster, case, rows, target.values[rows])
    columns = {}
    if walk and target.classifies:
        values = (target.values[rows] == code) * 1.0
        columns = {"value": values, "luck": walk.starts - values}
    if walk:
        columns |= {"adjusted": walk.ends, "weight": poll.says[:shown]}
    return Grid(
        columns=columns,
        steps=walk.steps if walk else None,
        outcome=target.classes[code] if target.classifies else None,
        chance=float(figures[0]) if target.classifies else np.nan,
        unadjusted=float(reliance.unadjusted[0]),
        adjusted_share=float(reliance.share[0]) if walk else 0.0,
        rests_on_adjustments=bool(walk and reliance.is_heavy[0]),
    )


def _additive_walk(adjuster: Adjuster, case: Floats, rows: Ints, stored: Floats) -> Walk:
    steps = np.zeros((case.shape[1], len(rows)))
    for at, step in adjuster.steps(case, np.zeros(len(rows), np.int64), rows):
        steps[at] = step
    running = np.vstack([stored, adjuster.apply(stored, steps.cumsum(axis=0))])
    return Walk(stored, np.diff(running, axis=0).T, running[-1])
