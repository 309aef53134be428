import gc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import HealthCheck, settings

from engine.compute import compile_always
from likewise import read_table
from likewise.hosting import fill_kernel_cache
from tests.sharing import share_calculations

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
MARKUP = ["R&D", "<none>", "C:\\new", "end\\", "10:30", "20~29세, 30~39세", "$5 to $10", "=1+1"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
compile_always()  # Whatever numba's cache holds. tests/engine/compute checks the kernels as plain Python.


def pytest_xdist_setupnodes():
    """Compile the kernels once, half on each core, or each worker and each server would do it for itself."""
    halves = (["search", "learning", "words and places"], ["trees", "groups", "screens"])
    with ThreadPoolExecutor() as pool:
        list(pool.map(fill_kernel_cache, halves))


def pytest_collection_modifyitems(items):
    """The browser's tests go first and together, so that they fall to one worker, and the short ones end the run."""
    items.sort(key=lambda item: item.path.parent.name != "browser")


def example(name):
    return read_table(ROOT / "data" / f"{name}.csv").frame


def frame(**columns):
    return pd.DataFrame(columns)


@pytest.fixture(scope="module", autouse=True)
def settled_heap():
    """What has lasted so far, such as libraries and compiled code, will stay, so the collector need not walk it."""
    gc.collect()
    gc.freeze()


@pytest.fixture
def shared_calculations(monkeypatch):
    share_calculations(monkeypatch)


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the ../shared folder of reference data is absent")
    return SHARED


@pytest.fixture(scope="session")
def reference(shared):
    """Reads a table from the reference data."""
    return lambda name: read_table(shared / "reference" / name).frame
