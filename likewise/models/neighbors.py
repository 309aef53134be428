"""The public `Neighbors`: the engine's, as an estimator."""

from typing import Any

import engine.neighbors
from engine.validation import score_new_cases
from likewise.models.estimator import Predictor
from likewise.models.scores import ScoreFigure


class Neighbors(engine.neighbors.Neighbors, Predictor):
    def score(self, new: Any, y: Any) -> ScoreFigure:
        """How the model does on cases whose answers are known."""
        target = self.retrieval.target
        return ScoreFigure.of(score_new_cases(target, y, target.encode(self.predict(new))))

    def _changed(self) -> dict[str, Any]:
        at_first = vars(type(self)(**self._given).settings)
        return {name: value for name, value in vars(self.settings).items() if _differ(value, at_first[name])}

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "retrieval")


def _differ(now: Any, before: Any) -> bool:
    """By their text, because weights can be a Series, which == compares cell by cell."""
    return now is not before and repr(now) != repr(before)
