"""Parquet, whose columns arrive with their types."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from engine.cells import Cells, trimmed, write_cells
from engine.errors import InputError
from engine.files.limits import Limits
from engine.words import quoted

PARQUET_SIGNATURE = b"PAR1"
_LARGEST_EXACT = 2**53
_PERIOD = "pandas.period"


def load_parquet(raw: bytes, limits: Limits) -> pa.Table:
    """The table under its own schema, once it is known to fit the limits."""
    try:
        file = pq.ParquetFile(pa.BufferReader(raw))
        facts = file.metadata
        limits.check_shape(facts.num_rows, facts.num_columns)
        limits.check_unpacked(sum(facts.row_group(at).total_byte_size for at in range(facts.num_row_groups)))
        _refuse_nested(file.schema_arrow)
        # Text stays in its dictionary, since one long value repeated can unpack to any size.
        texts = [field.name for field in file.schema_arrow if _is_text(field.type)]
        table = pq.ParquetFile(pa.BufferReader(raw), read_dictionary=texts).read()
        table.validate(full=True)
        limits.check_unpacked(sum(_spelled_out_size(column) for column in table.columns))
        return table.cast(file.schema_arrow)
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError("The Parquet file is damaged; export it again.") from error


def read_parquet(raw: bytes, limits: Limits) -> list[tuple[str, "Cells | pd.Series[Any]"]]:
    """Each column under its name: numbers, dates and categories as they are, the rest as text."""
    return _named_columns(load_parquet(raw, limits))


def parquet_in_parts(path: Path, rows: int) -> Iterator[tuple[list[tuple[str, "Cells | pd.Series[Any]"]], float]]:
    """What `read_parquet` gives, for so many rows at a time, each with the share of the file that has been read."""
    with pq.ParquetFile(path) as file:
        _refuse_nested(file.schema_arrow)
        # One long number makes text of its whole column.
        exact = [each.name for each in file.schema_arrow if _is_exact(each.type)]
        batches = file.iter_batches(rows, columns=exact)
        long = {name for batch in batches for name in exact if _has_long_integers(batch[name])}
        schema = pa.schema(each.with_type(pa.string()) if each.name in long else each for each in file.schema_arrow)
        done = 0
        for batch in file.iter_batches(rows):
            done += len(batch)
            yield _named_columns(pa.table(batch).cast(schema)), done / file.metadata.num_rows


def _refuse_nested(schema: pa.Schema) -> None:
    for field in schema:
        if pa.types.is_nested(field.type):
            raise InputError(f"{quoted(field.name)} holds lists or records; flatten it or leave it out.")


def _is_exact(kind: pa.DataType) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_decimal(kind))


def _named_columns(table: pa.Table) -> list[tuple[str, "Cells | pd.Series[Any]"]]:
    columns = []
    for field, column in zip(table.schema, table.columns, strict=True):
        name = field.name
        if not name.startswith("__index_level_"):
            try:
                columns.append((name, _typed_or_text(column, field)))
            except (pa.ArrowException, ValueError, OverflowError, LookupError, TypeError) as error:
                raise InputError(f"{quoted(name)} is not numbers, dates or text; leave it out.") from error
    return columns


def _is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.binary(), pa.large_binary())


def _spelled_out_size(column: pa.ChunkedArray) -> int:
    if not (pa.types.is_dictionary(column.type) and _is_text(column.type.value_type)):
        return int(column.nbytes)
    lengths = (pc.binary_length(part.dictionary).take(part.indices) for part in column.chunks)
    return sum(pc.sum(length).as_py() or 0 for length in lengths)


def _typed_or_text(column: pa.ChunkedArray, field: pa.Field) -> "Cells | pd.Series[Any]":
    kind = column.type
    if (frequency := _period_frequency(field)) is not None:
        return _period_starts(column, frequency)
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return pd.Series(column.cast(pa.timestamp("us"), safe=False).to_pandas())
    if pa.types.is_duration(kind):
        return _clock_texts(column)
    if pa.types.is_floating(kind) or (pa.types.is_decimal(kind) and not _has_long_integers(column)):
        return _floats(column)
    if pa.types.is_dictionary(kind) or (pa.types.is_integer(kind) and not _has_long_integers(column)):
        return pd.Series(column.to_pandas())
    return trimmed(column.cast(pa.string()).combine_chunks())


def _floats(column: pa.ChunkedArray) -> "pd.Series[float]":
    """Through their shortest digits: cast directly, a float32 or a decimal 0.1 gains a tail."""
    if pa.types.is_float16(column.type):
        column = pa.chunked_array([column.to_numpy().astype(str)])
    elif not pa.types.is_float64(column.type):
        column = column.cast(pa.string())
    values = column.cast(pa.float64()).to_numpy()
    return pd.Series(np.where(np.isfinite(values), values, np.nan))


def _has_long_integers(column: pa.ChunkedArray) -> bool:
    """Whether it is of whole numbers that float64 would round, as long IDs are."""
    if getattr(column.type, "scale", 0) > 0:
        return False
    return any(abs(end or 0) > _LARGEST_EXACT for end in pc.min_max(column).as_py().values())


def _period_frequency(field: pa.Field) -> str | None:
    """pandas stores a period as a count. Arrow knows the type only in a process that has already written one."""
    if getattr(field.type, "extension_name", None) == _PERIOD:
        return str(field.type.freq)
    facts = field.metadata or {}
    if facts.get(b"ARROW:extension:name") == _PERIOD.encode():
        return str(json.loads(facts[b"ARROW:extension:metadata"])["freq"])
    return None


def _period_starts(column: pa.ChunkedArray, frequency: str) -> "pd.Series[Any]":
    counts = column.cast(pa.int64()).fill_null(np.iinfo(np.int64).min).to_numpy()  # The least count is NaT.
    return pd.Series(pd.PeriodIndex.from_ordinals(counts, freq=frequency).to_timestamp().as_unit("us"))


def _clock_texts(column: pa.ChunkedArray) -> Cells:
    """Durations as 1 days 12:30:00, so that they are read in the same unit as those of any other file."""
    return write_cells(column.to_pandas())
