"""The zip that a saved analysis is: a JSON manifest, tables as Parquet, and arrays."""

import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from engine.columns import Conventions
from engine.compute import Array
from engine.files import Limits, Sheet, load_parquet, to_parquet

MANIFEST = "analysis.json"
_LARGEST_MANIFEST = 20_000_000


def write_archive(manifest: Mapping[str, Any], sheets: Mapping[str, Sheet], arrays: Mapping[str, Array]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(MANIFEST, json.dumps(manifest, ensure_ascii=False, indent=1), zipfile.ZIP_DEFLATED)
        for name, sheet in sheets.items():
            archive.writestr(f"{name}.parquet", to_parquet(sheet.frame))
            # Storing every cell's text would double the file.
            if spellings := sheet.own_spellings():
                archive.writestr(f"{name}_as_typed.parquet", to_parquet(pd.DataFrame(spellings)))
        for name, array in arrays.items():
            member = io.BytesIO()
            np.save(member, array, allow_pickle=False)
            archive.writestr(f"{name}.npy", member.getvalue(), zipfile.ZIP_DEFLATED)
    return file.getvalue()


@dataclass(frozen=True)
class Archive:
    """Damage shows as whatever error the zip, the JSON or the Parquet raises."""

    zip: zipfile.ZipFile
    limits: Limits

    def manifest(self) -> Any:
        self.limits.check_unpacked(sum(entry.file_size for entry in self.zip.infolist()))
        if self.zip.getinfo(MANIFEST).file_size > _LARGEST_MANIFEST:
            raise ValueError(MANIFEST)
        return json.loads(self.zip.read(MANIFEST))

    def has(self, name: str) -> bool:
        return f"{name}.parquet" in self.zip.namelist()

    def table(self, conventions: Conventions) -> Sheet:
        sheet = self.sheet("table", conventions)
        if not all(isinstance(dtype, pd.CategoricalDtype) or dtype.kind in "iufM" for dtype in sheet.frame.dtypes):
            raise ValueError("table")
        return sheet

    def sheet(self, name: str, conventions: Conventions) -> Sheet:
        sheet = Sheet(self._frame(name), conventions=conventions)
        if self.has(f"{name}_as_typed"):
            spellings = self._frame(f"{name}_as_typed")
            if len(spellings) != len(sheet.frame):
                raise ValueError(name)
            cells = {each: own.astype("str").fillna(sheet.text(str(each))) for each, own in spellings.items()}
            sheet = replace(sheet, cells=pd.DataFrame(cells))
        return sheet.numbered()

    def array(self, name: str) -> Array:
        """The header is read apart, because `np.load` would set aside as much memory as it claims."""
        member = io.BytesIO(self.zip.read(f"{name}.npy"))
        np.lib.format.read_magic(member)
        shape, is_by_column, dtype = np.lib.format.read_array_header_1_0(member)
        return np.frombuffer(member.read(), dtype).reshape(shape, order="F" if is_by_column else "C").copy()

    def _frame(self, name: str) -> pd.DataFrame:
        table = load_parquet(self.zip.read(f"{name}.parquet"), self.limits)
        frame: pd.DataFrame = table.to_pandas(ignore_metadata=True)
        if frame.empty or frame.columns.has_duplicates:
            raise ValueError(name)
        return frame


def conventions_of(fields: Mapping[str, Any]) -> Conventions:
    decimal, date_order, separator = (fields.get(name) for name in ("decimal", "date_order", "separator"))
    return Conventions(
        decimal if decimal in (".", ",") else None,
        date_order if date_order in ("dmy", "mdy") else None,
        separator if isinstance(separator, str) and len(separator) == 1 else None,
    )
