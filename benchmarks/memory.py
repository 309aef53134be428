"""The peak memory of a shared server, under the repository's own config, which has to stay below 690 MB.

It starts with nothing compiled, as a new deployment does, and the process that compiles is counted with it.

python -m benchmarks.memory [replacing] [crowd]
"""

import os
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress

import numpy as np
import psutil

from benchmarks.app import PAGES, peak_megabytes
from benchmarks.tables import mixed
from benchmarks.text import large_table
from engine.files import to_csv
from tests.browser.driver import SHARED_SERVER, Visitor, chromium, serving

ROWS = 145_000


def large_file(seed: int) -> bytes:
    """Ten columns in just under 15 MB: digits that no compression removes, and a number to predict."""
    random = np.random.default_rng(seed)
    table = mixed(ROWS, categories=1, seed=seed).assign(outcome=random.random(ROWS).round(8))
    numbers = table.columns[:8]
    table[numbers] = (table[numbers] + random.random((ROWS, 8))).round(7)
    return to_csv(table)


def watch_with_children(process: psutil.Process, megabytes: list[float]) -> None:
    while process.is_running():
        with suppress(psutil.NoSuchProcess):
            # The libraries that a child shares with the server are in memory once.
            children = sum(child.memory_full_info().uss for child in process.children())
            megabytes.append((process.memory_info().rss + children) / 2**20)
        time.sleep(0.1)


@contextmanager
def shared_server():
    with (
        tempfile.TemporaryDirectory() as cache,
        serving(command=SHARED_SERVER, env=os.environ | {"NUMBA_CACHE_DIR": cache}) as server,
        chromium() as browser,
    ):
        sampled = [0.0]
        threading.Thread(
            target=watch_with_children, args=(psutil.Process(server.process.pid), sampled), daemon=True
        ).start()

        def arrive() -> Visitor:
            visitor = Visitor(browser, server.url, viewport={"width": 1280, "height": 900})
            visitor.page.set_default_timeout(600_000)
            return visitor.open("data")

        def report(moment: str) -> None:
            now = psutil.Process(server.process.pid).memory_info().rss / 2**20
            print(f"| {moment} | {now:.0f} | {max(peak_megabytes(server), *sampled):.0f} |", flush=True)

        yield arrive, report


def upload(visitor: Visitor, seed: int) -> str:
    visitor.go("Data").upload(f"table {seed}.csv", large_file(seed))
    refusal = visitor.page.get_by_text("no room")
    visitor.page.get_by_role("heading", name=f"table {seed}.csv").or_(refusal).wait_for()
    return "refused" if visitor.settle() and refusal.count() else "taken"


def upload_and_tour(visitor: Visitor, seed: int) -> str:
    if (outcome := upload(visitor, seed)) == "taken":
        for page in PAGES[1:]:
            visitor.go(page)
    return outcome


def replacing() -> None:
    """One visitor replaces an upload three times, visiting each page; then two more visitors do so once."""
    with shared_server() as (arrive, report):
        first = arrive()
        for seed in range(4):
            report(f"upload {seed + 1} of the first visitor, {upload_and_tour(first, seed)}")
        for seed in (4, 5):
            report(f"another visitor, {upload_and_tour(arrive(), seed)}")


def crowd() -> None:
    """Six visitors upload, and then open each page at the same moment."""
    with shared_server() as (arrive, report):
        visitors = [arrive() for _ in range(6)]
        for seed, visitor in enumerate(visitors):
            report(f"visitor {seed + 1}, {upload(visitor, seed)}")
        for page in PAGES[1:]:
            for visitor in visitors:
                visitor.page.get_by_test_id("stPageLink-NavLink").filter(has_text=page).click()
            for visitor in visitors:
                visitor.settle()
            report(f"all on {page}")


def lists() -> None:
    """Three visitors hold large tables, and a fourth looks for duplicates in as many rows as the server allows."""
    with shared_server() as (arrive, report):
        for seed in range(3):
            visitor = arrive()
            upload(visitor, seed)
            visitor.go("Similar cases")
        longest = b"\n".join(large_file(3).split(b"\n")[:60_001])
        visitor = arrive().upload("list.csv", longest)
        visitor.page.get_by_role("heading", name="list.csv").wait_for()
        report(visitor.go("Look-alikes").headline)


def words() -> None:
    """One visitor uploads 78,000 texts with eleven other columns, and opens every page and question."""
    with shared_server() as (arrive, report):
        visitor = arrive().upload("texts.csv", to_csv(large_table()[:78_000]))
        visitor.page.get_by_role("heading", name="texts.csv").wait_for()
        for page in PAGES[1:]:
            visitor.go(page)
            report(page)
        for question in ("More like these", "Odd ones out"):
            visitor.page.get_by_role("radio", name=question).click()
            visitor.settle()
            report(question)


if __name__ == "__main__":
    parts = {"replacing": replacing, "crowd": crowd, "lists": lists, "words": words}
    for part in sys.argv[1:] or parts:
        print(f"\n{part}: MB now, and at the peak")
        parts[part]()
