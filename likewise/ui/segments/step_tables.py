"""One step of k-means in tables, for the page and for an exercise."""

import numpy as np

from engine.kmeans import StepTable
from engine.words import listing
from likewise.analysis import Analysis
from likewise.analysis.row_names import RowNames
from likewise.ui.blocks import Blocks, Table, Text
from likewise.ui.tables import SHOWN_COLUMNS, around

_MOST_CENTRES_NAMED = 25


def step_tables(analysis: Analysis, step: StepTable, k: int | None) -> Blocks:
    """`k` is given where the steps lead to the page's own groups."""
    is_whole = len(step.rows) == len(analysis.frame)
    yield Text("The new centres" if step.action == "move" else "The centres", "heading")
    yield centres_table(step, with_members=is_whole and step.action == "move")
    if k:
        yield Text(f"Groups are numbered by their size at the end, so {_ends_as(step, k)}.", "note")
    if step.action == "assign":
        yield Text("Each row's distance from each centre", "heading")
        yield distances_table(analysis, step)
        if not is_whole:
            yield Text(f"For {len(step.rows)} of the {len(analysis.frame):,} rows.", "note")


def centres_table(step: StepTable, with_members: bool = False) -> Table:
    centres = step.centres.iloc[:, :SHOWN_COLUMNS]
    before = {"centre": centres.index} | ({"mean of rows": members_by_centre(step)} if with_members else {})
    return Table("centres", around(before, centres.round(4)))


def distances_table(analysis: Analysis, step: StepTable) -> Table:
    distances = step.distances.add_prefix("to ")
    names = RowNames(analysis)
    rows = list(distances.index)
    frame = around(
        {"row": list(names.all_in_full(rows).values()) if names.columns else rows}, distances, {"nearest": step.members}
    )
    return Table("distances from the centres", frame, formats=dict.fromkeys(distances, "fixed"))


def members_by_centre(step: StepTable) -> list[str]:
    members = step.members
    return [", ".join(map(str, members.index[np.asarray(members == name)])) for name in step.groups]


def _ends_as(step: StepTable, k: int) -> str:
    fates = (
        f"{name} ends as group {group + 1}" if group < k else f"{name} is dropped"
        for name, group in step.groups.items()
    )
    return listing(fates, most=_MOST_CENTRES_NAMED)
