"""How sure the answer is, and how that depends on k."""

from engine.neighbors import COVERAGE, FEWEST_ROWS
from engine.words import brief, counted
from likewise.analysis import NeighborResult
from likewise.ui import charts
from likewise.ui.blocks import Blocks, Chart, Text
from likewise.ui.tables import error_title, error_words


def summary(result: NeighborResult) -> str:
    if not result.problem.target:
        return "Choose a column to predict to get an estimate, and a check on it."
    checked = result.validation()
    classifies = result.target.classifies
    naive = "always answering the commonest class" if classifies else "always answering the mean"
    tried = (
        f"Tried on the stored rows, these settings are {error_words(checked.error, classifies)}; "
        f"{naive} is {error_words(checked.baseline_error, classifies)}."
    )
    return " ".join([*([] if classifies else [_range(result)]), tried, *result.weaknesses()])


def how_sure(result: NeighborResult) -> Blocks:
    checked = result.validation()
    classifies = result.target.classifies
    if checked.rows_scored < checked.rows_with_answers:
        which = f"A sample of {checked.rows_scored:,} of the {checked.rows_with_answers:,} rows"
    else:
        which = f"Each of the {counted(checked.rows_scored, 'row')}"
    yield Text(
        f"{which} was hidden in turn and answered from the others (leave-one-out): "
        f"{error_words(checked.error, classifies)}, "
        f"against {error_words(checked.baseline_error, classifies)} for the naive baseline."
    )
    yield Chart("Predicted against actual", charts.score_chart(checked.score))
    curve, best_k = result.error_by_k()
    yield Text("Error against k", "heading")
    yield Text(f"The error is lowest at k = {best_k}. The dotted line is the current k.")
    series = {"leave-one-out": curve["error"], "baseline": [checked.baseline_error] * len(curve)}
    y_axis = charts.axis(error_title(classifies), tickformat=".0%" if classifies else "")
    yield Chart("Error against k", charts.lines(curve["k"], series, charts.axis("k"), y_axis, result.settings.k.value))


def _range(result: NeighborResult) -> str:
    if (bounds := result.estimate_range()) is None:
        return f"There are too few rows for a range: it takes {FEWEST_ROWS}."
    low, high = bounds
    return f"{COVERAGE:.0%} range: {brief(low)} to {brief(high)}."
