"""A tree's boxes as SVG: from left to right, an end to a row, which needs no layout program."""

import html
import re
import unicodedata

import numpy as np

from likewise.drawing.palette import ACCENT, INK
from likewise.drawing.tree_boxes import FONT_SIZE, Box

_LINE_HEIGHT = FONT_SIZE + 4
_GAP = 12
_NOT_IN_XML = re.compile(r"[\x00-\x1f\ufffe\uffff]")


class _Layout:
    """Where the boxes go. Widths and lefts are by depth, and middles by node."""

    def __init__(self, shown: list[Box]) -> None:
        depths = max(box.depth for box in shown) + 1
        self.box_widths = np.zeros(depths)
        self.edge_widths = np.zeros(depths)
        for box in shown:
            self.box_widths[box.depth] = max(self.box_widths[box.depth], _width(box.lines) + 2 * _GAP)
            if box.depth:
                self.edge_widths[box.depth] = max(self.edge_widths[box.depth], _width(box.branch) + 3 * _GAP)
        rights = _GAP + np.cumsum(self.edge_widths + self.box_widths)
        self.lefts = rights - self.box_widths
        self.width = rights[-1] + _GAP

        # A branch's words stand above the middle of its row, so they need twice their own height.
        most_lines = max(max(len(box.lines), 2 * len(box.branch) - 1) for box in shown)
        row_height = most_lines * _LINE_HEIGHT + 2 * _GAP
        ends = [box for box in shown if not box.is_split]
        self.height = len(ends) * row_height
        self.middles = {box.node: (row + 0.5) * row_height for row, box in enumerate(ends)}
        below: dict[int | None, list[float]] = {}
        for box in reversed(shown):
            if box.is_split:
                self.middles[box.node] = (min(below[box.node]) + max(below[box.node])) / 2
            below.setdefault(box.parent, []).append(self.middles[box.node])


def to_svg(shown: list[Box]) -> str:
    layout = _Layout(shown)
    parts = "".join(_edge(box, layout) + _rectangle(box, layout) for box in shown)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{layout.width:.0f}" height="{layout.height}" '
        f'viewBox="0 0 {layout.width:.0f} {layout.height}" font-family="Helvetica, Arial, sans-serif" '
        f'font-size="{FONT_SIZE}" fill="{INK}"><rect width="100%" height="100%" fill="white"/>{parts}</svg>'
    )


def _edge(box: Box, layout: _Layout) -> str:
    if box.parent is None:
        return ""
    left = layout.lefts[box.depth]
    middle = layout.middles[box.node]
    fork = left - layout.edge_widths[box.depth]
    path = f"M{fork:.0f} {layout.middles[box.parent]:.0f}h{_GAP}V{middle:.0f}H{left:.0f}"
    words = _text(box.branch, fork + 1.5 * _GAP, middle - len(box.branch) * _LINE_HEIGHT - 2)
    return f'<path d="{path}" fill="none" stroke="{ACCENT if box.is_lit else INK}" {_stroke_width(box)}/>{words}'


def _rectangle(box: Box, layout: _Layout) -> str:
    left = layout.lefts[box.depth]
    height = len(box.lines) * _LINE_HEIGHT + _GAP
    top = layout.middles[box.node] - height / 2
    dashes = ' stroke-dasharray="5 3"' if box.is_folded else ""
    return (
        f'<rect x="{left:.0f}" y="{top:.0f}" width="{layout.box_widths[box.depth]:.0f}" height="{height}" '
        f'rx="{0 if box.is_split else 8}" fill="{box.fill}" stroke="{box.border}" {_stroke_width(box)}{dashes}/>'
    ) + _text(box.lines, left + _GAP, top + _GAP / 2)


def _stroke_width(box: Box) -> str:
    return f'stroke-width="{3 if box.is_lit else 1}"'


def _text(lines: list[str], left: float, top: float) -> str:
    escaped = (html.escape(_NOT_IN_XML.sub(" ", line)) for line in lines)
    return "".join(
        f'<text x="{left:.0f}" y="{top + (at + 0.75) * _LINE_HEIGHT:.0f}">{line}</text>'
        for at, line in enumerate(escaped)
    )


def _width(lines: list[str]) -> float:
    widths = (sum(1.0 if unicodedata.east_asian_width(letter) in "WF" else 0.6 for letter in line) for line in lines)
    return max(widths, default=0) * FONT_SIZE
