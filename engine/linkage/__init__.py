"""Record linkage: which rows are the same thing, within one table or across two."""

from engine.linkage.cleaning import RULES
from engine.linkage.duplicates import Duplicates, find_duplicates
from engine.linkage.lists import Matches, link, match_lists
from engine.linkage.marking import Pieces, differences
from engine.linkage.pairing import Paired, compared_together, pair_columns
from engine.linkage.result import CUTOFF

__all__ = [
    "CUTOFF",
    "RULES",
    "Duplicates",
    "Matches",
    "Paired",
    "Pieces",
    "compared_together",
    "differences",
    "find_duplicates",
    "link",
    "match_lists",
    "pair_columns",
]
