import os
import subprocess
import sys

from engine.compute import uncached_kernels
from likewise.hosting import compile_kernels
from tests.conftest import ROOT

FIRST_ANSWERS = """
from engine.compute.kernels import KERNELS
from likewise.analysis.examples import open_example
from likewise.analysis.neighbors import NeighborResult
from likewise.analysis.tree import TreeResult

for example, page in (("new_hire", "similar_cases"), ("shapes", "classify")):
    result = NeighborResult(open_example(example), page)
    print(result.best_rows[0] if example == "new_hire" else result.model.predict(result.case.frame)[0])
    result.validation()
print(TreeResult(open_example("vegetation")).stop.answer)
print(sum(len(each.compiled.signatures) for each in KERNELS))
"""


def test_the_warm_up_reaches_every_kernel():
    compile_kernels()
    assert [each.source.__name__ for each in uncached_kernels()] == []


def test_the_textbook_examples_need_no_compiled_code(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", FIRST_ANSWERS], cwd=ROOT, env=environment, text=True)
    assert printed.split() == ["5", "triangle", "riparian", "0"]


def test_the_compiling_process_ends_with_its_server(tmp_path):
    with subprocess.Popen([sys.executable, "-c", ""]) as server:
        server.wait()
    program = f"from likewise.hosting.kernels import compile_for; compile_for({server.pid}, []); print('compiled')"
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, env=environment) == b""
