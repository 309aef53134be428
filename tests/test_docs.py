"""The manual's samples run, and its links lead somewhere."""

import re

import pytest

from tests.conftest import ROOT

DOCUMENTS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def samples(path):
    return re.findall(r"```python\n(.*?)```", path.read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("path", [path for path in DOCUMENTS if samples(path)], ids=lambda path: path.name)
def test_samples_run(path, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec("\n".join(samples(path)), {})
    assert capsys.readouterr().out


def test_links_and_make_targets_exist():
    for path in DOCUMENTS:
        text = path.read_text("utf-8")
        assert [link for link in re.findall(r"\]\((?!http)([^)#]+)", text) if not (path.parent / link).exists()] == []
        for target in re.findall(r"(?:^|`)make (\w+)", text, re.MULTILINE):
            assert f"\n{target}:" in (ROOT / "Makefile").read_text()
