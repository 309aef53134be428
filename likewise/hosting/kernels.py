"""Compiling the methods' kernels before anyone asks for them."""

import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import psutil

from engine.compute import compile_always, uncached_kernels
from likewise import DecisionTree, KMeans, Neighbors, read_table
from likewise.hosting.memory import exempt_libraries_from_collection
from likewise.locations import ROOT

_LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)  # Windows has classes, and the others numbers.
# Ctrl-C in the server's terminal reaches the compiling process too, which would print a traceback there.
_END_QUIETLY = "import signal; signal.signal(signal.SIGINT, signal.SIG_DFL)"


def compile_kernels(parts: Sequence[str] = ()) -> None:
    """Use each method once, these parts first, which compiles its kernels or loads them from numba's cache."""
    compile_always()
    penguins = read_table(ROOT / "data" / "penguins.csv").frame
    features = penguins[["island", "bill_length_mm"]]
    targets = (penguins["body_mass_g"], penguins["species"])
    for part in dict.fromkeys([*parts, *_PARTS]):
        _PARTS[part](features, targets)


def fill_kernel_cache(parts: Sequence[str] = ()) -> None:
    """Compile in another process, which gives way to this one and takes the compiler's 100 MB with it when it ends."""
    if not uncached_kernels():
        return
    program = f"{_END_QUIETLY}; import {__name__} as kernels; kernels.compile_for({os.getpid()}, {list(parts)})"
    compiler = subprocess.Popen([sys.executable, "-c", program], cwd=Path(__file__).parents[2])
    with suppress(psutil.AccessDenied):  # If this process has a lower priority still.
        psutil.Process(compiler.pid).nice(_LOW_PRIORITY)
    compiler.wait()


def compile_for(server: int, parts: Sequence[str]) -> None:
    """What that other process does, for as long as the one with this id lives."""

    def end_with_server() -> None:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(server).wait()
        os._exit(0)

    threading.Thread(target=end_with_server, daemon=True).start()
    exempt_libraries_from_collection()
    compile_kernels(parts)


def _search(features: pd.DataFrame, targets: Sequence["pd.Series[Any]"]) -> None:
    for target in targets:
        Neighbors().fit(features, target).explain(features[:1])
    Neighbors().fit(features).resembling(features[:1])


def _learning(features: pd.DataFrame, targets: Sequence["pd.Series[Any]"]) -> None:
    for target in targets:
        learned = Neighbors.tuned(features, target)
        learned.explain(features[:1])
    learned.rank(target.iloc[0]).reasons()


def _trees(features: pd.DataFrame, targets: Sequence["pd.Series[Any]"]) -> None:
    for target in targets:
        tree = DecisionTree(prune=True).fit(features, target)
        tree.validate()
        tree.predict(features)


def _groups(features: pd.DataFrame, targets: Sequence["pd.Series[Any]"]) -> None:
    groups = KMeans().fit(features)
    groups.silhouettes()
    groups.beats_noise()


def _words_and_places(features: pd.DataFrame, targets: Sequence["pd.Series[Any]"]) -> None:
    DecisionTree(kinds={"island": "text"}).fit(features, targets[1])
    KMeans(kinds={"island": "text"}).fit(features)
    tickets = read_table(ROOT / "data" / "help_desk.csv").frame[:50]
    declared: dict[str, Any] = {"kinds": {"message": "text"}, "places": {"at": ("latitude", "longitude")}}
    Neighbors.tuned(tickets.drop(columns="fix"), tickets["fix"], **declared).explain(tickets[:1])


def _screens(features: pd.DataFrame, targets: Sequence["pd.Series[Any]"]) -> None:
    """Those that only large tables of numbers use."""
    numbers = np.random.default_rng(0).random((25_000, 16))
    KMeans(8, init="first", max_iter=2).fit(numbers)
    Neighbors(metric="euclidean").fit(numbers[:5000]).search(numbers[-200:])


# In the order in which a visitor is likely to need them.
_PARTS = {
    "search": _search,
    "learning": _learning,
    "trees": _trees,
    "groups": _groups,
    "words and places": _words_and_places,
    "screens": _screens,
}
