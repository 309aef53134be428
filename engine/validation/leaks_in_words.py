"""Text and tags that spell the answer out, as a note that was written once the case had been closed does."""

import re

import numpy as np
import pandas as pd
from scipy import sparse

from engine.columns import Target, WrittenColumn
from engine.compute import Floats
from engine.words import exact

_NEARLY_ALWAYS = 0.955
_FEWEST_IN_A_CLASS = 10
_NUMBER = re.compile(r"\d+(?:[.,' ]\d{3})*(?:[.,]\d+)?")


def spells_out(column: WrittenColumn, values: Floats, target: Target) -> bool:
    """`values` and `target` are of a sample of the rows."""
    cells = pd.Series(column.decode(values), name=column.name)
    if not target.classifies:
        return _quotes_the_number(cells.fillna("").tolist(), target.values)
    sample, codes = column.from_cells(cells)
    holds = sample.term_counts(codes).astype(bool).astype(np.float64)
    return _names_the_class(cells, column, target) or _has_a_term_a_class(holds, target)


def _names_the_class(cells: "pd.Series[str]", column: WrittenColumn, target: Target) -> bool:
    """Whether nearly every row has its own class's name, and few have that of another row."""
    names = [set(column.terms_of(exact(name))) for name in target.classes]
    held = [set(column.terms_of(cell)) for cell in cells.fillna("")]
    classes = target.values.astype(np.int64)
    others = np.random.default_rng(0).permutation(classes)
    own = np.mean([bool(names[code]) and names[code] <= terms for code, terms in zip(classes, held, strict=True)])
    foreign = [names[other] <= terms for code, other, terms in zip(classes, others, held, strict=True) if other != code]
    return bool(own >= _NEARLY_ALWAYS and foreign and np.mean(foreign) < 0.5)


def _has_a_term_a_class(holds: sparse.csr_array, target: Target) -> bool:
    """Whether each class, or all but one, has a word or tag that its rows have and no others."""
    classes = target.values.astype(np.int64)
    counts = target.class_counts
    rows = np.arange(len(classes))
    members = sparse.csr_array((np.ones(len(rows)), (classes, rows)), (len(counts), len(rows)))
    joint = (members @ holds).tocoo()  # [class, term]
    is_mark = joint.data >= _NEARLY_ALWAYS * np.maximum(counts[joint.row], holds.sum(axis=0)[joint.col])
    is_marked = np.isin(np.arange(len(counts)), joint.row[is_mark]) & (counts >= _FEWEST_IN_A_CLASS)
    unmarked = counts[~is_marked]
    return bool(is_marked.any() and unmarked.sum() - unmarked.max(initial=0) <= (1 - _NEARLY_ALWAYS) * len(rows))


def _quotes_the_number(cells: list[str], answers: Floats) -> bool:
    """Going by digits alone, so that 1,250.50 is 1250.5."""

    def digits(number: str) -> str:
        return re.sub(r"\D", "", number).strip("0")

    quoted = [set(map(digits, _NUMBER.findall(cell))) for cell in cells]
    wanted = [digits(exact(answer)) for answer in answers]
    own = np.mean([answer in numbers for answer, numbers in zip(wanted, quoted, strict=True)])
    foreign = np.mean([answer in numbers for answer, numbers in zip(np.roll(wanted, 1), quoted, strict=True)])
    return bool(own >= _NEARLY_ALWAYS and foreign < 0.5)
