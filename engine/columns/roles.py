"""What each column is probably for, and why."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd

from engine.columns.kinds import Kind, kind_of
from engine.columns.names import name_words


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
    CODE = "code"  # Digits that name something, and mostly differ from row to row.
    ALL_DIFFERENT = "all different"
    MOSTLY_DIFFERENT = "mostly different"
    NAMED_AS_OUTCOME = "named as outcome"
    YES_OR_NO_FIRST = "yes or no first"
    LAST_COLUMN = "last column"


@dataclass(frozen=True)
class Suggestion:
    role: Role
    reason: RoleReason | None = None


_ID_WORDS = {
    "id",
    "no",
    "nr",
    "num",
    "number",
    "key",
    "code",
    "index",
    "row",
    "rownames",
    "uuid",
    "serial",
    "번호",
    "番号",
}
_ID_ENDINGS = ("번호", "코드", "番号", "コード")
_NAME_WORDS = {"name", "surname", "email", "phone", "nom", "nombre", "이름", "성명", "氏名", "名前"}
# The first group that names a column decides.
_TARGET_WORDS = (
    {"target", "label", "outcome", "survived", "churn", "churned", "attrition", "default", "approved", "결과", "結果"},
    {"price", "salary", "wage", "species", "diagnosis", "preis", "gehalt", "가격", "연봉", "価格"},
)
_SCALES = (
    "lowest|very low|low|medium|moderate|mid|high|very high|highest",
    "xs|s|m|l|xl|xxl",
    "tiny|small|medium|large|big|huge",
    "very poor|very bad|poor|bad|below average|fair|average|above average|good|very good|excellent",
    "never|rarely|seldom|sometimes|often|usually|always",
    "strongly disagree|disagree|neutral|agree|strongly agree",
    "cold|cool|mild|warm|hot",
    "bronze|silver|gold|platinum",
    "초졸|중졸|고졸|전문대졸|대졸|석사|박사",
    "中卒|高卒|短大卒|大卒|院卒",
    "하|중|상",
    "低|中|高",
    "小|中|大",
)
_BAND = re.compile(r"(\d+)(?: ?[-~–〜] ?\d+\D*|\+|대|代)?$")


def suggest_roles(frame: pd.DataFrame) -> dict[str, Suggestion]:
    roles = {str(name): _suggest(str(name), column) for name, column in frame.items()}
    usable = [name for name, suggestion in roles.items() if suggestion.role == Role.FEATURE]
    possible = [name for name in usable if _could_be_target(frame[name])]
    if len(usable) > 1 and possible:
        named = (name for words in _TARGET_WORDS for name in possible[::-1] if words & set(name_words(name)[-1:]))
        if target := next(named, None):
            roles[target] = Suggestion(Role.TARGET, RoleReason.NAMED_AS_OUTCOME)
        elif _is_yes_or_no(frame[possible[0]]) and kind_of(frame[possible[-1]]) == Kind.NUMBER:
            roles[possible[0]] = Suggestion(Role.TARGET, RoleReason.YES_OR_NO_FIRST)
        else:
            roles[possible[-1]] = Suggestion(Role.TARGET, RoleReason.LAST_COLUMN)
    return roles


def suggest_order(column: "pd.Series[Any]") -> list[Any] | None:
    """The order of categories such as low, medium and high, or 20~29 and 30~39; None if they have none."""
    if not isinstance(column.dtype, pd.CategoricalDtype) or not 3 <= len(column.cat.categories) <= 20:
        return None
    levels = list(column.cat.categories)
    keys = [str(level).casefold().replace("_", " ") for level in levels]
    for scale in (each.split("|") for each in _SCALES):
        if set(keys) <= set(scale):
            return [level for _, level in sorted(zip(map(scale.index, keys), levels, strict=True))]
    starts = [int(found[1]) for key in keys if (found := _BAND.match(key))]
    if len(set(starts)) == len(levels) and not all(map(str.isdigit, keys)):
        return [level for _, level in sorted(zip(starts, levels, strict=True))]
    return None


def _suggest(name: str, column: "pd.Series[Any]") -> Suggestion:
    present, kind, words = column.dropna(), kind_of(column), name_words(name)
    if present.empty:
        return Suggestion(Role.IGNORED, RoleReason.ALL_BLANK)
    if len(present) == len(column) > 1 and (present == present.iloc[0]).all():
        return Suggestion(Role.IGNORED, RoleReason.CONSTANT)
    named_as_id = name == "#" or bool(_ID_WORDS & set(words[-1:])) or name.endswith(_ID_ENDINGS)
    if kind == Kind.NUMBER and len(present) > 2 and (present.iloc[:1000] % 1 == 0).all():
        counts_up = len(present) >= 10 and present.iloc[0] in (0, 1) and (np.diff(present) == 1).all()
        if counts_up or words[-1:] == ["id"] or (named_as_id and present.is_unique):
            return Suggestion(Role.LABEL, RoleReason.ID)
    if kind == Kind.CATEGORY and len(present) > 2:
        distinct = present.nunique()
        if distinct == len(present) and (distinct > 3 or named_as_id):
            return Suggestion(Role.LABEL, RoleReason.ALL_DIFFERENT)
        hinted = named_as_id or bool(_NAME_WORDS & set(words))
        if distinct > (0.5 if hinted else 0.7) * len(present) and (hinted or distinct > 20):
            return Suggestion(Role.LABEL, RoleReason.MOSTLY_DIFFERENT)
    return Suggestion(Role.FEATURE)


def _is_yes_or_no(column: "pd.Series[Any]") -> bool:
    return {str(value).casefold() for value in column.iloc[:1000].dropna()} == {"yes", "no"}


def _could_be_target(column: "pd.Series[Any]") -> bool:
    kind = kind_of(column)
    return column.isna().mean() < 0.5 and kind != Kind.DATE and (kind == Kind.NUMBER or column.nunique() <= 50)
