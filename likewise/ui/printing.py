"""Tables on paper, which cannot scroll: one that is too wide is printed in parts, one under another."""

import unicodedata
from dataclasses import dataclass

from likewise.ui.blocks import Table
from likewise.ui.tables import as_text

_LINE = 104  # In characters, across an A4 or a Letter page.
_PADDING = 2
_WRAPS_AT = 26


@dataclass(frozen=True)
class Part:
    titles: list[str]
    rows: list[list[str]]
    are_numbers: list[bool]


def printed_parts(table: Table) -> list[Part]:
    """Each part after the first repeats the column that tells the rows apart."""
    texts = as_text(table)
    widths = [_PADDING + _least_width(str(title), list(cells)) for title, cells in texts.items()]
    naming = next((at for at in range(min(3, texts.shape[1])) if texts.iloc[:, at].is_unique), 0)
    groups: list[list[int]] = [[]]
    for at, width in enumerate(widths):
        if at > naming and sum(widths[each] for each in groups[-1]) + width > _LINE:
            groups.append([naming])
        groups[-1].append(at)
    return [
        Part(
            titles=[str(texts.columns[at]) for at in group],
            rows=texts.iloc[:, group].to_numpy().tolist(),
            are_numbers=[table.frame.dtypes.iloc[at].kind in "iuf" for at in group],
        )
        for group in groups
    ]


def _least_width(title: str, cells: list[str]) -> int:
    """A title may wrap at any space, and a cell only if it is long."""
    return min(_WRAPS_AT, max(map(_width, [*title.split(), *cells]), default=0))


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text[:_WRAPS_AT])
