"""How sure the answer is, and how that depends on k."""

import numpy as np

from engine.neighbors import COVERAGE, FEWEST_ROWS, match_flags
from engine.words import brief, counted
from likewise.ui import charts
from likewise.ui.blocks import Blocks, Chart, Text
from likewise.ui.neighbors.result import Result
from likewise.ui.tables import error_title, error_words
from likewise.ui.waiting import remembered


def summary(result: Result) -> str:
    if not result.analysis.target:
        return "Choose a column to predict to get an estimate, and a check on it."
    checked, classifies = result.validation(), result.target.classifies
    naive = "always answering the commonest class" if classifies else "always answering the mean"
    sentences = [
        f"Tried on the stored rows, these settings are {error_words(checked.error, classifies)}; "
        f"{naive} is {error_words(checked.baseline_error, classifies)}."
    ]
    if not classifies:
        [low], [high] = checked.ranges(np.array([result.explanation.answer]))
        too_few = f"There are too few rows for a range: it takes {FEWEST_ROWS}."
        sentences.insert(0, too_few if np.isnan(low) else f"{COVERAGE:.0%} range: {brief(low)} to {brief(high)}.")
    answers = result.explanation.answers
    return " ".join(sentences + match_flags(result.model.retrieval, answers, checked)[0])


def how_sure(result: Result) -> Blocks:
    target, checked = result.target, result.validation()
    sampled = checked.rows_scored < checked.rows_with_answers
    which = (
        f"A sample of {checked.rows_scored:,} of the {checked.rows_with_answers:,} rows"
        if sampled
        else f"Each of the {counted(checked.rows_scored, 'row')}"
    )
    yield Text(
        f"{which} was hidden in turn and answered from the others (leave-one-out): "
        f"{error_words(checked.error, target.classifies)}, "
        f"against {error_words(checked.baseline_error, target.classifies)} for the naive baseline."
    )
    yield Chart("Predicted against actual", charts.score_chart(checked.score))
    most = max(30, result.model.k)
    settings_but_k = repr({**result.options.keywords, "k": most})
    curve = remembered(
        result.analysis,
        "Trying every k",
        (result.options.table_key, settings_but_k),
        lambda progress: result.model.error_by_k(most, progress),
    )
    yield Text("Error against k", "heading")
    yield Text(f"The error is lowest at k = {curve['error'].argmin() + 1}. The dotted line is the current k.")
    series = {"leave-one-out": curve["error"], "baseline": np.full(len(curve), checked.baseline_error)}
    y_axis = charts.axis(error_title(target.classifies), tickformat=".0%" if target.classifies else "")
    yield Chart("Error against k", charts.lines(curve["k"], series, charts.axis("k"), y_axis, result.model.k))
