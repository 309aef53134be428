"""What each field is for in its table: the one that names the rows, and those that only number them."""

from dataclasses import replace

import numpy as np

from engine.compute import Array
from engine.linkage import clues, placeholders
from engine.linkage.clues import count_up, mostly
from engine.linkage.fields import AmountField, CodeField, Field, Part, SerialField
from engine.linkage.words import WordsField

# Distinct values for each row, which a field needs to be the name.
_FEW_VALUES = 0.1
_MOST_VALUES = 0.5
_NEARLY_ALL = 0.7
_MORE_THAN_CATEGORIES = 100
FEW_AMOUNTS = 2  # A table with more is one of measurements.


def with_parts(fields: list[Field], rows: Array) -> list[Field]:
    """With one of them, if any will do, as the name. `rows` has one of each set of copies."""
    possible = [field for field in fields if isinstance(field, WordsField) and _could_name(field, rows)]
    chosen = clues.naming_column([field.name for field in possible])
    if chosen is not None:
        return [replace(field, part=Part.NAME) if field is possible[chosen] else field for field in fields]
    if sum(isinstance(field, AmountField) for field in fields) > FEW_AMOUNTS:
        # A table of measurements, in which a code marks a subject that is measured again and again.
        return [field if mostly(field.values, "@") else replace(field, part=Part.OTHER) for field in fields]
    return fields


def without_frequent_placeholders(field: Field, fields: list[Field], rows: Array) -> Field:
    """`rows` has one of each set of copies, so that a row that comes many times makes no placeholders."""
    if field.part == Part.NAME or not isinstance(field, CodeField | SerialField | WordsField):
        return field
    codes = field.codes[rows]
    is_placeholder = placeholders.by_frequency(np.bincount(codes[codes >= 0], minlength=len(field.values)))
    for value in np.flatnonzero(is_placeholder):
        # One customer's number on all their many rows is no placeholder.
        names = [other.codes[rows[codes == value]] + 1 for other in fields if other.part == Part.NAME]
        is_placeholder[value] = not any(np.bincount(own)[1:].max(initial=0) > len(own) / 2 for own in names)
    # Values that most rows have are a column's usual ones, and the rare ones their misspellings.
    is_usual = field.part == Part.OTHER and field.uses[is_placeholder].sum() > field.uses.sum() / 2
    if is_usual or not is_placeholder.any():
        return field
    found = field.values.filter(is_placeholder).to_pylist()
    kept = np.where(np.append(is_placeholder, True)[field.codes], -1, field.codes)
    return replace(field, codes=kept, placeholders=(*field.placeholders, *found))


def numbers_the_rows(field: Field, rows: slice) -> bool:
    """Whether each of these rows was given its own value, which then says nothing about what the row is."""
    codes = field.codes[rows]
    if not len(codes) or (codes < 0).any() or np.bincount(codes).max() > 1:
        return False
    return isinstance(field, SerialField) or count_up(field.values.take(codes), in_order=True)


def _could_name(field: WordsField, rows: Array) -> bool:
    """Few people have a first name of their own, but a title that calls it one is enough."""
    if clues.describes_people(field.name, field.values):
        return False
    if clues.is_titled_as_given_name(field.name):
        return len(field.values) > 0
    variety = len(field.values) / max(1, int(np.count_nonzero(field.codes[rows] >= 0)))
    if clues.is_titled_as_place(field.name):
        return bool(variety > _NEARLY_ALL)
    if clues.is_titled_as_name(field.name) or len(field.values) > _MORE_THAN_CATEGORIES:
        return bool(variety > _FEW_VALUES)
    return bool(variety > (_MOST_VALUES if mostly(field.values, " ") else _NEARLY_ALL))
