"""Superseded by the package's own names."""

from likewise.drawing import INK, Box, boxes, legible_splits, to_dot, to_svg

__all__ = ["INK", "Box", "boxes", "legible_splits", "to_dot", "to_svg"]
