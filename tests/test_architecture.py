"""The boundaries between layers, and results that do not depend on the machine."""

import ast
import re
import subprocess
import sys
import threading
from functools import cache
from graphlib import TopologicalSorter

import numpy as np
import pandas as pd
import pytest

from likewise import DecisionTree, KMeans, Neighbors
from tests.conftest import ROOT


def module_of(package, name):
    """The module that `from package import name` reaches."""
    path = ROOT.joinpath(*package.split("."), name)
    return f"{package}.{name}" if path.is_dir() or path.with_suffix(".py").exists() else package


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


@cache
def syntax_trees():
    paths = [ROOT / "app.py", *(path for top in ("engine", "likewise", "pages") for path in (ROOT / top).rglob("*.py"))]
    return {module_name(path): ast.parse(path.read_text("utf-8")) for path in paths}


@cache
def imports_by_module():
    found = {}
    for module, tree in syntax_trees().items():
        found[module] = set()
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                found[module] |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                found[module] |= {module_of(node.module, alias.name) for alias in node.names}
    return found


def is_in(module, *packages):
    return any(f"{module}.".startswith(f"{package}.") for package in packages)


def imported_by(*packages):
    return {name for module, names in imports_by_module().items() if is_in(module, *packages) for name in names}


def room_of(module):
    return ".".join(module.split(".")[:2])


VIEWS = ("app", "pages", "likewise.ui")
# Each may import only those before it.
LAYERS = [
    *(f"engine.{name}" for name in ("words", "errors", "compute", "ranking", "cells", "columns", "decision_map")),
    *(f"engine.{name}" for name in ("files", "prepare", "validation", "tree", "neighbors", "kmeans", "linkage")),
    *(
        f"likewise.{name}"
        for name in (
            "locations",
            "drawing",
            "models",
            "analysis",
            "hosting",
            "ui",
            "saved",
            "score_command",
            "cli",
            "__main__",
        )
    ),
]


def test_the_engine_imports_no_interface_and_no_network():
    banned = {"streamlit", "plotly", "graphviz", "likewise", "sklearn", "requests", "urllib", "socket", "http"}
    used = {name.split(".")[0] for name in imported_by("engine")}
    assert "numba" in used and not used & banned


def test_the_engine_chooses_no_colour():
    sources = {path.name: path.read_text("utf-8") for path in (ROOT / "engine").rglob("*.py")}
    assert [name for name, source in sources.items() if re.search(r"#[0-9A-Fa-f]{6}\b", source)] == []


def test_imports_run_down_the_layers():
    for module, names in imports_by_module().items():
        if "." in module and not is_in(module, "pages"):
            below = LAYERS[: LAYERS.index(room_of(module)) + 1]
            rooms = {room_of(name) for name in names if name.startswith(("engine.", "likewise."))}
            assert rooms <= set(below), module


def test_the_methods_never_reach_into_files():
    methods = [f"engine.{name}" for name in ("columns", "validation", "tree", "neighbors", "kmeans")]
    assert not [name for name in imported_by(*methods) if is_in(name, "engine.files", "engine.prepare")]


def test_an_engine_package_is_imported_only_by_its_face():
    for module, names in imports_by_module().items():
        foreign = [name for name in names if is_in(name, "engine") and room_of(name) != room_of(module)]
        assert [name for name in foreign if name != room_of(name)] == [], module


def test_few_modules_lie_loose_in_the_engine():
    assert len(list((ROOT / "engine").glob("*.py"))) <= 6


def test_the_views_use_at_most_eight_engine_modules_and_fit_nothing():
    assert 0 < len([name for name in imported_by(*VIEWS) if is_in(name, "engine")]) <= 8
    calculations = {"fit", "learn", "tuned", "predict", "validate", "explain", "search", "encode", "compare"}
    for module, tree in syntax_trees().items():
        if is_in(module, *VIEWS):
            calls = [node.func for node in ast.walk(tree) if isinstance(node, ast.Call)]
            on_models = [
                call.attr for call in calls if isinstance(call, ast.Attribute) and "model" in ast.unparse(call)
            ]
            assert not calculations & set(on_models), module


def test_only_the_columns_package_compares_kinds():
    """Elsewhere, code asks a column's class what it can do. Ordering is a step that the person takes by name."""

    def compared(tree):
        comparisons = (ast.unparse(node) for node in ast.walk(tree) if isinstance(node, ast.Compare))
        return [text for text in comparisons if re.search(r"\bKind\.(?!ORDERED)[A-Z]", text)]

    outside = {module: compared(tree) for module, tree in syntax_trees().items() if not is_in(module, "engine.columns")}
    assert {module: found for module, found in outside.items() if found} == {}


def test_imports_never_run_in_a_circle():
    graph = imports_by_module()
    assert set(graph) <= set(TopologicalSorter(graph).static_order())


def test_the_public_names_and_an_analysis_load_without_streamlit():
    check = (
        "import sys, likewise.analysis, likewise.hosting; sys.exit(bool({'streamlit', 'plotly'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", check], cwd=ROOT).returncode == 0


def test_results_do_not_depend_on_the_number_of_threads(monkeypatch):
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(60_000, 5))).assign(code=random.integers(30, size=60_000).astype(str))
    y = X[0] * X[1]

    def results(threads):
        for name, module in list(sys.modules.items()):
            if name.startswith("engine") and hasattr(module, "THREADS"):
                monkeypatch.setattr(module, "THREADS", threads)
        groups = KMeans(4, max_iter=20).fit(X)
        predicted = [model.fit(X, y).predict(X[:300]).tobytes() for model in (Neighbors(), DecisionTree(prune=True))]
        return groups.inertia_, groups.labels_.tobytes(), predicted

    assert results(1) == results(5)


@pytest.mark.parametrize(
    "work",
    [
        lambda X, progress: KMeans(5).fit(X, progress=progress),
        lambda X, progress: DecisionTree(prune=True).fit(X, X[0] > X[1], progress=progress),
        lambda X, progress: Neighbors().fit(X, X[0]).learn(progress=progress),
    ],
)
def test_long_work_reports_to_its_caller_and_can_be_abandoned(work):
    X, reports = pd.DataFrame(np.random.default_rng(0).random((30_000, 4))), []

    def progress(share):
        reports.append((0 <= share <= 1, threading.current_thread()))
        if len(reports) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        work(X, progress)
    assert reports == [(True, threading.current_thread())] * 3
