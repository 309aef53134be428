"""The exercise on k-means."""

from itertools import pairwise

import pandas as pd

from engine.errors import InputError
from engine.kmeans import StepTable
from engine.words import brief, counted
from likewise.analysis import Analysis, SegmentResult
from likewise.analysis.segment_pictures import SegmentPictures
from likewise.ui.blocks import Block, Blocks, Table, Text
from likewise.ui.segments.step_tables import centres_table, distances_table, members_by_centre
from likewise.ui.tables import around
from likewise.ui.teaching.conventions import of_kmeans
from likewise.ui.teaching.exercise import Exercise, Task, the_table, to_fill_in

_MOST_GROUPS = 8


def kmeans(analysis: Analysis) -> Exercise:
    """The sheet has grids for two rounds whatever the answer, so that it does not show how many are needed."""
    result = SegmentResult(analysis)
    if result.model.k > _MOST_GROUPS:
        raise InputError(f"An exercise takes at most {_MOST_GROUPS} groups; lower k.")
    start, *steps = SegmentPictures(result).step_tables()
    first, second, *later = _rounds(analysis, steps)
    grids = [to_fill_in(distances_table(analysis, steps[0])), to_fill_in(centres_table(start, with_members=True))]
    tasks = [
        Task("Round 1: find each row's distance from each centre, its nearest, and the new centres.", first, grids, 0),
        Task("Round 2: do the same from the new centres.", second, grids, 0),
        Task(
            "Carry on until it stops. What are the groups and their centres?",
            [*(block for each in later for block in each), *_outcome(result, steps[-1])],
            lines=4,
        ),
        Task("What is the sum of the rows' squared distances from their centres?", [_inertia(result, steps[-1])]),
    ]
    return Exercise("k-means", list(_given(result, start)), list(of_kmeans(result.settings)), tasks)


def _given(result: SegmentResult, start: StepTable) -> Blocks:
    analysis = result.analysis
    columns = result.settings.columns.value
    yield the_table(analysis, analysis.version.sheet, columns)
    if len(result.settings.numbers) < len(columns) or analysis.frame[columns].isna().any(axis=None):
        yield Text("The same rows as numbers. A category is a column of 1 and 0, and a centre holds its share.")
        yield Table("as numbers", around({"row": start.points.index}, start.points.round(4)))
    factors = pd.DataFrame([{title: axis.factor for title, axis in start.axes.items()}])
    if (factors != 1).any(axis=None):
        yield Text("Before it is squared, each difference is multiplied by its column's factor:")
        yield Table("factors", factors, formats=dict.fromkeys(factors, "brief"))
    yield Text(f"Form {counted(result.model.k, 'group')}, starting from these centres:")
    yield centres_table(start)


def _rounds(analysis: Analysis, steps: list[StepTable]) -> list[list[Block]]:
    """Each assignment, with the move that follows it. There are always two, since the first assigns every row."""
    rounds: list[list[Block]] = []
    for step, following in pairwise([*steps, None]):
        if step and step.action == "assign":
            blocks: list[Block] = [Text(f"Round {step.step.iteration}", "heading")] if len(rounds) > 1 else []
            blocks.append(distances_table(analysis, step))
            if rounds:
                moved = step.step.rows_moved
                blocks.append(Text(f"{counted(moved, 'row')} changed group." if moved else "No row changed group."))
            if following:
                blocks.append(centres_table(following, with_members=True))
            rounds.append(blocks)
    return rounds


def _outcome(result: SegmentResult, last: StepTable) -> Blocks:
    why = "no row changes group" if result.model.groups.converged else "that is the limit"
    yield Text(f"It stops after {counted(result.model.n_iter_, 'round')}, since {why}:", "heading")
    yield Table("groups", around({"centre": list(last.groups), "rows": members_by_centre(last)}, last.centres.round(4)))


def _inertia(result: SegmentResult, last: StepTable) -> Text:
    squares = " + ".join(f"{distance:.4f}²" for distance in last.distances.min(axis="columns"))
    return Text(f"{squares} = {brief(result.model.inertia_)}")
