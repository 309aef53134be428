import threading

import pytest

from engine.compute import quiet, side_by_side


def test_two_pieces_of_work_run_at_once_and_only_the_first_reports():
    meeting = threading.Barrier(2, timeout=60)
    reports = []

    def work(name):
        def run(progress):
            meeting.wait()
            progress(name)
            return name

        return run

    assert side_by_side(work("first"), work("second"), reports.append) == ("first", "second")
    assert reports == ["first"]


def test_abandoning_the_first_stops_the_second():
    def abandoned(progress):
        raise KeyboardInterrupt

    def endless(progress):
        while True:
            progress(0)

    with pytest.raises(KeyboardInterrupt):
        side_by_side(abandoned, endless, quiet)


def test_a_failure_of_the_second_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        side_by_side(lambda _: 1, lambda _: 1 / 0, quiet)
