"""Telling what a file is from its content, so that one that is no table is refused by name."""

import io
import re
import zipfile
import zlib
from collections import Counter
from contextlib import suppress
from enum import Enum, auto

import filetype

from engine.errors import InputError
from engine.files.encoding import WIDE_MARKS
from engine.files.parquet import PARQUET_SIGNATURE

ZIP_SIGNATURE = b"PK\x03\x04"
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)
_OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"

_HEAD = 8192
_CONTROL = r"[\x01-\x08\x0e-\x19]"
_MOST_CONTROLS = 10
_EXPORT = "export its table as CSV, xlsx or Parquet"
_CHOOSE = "choose a CSV, Excel, ods or Parquet file"
_COPY = "if it shows a table, copy that into a spreadsheet"
_RESAVE = "open it in a spreadsheet program and save it as xlsx or CSV"

# What a file is, and what to do about it.
_Refusal = tuple[str, str]
_PICTURE = ("a picture", _CHOOSE)
_WORD = ("a Word document", _COPY)
_SLIDES = ("a PowerPoint presentation", _COPY)
_DATABASE = ("a database", _EXPORT)
# By a part of the media type. The first that fits counts.
_BY_MEDIA_TYPE = {
    "image/": _PICTURE,
    "audio/": ("a sound recording", _CHOOSE),
    "video/": ("a video", _CHOOSE),
    "font": ("a font", _CHOOSE),
    "pdf": ("a PDF", _COPY),
    "rtf|postscript|epub|opendocument.text": ("a document", _COPY),
    "opendocument.presentation": ("a presentation", _COPY),
    "sqlite": _DATABASE,
    "executable|msdownload|wasm": ("a program", _CHOOSE),
    "zip|tar|compress|xz|zstd|lz|archive": ("a compressed archive ({})", "unpack it and choose the table inside"),
}
# Files of data that the library of signatures does not know.
_BY_SIGNATURE = {
    rb".{4}Standard (?:Jet|ACE) DB|.{8}DUCK": _DATABASE,
    rb"\$FL[23]|<stata_dta>|\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}": ("from SPSS, Stata or SAS", _EXPORT),
    rb"ARROW1\x00": ("an Arrow or Feather file", _EXPORT),
}
# By a member of a zip, or a stream of an older Office file. None is a workbook.
_BY_PART = {
    "xl/workbook.": None,
    "word/": _WORD,
    "ppt/": _SLIDES,
    "Index/Document.iwa": ("from Apple Numbers, Pages or Keynote", _EXPORT),
}
_BY_STREAM = {"Workbook": None, "WordDocument": _WORD, "PowerPoint Document": _SLIDES}

_JSON = re.compile(r'(?:\[\s*)*\{\s*(?:"[^\n]*?"\s*:|\})|\[\s*[-\d"\[\]][^\0]*\]\s*$')
_MARKUP = re.compile(r"<[?!]\w|<!--|<[A-Za-z][^\0]*(?:</|/>)[^<]*>\s*$|<html|MIME-Version:", re.IGNORECASE)
_CELL_BREAK = re.compile(r"[^\s,;][,;]+[^\s,;]|\S *\t+ *\S|\S *\| *\S")
_QUOTED_CELL = re.compile(r'(?m)(?:^|(?<=[,;\t]))"[^"]*(?:""[^"]*)*(?:"(?=[,;\t\r]|$)|\Z)')
_SENTENCE = re.compile(r"(?:[^\s,;]+ +){4}[^\s,;]|[^\x00-\u0dff]{12}|[。！？]")
_INDENTED = re.compile(r"^\s+[^\W\d]")
_STATEMENT = re.compile(r"^\s*(?:#|//|/\*|--|import |from )|[a-z_]\(| (?:=|<-) |[{};]$")


class NotATableError(InputError):
    """A file of some other sort, which no reading option would make a table of."""


class Format(Enum):
    TEXT = auto()
    WORKBOOK = auto()
    PARQUET = auto()


def format_of(raw: bytes) -> Format:
    """Raises for a file whose signature says that it is something else."""
    head = raw[:_HEAD]
    if head.startswith(ZIP_SIGNATURE):
        _refuse(_other_zip(raw))
        return Format.WORKBOOK
    if head.startswith(_OLD_OFFICE_SIGNATURE):
        _refuse(next((what for name, what in _BY_STREAM.items() if f"{name}\0".encode("utf_16_le") in raw), None))
        return Format.WORKBOOK
    if head.startswith(PARQUET_SIGNATURE) and b"\0" in head:
        return Format.PARQUET
    # Short signatures such as BM and ID3 can open a header too, so they count only in a binary file.
    is_binary = (b"\0" in head or re.search(_CONTROL.encode(), head)) and not head.startswith(tuple(WIDE_MARKS))
    if is_binary or head.startswith((b"%PDF-", b"%!PS", b"{\\rtf")):
        _refuse(next((what for start, what in _BY_SIGNATURE.items() if re.match(start, head, re.DOTALL)), None))
        _refuse(_by_media_type(head))
        if len(re.findall(_CONTROL.encode(), head)) > max(_MOST_CONTROLS, len(head) // 50):
            _refuse(("binary data", _CHOOSE))
    return Format.TEXT


def refuse_other_text(text: str, layout_is_given: bool) -> None:
    """Raises for JSON and markup; and, unless the user has said how to read it, for prose and source code."""
    head = text[:_HEAD].lstrip()
    ends = head + text[max(_HEAD, len(text) - 100) :]
    if 4 * head.rstrip("\0").count("\0") > len(head):
        raise InputError("The file is not text in a known encoding; choose one, such as UTF-16, or save it as UTF-8.")
    if _JSON.match(ends):
        _refuse(("JSON", "convert its records to CSV"))
    if _MARKUP.match(ends):
        if (
            re.search(r"(?i)<(?:!doctype html|html|body|table)\b", head)
            and "schemas-microsoft-com:office:spread" not in head
        ):
            _refuse(("a web page (HTML)", f"if it shows a table, {_RESAVE}"))
        _refuse(_PICTURE if "<svg" in head else ("XML", _RESAVE))
    if not layout_is_given:
        _refuse(_writing(_QUOTED_CELL.sub("cell", head).rstrip().replace("\r\r", "\r").splitlines()))


def _refuse(refusal: _Refusal | None) -> None:
    if refusal:
        what, advice = refusal
        raise NotATableError(f"The file is {what}, not a table that can be read; {advice}.")


def _by_media_type(head: bytes) -> _Refusal | None:
    if found := filetype.guess(head):
        for part, (what, advice) in _BY_MEDIA_TYPE.items():
            if re.search(part, found.mime):
                return what.format(found.extension), advice
    return None


def _other_zip(raw: bytes) -> _Refusal | None:
    # One that does not open is most likely a workbook, whose reader will say that it is damaged.
    with suppress(*ZIP_ERRORS), zipfile.ZipFile(io.BytesIO(raw)) as archive:
        members = archive.namelist()
        for part, what in _BY_PART.items():
            if any(member.replace("\\", "/").lower().startswith(part.lower()) for member in members):
                return what
        if "content.xml" in members and not re.search(rb"opendocument\.(?:text|presentation)", raw[:100]):
            return None
        return _by_media_type(raw[:_HEAD]) or _by_media_type(ZIP_SIGNATURE)
    return None


def _writing(lines: list[str]) -> _Refusal | None:
    """Lines that no separator cuts into cells, and that are not one column under its name either."""
    written = [line.rstrip() for line in lines if line.strip()]

    def share(pattern: re.Pattern[str]) -> float:
        return sum(bool(pattern.search(line)) for line in written) / len(written)

    if not written or _have_one_width(written):
        return None
    cut = share(_CELL_BREAK)
    wordy = sum(len(line) for line in written if _SENTENCE.search(line)) > sum(map(len, written)) / 2
    statements = share(_STATEMENT)
    like_code = statements + (share(_INDENTED) if statements > 0.1 or not wordy else 0)
    if len(written) > 2 and like_code > max(0.5, 2 * cut):
        return "source code or settings", _CHOOSE
    in_paragraphs = 7 * len(written) <= 6 * len(lines)
    is_named = written[0].endswith(("?", "？")) or not _SENTENCE.search(written[0])
    if cut < 0.2 and wordy and (in_paragraphs or not is_named):
        return "running text", "to use its lines as rows, put a short column name above them and remove the empty ones"
    return None


def _have_one_width(lines: list[str]) -> bool:
    for separator in ",;":
        cuts, rows = Counter(line.rstrip(separator).count(separator) for line in lines).most_common(1)[0]
        if cuts and rows >= max(2, 0.8 * len(lines)):
            return True
    return False
