"""How many groups there should be, if any."""

from functools import partial

from likewise.analysis import SegmentResult
from likewise.ui import charts
from likewise.ui.blocks import Blocks, Chart, Controls, Interactive, Table, Text
from likewise.ui.controls import Counter, button

_TITLES = {"davies_bouldin": "Davies-Bouldin", "noise_silhouette": "silhouette of patternless data"}


def choose_k(result: SegmentResult) -> Blocks:
    settings = result.settings
    k = result.model.k
    yield Controls([Counter(result.most_tried, "Try k up to")])
    found = result.sweep()
    suggested = found.suggested_k
    if not found.has_groups:
        yield Text(
            "This table shows no real groups: at every k, patternless data divides just as well. "
            "Any groups are only slices.",
            "warning",
        )
    else:
        yield Text(f"k = {suggested} gives the most distinct groups.")
        if suggested != k and not settings.from_labels:
            yield Interactive(partial(button, f"Use k = {suggested}", partial(settings.k.set, suggested)))
    scores = found.scores
    k_axis = charts.axis("k", dtick=1 if result.most_tried.value <= 20 else 5)
    silhouettes = {"this table": scores["silhouette"], "patternless data": scores["noise_silhouette"]}
    yield Text(
        "Silhouette, from -1 to 1, is how much nearer rows are to their own group than to the next. Higher is better.",
        "note",
    )
    yield Chart("Silhouette by k", charts.lines(scores["k"], silhouettes, k_axis, charts.axis("silhouette"), k, 260))
    yield Text("Inertia is the sum of squared distances to the centres. It always falls, so look for an elbow.", "note")
    inertia = {"inertia": scores["inertia"]}
    yield Chart("Inertia by k", charts.lines(scores["k"], inertia, k_axis, charts.axis("inertia"), k, 220))
    yield Text("Davies-Bouldin is the groups' spread over the gaps between them. Lower is better.", "note")
    named = scores.rename(columns=_TITLES)
    highlighted = [list(scores["k"]).index(suggested)] if found.has_groups else []
    yield Table("scores by k", named, highlighted, dict.fromkeys(named.columns[1:], "brief"))
    if found.rows_in_silhouette < len(result.analysis.frame):
        yield Text(
            f"Each k was fitted to {found.rows_grouped:,} rows, "
            f"and its silhouette measured on a sample of {found.rows_in_silhouette:,}.",
            "note",
        )
    agreement = result.stability()
    verdict = "stable" if agreement > 0.8 else "fairly stable" if agreement > 0.6 else "unstable"
    yield Text(
        f"At k = {k} the groups are {verdict}: formed again from resampled rows, "
        f"they agree {agreement:.2f} (adjusted Rand index: 1 is identical, 0 is chance)."
    )
