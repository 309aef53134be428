"""Counting the memory that objects hold, and giving freed memory back to the system."""

import ctypes
import gc
import platform
import sys
from collections.abc import Iterable
from types import FunctionType, ModuleType

import numpy as np
import pyarrow as pa

_NOT_DATA = (type, ModuleType, FunctionType)
_M_MMAP_THRESHOLD = -3
_M_ARENA_MAX = -8
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def bytes_held(roots: Iterable[object], leaving_out: type | tuple[type, ...] = ()) -> int:
    """All that the roots reach, with whatever they share counted once."""
    seen: set[int] = set()
    arrow_buffers: dict[int, int] = {}
    waiting = list(roots)
    total = 0
    while waiting:
        item = waiting.pop()
        if id(item) in seen or isinstance(item, (_NOT_DATA, leaving_out)):
            continue
        seen.add(id(item))
        if isinstance(item, np.ndarray):
            total += item.nbytes if item.base is None else 0
            waiting.append(item.base)
        elif isinstance(item, pa.Array | pa.ChunkedArray):
            arrow_buffers |= _buffers(item)
        elif isinstance(item, bytes | str):
            total += sys.getsizeof(item)
        else:
            total += object.__sizeof__(item)
            waiting += gc.get_referents(item)
    return total + sum(arrow_buffers.values())


def return_memory_promptly() -> None:
    """Make large blocks go back to the system as they are freed. It costs some speed, and lowers the peak."""
    pa.set_memory_pool(pa.system_memory_pool())
    if _GLIBC:
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, 1 << 20)
        _GLIBC.mallopt(_M_ARENA_MAX, 2)


def exempt_libraries_from_collection() -> None:
    """Garbage is collected after every run of a page, and often while compiling, and each time would walk all imports.

    Call it before any visitor's work is in memory, since a cycle that exists by then is never freed.
    """
    gc.freeze()


def release_free_memory() -> None:
    """Allocators keep what was freed for reuse, and a host counts that as in use."""
    gc.collect()
    pa.default_memory_pool().release_unused()
    if _GLIBC:
        _GLIBC.malloc_trim(0)


def _buffers(array: "pa.Array | pa.ChunkedArray") -> dict[int, int]:
    chunks = array.chunks if isinstance(array, pa.ChunkedArray) else [array]
    return {buffer.address: buffer.size for chunk in chunks for buffer in chunk.buffers() if buffer}
