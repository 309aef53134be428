"""Kernels: the hot loops, which numba compiles. Until it has, a small table runs their source as plain Python.

Kernels allocate nothing: with numba's reference counts off they compile sooner and call their parts for free. A
kernel's parts are in its own file, because numba's disk cache does not notice edits to another.
"""

import dis
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from types import FunctionType
from typing import Any, ClassVar, TypeVar, cast

import numba
import numpy as np
from numba.extending import is_jitted

F = TypeVar("F", bound=Callable[..., Any])

# Of fastmath, only fused multiply-add: the rest would break the tests for NaN.
_COMPILING = {
    "nogil": True,
    "fastmath": {"contract"},
    "error_model": "numpy",
    "forceinline": True,
    "no_cfunc_wrapper": True,
    "_nrt": False,
}
_MOST_PLAIN_CELLS = 250_000  # In all the arrays of one call.


class Kernel:
    # The seconds that all kernels together may still run plain. After so long, compiling is the better bet.
    patience: ClassVar[float] = 1.5

    def __init__(self, source: Callable[..., Any]) -> None:
        self.source = source
        self.compiled = numba.njit(source, **_COMPILING)
        with suppress(RuntimeError):  # Where no folder is writable, every start compiles.
            self.compiled.enable_caching()
        self._has_run_compiled = False
        KERNELS.append(self)

    def __call__(self, *arguments: Any) -> Any:
        may_run_plain = not self._has_run_compiled and Kernel.patience > 0
        if may_run_plain and _cells(arguments) <= _MOST_PLAIN_CELLS and not self.is_cached():
            return self._run_plain(arguments)
        self._has_run_compiled = True
        return self.compiled(*arguments)

    @property
    def cache_folder(self) -> str | None:
        return cast(str | None, self.compiled.stats.cache_path)

    def is_cached(self) -> bool:
        """Whether numba's cache holds it, as its file now stands. Another process may put it there at any time."""
        # numba has no public way to ask without compiling. Its index reads as empty once the source has changed.
        return self.cache_folder is not None and bool(self.compiled._cache._cache_file._load_index())

    def _run_plain(self, arguments: tuple[Any, ...]) -> Any:
        began = time.thread_time()
        with np.errstate(all="ignore"):  # As in compiled code.
            result = _plain(self.source)(*arguments)
        Kernel.patience -= time.thread_time() - began
        return result


KERNELS: list[Kernel] = []


def kernel(function: F) -> F:
    """A loop that is compiled, free of the GIL, once a table is large or plain Python has had its turn."""
    return cast(F, Kernel(function))


def compiled_kernel(function: F) -> F:
    """One that never runs plain. Python has no fused multiply-add, and its last digit could steer a search."""
    return cast(F, Kernel(function).compiled)


def inlined(function: F) -> F:
    """A part of a kernel that Python never calls, so it needs no entry point and no cache of its own."""
    return cast(F, numba.njit(function, no_cpython_wrapper=True, **_COMPILING))


def compile_always() -> None:
    """From now on, no kernel runs plain."""
    Kernel.patience = 0


def uncached_kernels() -> list[Kernel]:
    """Those that numba's cache lacks, unless there is no folder to keep them in."""
    return [each for each in KERNELS if each.cache_folder and not each.is_cached()]


@cache
def _plain(source: Callable[..., Any]) -> Callable[..., Any]:
    """The same function, calling the source of its parts in place of their compiled code."""
    names = {step.argval for step in dis.get_instructions(source) if step.opname == "LOAD_GLOBAL"}
    parts = {
        name: _plain(part.py_func) for name, part in source.__globals__.items() if name in names and is_jitted(part)
    }
    return FunctionType(source.__code__, source.__globals__ | parts, argdefs=source.__defaults__)


def _cells(argument: Any) -> int:
    if isinstance(argument, tuple):
        return sum(map(_cells, argument))
    return argument.size if isinstance(argument, np.ndarray) else 0
