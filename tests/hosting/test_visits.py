"""Whose work is kept, for how long, and what goes first when memory is short."""

import gc
import weakref
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from likewise.analysis import NeighborResult, editing
from likewise.hosting import Budget, NoRoomError, Visits
from likewise.hosting.memory import bytes_held
from tests.awkward import uploaded

TEXT = pd.DataFrame(np.random.default_rng(0).random((5000, 4)).round(6)).add_prefix("x").to_csv(index=False)
ONE_TABLE = bytes_held([uploaded("table", TEXT)])


class Server:
    """Room for so many tables, with a clock and connections that a test controls."""

    def __init__(self, tables, lifetime=1800):
        self.now, self.connected = 0, set()
        room = (tables + 0.3) * ONE_TABLE
        self.visits = Visits(Budget(room, room, lifetime, True), self.connected.__contains__, lambda: self.now)

    def arrive(self, session):
        self.connected.add(session)
        return self.upload(self.visits.begin(session))

    def upload(self, visit):
        analysis = uploaded("table", TEXT)
        self.visits.make_room(visit, analysis)
        visit.workspace.adopt(analysis, "the upload")
        self.visits.keep_within_budget(visit)
        return visit


def test_shared_memory_is_counted_once():
    numbers, words = np.zeros(100_000), pd.Series([f"{number:06}" for number in range(50_000)], dtype="str")
    held = [numbers, numbers[10:], pd.DataFrame({"x": numbers}, copy=False), words, words[5:], b"x" * 100_000]
    assert bytes_held(held) == pytest.approx(800_000 + 50_000 * (6 + 8) + 100_000, rel=0.05)


def test_only_the_token_finds_the_work():
    server = Server(2)
    visit = server.arrive("a")
    server.connected.clear()
    assert server.visits.resume(visit.token, "b") is visit and len(visit.token) > 40
    assert server.visits.resume("", "c") is server.visits.resume(visit.token[:-1], "c") is None


def test_a_duplicated_tab_works_on_a_copy_and_forgetting_clears_both():
    server = Server(3)
    first = server.arrive("a")
    second = server.visits.resume(first.token, "b")
    editing.add_row(second.workspace.show("data"), {})
    assert (len(first.workspace.show("data").frame), second.token != first.token) == (5000, True)
    table = weakref.ref(first.workspace.show("data").version)
    server.visits.forget(second)
    gc.collect()
    assert server.visits.find(first.token) is None and table() is None


@pytest.mark.parametrize(("lifetime", "is_kept"), [(1800, False), (None, True)])
def test_work_expires_after_its_idle_time(lifetime, is_kept):
    server = Server(2, lifetime)
    token = server.arrive("a").token
    for server.now, expected in ((1700, True), (3400, True), (5300, is_kept)):
        server.visits.expire()
        assert bool(server.visits.find(token)) == expected


def test_the_budget_follows_the_kind_of_server():
    shared, personal = Budget.of_server(15, is_personal=False), Budget.of_server(200, is_personal=True)
    assert (shared.lifetime, shared.is_tight, personal.lifetime, personal.is_tight) == (1800, True, None, False)


def test_results_go_before_any_work():
    server = Server(2)
    first = server.arrive("a")
    model = weakref.ref(NeighborResult(first.workspace.show("classify"), "classify").model)
    server.visits.keep_within_budget(first)
    assert model() is not None
    server.arrive("b")
    assert model() is None and len(first.workspace.show("data").frame) == 5000


def test_the_results_of_others_make_way_before_a_page_has_finished():
    server = Server(40)
    first, second = server.arrive("a"), server.arrive("b")
    others = weakref.ref(NeighborResult(first.workspace.show("classify"), "classify").model)
    server.visits.keep_within_budget(first)
    server.visits.budget = replace(server.visits.budget, total=first.total_bytes + second.total_bytes)
    own = weakref.ref(NeighborResult(second.workspace.show("classify"), "classify").model)
    server.visits.clear_way(second)
    assert others() is None and own() is not None


def test_replaced_uploads_are_freed_but_the_last_can_be_undone():
    server = Server(2)
    visit = server.arrive("a")
    first = weakref.ref(visit.workspace.show("data"))
    for _ in range(5):
        server.upload(visit)
    gc.collect()
    assert first() is None and visit.workspace.history.done and visit.work_bytes < server.visits.budget.work


def test_an_upload_is_refused_until_other_work_is_idle():
    server = Server(2)
    first, second = server.arrive("a"), server.arrive("b")
    server.connected.remove("a")
    server.now = 125  # A laptop asleep for two minutes.
    with pytest.raises(NoRoomError, match="no room"):
        server.arrive("c")
    assert first.workspace.has_work and second.workspace.has_work
    server.now = 400
    assert server.arrive("d").workspace.has_work
    assert (server.visits.find(first.token), server.visits.find(second.token)) == (None, second)


def test_a_visitors_large_results_from_another_page_make_way_too():
    server = Server(40)
    visit = server.arrive("a")
    model = weakref.ref(NeighborResult(visit.workspace.show("classify"), "classify").model)
    visit.count()
    server.visits.budget = replace(server.visits.budget, total=visit.total_bytes)
    visit.workspace.show("classify")
    server.visits.clear_way(visit)
    assert model() is not None
    visit.workspace.show("tree")
    server.visits.clear_way(visit)
    assert model() is None
