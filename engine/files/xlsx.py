"""The extent and the marks of a sheet in an xlsx file."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from functools import lru_cache
from xml.etree import ElementTree

import pyarrow as pa

from engine.cells import matches
from engine.files.sheet_marks import Marks, Place, shows_percent, whole_rows

_REFERENCE = rb"""\br=["']([A-Za-z]{1,8})(\d{1,9})["']"""
_FILLED_CELL = re.compile(rb"""c\s[^<>]*?\br=["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)>""")
_MERGE = re.compile(rb"""mergeCell ref=["']([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})(\d{1,7})["']""")
_HAS_FORMULA = r"[<:]f[\s>]"
_FORMULA_CELL = re.compile(
    rb"c\s([^<>]*)>\s*<(?:\w+:)?f\b[^<>]*(?:/>|>[^<>]*</[\w:]+>)\s*(?:<(?:\w+:)?(v|is)\b[^<>]*>([^<>]*))?"
)
_LAST_CELLS = 4096  # Bytes.
_BUILT_IN_PERCENT = {"9": "0%", "10": "0.00%"}


def xlsx_extents(archive: zipfile.ZipFile, member: str) -> Iterator[tuple[int, int]]:
    """The rows and columns that the sheet has reached, as it is read."""
    last_row = 0
    last_column = b""
    for piece in whole_rows(archive, member):
        # A piece's last cells are nearly always its farthest, and it is quicker to check that than to list them all.
        for part in (piece[-_LAST_CELLS:], piece):
            if _holds(part, _cell_beyond(last_row, last_column)) and (found := _FILLED_CELL.findall(part)):
                last_row = max(last_row, *(int(number) for _, number in found))
                last_column = max({last_column, *(letters[:8] for letters, _ in found)}, key=_column)
                yield last_row, _column(last_column) + 1


def xlsx_marks(archive: zipfile.ZipFile, sheet: str) -> Marks:
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    marks = Marks()
    if (member := _member_of(archive, book, sheet)) is None:
        return marks
    styles = b"|".join(b"%d" % style for style in _percent_styles(archive))
    percent_cell = re.compile(rb"""c\s(?=[^<>]*\bs=["'](?:%b)["'])[^<>]*?%b[^<>]*(?<!/)>""" % (styles, _REFERENCE))
    # Some programs save 0 for every formula, and ask for the workbook to be calculated when it is opened.
    all_zero = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book.iterfind("{*}calcPr"))
    zeros: list[Place] = []
    for piece in whole_rows(archive, member):
        if styles:
            marks.percentages += [_place(*found) for found in percent_cell.findall(piece)]
        if b"mergeCell" in piece:
            marks.merges += [(_place(*found[:2]), _place(*found[2:])) for found in _MERGE.findall(piece)]
        for attributes, holder, result in _FORMULA_CELL.findall(piece) if _holds(piece, _HAS_FORMULA) else []:
            is_text = holder == b"is" or (holder and b'"str"' in attributes)
            all_zero = all_zero and result == b"0"
            if (all_zero or not (result or is_text)) and (found := re.search(_REFERENCE, attributes)):
                (zeros if all_zero else marks.uncalculated).append(_place(found[1], found[2]))
    marks.uncalculated += zeros if all_zero else []
    return marks


def _holds(xml: bytes, pattern: str) -> bool:
    """Arrow searches several times as fast as `re`."""
    return bool(matches(pa.array([xml], pa.binary()), pattern)[0])


def _cell_beyond(row: int, column: bytes) -> str:
    """A pattern for the tag of a filled cell that is below this row or right of this column."""
    further_right = _later_than(column.decode().upper(), "A", "Z")
    further_down = _later_than(str(row), "0", "9")
    return rf"""r=["'](?i:(?:{further_right})\d+|[A-Z]+(?:{further_down}))["'](?:[^<>]*[^/<>])?>"""


def _later_than(label: str, first: str, last: str) -> str:
    """A pattern for the labels that follow this one, when they are counted with the characters `first` to `last`."""
    character = f"[{first}-{last}]"
    longer = f"{character}{{{len(label) + 1},}}"
    as_long = [
        f"{label[:at]}[{chr(ord(own) + 1)}-{last}]{character * (len(label) - at - 1)}"
        for at, own in enumerate(label)
        if own != last
    ]
    return "|".join([longer, *as_long])


def _member_of(archive: zipfile.ZipFile, book: ElementTree.Element, sheet: str) -> str | None:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for entry in book.iterfind("{*}sheets/{*}sheet"):
        link = next((value for key, value in entry.items() if key.endswith("}id")), None)
        member = posixpath.normpath(posixpath.join("/xl", targets.get(link, ""))).lstrip("/")
        if entry.get("name") == sheet and member in archive.namelist():
            return member
    return None


def _percent_styles(archive: zipfile.ZipFile) -> list[int]:
    if "xl/styles.xml" not in archive.namelist():
        return []
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    own = {each.get("numFmtId"): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/{*}numFmt")}
    formats = _BUILT_IN_PERCENT | own
    used = styles.iterfind("{*}cellXfs/{*}xf")
    return [at for at, style in enumerate(used) if shows_percent(formats.get(style.get("numFmtId"), ""))]


def _place(letters: bytes, number: bytes) -> Place:
    return int(number) - 1, _column(letters)


@lru_cache(1024)
def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters.upper()[::-1])) - 1
