"""Columns: their kinds and roles, new cases in a stored table's terms, and their encoding for the methods."""

from engine.cells import Conventions
from engine.columns.codes import holds_codes, holds_phones
from engine.columns.column import Column
from engine.columns.compound import CompoundColumn
from engine.columns.conform import UNSEEN, as_cells, as_frame, as_kind, find_column, level_codes, match_columns
from engine.columns.content import could_be_place, place_name, suggest_declared
from engine.columns.coordinates import with_coordinates
from engine.columns.declared import Declared
from engine.columns.encoding import Encoded, column_class, encode
from engine.columns.function_words import is_function_word
from engine.columns.grouping import group_means, group_modes, level_counts
from engine.columns.inference import evidence_in, few_strays, holds_values, narrowed, read_values, type_columns
from engine.columns.kinds import Kind, kind_of
from engine.columns.names import name_key, name_words
from engine.columns.naming import naming_columns
from engine.columns.orders import suggest_order
from engine.columns.place import PlaceColumn, in_km
from engine.columns.roles import Role, RoleReason, Suggestion, identifiers_like, suggest_kind, suggest_roles
from engine.columns.scaling import SCALES, Extent, Spread
from engine.columns.shuffling import content_order, row_digests
from engine.columns.sphere import EARTH_KM, flattened
from engine.columns.summaries import commonest_levels, ordinary_position, overview, typical_row
from engine.columns.tags import TagsColumn, join_tags, split_tags
from engine.columns.target import TASKS, Target, encode_target, is_estimated
from engine.columns.term_phrases import term_phrase, term_wording
from engine.columns.text import TextColumn
from engine.columns.weights import all_blank, check_weights, column_weights
from engine.columns.written import LONGEST_CELL, Piece, Strings, WrittenColumn

__all__ = [
    "EARTH_KM",
    "LONGEST_CELL",
    "SCALES",
    "TASKS",
    "UNSEEN",
    "Column",
    "CompoundColumn",
    "Conventions",
    "Declared",
    "Encoded",
    "Extent",
    "Kind",
    "Piece",
    "PlaceColumn",
    "Role",
    "RoleReason",
    "Spread",
    "Strings",
    "Suggestion",
    "TagsColumn",
    "Target",
    "TextColumn",
    "WrittenColumn",
    "all_blank",
    "as_cells",
    "as_frame",
    "as_kind",
    "check_weights",
    "column_class",
    "column_weights",
    "commonest_levels",
    "content_order",
    "could_be_place",
    "encode",
    "encode_target",
    "evidence_in",
    "few_strays",
    "find_column",
    "flattened",
    "group_means",
    "group_modes",
    "holds_codes",
    "holds_phones",
    "holds_values",
    "identifiers_like",
    "in_km",
    "is_estimated",
    "is_function_word",
    "join_tags",
    "kind_of",
    "level_codes",
    "level_counts",
    "match_columns",
    "name_key",
    "name_words",
    "naming_columns",
    "narrowed",
    "ordinary_position",
    "overview",
    "place_name",
    "read_values",
    "row_digests",
    "split_tags",
    "suggest_declared",
    "suggest_kind",
    "suggest_order",
    "suggest_roles",
    "term_phrase",
    "term_wording",
    "type_columns",
    "typical_row",
    "with_coordinates",
]
