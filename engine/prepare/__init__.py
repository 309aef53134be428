"""Steps from one table to another."""

from engine.prepare.edit import pivoted, with_cells, with_kind, with_rows

__all__ = ["pivoted", "with_cells", "with_kind", "with_rows"]
