"""Saying that a column holds text or tags, or that two are a place. Each change is one step to undo."""

from collections.abc import Hashable

from engine.columns import (
    Declared,
    Kind,
    Role,
    column_class,
    could_be_place,
    encode,
    kind_of,
    place_name,
    suggest_declared,
)
from engine.errors import InputError
from engine.words import quoted
from likewise.analysis import editing
from likewise.analysis.state import Analysis
from likewise.analysis.tables import Version


def shown_kinds(version: Version) -> dict[str, Kind]:
    """As `version.kinds`, but with both columns of a place called one."""
    declared = version.declared_for(version.names)
    return {name: declared.kind_of(name) or kind for name, kind in version.kinds.items()}


def number_columns(version: Version) -> list[str]:
    return [name for name, kind in version.kinds.items() if column_class(kind).is_amount]


def set_kind(analysis: Analysis, name: str, kind: Kind) -> None:
    """Any kind. A place takes the likeliest other column as its second half."""
    if kind == shown_kinds(analysis.version)[name]:
        return
    traits = column_class(kind)
    if traits.is_compound and not traits.has_terms:
        make_place(analysis, *_likeliest_pair(analysis.version, name))
        return
    declared = analysis.version.declared.without([name])
    held_as = kind
    if traits.has_terms:
        declared = Declared({**declared.kinds, name: kind}, declared.places)
        held_as = Kind.CATEGORY
        encode(analysis.version.sheet.text(name).to_frame(name), declared.among([name]))  # Refuses a cell too long.
    with analysis.change(f"the new kind of {name}"):
        version = analysis.version
        if kind_of(version.frame[name]) != held_as:
            version = editing.with_kind(version, name, held_as)
        editing.put_declared(analysis, version, declared)
        if held_as != kind:
            _bring_into_use(analysis, [name])


def make_place(analysis: Analysis, latitude: str, longitude: str) -> None:
    version = analysis.version
    if latitude == longitude:
        raise InputError("A place takes two different columns: its latitude, and its longitude.")
    pair = latitude, longitude
    others = version.declared.without(pair)
    place: dict[Hashable, tuple[Hashable, Hashable]] = {place_name(pair, [*version.names, *others.places]): pair}
    encode(version.frame[list(pair)], Declared({}, place))  # Refuses numbers that are not degrees.
    with analysis.change(f"making a place of {latitude} and {longitude}"):
        editing.put_declared(analysis, version, Declared(others.kinds, {**others.places, **place}))
        _bring_into_use(analysis, list(pair))


def _bring_into_use(analysis: Analysis, names: list[str]) -> None:
    """Nobody gives a column such a kind but to have it compared."""
    for name in names:
        if analysis.roles()[name] in (Role.LABEL, Role.IGNORED):
            analysis.choices["columns", "roles", name] = Role.FEATURE.value


def _likeliest_pair(version: Version, name: str) -> tuple[str, str]:
    """By their names, or else with the column beside it. A longitude beyond 90 degrees shows which is which."""
    frame = version.frame
    pairs: list[tuple[Hashable, Hashable]] = list(suggest_declared(frame[number_columns(version)]).places.values())
    at = version.names.index(name)
    kinds = shown_kinds(version)
    beside = [*version.names[at + 1 : at + 2], *version.names[max(at - 1, 0) : at]]
    for other in sorted(beside, key=lambda other: frame[other].dtype.kind != "f"):  # Degrees are seldom whole.
        if column_class(kinds[other]).is_amount:
            first, second = sorted([name, other], key=version.names.index)
            pairs += [(first, second), (second, first)]
    for latitude, longitude in pairs:
        if name in (latitude, longitude) and could_be_place(frame[latitude], frame[longitude]):
            return str(latitude), str(longitude)
    raise InputError(
        f"A place is two columns of degrees, and none goes with {quoted(name)}; name both under “Make a place”."
    )
