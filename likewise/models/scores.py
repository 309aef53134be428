"""What `score` returns: one number for scikit-learn, which also holds the errors behind it."""

from dataclasses import fields
from typing import Any, Self

import numpy as np

from engine.validation import Score


class ScoreFigure(float, Score):
    """The share right, or for a number R²."""

    def __new__(cls, *parts: Any) -> Self:
        score = Score(*parts)
        return super().__new__(cls, 1 - score.error if score.target.classifies else _r_squared(score))

    @classmethod
    def of(cls, score: Score) -> Self:
        return cls(*_parts(score))

    def __getnewargs__(self) -> Any:
        return _parts(self)


def _parts(score: Score) -> tuple[Any, ...]:
    return tuple(getattr(score, field.name) for field in fields(Score))


def _r_squared(score: Score) -> float:
    """Where the truth does not vary, 1 for no error and otherwise 0, as in scikit-learn."""
    missed = np.square(score.actual - score.answers).sum()
    spread = np.square(score.actual - score.actual.mean()).sum()
    return float(1 - missed / spread if spread else missed == 0)
