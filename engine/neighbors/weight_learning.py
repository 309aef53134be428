"""Column weights from a soft leave-one-out loss, in which each row is answered by a blend of near rows."""

from dataclasses import replace

import numpy as np

from engine.compute import Floats, Ints
from engine.neighbors.retrieval import Retrieval
from engine.neighbors.search import Matches, differences

_NEIGHBOURS = 120
_MOST_GAPS = 3_000_000  # Held in memory at once.
_ROUNDS = 2
_STEPS = 30
_STEP_SIZE = 0.15
_PULL = 0.5  # Towards equal weights, in rows' worth of loss for each squared unit of log weight.


def learn_weights(retrieval: Retrieval, rows: Ints) -> Floats:
    """Weights, with a mean of 1, under which `rows` are best answered by the other stored rows."""
    allowed = retrieval.distance.weights > 0
    log_weights = np.zeros(allowed.sum())
    weights = allowed * 1.0
    for round_ in range(_ROUNDS):
        named = dict(zip(retrieval.table.names, weights.tolist(), strict=True))
        reweighted = Retrieval(retrieval.base, replace(retrieval.settings, weights=named))
        gaps, offers, exists = _pairs(reweighted, rows)
        gaps = np.ascontiguousarray(gaps[:, :, allowed])
        if not round_:
            spread = gaps.sum(axis=2).std(axis=1).mean()
            log_weights -= np.log(max(spread, 1e-9))
        log_weights = _descend(
            log_weights, gaps, offers, exists, retrieval.target.values[rows], retrieval.target.classifies
        )
        weights[allowed] = np.exp(log_weights - log_weights.max())
    return np.asarray(weights / weights[allowed].mean())


def _pairs(retrieval: Retrieval, rows: Ints) -> tuple[Floats, Floats, Floats]:
    """For each row and its nearest others: the unweighted differences, their answers, and which exist."""
    cases = retrieval.table.values[:, rows].T
    columns = len(retrieval.table.columns)
    count = min(_NEIGHBOURS, max(20, _MOST_GAPS // cases.size), len(retrieval.base.shuffled) - 1)

    def gather(matches: Matches) -> tuple[Floats, Floats, Floats]:
        entries = matches.starts[:-1, None] + np.arange(count)
        exists = entries < matches.starts[1:, None]
        entries = np.where(exists, entries, -1)
        query = retrieval.distance.unweighted_query(cases[matches.queries])
        gaps = differences(retrieval.table.values, query, np.append(matches.rows, 0)[entries])[:, :columns]
        offers = np.append(retrieval.offers(cases, matches, rows), 0)[entries]
        return gaps.transpose(0, 2, 1), offers, exists.astype(np.float64)

    gaps, offers, exists = map(np.concatenate, zip(*retrieval.voters(cases, count, gather, rows), strict=True))
    return gaps, offers, exists


def _descend(
    log_weights: Floats, gaps: Floats, offers: Floats, exists: Floats, truth: Floats, classifies: bool
) -> Floats:
    """Adam on the log weights. For classes, the blend is the share of the right class, and the truth 1."""
    if classifies:
        offers = (offers == truth[:, None]) * 1.0
        truth = np.ones(len(truth))
    flat = gaps.reshape(-1, gaps.shape[2])
    momentum, energy = np.zeros((2, len(log_weights)))
    for step in range(1, _STEPS + 1):
        weights = np.exp(log_weights)
        distances = np.einsum("pc,c->p", flat, weights).reshape(offers.shape)
        shares = np.exp(np.maximum(distances.min(axis=1, keepdims=True) - distances, -200)) * exists
        shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-300)
        blend = np.einsum("rn,rn->r", shares, offers)
        residuals = blend - truth
        if classifies:
            slope = -1 / (blend + 0.1)
        else:
            typical = max(np.abs(residuals).mean(), 1e-300)
            slope = residuals / np.hypot(residuals, 0.3 * typical) / typical
        pull = shares * (blend[:, None] - offers) * slope[:, None]
        gradient = weights * np.einsum("p,pc->c", pull.ravel(), flat) + _PULL * (log_weights - log_weights.mean())
        momentum += 0.3 * (gradient - momentum)
        energy += 0.1 * (gradient**2 - energy)
        size = np.sqrt(energy / (1 - 0.9**step) + 1e-12)
        log_weights = log_weights - _STEP_SIZE * momentum / (1 - 0.7**step) / size
    return log_weights
