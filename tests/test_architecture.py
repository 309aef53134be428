"""The boundaries between layers, and results that do not depend on the machine."""

import ast
import subprocess
import sys
import threading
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


def imports_by_module():
    found = {}
    for path in [*(ROOT / "engine").rglob("*.py"), *(ROOT / "likewise").rglob("*.py")]:
        names = set()
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                names |= {module_of(node.module, alias.name) for alias in node.names}
        found[".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")] = names
    return found


def test_the_engine_imports_no_interface_and_no_network():
    banned = {"streamlit", "plotly", "likewise", "sklearn", "requests", "urllib", "socket", "http"}
    used = {
        name.split(".")[0]
        for module, names in imports_by_module().items()
        if module.startswith("engine")
        for name in names
    }
    assert "numba" in used and not used & banned


def test_imports_never_run_in_a_circle():
    graph = imports_by_module()
    assert set(graph) <= set(TopologicalSorter(graph).static_order())


def test_the_public_names_load_without_streamlit():
    check = "import sys, likewise; sys.exit(bool({'streamlit', 'plotly'} & set(sys.modules)))"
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
        lambda X, progress: DecisionTree(prune=True).fit(X, X[0] > X[1], progress),
        lambda X, progress: Neighbors().fit(X, X[0]).learn(progress),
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
