"""How sure the answer is, and how that depends on k."""

from collections.abc import Callable

from engine.validation import Validation
from likewise.analysis import NeighborResult
from likewise.ui import charts, trust
from likewise.ui.blocks import Blocks, Chart, Text
from likewise.ui.tables import error_title


def summary(result: NeighborResult) -> str:
    if not result.problem.target:
        return "The search is exact. With no column to predict, there is no estimate to check."
    checked = result.case_validation()
    sentences = [figure(result, checked), *result.weaknesses()]
    if result.problem.estimates:
        sentences.insert(0, trust.why_no_range(checked))
    return " ".join(sentences)


def figure(result: NeighborResult, checked: Validation) -> str:
    is_cut_down = result.left_out and checked is result.case_validation()
    subject = "going by only the fields filled in, these settings are" if is_cut_down else "these settings are"
    flatters = " These settings began as ones learned from the same rows, so the figure may flatter."
    return trust.figure(checked, result.checking, subject) + flatters * result.settings.has_moved


def how_sure(result: NeighborResult, check: Callable[[], Validation]) -> Blocks:
    checked = check()
    classifies = result.target.classifies
    yield Text(
        f"The check hid {trust.rows_scored(checked)} in turn, and answered each without it. " + figure(result, checked)
    )
    yield Chart("Predicted against actual", charts.score_chart(checked.score))
    if result.gives_chances:
        yield from _calibration(checked)
    curve, best_k = result.error_by_k()
    yield Text("Error against k", "heading")
    yield Text(f"The error is lowest at k = {best_k}. The dotted line is the current k.")
    series = {"held-out rows": curve["error"], "baseline": [checked.baseline_error] * len(curve)}
    y_axis = charts.axis(error_title(classifies), tickformat=".0%" if classifies else "")
    yield Chart("Error against k", charts.lines(curve["k"], series, charts.axis("k"), y_axis, result.settings.k.value))


def _calibration(checked: Validation) -> Blocks:
    bands = checked.calibration()
    yield Text("Can the chances be taken at their word?", "heading")
    yield Text("Held-out rows, grouped by the chance that they were given. On the dashed line, 30% means 30%.")
    series = {"held-out rows": bands["happened"], "as given": bands["chance"]}
    x_axis, y_axis = (charts.axis(title, tickformat=".0%") for title in ("chance given", "share that happened"))
    chart = charts.lines(bands["chance"], series, x_axis, y_axis)
    chart.update_traces(error_y=charts.error_bars(bands["happened"], bands["low"], bands["high"]), selector=0)
    yield Chart("Calibration", chart)
