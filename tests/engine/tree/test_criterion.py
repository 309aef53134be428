"""The impurities, and the compiled code that other files build on them."""

import runpy
from pathlib import Path

import numba
import pytest

from engine.tree import criterion
from tests import slow
from tests.conftest import frame
from tests.engine.tree.trees import grown


@pytest.mark.parametrize(("name", "y"), [("gini", list("aaabbc")), ("entropy", list("aaabbc")), ("gini", [1, 2, 4, 8])])
def test_a_nodes_impurity(name, y):
    root = grown(frame(x=range(len(y)), y=y), criterion=name).tree.nodes[0]
    assert root["impurity"] == pytest.approx(slow.impurity(y, name))


def test_an_edit_changes_the_type_that_kernels_in_other_files_are_cached_by(tmp_path, monkeypatch):
    monkeypatch.setattr("engine.compute.kernels.KERNELS", [])  # The copies' kernels are not the product's.

    def type_after(edit):
        copy = tmp_path / "criterion.py"
        copy.write_bytes(Path(criterion.__file__).read_bytes() + edit)
        return numba.typeof(runpy.run_path(str(copy))["_EDITION"])

    assert type_after(b"") == numba.typeof(criterion._EDITION) != type_after(b"# edited\n")
