"""Which nodes a picture shows and what they say, written out as DOT or as SVG."""

import html
import re
import textwrap
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass

import graphviz
import numpy as np

from engine.tree import Tree, answer_text, branch_condition
from engine.words import counted, exact
from likewise.drawing.palette import ACCENT, colour, tint

INK = "#1f2430"
_MOST_ENDS_ACROSS = 7  # With more ends than this, the tree is drawn from left to right.
_MOST_ENDS = 18
_MOST_LEVELS_SIDEWAYS = 3
_MOST_LEVELS_DOWN = 6
_MOST_CLASSES = 4
_FONT_SIZE = 13


@dataclass(frozen=True)
class Box:
    node: int
    parent: int | None
    depth: int
    branch: list[str]  # The lines on the edge from its parent.
    lines: list[str]
    fill: str
    border: str
    is_split: bool
    is_folded: bool
    is_lit: bool


def legible_splits(tree: Tree, root: int) -> list[int]:
    """The splits to open under `root` so that text stays readable in a page's width."""
    for most_ends, most_levels in ((_MOST_ENDS_ACROSS, _MOST_LEVELS_DOWN), (_MOST_ENDS, _MOST_LEVELS_SIDEWAYS)):
        opened, ends, whole, waiting = list[int](), 1, True, [(root, 0)]
        for node, depth in waiting:
            if not (children := tree.children(node)):
                continue
            if opened and (depth == most_levels or ends + len(children) - 1 > most_ends):
                whole = False
                continue
            opened.append(node)
            ends += len(children) - 1
            waiting += [(child, depth + 1) for child in children]
        if whole:
            break
    return opened


def boxes(tree: Tree, root: int, opened: Collection[int] | None, lit: Collection[int]) -> list[Box]:
    """In depth-first order. A split that is not opened is folded; None opens them all."""
    found, waiting = [], [(root, 0)]
    opened = None if opened is None else set(opened)
    while waiting:
        node, depth = waiting.pop()
        children = list(tree.children(node)) if opened is None or node in opened else []
        left_out = len(children) - _MOST_ENDS if opened is not None else 0
        if left_out > 0:
            children = sorted(sorted(children, key=lambda child: (child not in lit, -tree.sizes[child]))[:_MOST_ENDS])
        found.append(_box(tree, node, depth, bool(children), left_out, node in lit))
        waiting += [(child, depth + 1) for child in reversed(children)]
    return found


def to_dot(shown: list[Box], ink: str = INK) -> str:
    """`ink` colours the edges and their text, to suit the background."""
    sideways = sum(not box.is_split for box in shown) > _MOST_ENDS_ACROSS
    font = {"fontname": "Helvetica", "fontsize": str(_FONT_SIZE)}
    graph = graphviz.Digraph(
        graph_attr={
            "rankdir": "LR" if sideways else "TB",
            "bgcolor": "transparent",
            "nodesep": "0.15",
            "ranksep": "0.25",
        },
        node_attr={"shape": "box", "fontcolor": INK, "margin": "0.1,0.05", **font},
        edge_attr={"color": ink, "fontcolor": ink, "arrowsize": "0.6", **font},
    )
    for box in shown:
        style = "filled" + (",dashed" if box.is_folded else "" if box.is_split else ",rounded")
        width = "3.5" if box.is_lit else "1"
        graph.node(
            f"n{box.node}", _dot_text(box.lines), style=style, fillcolor=box.fill, color=box.border, penwidth=width
        )
        if box.parent is not None:
            label = _dot_text([f" {line} " for line in box.branch])
            graph.edge(f"n{box.parent}", f"n{box.node}", label, penwidth=width, color=ACCENT if box.is_lit else ink)
    return str(graph.source)


def to_svg(shown: list[Box]) -> str:
    """From left to right, an end to a row, which needs no layout program."""
    line, gap = _FONT_SIZE + 4, 12
    depths = max(box.depth for box in shown) + 1
    box_widths, edge_widths = np.zeros((2, depths))
    for box in shown:
        box_widths[box.depth] = max(box_widths[box.depth], _width(box.lines) + 2 * gap)
        edge_widths[box.depth] = max(edge_widths[box.depth], (_width(box.branch) + 3 * gap) * bool(box.depth))
    lefts = gap + np.cumsum(edge_widths + box_widths) - box_widths
    row = max(max(len(box.lines), 2 * len(box.branch) - 1) for box in shown) * line + 2 * gap
    ends = [box for box in shown if not box.is_split]
    middles = {box.node: (place + 0.5) * row for place, box in enumerate(ends)}
    below: dict[int | None, list[float]] = {}
    for box in reversed(shown):
        if box.is_split:
            middles[box.node] = (min(below[box.node]) + max(below[box.node])) / 2
        below.setdefault(box.parent, []).append(middles[box.node])

    def text(lines: list[str], x: float, top: float) -> str:
        safe = (html.escape(re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", each)) for each in lines)
        return "".join(
            f'<text x="{x:.0f}" y="{top + (at + 0.75) * line:.0f}">{each}</text>' for at, each in enumerate(safe)
        )

    parts = []
    for box in shown:
        x, y, height = lefts[box.depth], middles[box.node], len(box.lines) * line + gap
        stroke = f'stroke-width="{3 if box.is_lit else 1}"'
        if box.parent is not None:
            fork = x - edge_widths[box.depth]
            path = f"M{fork:.0f} {middles[box.parent]:.0f}h{gap}V{y:.0f}H{x:.0f}"
            parts.append(f'<path d="{path}" fill="none" stroke="{ACCENT if box.is_lit else INK}" {stroke}/>')
            parts.append(text(box.branch, fork + 1.5 * gap, y - len(box.branch) * line - 2))
        parts.append(
            f'<rect x="{x:.0f}" y="{y - height / 2:.0f}" width="{box_widths[box.depth]:.0f}" height="{height}" '
            f'rx="{0 if box.is_split else 8}" fill="{box.fill}" stroke="{box.border}" {stroke}'
            + (' stroke-dasharray="5 3"' if box.is_folded else "")
            + "/>"
        )
        parts.append(text(box.lines, x + gap, y - (height - gap) / 2))
    width, height_in_all = lefts[-1] + box_widths[-1] + gap, len(ends) * row
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height_in_all}" '
        f'viewBox="0 0 {width:.0f} {height_in_all}" font-family="Helvetica, Arial, sans-serif" '
        f'font-size="{_FONT_SIZE}" fill="{INK}"><rect width="100%" height="100%" fill="white"/>{"".join(parts)}</svg>'
    )


def _box(tree: Tree, node: int, depth: int, is_split: bool, left_out: int, is_lit: bool) -> Box:
    record, rows = tree.nodes[node], int(tree.sizes[node])
    answer, is_folded = answer_text(tree, node), bool(record["children"]) and not is_split
    title = f"{tree.table.columns[record['column']].name}?" if is_split else answer
    lines = [*_wrapped(title), f"#{node} · {counted(rows, 'row') if rows else 'no rows'}"]
    if tree.target.classifies:
        counts = tree.class_counts(node)
        code, strength = record["answer"], counts[int(record["answer"])] / max(rows, 1)
        common = [at for at in np.argsort(-counts, kind="stable")[:_MOST_CLASSES] if counts[at]]
        if len(common) > 1:
            lines += [
                f"{_wrapped(exact(tree.target.classes[at]), 1)[0]} {counts[at]:,} ({counts[at] / rows:.0%})"
                for at in common
            ]
        if others := rows - counts[common].sum():
            lines.append(f"others {others:,} ({others / rows:.0%})")
    else:
        root = tree.nodes[0]
        code, strength = (
            0,
            np.clip(0.5 + (record["answer"] - root["answer"]) / (4 * np.sqrt(root["impurity"]) or 1), 0, 1),
        )
        lines += [f"mean {answer}"] if is_split else []
    lines += (["more below …"] if is_folded else []) + (
        [f"{left_out:,} small branches not drawn"] if left_out > 0 else []
    )
    branch = []
    if depth:
        at, condition = branch_condition(tree, node)
        branch = _wrapped(condition.phrase(tree.table.columns[at], 4))
    fill = tint(code, 0.08 + 0.42 * strength)
    return Box(
        node,
        int(record["parent"]) if depth else None,
        depth,
        branch,
        lines,
        fill,
        ACCENT if is_lit else colour(code),
        is_split,
        is_folded,
        is_lit,
    )


def _wrapped(text: str, most: int = 4) -> list[str]:
    lines = textwrap.wrap(text, 20, break_long_words=False, break_on_hyphens=False) or [""]
    lines = [line if len(line) <= 40 else line[:39] + "…" for line in lines]
    return lines if len(lines) <= most else [*lines[: most - 1], lines[most - 1] + " …"]


def _dot_text(lines: list[str]) -> str:
    return str(graphviz.nohtml("\\n".join(graphviz.escape(line.replace("&", "&amp;")) for line in lines)))


def _width(lines: list[str]) -> float:
    widths = (sum(1.0 if unicodedata.east_asian_width(letter) in "WF" else 0.6 for letter in line) for line in lines)
    return max(widths, default=0) * _FONT_SIZE
