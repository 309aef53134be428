"""A tree's boxes as Graphviz source."""

import graphviz

from likewise.drawing.palette import ACCENT, INK
from likewise.drawing.tree_boxes import FONT_SIZE, MOST_ENDS_ACROSS, Box

_STYLES = {"split": "filled", "folded": "filled,dashed", "leaf": "filled,rounded"}


def to_dot(shown: list[Box], ink: str = INK, is_narrow: bool = False) -> str:
    """`ink` colours the edges and their text, to suit the background. A narrow screen starts at the root's side."""
    sideways = is_narrow or sum(not box.is_split for box in shown) > MOST_ENDS_ACROSS
    font = {"fontname": "Helvetica", "fontsize": str(FONT_SIZE)}
    spacing = {"nodesep": "0.15", "ranksep": "0.25"}
    graph = graphviz.Digraph(
        graph_attr={"rankdir": "LR" if sideways else "TB", "bgcolor": "transparent", **spacing},
        node_attr={"shape": "box", "fontcolor": INK, "margin": "0.1,0.05", **font},
        edge_attr={"color": ink, "fontcolor": ink, "arrowsize": "0.6", **font},
    )
    # Streamlit keeps the SVG elements of a node whose name it has drawn before, and loses the box of one
    # that turns from rounded (a path) to square (a polygon). So a node's name carries its shape.
    names = {box.node: f"{_shape(box)}{box.node}" for box in shown}
    for box in shown:
        name = names[box.node]
        width = "3.5" if box.is_lit else "1"
        graph.node(
            name, _label(box.lines), style=_STYLES[_shape(box)], fillcolor=box.fill, color=box.border, penwidth=width
        )
        if box.parent is not None:
            label = _label([f" {line} " for line in box.branch])
            graph.edge(names[box.parent], name, label, penwidth=width, color=ACCENT if box.is_lit else ink)
    return str(graph.source)


def _shape(box: Box) -> str:
    if box.is_split:
        return "split"
    return "folded" if box.is_folded else "leaf"


def _label(lines: list[str]) -> str:
    return str(graphviz.nohtml("\\n".join(graphviz.escape(line.replace("&", "&amp;")) for line in lines)))
