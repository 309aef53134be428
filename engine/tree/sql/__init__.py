"""A tree as one SQL expression, which gives the tree's answers whether columns are typed or all text."""

from engine.tree.sql.dialects import DIALECTS
from engine.tree.sql.expression import to_sql
from engine.tree.sql.spellings import WrittenTable

__all__ = ["DIALECTS", "WrittenTable", "to_sql"]
