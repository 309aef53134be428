"""From bytes to text."""

import codecs
import io
from itertools import islice
from typing import IO

import chardetng_py

from engine.errors import InputError

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16 with no byte-order mark",
    "cp1252": "Western European (cp1252)",
    "cp1250": "Central European (cp1250)",
    "cp1257": "Baltic (cp1257)",
    "cp1254": "Turkish (cp1254)",
    "cp1253": "Greek (cp1253)",
    "cp1251": "Cyrillic (cp1251)",
    "cp1255": "Hebrew (cp1255)",
    "cp1256": "Arabic (cp1256)",
    "cp874": "Thai (cp874)",
    "cp1258": "Vietnamese (cp1258)",
    "cp949": "Korean (cp949)",
    "cp932": "Japanese (cp932)",
    "gb18030": "Simplified Chinese (gb18030)",
    "cp950": "Traditional Chinese (cp950)",
    "mac_roman": "Western European, older Mac (mac_roman)",
}
LONGEST_CHARACTER = 4  # Bytes, in UTF-8.
WIDE_MARKS = {codecs.BOM_UTF32_LE: "utf_32", codecs.BOM_UTF16_LE: "utf_16", codecs.BOM_UTF16_BE: "utf_16"}

# The detector answers with the web's names, which stand for Windows' larger character sets.
_CODECS = {"UTF-8": "utf_8", "EUC-KR": "cp949", "Shift_JIS": "cp932", "GBK": "gb18030", "Big5": "cp950"}
# Told of no country, the detector takes a lone £ for the Polish Ł.
_COUNTRY = b"uk"
_BLOCK = 1 << 14
_BLOCKS_SEEN = 4


def as_utf8(raw: bytes, encoding: str | None) -> tuple[bytes, str, list[str]]:
    """The text of a file in UTF-8, the name of its own encoding, and a note if that is a guess that could be wrong."""
    if not encoding and raw.isascii():  # Which spares two copies of most files.
        return raw, "utf_8", []
    codec = encoding or codec_of(io.BytesIO(raw))
    try:
        text = raw.decode(codec, "strict" if encoding else "replace").removeprefix("\ufeff")
    except (LookupError, ValueError) as error:
        raise InputError(f"The file cannot be read as {codec}; choose another encoding.") from error
    return text.encode(errors="replace"), codec, [] if encoding else notes_on_guess(codec, text)


def notes_on_guess(codec: str, text: str) -> list[str]:
    if codec.startswith("utf") and "\ufffd" not in text:
        return []
    return [f"Read as {ENCODINGS.get(codec, codec)}; if words look garbled, choose another encoding."]


def codec_of(file: IO[bytes]) -> str:
    """By its byte-order mark, or else a guess."""
    start = file.read(4)
    if marked := next((name for mark, name in WIDE_MARKS.items() if start.startswith(mark)), None):
        return marked
    file.seek(0)
    # The detector is slow, so it gets the first few runs of whole lines that have something to tell.
    blocks = iter(lambda: file.read(_BLOCK) + file.readline(), b"")
    sample = b"".join(islice((block for block in blocks if not block.isascii()), _BLOCKS_SEEN))
    name: str = chardetng_py.detect(sample, allow_utf8=True, tld=_COUNTRY)
    return _CODECS.get(name, name.lower().replace("windows-", "cp"))
