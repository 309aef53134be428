"""The lines on the Python tab give what the page shows."""

import contextlib
import io

import pytest

from likewise.analysis import EXAMPLES, editing, open_example
from likewise.ui.blocks import Downloads
from likewise.ui.python_tab import python_lines
from tests.awkward import CHANGES, FILES, uploaded
from tests.ui.driving import STORIES, Classify, Segments, SimilarCases, Trees


def run_lines(story, folder):
    """What the Python tab's lines make, when run in a folder with the downloads that the tab offers."""
    blocks = list(python_lines(story))
    if isinstance(blocks[-1], Downloads):
        for name, make in blocks[-1].files.values():
            (folder / name).write_bytes(make())
    made = {}
    with contextlib.redirect_stdout(io.StringIO()), contextlib.chdir(folder):
        exec(blocks[1].source, made)
    return made


def check_against_the_api(story, folder):
    made, result = run_lines(story, folder), story.result
    if isinstance(story, SimilarCases | Classify):
        if result.problem.target:
            assert made["model"].predict(made["new"])[0] == pytest.approx(result.explanation.answer)
        assert made["model"].explain(made["new"]).matches.index[0] == result.explanation.matches.index[0]
    elif isinstance(story, Segments):
        groups = result.grouped().frame.iloc[:, -2]
        assert list(made["labels"][groups.notna()]) == list(groups.dropna()) and groups.notna().mean() > 0.9
    elif isinstance(story, Trees):
        assert made["tree"].rules().equals(result.model.rules())
        assert made["tree"].answers(made["new"])["node"][0] == result.path[-1]
    else:
        assert made["result"].scores.equals(result.comparison.scores)


@pytest.mark.parametrize("make_story", STORIES)
@pytest.mark.parametrize(
    ("table", "changes"), [("new_hire", {}), ("edited", {}), *(("mixed", each) for each in CHANGES)]
)
def test_the_python_lines_reproduce_the_page(make_story, table, changes, tmp_path):
    analysis = open_example(table) if table in EXAMPLES else uploaded("mixed")
    analysis.choices |= changes
    if table == "edited":
        editing.edit_cells(analysis, {row: {"price": "99"} for row in range(1, 30)})
    (tmp_path / "mixed.csv").write_text(FILES["mixed"], "utf-8")
    check_against_the_api(make_story(analysis), tmp_path)
