"""Text, tags and places in an analysis: suggested, changed, shown, saved and scored."""

import pytest

from engine.columns import Kind, Role
from engine.errors import InputError
from engine.files import Limits
from likewise.analysis import NeighborResult, Upload, column_summaries, declaring, editing, open_upload, reopen, save
from likewise.analysis.examples import open_example
from likewise.analysis.in_common import marked_cells
from likewise.analysis.surroundings import surroundings
from tests import slow_kinds
from tests.conftest import ROOT

SHOPS = b"""name,about,sells,y,x,stars
Elm Stores,fresh bread baked every day,"bread, milk",60.0,10.0,4
Oak Corner,cheap milk and fresh eggs daily,"milk, eggs",60.0,10.2,2
Ash Market,the best bread in the whole town,"eggs, bread",60.3,10.0,5
Fir Kiosk,,milk,,,1
"""


def shops():
    analysis = open_upload(Upload("shops.csv", SHOPS), Limits())
    analysis.set_target("stars")
    return analysis


def ask(analysis, **values):
    analysis.choices.update({("new_case", "values", name): value for name, value in values.items()})
    return NeighborResult(analysis, "similar_cases")


def test_an_upload_gets_its_kinds_and_the_seoul_example_keeps_its_own():
    tickets = open_upload(Upload("t.csv", (ROOT / "data" / "help_desk.csv").read_bytes()), Limits())
    kinds = list(declaring.shown_kinds(tickets.version).values())
    assert kinds == ["category", "text", "tags", "place", "place", "category"]
    assert tickets.with_role(Role.LABEL) == ["ticket"]
    assert Kind.PLACE not in declaring.shown_kinds(open_example("seoul").version).values()


def test_each_change_of_kind_is_one_step_and_can_be_taken_back():
    analysis = shops()
    before = declaring.shown_kinds(analysis.version)
    declaring.set_kind(analysis, "name", Kind.TEXT)
    declaring.set_kind(analysis, "x", Kind.PLACE)
    assert analysis.version.declared.places == {"place": ("y", "x")}
    assert ask(analysis).problem.compared == ["name", "about", "sells", "place"]
    declaring.set_kind(analysis, "x", Kind.TAGS)
    assert [analysis.version.kinds[name] for name in "yx"] == ["number", "tags"]
    for _ in range(3):
        analysis.history.undo(analysis)
    assert declaring.shown_kinds(analysis.version) == before
    assert analysis.roles()["name"] == Role.LABEL


def test_what_cannot_be_a_place_or_a_text_is_refused_and_changes_nothing():
    analysis = shops()
    editing.edit_cells(analysis, {1: {"y": "95", "name": "x" * 100_001, "about": "x" * 100_001}})
    version = analysis.version
    for name, kind in (("name", Kind.PLACE), ("name", Kind.TEXT)):
        with pytest.raises(InputError):
            declaring.set_kind(analysis, name, kind)
    with pytest.raises(InputError, match="a latitude lies between"):
        declaring.make_place(analysis, "y", "x")
    assert analysis.version is version
    assert "the limit for a cell is 100,000" in column_summaries(analysis).loc["about", "span"]


def test_the_working_marks_what_is_shared_and_gives_km():
    analysis = shops()
    declaring.make_place(analysis, "y", "x")
    result = ask(analysis, about="Fresh BREAD!", sells="Bread, jam", y=60.0, x=10.1)
    about, sells, place = (dict(marked_cells(result, name, 1)[0]) for name in ("about", "sells", "place"))
    assert [text for text, mark in about.items() if mark] == ["fresh", "bread"]
    assert sells == {"bread": True, ", ": False, "milk": False, " (lacks jam)": False}
    assert list(place) == [f"{slow_kinds.haversine((60, 10), (60, 10.1)):.2f} km"]
    around = surroundings(result, "place")
    assert list(around.east[:2]) == pytest.approx([-5.56, 5.56], abs=0.01)
    assert around.north[2] == pytest.approx(33.36, abs=0.01)


def test_half_a_place_is_unknown_and_a_limit_in_km_needs_a_whole_one():
    analysis = shops()
    declaring.make_place(analysis, "y", "x")
    ask(analysis).settings.within["place"].set(10)
    half = ask(analysis, about="the best bread", y=60.0)
    assert (half.unknown, half.best_rows) == (["sells", "place"], [3])
    assert list(ask(analysis, x=10.1).explanation.matches.index) == [1, 2]


def test_a_saved_analysis_keeps_its_kinds_its_limit_and_what_it_learned(monkeypatch):
    analysis = open_example("help_desk")
    declaring.set_kind(analysis, "equipment", Kind.TEXT)
    ask(analysis).learning.mode.set("learned")
    ask(analysis).settings.within["place"].set(1.5)
    found = ask(analysis).explanation
    raw = save(analysis)
    monkeypatch.delattr("engine.neighbors.model.tune")
    again = ask(reopen(raw, Limits()))
    assert again.problem.declared == ask(analysis).problem.declared
    assert again.explanation.matches.equals(found.matches)


def test_a_file_of_cases_is_answered_as_each_typed_case_is():
    analysis = open_example("help_desk")
    typed = ask(analysis, message="the remote is dead", equipment="remote, cat", latitude=52.0, longitude=5.0)
    expected = typed.explanation
    raw = b'message,equipment,latitude,longitude\nthe remote is dead,"cat,REMOTE",52,5\nhello,,95,5\n'
    typed.case.source.set("file")
    typed.case.uploaded.upload(Upload("new.csv", raw), Limits(), lambda _: None)
    answers = ask(analysis).answers()
    assert answers["predicted fix"].iloc[0] == expected.answer
    assert answers["similarity"].iloc[0] == pytest.approx(expected.matches["similarity"].iloc[0])
    assert "latitude" in answers["flags"].iloc[1]


def test_a_limit_in_km_says_what_it_leaves_and_half_a_place_what_it_lacks():
    analysis = shops()
    declaring.make_place(analysis, "y", "x")
    with pytest.raises(InputError, match="Fill in “x” too"):
        ask(analysis, y=60.0).answerable_case()
    ask(analysis, x=10.1).settings.within["place"].set(6)
    assert [fence.rows for fence in ask(analysis).fences()] == [2]
    ask(analysis).settings.within["place"].set(5)
    with pytest.raises(InputError, match=r"No row is within 5 km of the place; the nearest is 5\.56 km away"):
        _ = ask(analysis).explanation


def test_a_case_with_a_blank_text_is_checked_without_that_text():
    analysis = open_example("help_desk")
    editing.edit_cells(analysis, {1: {"message": None}})
    ask(analysis).case.start_from(1)
    assert ask(analysis).case_validation().error > 5 * ask(analysis).validation().error


def test_titles_name_the_rows_of_a_table_with_no_label():
    raw = b"title,year\nThe Long Road,1990\nA Short Walk,1991\nNo Way Home,1990\n"
    problem = ask(open_upload(Upload("films.csv", raw), Limits())).problem
    assert (problem.version.kinds["title"], problem.row_names.name(2)) == ("text", "A Short Walk")
