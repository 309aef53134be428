"""Array types, the tolerance for ties, and ways to take part of a table."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Array = NDArray[Any]

TIE = 1e-9
_CACHE_LINE = 64


def aligned(*shape: int, dtype: type = np.float64) -> Array:
    """Zeros that start on a cache line: a vector that straddles two lines costs double."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    return raw[start : start + size].view(dtype).reshape(shape)


def chunks(total: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, total)) for start in range(0, total, size)]


def sample_rows(total: int, most: int, seed: int = 0) -> Ints:
    """Up to `most` positions, the same every time, in table order."""
    if total <= most:
        return np.arange(total)
    return np.sort(np.random.default_rng(seed).choice(total, most, replace=False))
