"""The extent and the marks of a sheet in an xlsx file."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from functools import lru_cache
from xml.etree import ElementTree

from engine.files.sheet_marks import Marks, Place, shows_percent, whole_rows

_REFERENCE = rb"""\br=["']([A-Za-z]{1,8})(\d{1,9})["']"""
_FILLED_CELL = re.compile(rb"""c\s[^<>]*?\br=["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)>""")
_MERGE = re.compile(rb"""mergeCell ref=["']([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})(\d{1,7})["']""")
_HAS_FORMULA = re.compile(rb"[<:]f[\s>]")
_FORMULA_CELL = re.compile(
    rb"c\s([^<>]*)>\s*<(?:\w+:)?f\b[^<>]*(?:/>|>[^<>]*</[\w:]+>)\s*(?:<(?:\w+:)?(v|is)\b[^<>]*>([^<>]*))?"
)
_BUILT_IN_PERCENT = {"9": "0%", "10": "0.00%"}


def xlsx_extents(archive: zipfile.ZipFile, member: str) -> Iterator[tuple[int, int]]:
    """The rows and columns that the sheet has reached, as it is read."""
    rows = columns = 0
    for piece in whole_rows(archive, member):
        if found := _FILLED_CELL.findall(piece):
            letters, numbers = map(set, zip(*found, strict=True))
            columns = max(columns, *(_column(each[:8]) + 1 for each in letters))
            rows = max(rows, *map(int, numbers))
            yield rows, columns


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
        for attributes, holder, result in _FORMULA_CELL.findall(piece) if _HAS_FORMULA.search(piece) else []:
            is_text = holder == b"is" or (holder and b'"str"' in attributes)
            all_zero = all_zero and result == b"0"
            if (all_zero or not (result or is_text)) and (found := re.search(_REFERENCE, attributes)):
                (zeros if all_zero else marks.uncalculated).append(_place(found[1], found[2]))
    marks.uncalculated += zeros if all_zero else []
    return marks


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
