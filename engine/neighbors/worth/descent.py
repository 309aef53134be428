"""L-BFGS. Its sums are numpy's own, so that no result depends on the threads of a linear algebra library."""

from collections.abc import Callable

import numpy as np

from engine.compute import Floats

_MEMORY = 6
_HALVINGS = 20


def minimise(
    objective: Callable[[Floats], tuple[float, Floats]],
    start: Floats,
    precondition: Callable[[Floats], Floats],
    most_steps: int,
    tolerance: float,
) -> Floats:
    """`objective` gives a value and its gradient. Stops when a step gains less than `tolerance` of the value."""
    point = start
    value, gradient = objective(point)
    history: list[tuple[Floats, Floats, float]] = []
    for _ in range(most_steps):
        step = -_newton_step(gradient, history, precondition)
        for _ in range(_HALVINGS):
            new_value, new_gradient = objective(point + step)
            if new_value <= value + 1e-4 * _dot(gradient, step):
                break
            step *= 0.3
        else:
            break
        change = new_gradient - gradient
        if (curvature := _dot(step, change)) > 0:
            history = [*history, (step, change, curvature)][-_MEMORY:]
        gain = value - new_value
        point = point + step
        value, gradient = new_value, new_gradient
        if gain <= tolerance * value and len(history) > 2:
            break
    return point


def _newton_step(
    gradient: Floats, history: list[tuple[Floats, Floats, float]], precondition: Callable[[Floats], Floats]
) -> Floats:
    """The two-loop recursion."""
    step = gradient.copy()
    shares = []
    for moved, change, curvature in reversed(history):
        shares.append(_dot(moved, step) / curvature)
        step -= shares[-1] * change
    step = precondition(step)
    if history:
        _, change, curvature = history[-1]
        step *= curvature / _dot(change, precondition(change))
    for (moved, change, curvature), share in zip(history, reversed(shares), strict=True):
        step += (share - _dot(change, step) / curvature) * moved
    return step


def _dot(first: Floats, second: Floats) -> float:
    return float(np.einsum("i,i", first.ravel(), second.ravel()))
