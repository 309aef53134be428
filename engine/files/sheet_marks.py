"""What a workbook says about a sheet's cells, beyond the values that calamine reads."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field

Place = tuple[int, int]  # A row and a column, counting from 0.

# In a number format: quoted text, an escaped or padding character, a colour or a condition.
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')


@dataclass
class Marks:
    percentages: list[Place] = field(default_factory=list)
    durations: list[Place] = field(default_factory=list)  # From a day on, calamine leaves ods ones as PT36H30M00S.
    uncalculated: list[Place] = field(default_factory=list)  # Formulas that were saved without a result.
    merges: list[tuple[Place, Place]] = field(default_factory=list)  # The first and last cell of each.


def shows_percent(number_format: str) -> bool:
    return "%" in _LITERAL.sub("", number_format)


def whole_rows(archive: zipfile.ZipFile, member: str) -> Iterator[bytes]:
    """A sheet's XML in pieces that end between rows, or failing that between tags."""
    with archive.open(member) as file:
        rest = b""
        while piece := file.read(1 << 20):
            whole, mark, rest = (rest + piece).rpartition(b"row>" if b"row>" in piece else b">")
            yield whole + mark
        yield rest
