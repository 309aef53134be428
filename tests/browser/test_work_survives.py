"""A reload, a dropped connection, a second tab and a restarted server."""

import time

import numpy as np
import pandas as pd
import psutil

from tests.browser.driver import Visitor, serving

TABLE = b"x,y,secret\n1,2,heron\n2,5,heron\n4,1,egret\n8,3,egret\n"


def at_work(visitor):
    return visitor.open().upload("birds.csv", TABLE).go("Similar cases").slide("x", "End")


def token_of(visitor):
    return visitor.page.evaluate("sessionStorage.getItem('likewise')")


def test_a_reload_keeps_the_table_the_settings_and_the_tab(arrive, log):
    visitor = at_work(arrive()).tab("Add what you know")
    before = visitor.headline, visitor.controls()
    assert (visitor.reload().headline, visitor.controls()) == before
    assert visitor.page.get_by_role("tab", selected=True).inner_text() == "Add what you know"
    token = token_of(visitor).rstrip("!")
    elsewhere = [*visitor.requests, visitor.page.url, str(visitor.page.context.cookies()), log.read_text()]
    assert len(token) > 40 and not any(token in text for text in elsewhere)


def test_a_duplicated_tab_has_the_work_and_goes_its_own_way(arrive):
    first, second = at_work(arrive()), arrive()
    second.page.add_init_script(f"sessionStorage.likewise ??= '{token_of(first)}'")
    assert second.open("similar_cases").headline == first.headline
    second.slide("x", "Home")
    assert first.reload().controls()["stSlider", "x"] == "5"
    assert second.reload().controls()["stSlider", "x"] == "0"


def test_forgotten_work_stays_gone(arrive):
    visitor = at_work(arrive())
    token = token_of(visitor)
    assert "heron" not in visitor.go("Data").press("Forget my data").text
    assert "heron" not in visitor.reload().text and "expired" not in visitor.text

    late = arrive()
    late.page.add_init_script(f"sessionStorage.likewise ??= '{token}'")
    assert "Your earlier work has expired" in late.open("data").text and "heron" not in late.text


def test_work_outlasts_its_session_and_long_work_ends_with_its_tab(browser, tmp_path):
    with serving("--server.disconnectedSessionTTL=0") as server:
        visitor, sockets = Visitor(browser, server.url), []
        visitor.page.route_web_socket("**/stream", lambda socket: sockets.append((socket, socket.connect_to_server())))
        headline = at_work(visitor).headline
        for end in sockets[0]:
            end.close()
        while len(sockets) < 2:
            visitor.page.wait_for_timeout(100)
        assert visitor.settle().settle().headline == headline and visitor.controls()["stSlider", "x"] == "5"

        noise = pd.DataFrame(np.random.default_rng(0).random((100_000, 20)).round(3)).add_prefix("x")
        noise.to_csv(tmp_path / "noise.csv", index=False)
        visitor.go("Data").upload("noise.csv", tmp_path / "noise.csv")
        visitor.page.goto(f"{server.url}/segments")
        visitor.page.get_by_text("More settings").click()
        visitor.page.get_by_label("Restarts (0 is automatic)", exact=True).fill("100")
        visitor.page.keyboard.press("Enter")
        visitor.slider("Groups (k)").press("End")
        visitor.page.get_by_text("Forming the groups").wait_for()
        visitor.page.close()
        # Left to itself, this work keeps the server busy for minutes.
        process, deadline = psutil.Process(server.process.pid), time.monotonic() + 30
        while process.cpu_percent(0.5) > 5:
            assert time.monotonic() < deadline
