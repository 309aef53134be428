"""Changing what counts as similar: directions, and categories that are partly alike."""

from functools import partial

import pandas as pd
import streamlit as st

from likewise.analysis import NeighborSettings
from likewise.analysis.settings import Choice
from likewise.ui.blocks import Blocks, Controls, Interactive, Text
from likewise.ui.controls import Select, in_batches
from likewise.ui.grid import Edits, editable_grid

_EVERY_PAIR = ""


def refine(settings: NeighborSettings, directions: list[Select]) -> Blocks:
    analysis = settings.problem.analysis
    if directions:
        yield Text("Directions", "heading")
        yield Text(
            "With “more is fine”, a stored row that has more than the new case is no further away for it.", "note"
        )
        yield Controls(in_batches(analysis, "directions", directions))
    if names := settings.category_columns:
        yield Text("Categories that are partly alike", "heading")
        yield Text("From 0, as different as any two, to 1, as good as the same.", "note")
        column = Choice(analysis.choices, ("view", "alike_column"), names[0], names)
        levels = settings.categories(column.value)
        offered = [_EVERY_PAIR, *levels] if settings.has_few_categories(column.value) else levels
        level = Choice(analysis.choices, ("view", "alike_category", column.value), offered[0], offered)
        yield Controls([Select(column, "Column"), Select(level, "Category", {_EVERY_PAIR: "(every pair)"})])
        yield Interactive(partial(_similarity_editor, settings, column.value, level.value or None))


def _similarity_editor(settings: NeighborSettings, name: str, level: str | None) -> None:
    similarities = settings.pairs(name, level)
    pairs = list(similarities)

    def store(edits: Edits) -> None:
        settings.set_similarities(name, {pairs[at]: cells["similarity"] for at, cells in edits.items()})

    rows = [(*pair, similarity) for pair, similarity in similarities.items()]
    editable_grid(
        f"similarities in {name} to {level or 'each other'}",
        pd.DataFrame(rows, columns=["this", "that", "similarity"]),
        store,
        hide_index=True,
        disabled=["this", "that"],
        column_config={"similarity": st.column_config.NumberColumn(min_value=0.0, max_value=1.0, step=0.01)},
    )
