"""Saving an analysis and opening it again. docs/saved-analysis.md describes the format."""

import io
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pyarrow as pa

from engine.columns import Declared, Role, RoleReason, Suggestion
from engine.errors import InputError
from engine.files import ZIP_ERRORS, ZIP_SIGNATURE, Limits
from likewise.analysis import format_1
from likewise.analysis.archive import MANIFEST, Archive, conventions_of, write_archive
from likewise.analysis.checking import Checking
from likewise.analysis.defaults import defaults_in_use, restore_defaults
from likewise.analysis.learning import LEARNED, Learning
from likewise.analysis.pins import adopt_pins
from likewise.analysis.problem import problem_of
from likewise.analysis.saved_steps import plan_of, second_table_of, store_plan, store_second_table
from likewise.analysis.settings import Choices, Path
from likewise.analysis.shaping import shaped
from likewise.analysis.state import Analysis, Fact
from likewise.analysis.tables import CasesFile, LearnedState, Version

FORMAT_VERSION = 2
SUFFIX = ".likewise"
_READING_OPTIONS = dict.fromkeys(("sheet", "encoding", "separator", "decimal", "date_order"), str) | {
    "header_row": int,
    "drop_totals": bool,
}


def save(analysis: Analysis) -> bytes:
    version = analysis.version.unshaped
    cases = analysis.cases_file
    columns = [
        {"name": name, "kind": kind, "suggested": asdict(version.suggestions[name])}
        for name, kind in version.kinds.items()
    ]
    manifest: dict[str, Any] = {
        "format": FORMAT_VERSION,
        "name": analysis.name,
        "pages_seen": analysis.pages_seen,
        "table": {
            "conventions": asdict(version.sheet.conventions),
            "notes": version.notes,
            "columns": columns,
            "edits": version.edits,
            **version.declared.keywords,
        },
        "aliases": dict(analysis.aliases),
        "reading_options": dict(analysis.reading_options),
        "choices": _nested(dict(analysis.choices)),
        "defaults": _nested(defaults_in_use(analysis)),
    }
    sheets = {"table": version.sheet}
    if cases:
        manifest["new_cases"] = {
            "name": cases.name,
            "conventions": asdict(cases.sheet.conventions),
            "notes": cases.notes,
        }
        sheets["new_cases"] = cases.sheet
    manifest["steps"] = [store_plan(plan, sheets) for plan in analysis.version.plans]
    manifest["second_tables"] = {
        purpose: store_second_table(table, sheets) for purpose, table in analysis.second_tables.items()
    }
    arrays = {}
    if learned := _learned_state(analysis):
        names = [name for name, value in learned.values.items() if isinstance(value, np.ndarray)]
        plain = {name: value for name, value in learned.values.items() if name not in names}
        manifest["learned"] = {"from": learned.learned_from, "values": plain, "arrays": names}
        arrays = {f"learned/{name}": learned.values[name] for name in names}
    return write_archive(manifest, sheets, arrays)


def is_saved_analysis(name: str, raw: bytes) -> bool:
    named_inside = MANIFEST.encode() in raw[:100] + raw[-1000:]
    return name.lower().endswith(SUFFIX) or (raw.startswith(ZIP_SIGNATURE) and named_inside)


def reopen(raw: bytes, limits: Limits) -> Analysis:
    limits.check_file(len(raw))
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as file:
            archive = Archive(file, limits)
            manifest = archive.manifest()
            if manifest["format"] > FORMAT_VERSION:
                raise InputError("This analysis was saved by a newer Likewise; upgrade to open it.")
            return format_1.migrate(archive, manifest) if manifest["format"] == 1 else _analysis(archive, manifest)
    except InputError:
        raise
    except (*ZIP_ERRORS, LookupError, TypeError, AttributeError, pa.ArrowException) as error:
        raise InputError("The saved analysis is damaged; ask for it to be saved again.") from error


def _analysis(archive: Archive, manifest: Any) -> Analysis:
    table = manifest["table"]
    conventions = conventions_of(table["conventions"])
    sheet = archive.table(replace(conventions, decimal=conventions.decimal or "."))
    suggestions = {column["name"]: _suggestion(**column["suggested"]) for column in table["columns"]}
    version = Version(sheet, suggestions, notes=tuple(map(str, table["notes"])), edits=int(table.get("edits", 0)))
    version = replace(version, declared=Declared.of(table.get("kinds"), table.get("places")))
    if version.kinds != {column["name"]: column["kind"] for column in table["columns"]}:
        raise ValueError("columns")
    version = shaped(version, [plan_of(archive, entry) for entry in manifest.get("steps", ())], archive.limits)
    analysis = Analysis(str(manifest["name"]), version, dict(_flat(manifest["choices"])))
    analysis.pages_seen = tuple(map(str, manifest.get("pages_seen", ())))
    analysis.aliases = {alias: str(name) for alias, name in manifest.get("aliases", {}).items()}
    options = manifest.get("reading_options", {}).items()
    analysis.reading_options = {name: value for name, value in options if type(value) is _READING_OPTIONS.get(name)}
    if cases := manifest.get("new_cases"):
        cases_sheet = archive.sheet("new_cases", conventions_of(cases["conventions"]))
        analysis.cases_file = CasesFile(cases_sheet, str(cases["name"]), tuple(map(str, cases["notes"])))
    for purpose, entry in manifest.get("second_tables", {}).items():
        analysis.keep_second_table(purpose, second_table_of(archive, entry))
    pins = manifest.get("pins", {}).items()
    adopt_pins(analysis, {page: {name: Fact(**fact) for name, fact in pin.items()} for page, pin in pins})
    if learned := manifest.get("learned"):
        arrays = {name: archive.array(f"learned/{name}") for name in learned["arrays"]}
        analysis.saved_learning = LearnedState(learned["from"], learned["values"] | arrays)
    restore_defaults(analysis, dict(_flat(manifest["defaults"])))
    return analysis


def _learned_state(analysis: Analysis) -> LearnedState | None:
    """None unless the answers on Similar cases and Classify come from it."""
    with suppress(InputError):
        problem = problem_of(analysis)
        learning = Learning(problem, Checking(problem))
        if learning.mode.value == LEARNED:
            return learning.state()
    return None


def _suggestion(role: str, reason: str | None) -> Suggestion:
    return Suggestion(Role(role), RoleReason(reason) if reason else None)


def _nested(choices: Choices) -> dict[str, Any]:
    """Longer paths go last, so that a stray value from a link never stands in the way of a section."""
    sections: dict[str, Any] = {}
    for path in sorted(choices, key=len):
        section = sections
        for name in path[:-1]:
            if not isinstance(section.get(name), dict):
                section[name] = {}
            section = section[name]
        section[path[-1]] = choices[path]
    return sections


def _flat(sections: Mapping[str, Any], above: Path = ()) -> Iterator[tuple[Path, Any]]:
    for name, value in sections.items():
        if isinstance(value, dict):
            yield from _flat(value, (*above, name))
        else:
            yield (*above, name), value
