"""Bringing a format 1 file up to date. Its keys were flat, and some were English, so that wording is frozen here."""

import re
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from engine.columns import Role, RoleReason, Suggestion
from engine.errors import InputError
from engine.ranking import top
from engine.words import exact, unused_name
from likewise.analysis.archive import Archive, conventions_of
from likewise.analysis.defaults import restore_defaults
from likewise.analysis.group_names import GroupNames
from likewise.analysis.history import History
from likewise.analysis.pins import adopt_pins
from likewise.analysis.problem import problem_of
from likewise.analysis.segments import SegmentResult
from likewise.analysis.settings import Choices, Path
from likewise.analysis.state import TARGET, Analysis, Fact, Facts
from likewise.analysis.tables import CasesFile, Version
from likewise.analysis.tree_settings import TreeSettings

_PATHS: dict[str, Path] = {
    "target": TARGET,
    "cases.from": ("new_case", "source"),
    "cases.row": ("new_case", "row"),
    "cases.number": ("new_case", "number"),
    "similar_cases.k": ("neighbors", "k", "similar_cases"),
    "classify.k": ("neighbors", "k", "classify"),
    **{name: ("neighbors", name) for name in ("metric", "scale", "missing", "vote", "average", "adjust", "same")},
    **{f"tree.{name}": ("tree", name) for name in ("algorithm", "depth", "leaf", "prune", "criterion", "balance")},
    **{f"segments.{name}": ("segments", name) for name in ("columns", "k", "metric", "shares", "log", "scale")},
    **{f"segments.{name}": ("segments", name) for name in ("start", "labels", "max_iter", "restarts", "seed")},
    **{f"{view}.{axis}": ("view", f"{view}_{axis}") for view in ("map", "plot") for axis in "xy"},
    **{f"tree.{axis}": ("view", f"tree_map_{axis}") for axis in "xy"},
    **{f"segments.{axis}": ("view", f"groups_{axis}") for axis in "xy"},
    "segments.most": ("view", "most_groups"),
    "segments.group": ("view", "group"),
    "sweep.column": ("view", "swept"),
    "weights.top": ("view", "heaviest"),
    "tree.column": ("view", "worked_column"),
}
_COLUMN_PATHS: dict[str, Path] = {
    "role.": ("columns", "roles"),
    "case.": ("new_case", "values"),
    "weight.": ("neighbors", "weights"),
    "direction.": ("neighbors", "directions"),
    "segments.weight.": ("segments", "weights"),
    "segments.scale.": ("segments", "scales"),
}
_NODE_PATHS: dict[str, Path] = {"tree.top": ("view", "top_node"), "tree.node": ("view", "node")}
_SIMILARITIES = "alike."
_GROUP_NAME = "segments.name."
_FORCED = "tree.force"
_LEAVES = "tree.leaves."
_MOST_GROUPS_TRIED = 12

_REASONS = {
    "Every cell is blank.": RoleReason.ALL_BLANK,
    "Every row has the same value, so it tells no two apart.": RoleReason.CONSTANT,
    "It is an ID, which says nothing about what a row is like.": RoleReason.ID,
    "Each row has its own value: it would win every split and predict nothing.": RoleReason.ALL_DIFFERENT,
    "Most rows have a value of their own, as with names or free text.": RoleReason.MOSTLY_DIFFERENT,
    "Its name suggests an outcome.": RoleReason.NAMED_AS_OUTCOME,
    "It is a yes or no in the first column.": RoleReason.YES_OR_NO_FIRST,
    "It is the last column that could be predicted.": RoleReason.LAST_COLUMN,
}

# A pin's facts were kept under their labels. `{method}` is the section of the page's own settings.
_FACTS = {
    "Answer": "answer",
    "In detail": "detail",
    "How sure": "sureness",
    "Rows": "rows",
    "Column to predict": "columns.target",
    "Neighbours (k)": "neighbors.k.{page}",
    "Metric": "{method}.metric",
    "Scale": "{method}.scale",
    "Blanks in stored rows": "neighbors.missing",
    "Each neighbour counts": "neighbors.vote",
    "Average": "neighbors.average",
    "Adjust each match": "neighbors.adjust",
    "Only rows with the same": "neighbors.same",
    "Algorithm": "tree.algorithm",
    "Depth, at most": "tree.depth",
    "Rows in a leaf, at least": "tree.leaf",
    "Prune": "tree.prune",
    "CART's impurity": "tree.criterion",
    "Balance the classes": "tree.balance",
    "Leaves, at most": "tree.size",
    "Columns that form the groups": "segments.columns",
    "Groups (k)": "segments.k",
    "Shares of each row": "segments.shares",
    "Logarithms of": "segments.log",
    "Start": "segments.start",
    "Label column": "segments.labels",
    "Iteration limit": "segments.max_iter",
    "Restarts (0 is automatic)": "segments.restarts",
    "Seed": "segments.seed",
}
_COLUMN_FACTS = {
    "New case: ": "new_case.values.",
    "Weight: ": "{method}.weights.",
    "Scale: ": "segments.scales.",
    "Direction: ": "neighbors.directions.",
    "Similarity in ": "neighbors.similarities.",
    "Forced split at ": "tree.forced.",
}


def migrate(archive: Archive, manifest: Any) -> Analysis:
    conventions = conventions_of(manifest)
    sheet = archive.table(replace(conventions, decimal=conventions.decimal or "."))
    suggestions = {}
    for name in map(str, sheet.frame):
        role, reason = manifest["columns"][name]
        suggestions[name] = Suggestion(Role(role), _REASONS.get(reason))
    analysis = Analysis(str(manifest["name"]), Version(sheet, suggestions, notes=tuple(map(str, manifest["notes"]))))
    if archive.has("new_cases"):
        analysis.cases_file = CasesFile(archive.sheet("new_cases", sheet.conventions))
    settings = dict(manifest["settings"].items())
    choices = _take_choices(settings)
    # The file does not say which values were chosen and which were defaults.
    analysis.choices = {path: choices.pop(path) for path in list(choices) if path[0] == "columns"}
    restore_defaults(analysis, choices)
    _take_what_needs_a_model(analysis, settings)
    adopt_pins(analysis, {page: _facts(page, pin) for page, pin in manifest["pins"].items()})
    return analysis


def take_settings(analysis: Analysis, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Apply those of a link's settings that have format 1's keys, and return the rest."""
    rest = dict(settings)
    analysis.choices.update(_take_choices(rest))
    _take_what_needs_a_model(analysis, rest)
    return rest


def _take_choices(settings: dict[str, Any]) -> Choices:
    choices: Choices = {}
    for key, value in list(settings.items()):
        prefix = next((prefix for prefix in _COLUMN_PATHS if key.startswith(prefix)), None)
        if key in _PATHS:
            choices[_PATHS[key]] = value
        elif prefix:
            choices[*_COLUMN_PATHS[prefix], key.removeprefix(prefix)] = value
        elif key in _NODE_PATHS:
            choices[_NODE_PATHS[key]] = _branches(value)
        elif key.startswith(_SIMILARITIES) and isinstance(value, list):
            triples = [each for each in value if isinstance(each, list) and len(each) == 3]
            records = [{"this": this, "that": that, "similarity": alike} for this, that, alike in triples]
            choices["neighbors", "similarities", key.removeprefix(_SIMILARITIES)] = records
        else:
            continue
        del settings[key]
    return {path: value for path, value in choices.items() if not isinstance(value, dict)}


def _take_what_needs_a_model(analysis: Analysis, settings: dict[str, Any]) -> None:
    forced = settings.pop(_FORCED, None)
    sizes = _take_prefixed(settings, _LEAVES)
    names = _take_prefixed(settings, _GROUP_NAME)
    with suppress(InputError):
        if forced or sizes:
            _restore_tree(TreeSettings(problem_of(analysis)), forced, sizes)
    _restore_group_names(analysis, {old: name for old, name in names.items() if isinstance(name, str)})


def _take_prefixed(settings: dict[str, Any], prefix: str) -> dict[str, Any]:
    return {key.removeprefix(prefix): settings.pop(key) for key in list(settings) if key.startswith(prefix)}


def _branches(text: object) -> list[int] | None:
    """From such as `root-2-0`."""
    is_path = isinstance(text, str) and re.fullmatch(r"root(-[0-9]{1,7})*", text)
    return list(map(int, str(text).split("-")[1:])) if is_path else None


def _restore_tree(tree: TreeSettings, forced: object, sizes: Mapping[str, Any]) -> None:
    if isinstance(forced, dict):
        splits = [(_branches(text), name) for text, name in forced.items()]
        tree.set_forced({tuple(branches): name for branches, name in splits if branches is not None})
    # A size was kept under a checksum of what the tree was grown with.
    grown_with = repr((tree.problem.features, tree.problem.target, tree.keywords))
    if leaves := sizes.get(f"{zlib.crc32(grown_with.encode()):08x}"):
        tree.choose_leaves(leaves)


def _restore_group_names(analysis: Analysis, names: dict[str, str]) -> None:
    """A name was kept under the suggested one. Those left over belong to groups that another k forms."""
    for k in [None, *range(2, _MOST_GROUPS_TRIED + 1)]:
        if not names:
            return
        trial = analysis.copy(History())
        if k:
            trial.choices["segments", "k"] = k
        with suppress(InputError):
            groups = SegmentResult(trial)
            found = GroupNames(analysis.choices, groups.labels)
            for group, suggested in enumerate(_suggested_names(groups)):
                name = names.pop(suggested, None)
                if name and group not in found.given():
                    found.give(group, name)


def _suggested_names(groups: SegmentResult) -> list[str]:
    profile = groups.profile
    columns = groups.settings.columns.value
    numbers = [name for name in columns if name in profile.deviations]
    names: list[str] = []
    for group, favourites in enumerate(profile.top_three("lift", columns)):
        if groups.settings.is_basket:
            name = " & ".join(str(item) for item in favourites[:2] if profile.lifts[item].iloc[group] > 1.2)
        else:
            deviations = profile.deviations[numbers].iloc[group]
            largest = deviations.iloc[top(deviations.abs().to_numpy(), 2)]
            traits = [
                f"{'high' if size > 0 else 'low'} {column}" for column, size in largest.items() if abs(size) > 0.4
            ]
            traits += [_other_trait(groups, name, group) for name in columns if name not in numbers]
            name = ", ".join(list(filter(None, traits))[:2])
        names.append(unused_name(name or "near the average", names))
    return names


def _other_trait(groups: SegmentResult, name: str, group: int) -> str:
    profile = groups.profile
    if name in profile.mean_dates:
        return exact(profile.mean_dates[name].dt.normalize().iloc[group])
    return exact(profile.commonest[name].iloc[group]) if profile.commonest_shares[name].iloc[group] > 0 else ""


def _facts(page: str, pin: Mapping[str, Any]) -> Facts:
    places = {"method": "segments" if page == "segments" else "neighbors", "page": page.replace("compare", "classify")}
    facts = {}
    for label, text in pin.items():
        prefix = next((prefix for prefix in _COLUMN_FACTS if label.startswith(prefix)), None)
        if prefix:
            name = _COLUMN_FACTS[prefix].format(**places) + label.removeprefix(prefix)
        else:
            name = _FACTS[label].format(**places) if label in _FACTS else label
        facts[name] = Fact(label, str(text))
    return facts
