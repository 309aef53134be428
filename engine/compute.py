"""What the numeric code shares: array types, the tie tolerance, compilation and threads."""

import math
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Array = NDArray[Any]

# Called from the caller's thread with the share of the work done; it may raise to abandon the work.
Progress = Callable[[float], None]

TIE = 1e-9
_CACHE_LINE = 64
THREADS = min(8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)

# Of fastmath, only fused multiply-add: the rest would break the tests for NaN.
_COMPILING = {
    "nogil": True,
    "fastmath": {"contract"},
    "error_model": "numpy",
    "forceinline": True,
    "no_cfunc_wrapper": True,
    "_nrt": False,
}

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")
R = TypeVar("R")


def kernel(function: F) -> F:
    """Compile a loop on first use, free of the GIL.

    Kernels allocate nothing: with numba's reference counts off they compile sooner and call each
    other for free. A kernel calls only kernels in its own file, because numba's disk cache does not
    notice edits to another.
    """
    compiled = numba.njit(function, **_COMPILING)
    with suppress(RuntimeError):  # Where no folder is writable, every start compiles.
        compiled.enable_caching()
    return cast(F, compiled)


def inlined(function: F) -> F:
    """A part of a kernel that Python never calls, so it needs no entry point and no cache of its own."""
    return cast(F, numba.njit(function, no_cpython_wrapper=True, **_COMPILING))


def aligned(*shape: int, dtype: type = np.float64) -> Array:
    """Zeros that start on a cache line: a vector that straddles two lines costs double."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    return raw[start : start + size].view(dtype).reshape(shape)


def quiet(share: float) -> None:
    """The progress callback that reports to nobody."""


def stage(progress: Progress, start: float, end: float) -> Progress:
    """Progress for a step that covers `start` to `end` of the whole."""
    return lambda share: progress(start + share * (end - start))


def in_threads(
    work: Callable[[T], R], items: Iterable[T], progress: Progress = quiet, worthwhile: bool = True
) -> list[R]:
    """`work` on each item, in order. The pool is the call's own, so no visitor queues behind another."""
    tasks = list(items)
    results: list[R] = []
    pool = ThreadPoolExecutor(THREADS) if worthwhile and len(tasks) > 1 and THREADS > 1 else None
    try:
        for result in pool.map(work, tasks) if pool else map(work, tasks):
            results.append(result)
            progress(len(results) / len(tasks))
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)
    return results


# Does some work on each of a few items at once, and returns the results in order.
Team = Callable[[Callable[[Any], Any], Sequence[Any]], list[Any]]


@contextmanager
def kept_threads() -> Iterator[Team]:
    """For many short rounds, where starting threads takes as long as the work. The caller takes the first item."""
    with ThreadPoolExecutor(THREADS) as pool:

        def team(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
            others = pool.map(work, items[1:])
            return [work(items[0]), *others]

        yield team


def chunks(total: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, total)) for start in range(0, total, size)]


def sample_rows(total: int, most: int, seed: int = 0) -> Ints:
    """Up to `most` positions, the same every time, in table order."""
    if total <= most:
        return np.arange(total)
    return np.sort(np.random.default_rng(seed).choice(total, most, replace=False))
