"""Colours and pictures that need no page: the palette, and a tree as DOT or SVG."""

from likewise.drawing.palette import ACCENT, colour
from likewise.drawing.tree import INK, Box, boxes, legible_splits, to_dot, to_svg

__all__ = ["ACCENT", "INK", "Box", "boxes", "colour", "legible_splits", "to_dot", "to_svg"]
