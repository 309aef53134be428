"""A table with each place as the two number columns that it was read from."""

import numpy as np
import pandas as pd

from engine.columns.column import Column
from engine.columns.encoding import Encoded, encode_column
from engine.columns.place import PlaceColumn


def with_coordinates(table: Encoded) -> Encoded:
    if not any(isinstance(column, PlaceColumn) for column in table.columns):
        return table
    columns: list[Column] = []
    values = []
    for column, own in zip(table.columns, table.values, strict=True):
        if isinstance(column, PlaceColumn):
            for name, degrees in zip(column.pair, column.degrees(own), strict=True):
                columns.append(encode_column(pd.Series(degrees, name=name))[0])
                values.append(degrees)
        else:
            columns.append(column)
            values.append(own)
    return Encoded(tuple(columns), np.array(values), table.index)
