"""The app as it is installed or deployed, away from the checkout."""

import shutil
import subprocess
import sys
import zipfile

from tests.conftest import ROOT

HEADLINE = """
from streamlit.testing.v1 import AppTest
from likewise.locations import ROOT
app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120).switch_page("pages/data.py").run()
print(ROOT, app.header[0].value, (ROOT / ".streamlit" / "config.toml").exists())
"""


def data_page(folder):
    return subprocess.run(
        [sys.executable, "-c", HEADLINE], cwd=folder, capture_output=True, text=True, check=True
    ).stdout


def test_the_wheel_holds_the_whole_app(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    assert (
        data_page(tmp_path / "site")
        == f"{tmp_path / 'site' / 'likewise'} Palmer penguins: 344 rows and 7 columns True\n"
    )


def test_a_table_named_default_replaces_the_opening_examples(tmp_path):
    for name in ("engine", "likewise", "pages", "data", ".streamlit"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "app.py", tmp_path)
    (tmp_path / "data" / "default.tsv").write_text("a\tb\n1\tx\n2\ty\n")
    assert data_page(tmp_path) == f"{tmp_path} Our table: 2 rows and 2 columns True\n"
