"""Sharing work among threads."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from engine.compute.progress import Progress, quiet

THREADS = min(8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)

T = TypeVar("T")
R = TypeVar("R")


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


def side_by_side(first: Callable[[Progress], T], second: Callable[[Progress], R], progress: Progress) -> tuple[T, R]:
    """Two pieces of work at once. The first reports for both, and the second stops if the first is abandoned."""
    has_ended = threading.Event()

    def stop_if_unwanted(share: float) -> None:
        if has_ended.is_set():
            raise CancelledError

    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(second, stop_if_unwanted)
        try:
            return first(progress), other.result()
        finally:
            has_ended.set()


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
