"""What each column is probably for, and why."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd

from engine.columns.codes import holds_codes, holds_phones
from engine.columns.column import Column
from engine.columns.declared import Declared
from engine.columns.encoding import column_class
from engine.columns.kinds import Kind, kind_of
from engine.columns.names import name_words
from engine.columns.target import is_estimated

_ROWS_COMPARED = 20_000
_AS_VARIED = 0.8
_MOST_CLASSES = 50
_ROWS_FOR_A_TOPIC = 20  # Texts are sorted into more classes than numbers are.


class Role(StrEnum):
    FEATURE = "feature"
    TARGET = "target"
    LABEL = "label"
    IGNORED = "ignored"


class RoleReason(StrEnum):
    """Why a role is suggested."""

    ALL_BLANK = "all blank"
    CONSTANT = "constant"
    ID = "id"
    PHONE = "phone"
    CODE = "code"  # Digits that name something. Where they repeat, `suggest_kind` offers a category instead.
    REPEATING_ID = "repeating id"  # It names a customer or the like, who has several rows.
    ALL_DIFFERENT = "all different"
    MOSTLY_DIFFERENT = "mostly different"
    TEXT = "text"
    TAGS = "tags"
    PLACE = "place"
    NAMED_AS_OUTCOME = "named as outcome"
    YES_OR_NO_FIRST = "yes or no first"
    YES_OR_NO_LAST = "yes or no last"
    LAST_COLUMN = "last column"  # No longer suggested, but found in saved analyses.


@dataclass(frozen=True)
class Suggestion:
    role: Role
    reason: RoleReason | None = None


# Shares of the rows that have a value of their own, above which a column is a label.
_MOSTLY_OWN = 0.7
_MOSTLY_OWN_IF_HINTED = 0.5
_ID_WORDS = {"id", "no", "nr", "num", "number", "key", "code", "index", "row", "rownames", "uuid", "serial"}
_ID_ENDINGS = ("번호", "코드", "番号", "コード")
_NAME_WORDS = {"name", "surname", "email", "phone", "nom", "nombre", "이름", "성명", "氏名", "名前"}
# The first group that names a column decides.
_TARGET_WORDS = (
    {"target", "label", "outcome", "survived", "churn", "churned", "attrition", "default", "approved", "결과", "結果"},
    {"price", "salary", "wage", "species", "diagnosis", "preis", "gehalt", "가격", "연봉", "価格"},
)
_TARGET_NAMES_IF_LAST = (["y"], ["class"], ["result"], ["response"], ["decision"], ["fraud"], ["exited"], ["converted"])


def suggest_roles(frame: pd.DataFrame, declared: Declared | None = None) -> dict[str, Suggestion]:
    """Text, tags and places that are `declared` are features, and none of them is the target."""
    declared = declared or Declared()
    compound = {name: Suggestion(Role.FEATURE, RoleReason(kind)) for name in frame if (kind := declared.kind_of(name))}
    roles = {str(name): compound.get(name) or _suggest(str(name), cells) for name, cells in frame.items()}
    most_classes = max(_MOST_CLASSES, len(frame) // _ROWS_FOR_A_TOPIC) if declared.kinds else _MOST_CLASSES
    usable = [name for name, suggestion in roles.items() if suggestion.role == Role.FEATURE]
    possible = [name for name in usable if name not in compound and _could_be_target(frame[name], most_classes)]
    if len(usable) > 1 and possible and (evident := _evident_target(frame, possible)):
        target, reason = evident
        roles[target] = Suggestion(Role.TARGET, reason)
    return roles


def identifiers_like(frame: pd.DataFrame, identifier: str) -> list[str]:
    """A repeating identifier, and the categories that say the same, as each customer's name or phone number does."""
    rows = frame.iloc[:_ROWS_COMPARED]
    owners = rows[identifier].nunique()
    twins = []
    for name, cells in rows.select_dtypes("category").items():
        is_as_varied = name != identifier and cells.nunique() >= _AS_VARIED * owners
        if is_as_varied and len(rows[[identifier, name]].dropna().drop_duplicates()) * _AS_VARIED <= owners:
            twins.append(str(name))
    return [identifier, *twins]


def suggest_kind(cells: "pd.Series[Any]") -> Kind | None:
    """A category for numbers that are codes and repeat, such as a shop's; None where the kind is fine as it is."""
    if not _class_of(cells).is_amount or _starts_with_fractions(cells):
        return None
    present = cells.dropna()
    if len(present) < 3 or not _are_whole(present):
        return None
    if not holds_codes(present) or holds_phones(present):
        return None
    return Kind.CATEGORY if 1 < present.nunique() <= _MOSTLY_OWN_IF_HINTED * len(present) else None


def _class_of(cells: "pd.Series[Any]") -> type[Column]:
    return column_class(kind_of(cells))


def _suggest(name: str, cells: "pd.Series[Any]") -> Suggestion:
    if _starts_with_fractions(cells):
        return Suggestion(Role.FEATURE, None)
    present = cells.dropna()
    if present.empty:
        return Suggestion(Role.IGNORED, RoleReason.ALL_BLANK)
    if len(present) == len(cells) > 1 and (present == present.iloc[0]).all():
        return Suggestion(Role.IGNORED, RoleReason.CONSTANT)
    traits = _class_of(cells)
    reason = None
    if len(present) > 2 and traits.is_amount:
        reason = _why_numbers_label(name, present)
    elif len(present) > 2 and not traits.has_direction:
        reason = _why_categories_label(name, present)
    return Suggestion(Role.LABEL if reason else Role.FEATURE, reason)


def _why_numbers_label(name: str, present: "pd.Series[Any]") -> RoleReason | None:
    if not _are_whole(present):
        return None
    if holds_phones(present):
        return RoleReason.PHONE
    counts_up = len(present) >= 10 and present.iloc[0] in (0, 1) and (np.diff(present) == 1).all()
    if counts_up or name_words(name)[-1:] == ["id"] or (_is_named_as_id(name) and present.is_unique):
        return RoleReason.ID
    return RoleReason.CODE if holds_codes(present) else None


def _why_categories_label(name: str, present: "pd.Series[Any]") -> RoleReason | None:
    distinct = present.nunique()
    is_mostly_own = distinct > _MOSTLY_OWN_IF_HINTED * len(present)
    if is_mostly_own and holds_phones(present):
        return RoleReason.PHONE
    if distinct == len(present) and (distinct > 3 or _is_named_as_id(name)):
        return RoleReason.ALL_DIFFERENT
    hinted = _is_named_as_id(name) or bool(_NAME_WORDS & set(name_words(name)))
    if (hinted and is_mostly_own) or distinct > max(20, _MOSTLY_OWN * len(present)):
        return RoleReason.MOSTLY_DIFFERENT
    return None


def _starts_with_fractions(cells: "pd.Series[Any]") -> bool:
    """Several different ones, so that it is a plain measure. This is a quick way out for most of a wide table."""
    if cells.dtype != np.float64:
        return False
    first = cells.to_numpy()[:100]
    return len(set(first[np.floor(first) < first].tolist())) > 1


def _are_whole(present: "pd.Series[Any]") -> bool:
    """Going by the first rows. Durations are not."""
    if present.dtype.kind == "m":
        return False
    values = np.asarray(present.array[:1000], np.float64)
    return bool((np.isfinite(values) & (values == np.floor(values))).all())


def _is_named_as_id(name: str) -> bool:
    words = name_words(name)
    return name == "#" or bool(_ID_WORDS & set(words[-1:]) and "of" not in words) or name.endswith(_ID_ENDINGS)


def _could_be_target(cells: "pd.Series[Any]", most_classes: int) -> bool:
    traits = _class_of(cells)
    is_mostly_filled = 2 * cells.count() > len(cells)
    return is_mostly_filled and (traits.is_amount or (traits.has_levels and cells.nunique() <= most_classes))


def _evident_target(frame: pd.DataFrame, possible: list[str]) -> tuple[str, RoleReason] | None:
    """By its name, or as a yes or no at one end of the table. Merely standing last is no evidence."""
    for words in _TARGET_WORDS:
        for name in reversed(possible):
            if words & set(name_words(name)[-1:]):
                return name, RoleReason.NAMED_AS_OUTCOME
    last = possible[-1]
    is_a_coordinate = ["x"] in map(name_words, possible) and is_estimated(frame[last])
    if name_words(last) in _TARGET_NAMES_IF_LAST and not is_a_coordinate:
        return last, RoleReason.NAMED_AS_OUTCOME
    if _is_yes_or_no(frame[last]) and last == frame.columns[-1]:
        return last, RoleReason.YES_OR_NO_LAST
    if _is_yes_or_no(frame[possible[0]]) and _class_of(frame[last]).is_amount:
        return possible[0], RoleReason.YES_OR_NO_FIRST
    return None


def _is_yes_or_no(cells: "pd.Series[Any]") -> bool:
    return {str(value).casefold() for value in cells.iloc[:1000].dropna()} == {"yes", "no"}
