"""Undo and redo, over tables, roles, kinds and cells."""

from hypothesis import given, settings
from hypothesis import strategies as st

from engine.columns import Kind, Role
from engine.files import to_csv
from likewise.analysis import NeighborResult, Workspace, editing
from tests.awkward import uploaded

TABLES = ["a,b,c\n1.10,x,2\n2,y,3\n3,x,5\n", "a,b,c\n7,z,1\n8,z,1\n9,y,0\n", "a,b,c,d\n4,x,1,2\n5,y,2,9\n6,y,3,4\n"]
CHANGES = [
    lambda workspace, analysis: editing.edit_cells(analysis, {1: {"a": "42"}}),
    lambda workspace, analysis: editing.add_row(analysis, {"a": 5}),
    lambda workspace, analysis: editing.change_kind(analysis, "a", Kind.CATEGORY),
    lambda workspace, analysis: analysis.set_role("b", Role.IGNORED),
    lambda workspace, analysis: analysis.set_role("a", Role.TARGET),
    *(lambda workspace, analysis, text=text: workspace.adopt(uploaded("t", text), "the upload") for text in TABLES),
]


def state(workspace):
    analysis = workspace.show("data")
    return to_csv(analysis.version.sheet), analysis.version.kinds, analysis.roles()


@settings(max_examples=25)
@given(st.lists(st.sampled_from(CHANGES), max_size=6))
def test_undo_retraces_every_change_and_redo_repeats_it(changes):
    workspace = Workspace()
    workspace.adopt(uploaded("t", TABLES[0]), "the upload")
    states = [state(workspace)]
    for change in changes:
        change(workspace, workspace.show("data"))
        if len(workspace.history.done) == len(states):
            states.append(state(workspace))
        assert state(workspace) == states[-1]
    for earlier in reversed(states[:-1]):
        workspace.history.undo(workspace.show("data"))
        assert state(workspace) == earlier
    for later in states[1:]:
        workspace.history.redo(workspace.show("data"))
        assert state(workspace) == later


def test_undo_leaves_later_slider_moves_alone():
    analysis = uploaded("t", TABLES[0])
    analysis.set_role("b", Role.IGNORED)
    NeighborResult(analysis, "classify").settings.weights["a"].set(3.0)
    analysis.history.undo(analysis)
    assert NeighborResult(analysis, "classify").settings.keywords["weights"] == {"a": 3.0}
    assert analysis.features() == ["a", "b"]


def test_each_example_undoes_its_own_changes():
    workspace = Workspace()
    staff = workspace.show("similar_cases")
    editing.add_row(staff, {})
    assert workspace.history.to_undo(workspace.show("tree")) is None
    assert workspace.history.to_undo(staff).change == "adding row 8"


def test_a_link_replaces_an_edited_example_only_until_undone():
    workspace = Workspace()
    editing.add_row(workspace.show("similar_cases"), {})
    workspace.follow_link("similar_cases", {"example": "new_hire"})
    assert len(workspace.show("similar_cases").frame) == 7
    workspace.history.undo(workspace.show("similar_cases"))
    assert len(workspace.show("similar_cases").frame) == 8
