"""A file of new cases in a stored table's terms, where one bad cell costs only its own row."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from engine.cells import Cells, Conventions, Readings, read_categories, settle, stray_words, write_cells
from engine.columns import UNSEEN, Declared, as_cells, evidence_in, kind_of, level_codes, match_columns, narrowed
from engine.compute import Array
from engine.errors import InputError
from engine.files import Sheet
from engine.prepare.entry import is_measured, read_like
from engine.prepare.percentages import fractions_among_percentages, percentages_among_fractions, rescaled
from engine.prepare.spellings import merged_into
from engine.words import exact, quoted

_IMPLIED_DECIMAL = {",": ".", ";": ","}


@dataclass(frozen=True, eq=False)
class ConformedCases:
    frame: pd.DataFrame  # Blank where a cell could not be read.
    problems: "pd.Series[str]"  # A sentence for each row that has such a cell, and "" for the others.
    notes: list[str]
    conventions: Conventions

    def fitting(self, declared: Declared) -> "ConformedCases":
        """With a text that is too long, or degrees that cannot be, as one more cell that could not be read."""
        frame, problems = self.frame, self.problems
        for name, is_misfit, reason in declared.misfits(frame):
            if is_misfit.any():
                frame = frame.assign(**{str(name): frame[name].mask(is_misfit)})
                problems = problems.mask(is_misfit & (problems == ""), reason)
        return replace(self, frame=frame, problems=problems)


def conform_cases(cases: Sheet, stored: Sheet, names: Sequence[str], optional: Collection[str] = ()) -> ConformedCases:
    """The columns `names` of the cases, typed as the stored ones. Others are only evidence of the conventions.

    In an `optional` one, a cell that cannot be read is a blank, and no problem.
    """
    headings = pd.DataFrame([list(cases.frame.columns)], columns=cases.frame.columns)
    own_names = dict(zip(names, match_columns(headings, names).iloc[0], strict=True))
    cells = {name: _cells_of(cases, own) for name, own in own_names.items()}
    readings = {name: read_like(cells[name], stored, name) for name in names if is_measured(stored.frame[name])}
    as_text = [name for name in readings if _is_text(cases, own_names[name])]
    others = [name for name in cases.cells.columns if name not in own_names.values()]
    conventions = _conventions(cases, stored, [readings[name] for name in as_text], others)

    def in_row(position: int) -> str:
        """By its number in the whole file, of which the cases may be a part."""
        labels = cases.frame.index
        return f"in row {position + 1 if labels[0] == 0 else labels[position]:,}"

    columns: dict[str, Any] = {}
    problems = np.full(len(cases.frame), "", object)
    notes: list[str] = []
    for name, own in own_names.items():
        if name not in readings:
            columns[name] = _as_stored_categories(cells[name], stored, name)
            continue
        written_by = conventions if name in as_text else Conventions(".", separator=",")
        values, settling = settle(own, cells[name], readings[name], written_by, in_row, guess=False)
        values, scaling = _on_stored_scale(values, cells[name], stored, name, in_row)
        columns[name] = narrowed(values)
        notes += settling + scaling
        if remark := readings[name].remark:
            notes.append(f"{quoted(name)} {remark}.")
        if name in optional:
            continue
        kind = kind_of(stored.frame[name])
        for at in np.flatnonzero(stray_words(cells[name], readings[name]) & (problems == "")):
            problems[at] = f"{quoted(cells[name][at].as_py())} in {quoted(own)} is not a {kind}."
    index = cases.frame.index
    return ConformedCases(pd.DataFrame(columns, index), pd.Series(problems, index, "str"), notes, conventions)


def read_cell(stored: Sheet, name: str, text: str) -> Any:
    """What text typed for a column stands for, going by the stored table's decimal mark and date order."""
    typed = pd.DataFrame({name: [text.strip() or None]}, dtype="str")
    case = conform_cases(Sheet(typed, typed, stored.conventions), stored, [name])
    if problem := case.problems.iloc[0]:
        raise InputError(problem)
    return case.frame[name].iloc[0]


def _is_text(cases: Sheet, name: str) -> bool:
    return name in cases.cells or not is_measured(cases.frame[name])


def _cells_of(cases: Sheet, name: str) -> Cells:
    return as_cells(cases.text(name)) if _is_text(cases, name) else write_cells(cases.frame[name])


def _conventions(cases: Sheet, stored: Sheet, used: list[Readings], others: list[str]) -> Conventions:
    """What was chosen, or else what the file proves, or else what the stored table follows."""
    evidence = used + [each for name in others if (each := evidence_in(as_cells(cases.cells[name])))]
    separator = cases.conventions.separator
    implied = _IMPLIED_DECIMAL.get(separator or "")
    from_elsewhere = implied not in (None, stored.conventions.decimal) and separator != stored.conventions.separator
    fallback = Conventions(None if from_elsewhere else stored.conventions.decimal, stored.conventions.date_order)
    found = cases.conventions.completed((each.proven for each in evidence), fallback)
    if found.decimal is None and not any("." in each.by_convention and each.ambiguous.any() for each in used):
        return Conventions(implied or ".", found.date_order, separator)
    return found


def _as_stored_categories(cells: Cells, stored: Sheet, name: str) -> pd.Categorical:
    """In the stored spellings and order, followed by any categories that are new."""
    given, _ = read_categories(cells)
    known = stored.frame[name].astype("category").cat
    places = level_codes(given.categories, known.categories)
    if (places == UNSEEN).any():
        places = np.where(places == UNSEEN, merged_into(stored, name, given.categories), places)
    fresh = places == UNSEEN
    places[fresh] = len(known.categories) + np.arange(fresh.sum())
    levels = known.categories.append(given.categories[fresh])
    return pd.Categorical.from_codes(np.append(places, -1)[given.codes], levels, known.ordered)


def _on_stored_scale(
    values: Array, cells: Cells, stored: Sheet, name: str, in_row: Callable[[int], str]
) -> tuple[Array, list[str]]:
    if values.dtype.kind != "f":
        return values, []
    for where, power, held in (
        (percentages_among_fractions(cells, stored, name), -2, "fractions"),
        (fractions_among_percentages(cells, values, stored, name), 2, "percentages"),
    ):
        if (where := where & ~np.isnan(values)).any():
            values = rescaled(values, where, power)
            at = int(where.argmax())
            example = f"{quoted(cells[at].as_py())} {in_row(at)} is read as {exact(values[at])}"
            return values, [f"The table holds {quoted(name)} as {held}, so {example}, and others like it the same way."]
    return values, []
