"""The public `DecisionTree`: the engine's, which knows no colours, with its pictures and as an estimator."""

from typing import Any

import engine.tree
from likewise.drawing import boxes, to_dot, to_svg
from likewise.models.estimator import Predictor
from likewise.models.scores import ScoreFigure


class DecisionTree(engine.tree.DecisionTree, Predictor):
    def score(self, new: Any, y: Any) -> ScoreFigure:
        return ScoreFigure.of(super().score(new, y))

    def to_dot(self) -> str:
        return to_dot(boxes(self.tree))

    def to_svg(self) -> str:
        return to_svg(boxes(self.tree))

    def _changed(self) -> dict[str, Any]:
        return {"max_leaves": self.max_leaves}

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "tree")
