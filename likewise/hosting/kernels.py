"""Compiling the methods' kernels before anyone asks for them."""

import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np

from likewise import DecisionTree, KMeans, Neighbors, read_table
from likewise.locations import ROOT


def compile_kernels() -> None:
    """Use each method once, which compiles its kernels or loads them from numba's cache."""
    table = read_table(ROOT / "data" / "penguins.csv").frame
    features = table[["island", "bill_length_mm"]]
    species = table["species"]
    mass = table["body_mass_g"]
    for target in (mass, species):
        Neighbors().fit(features, target).explain(features[:1])
    groups = KMeans().fit(features)
    groups.silhouettes()
    groups.beats_noise()
    for target in (species, mass):
        tree = DecisionTree(prune=True).fit(features, target)
        tree.validate()
        tree.predict(features)
    DecisionTree(kinds={"island": "text"}).fit(features, species)
    KMeans(kinds={"island": "text"}).fit(features)
    # Last, because only an upload needs it, and the examples should not wait.
    for target in (mass, species):
        learned = Neighbors.tuned(features, target)
        learned.explain(features[:1])
    learned.rank(species.iloc[0]).reasons()
    tickets = read_table(ROOT / "data" / "help_desk.csv").frame[:50]
    declared: dict[str, Any] = {"kinds": {"message": "text"}, "places": {"at": ("latitude", "longitude")}}
    Neighbors.tuned(tickets.drop(columns="fix"), tickets["fix"], **declared).explain(tickets[:1])
    enough_to_screen = np.random.default_rng(0).random((25_000, 4))
    KMeans(8, init="first", max_iter=2).fit(enough_to_screen)


def fill_kernel_cache() -> None:
    """Compile in another process. The one that compiles keeps over 100 MB more than one that loads the result."""
    program = f"import {__name__} as kernels; kernels.compile_kernels()"
    subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parents[2], check=False)
