"""The public `DecisionTree`: the engine's, which knows no colours, with its pictures."""

import engine.tree
from likewise.drawing import tree as drawing


class DecisionTree(engine.tree.DecisionTree):
    def to_dot(self) -> str:
        return drawing.to_dot(drawing.boxes(self.tree, 0, None, ()))

    def to_svg(self) -> str:
        return drawing.to_svg(drawing.boxes(self.tree, 0, None, ()))
