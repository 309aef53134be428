"""Parquet, whose columns arrive with their types."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from engine.cells import Cells, trimmed
from engine.errors import InputError
from engine.files.limits import Limits
from engine.words import quoted

PARQUET_SIGNATURE = b"PAR1"
_LARGEST_EXACT = 2**53


def load_parquet(raw: bytes, limits: Limits) -> pa.Table:
    """The table under its own schema, once it is known to fit the limits."""
    try:
        file = pq.ParquetFile(pa.BufferReader(raw))
        facts = file.metadata
        limits.check_shape(facts.num_rows, facts.num_columns)
        limits.check_unpacked(sum(facts.row_group(at).total_byte_size for at in range(facts.num_row_groups)))
        for field in file.schema_arrow:
            if pa.types.is_nested(field.type):
                raise InputError(f"{quoted(field.name)} holds lists or records; flatten it or leave it out.")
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
    table = load_parquet(raw, limits)
    columns = []
    for name, column in zip(table.column_names, table.columns, strict=True):
        if not name.startswith("__index_level_"):
            try:
                columns.append((name, _typed_or_text(column)))
            except (pa.ArrowException, ValueError, OverflowError) as error:
                raise InputError(f"{quoted(name)} is not numbers, dates or text; leave it out.") from error
    return columns


def _is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.binary(), pa.large_binary())


def _spelled_out_size(column: pa.ChunkedArray) -> int:
    if not (pa.types.is_dictionary(column.type) and _is_text(column.type.value_type)):
        return int(column.nbytes)
    lengths = (pc.binary_length(part.dictionary).take(part.indices) for part in column.chunks)
    return sum(pc.sum(length).as_py() or 0 for length in lengths)


def _typed_or_text(column: pa.ChunkedArray) -> "Cells | pd.Series[Any]":
    kind = column.type
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        column = column.cast(pa.timestamp("us"), safe=False)
    elif pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        values = column.cast(pa.float64(), safe=False).to_numpy()
        return pd.Series(np.where(np.isfinite(values), values, np.nan))
    elif not (_is_exact_integer(column) or pa.types.is_dictionary(kind)):
        return trimmed(column.cast(pa.string()).combine_chunks())
    return pd.Series(column.to_pandas())


def _is_exact_integer(column: pa.ChunkedArray) -> bool:
    if not pa.types.is_integer(column.type):
        return False
    return all(abs(end or 0) <= _LARGEST_EXACT for end in pc.min_max(column).as_py().values())
