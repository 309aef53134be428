"""The picture on Classify where text is what counts."""

from likewise.analysis import editing
from likewise.analysis.examples import open_example
from likewise.ui.blocks import Chart, Marked
from likewise.ui.neighbors.classify import Classify


def test_a_case_with_no_text_gets_a_chart_of_its_own_in_place_of_marked_words():
    analysis = open_example("help_desk")
    story = Classify(analysis)
    assert [type(block) for block in story.picture() if isinstance(block, Marked | Chart)] == [Marked, Chart]

    editing.edit_cells(analysis, {1: {"message": None, "equipment": None, "latitude": None}})
    analysis.choices["columns", "roles", "ticket"] = "feature"
    story.result.case.start_from(1)
    story = Classify(analysis)
    blocks = [*story.picture(), *story.workings()["See why"]()]
    names = [block.name for block in blocks if isinstance(block, Chart)]
    assert isinstance(blocks[0], Chart)
    assert len(names) == len(set(names)) == 2  # A page cannot draw two charts of one name.
