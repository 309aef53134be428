"""A name for each group from what sets it apart. It goes into downloads, so it is worded here and not on a page."""

from collections.abc import Sequence

from engine.columns import Kind
from engine.kmeans import Leaning, Trait
from engine.prepare import RFM
from engine.words import exact, unused_name
from likewise.analysis.tables import Version

_PHRASES = {
    Leaning.HIGH: "high {column}",
    Leaning.LOW: "low {column}",
    Leaning.VERY_HIGH: "very high {column}",
    Leaning.VERY_LOW: "very low {column}",
    Leaning.HIGHER: "higher {column}",
    Leaning.LOWER: "lower {column}",
    Leaning.EXTREME: "extreme {column}",
    Leaning.IS: "{value}",
    Leaning.OFTEN: "often {value}",
    Leaning.SELDOM: "seldom {value}",
    Leaning.BLANK: "blank {column}",
    Leaning.HOLDS: "{value}",
    Leaning.MIXED: "mixed, some {value}",
    Leaning.LIES: "{value}",
    Leaning.FAVOURS: "{column}",
    Leaning.LARGE_BASKETS: "large baskets",
    Leaning.SMALL_BASKETS: "small baskets",
}
_PHRASES_BY_KIND = {(Kind.DATE, Leaning.HIGH): "late {column}", (Kind.DATE, Leaning.LOW): "early {column}"}
# A high recency is many days, which most readers would take for the opposite.
_PHRASES_OF_RFM = {
    ("recency", Leaning.HIGH): "not seen for long",
    ("recency", Leaning.LOW): "seen lately",
    ("frequency", Leaning.HIGH): "buy often",
    ("frequency", Leaning.LOW): "buy seldom",
    ("amount", Leaning.HIGH): "spend much",
    ("amount", Leaning.LOW): "spend little",
}
_SAYS_NOTHING_ALONE = {"yes", "no", "true", "false", "other", "none"}


def suggested_names(traits_by_group: Sequence[Sequence[Trait]], version: Version) -> list[str]:
    names: list[str] = []
    for traits in traits_by_group:
        joiner = " & " if all(trait.leaning == Leaning.FAVOURS for trait in traits) else ", "
        name = joiner.join(_phrase(trait, version) for trait in traits)
        names.append(unused_name(name or "near the average", names))
    return names


def _phrase(trait: Trait, version: Version) -> str:
    column = str(trait.column)
    if (column, trait.leaning) in _PHRASES_OF_RFM and isinstance(version.step_making(column), RFM):
        return _PHRASES_OF_RFM[column, trait.leaning]
    if trait.leaning in (Leaning.HOLDS, Leaning.MIXED):
        return _PHRASES[trait.leaning].format(value=" / ".join(trait.value))
    value = exact(trait.value)
    if len(value) < 3 or value.isdigit() or value.casefold() in _SAYS_NOTHING_ALONE:
        value = f"{trait.column} {value}"
    kind = version.kinds.get(column)
    phrase = _PHRASES_BY_KIND.get((kind, trait.leaning)) if kind else None
    return (phrase or _PHRASES[trait.leaning]).format(column=trait.column, value=value)
