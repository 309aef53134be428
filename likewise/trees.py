"""The public `DecisionTree`: the engine's, which knows no colours, with its pictures."""

import engine.tree
from likewise.drawing import boxes, to_dot, to_svg


class DecisionTree(engine.tree.DecisionTree):
    def to_dot(self) -> str:
        return to_dot(boxes(self.tree))

    def to_svg(self) -> str:
        return to_svg(boxes(self.tree))
