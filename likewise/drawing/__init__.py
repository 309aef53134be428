"""Colours and pictures that need no page: the palette, and a tree as DOT or SVG."""

from likewise.drawing.palette import ACCENT, INK, colour
from likewise.drawing.tree_boxes import Box, boxes, legible_splits
from likewise.drawing.tree_dot import to_dot
from likewise.drawing.tree_svg import to_svg

__all__ = ["ACCENT", "INK", "Box", "boxes", "colour", "legible_splits", "to_dot", "to_svg"]
