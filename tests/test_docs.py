"""The manual's samples run, its links lead somewhere, and the controls that its guides name exist."""

import re

import pytest

from tests.conftest import ROOT

README = ROOT / "README.md"
DOCUMENTS = [README, *sorted((ROOT / "docs").rglob("*.md"))]


def samples(path):
    return re.findall(r"```python\n(.*?)```", path.read_text("utf-8"), re.DOTALL)


def links(path):
    """Each one's file, and its anchor or an empty string."""
    found = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text("utf-8"))
    return [((path.parent / file).resolve() if file else path, anchor) for file, anchor in found]


def anchors(path):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)", path.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("path", [path for path in DOCUMENTS if samples(path)], ids=lambda path: path.name)
def test_samples_run(path, monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path if path == README else ROOT)  # The README's sample needs no clone.
    exec("\n".join(samples(path)), {})
    assert capsys.readouterr().out


def test_links_and_make_targets_exist():
    for path in DOCUMENTS:
        for file, anchor in links(path):
            assert file.exists(), f"{path.name} links to {file}"
            assert not anchor or anchor in anchors(file), f"{path.name} links to {file.name}#{anchor}"
        for target in re.findall(r"(?:^|`)make (\w+)", path.read_text("utf-8"), re.MULTILINE):
            assert f"\n{target}:" in (ROOT / "Makefile").read_text()


def test_every_page_is_in_a_table_of_contents():
    listed = {file for contents in (README, ROOT / "docs/methods/README.md") for file, _ in links(contents)}
    assert set(DOCUMENTS) - listed == {README}


def test_what_a_guide_has_in_bold_is_a_label_in_the_app():
    scripts = [*(ROOT / "likewise").rglob("*.py"), *(ROOT / "pages").glob("*.py")]
    source = "".join(path.read_text("utf-8") for path in scripts)
    for path in (ROOT / "docs/guides").glob("*.md"):
        labels = [" ".join(bold.split()) for bold in re.findall(r"\*\*([^*]+)\*\*", path.read_text("utf-8"))]
        assert [label for label in labels if f'"{label}' not in source] == [], path.name
