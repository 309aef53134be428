"""The saved analysis: a zip of JSON and Parquet. docs/files.md describes the format."""

import io
import json
import zipfile
from collections.abc import Mapping
from typing import Any

import pandas as pd
import pyarrow as pa

from engine.columns import Role, Suggestion
from engine.errors import InputError
from engine.files import ZIP_ERRORS, ZIP_SIGNATURE, Limits, Table, load_parquet, to_parquet
from likewise.analysis import Analysis, Version, numbered

FORMAT_VERSION = 1
SUFFIX = ".likewise"
_MANIFEST, _TABLE, _NEW_CASES = "analysis.json", "table.parquet", "new_cases.parquet"
_LARGEST_MANIFEST = 20_000_000


def save(analysis: Analysis, settings: Mapping[str, Any]) -> bytes:
    """`settings` holds the defaults in use too, so that a later change of default changes no answer."""
    manifest = {
        "format": FORMAT_VERSION,
        "name": analysis.name,
        "notes": analysis.reading.notes,
        "decimal": analysis.reading.decimal,
        "date_order": analysis.reading.date_order,
        "columns": {name: [each.role.value, each.reason] for name, each in analysis.version.suggestions.items()},
        "settings": settings,
        "pins": analysis.pins,
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(_MANIFEST, json.dumps(manifest, ensure_ascii=False, indent=1), zipfile.ZIP_DEFLATED)
        archive.writestr(_TABLE, to_parquet(analysis.frame))
        if analysis.new_cases:
            archive.writestr(_NEW_CASES, to_parquet(analysis.new_cases.frame))
    return file.getvalue()


def is_saved_analysis(name: str, raw: bytes) -> bool:
    named_inside = _MANIFEST.encode() in raw[:100] + raw[-1000:]
    return name.lower().endswith(SUFFIX) or (raw.startswith(ZIP_SIGNATURE) and named_inside)


def reopen(raw: bytes, limits: Limits) -> Analysis:
    limits.check_file(len(raw))
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            limits.check_unpacked(sum(entry.file_size for entry in archive.infolist()))
            if archive.getinfo(_MANIFEST).file_size > _LARGEST_MANIFEST:
                raise ValueError(_MANIFEST)
            manifest = json.loads(archive.read(_MANIFEST))
            if manifest["format"] > FORMAT_VERSION:
                raise InputError("This analysis was saved by a newer Likewise; upgrade to open it.")
            has_cases = _NEW_CASES in archive.namelist()
            cases = Version(_frame(archive.read(_NEW_CASES), limits), {}) if has_cases else None
            return _analysis(manifest, _frame(archive.read(_TABLE), limits), cases)
    except InputError:
        raise
    except (*ZIP_ERRORS, LookupError, TypeError, AttributeError, pa.ArrowException) as error:
        raise InputError("The saved analysis is damaged; ask for it to be saved again.") from error


def _frame(raw: bytes, limits: Limits) -> pd.DataFrame:
    frame = numbered(load_parquet(raw, limits).to_pandas(ignore_metadata=True))
    typed = all(isinstance(dtype, pd.CategoricalDtype) or dtype.kind in "iufM" for dtype in frame.dtypes)
    if frame.empty or frame.columns.has_duplicates or not typed:
        raise ValueError(_TABLE)
    return frame


def _analysis(manifest: Any, frame: pd.DataFrame, cases: Version | None) -> Analysis:
    columns = manifest["columns"]
    suggestions = {str(name): Suggestion(Role(columns[name][0]), str(columns[name][1])) for name in frame}
    decimal = manifest["decimal"] if manifest["decimal"] in (".", ",") else None
    date_order = manifest["date_order"] if manifest["date_order"] in ("dmy", "mdy") else None
    reading = Table(pd.DataFrame(), list(map(str, manifest["notes"])), decimal=decimal, date_order=date_order)
    pins = {page: {label: str(text) for label, text in pin.items()} for page, pin in manifest["pins"].items()}
    version = Version(frame, suggestions, "reopening a saved analysis")
    return Analysis(str(manifest["name"]), version, reading, dict(manifest["settings"].items()), cases, pins=pins)
