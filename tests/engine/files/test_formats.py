"""A file that is no table is refused by what it is."""

import bz2
import gzip
import io
import json
import lzma
import random
import sqlite3
import tarfile
import zipfile
from pathlib import Path

import pytest

from engine.files import NotATableError, read_table
from tests.engine.files.layouts import seen

ROOT = Path(__file__).parents[3]
CSV = b"a,b\n1,2\n"
RECORDS = [{"a": 1, "b": 2}, {"a": 3, "b": 4}]
LETTER = """Dear Ann,

Thank you for your letter of last week, which reached us on Monday.
We have looked into the matter and will send the parts again.

With best wishes,
Bo
"""


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def tarred():
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w") as archive:
        archive.addfile(tarfile.TarInfo("a.csv"))
    return file.getvalue()


def database():
    connection = sqlite3.connect(":memory:")
    connection.execute("create table t (a)")
    raw = connection.serialize()
    connection.close()
    return raw


def older_office(stream):
    return b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600) + f"{stream}\0".encode("utf_16_le")


OTHER_FILES = [
    ("a picture", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(40)),
    ("a picture", b"\xff\xd8\xff\xe0\0\x10JFIF\0" + bytes(40)),
    ("a picture", b'<?xml version="1.0"?>\n<svg xmlns="http://www.w3.org/2000/svg"><g/></svg>'),
    ("a PDF", b"%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\nendobj\n"),
    ("a sound", b"RIFF\x24\0\0\0WAVEfmt " + bytes(40)),
    ("a Word", zipped(**{"[Content_Types].xml": "<Types/>", "word/document.xml": "<w/>"})),
    ("a Word", older_office("WordDocument")),
    ("a PowerPoint", zipped(**{"[Content_Types].xml": "<Types/>", "ppt/presentation.xml": "<p/>"})),
    ("a PowerPoint", older_office("PowerPoint Document")),
    ("a document", zipped(mimetype="application/vnd.oasis.opendocument.text", **{"content.xml": "<o/>"})),
    ("a document", b"{\\rtf1\\ansi Hello, there}"),
    ("Apple Numbers", zipped(**{"Index/Document.iwa": "x"})),
    (r"archive \(zip\)", zipped(**{"a.csv": CSV})),
    (r"archive \(gz\)", gzip.compress(CSV, mtime=0)),
    (r"archive \(bz2\)", bz2.compress(CSV)),
    (r"archive \(xz\)", lzma.compress(CSV)),
    (r"archive \(tar\)", tarred()),
    ("a database", database()),
    ("a database", b"\0\x01\0\0Standard ACE DB\0" + bytes(40)),
    ("SPSS", b"$FL2@(#) IBM SPSS STATISTICS" + bytes(40)),
    ("binary data", b"\x80\x04" + random.Random(0).randbytes(4000)),
    ("JSON", json.dumps(RECORDS).encode()),
    ("JSON", json.dumps({"rows": RECORDS * 999}, indent=1).encode("utf_16")),
    ("JSON", "\n".join(map(json.dumps, RECORDS)).encode()),
    ("JSON", json.dumps([["a", "b"], [1, 2]] * 999).encode()),
    ("XML", b'<?xml version="1.0"?>\n<rows><row a="1"/></rows>'),
    ("XML", b"<rows>\n" + b"<row><a>1</a></row>\n" * 999 + b"</rows>\n"),
    ("a web page", b"<!DOCTYPE html>\n<title>x</title><p>a, b"),
    ("a web page", b"\xef\xbb\xbf\n <table border=1><tr><td>a</td></tr></table>"),
    ("running text", LETTER.encode()),
    ("running text", b"# Minutes\n\nWe met on Monday to talk about the budget.\n\n- Ann will write to the bank\n"),
    ("running text", "各位\n\n来週の会議は、午前十時から本社で行います。\n資料は前日までにお送りします。\n".encode()),
    ("running text", (ROOT / "LICENSE").read_bytes()),
    ("source code", b"import os\n\ndef main(a, b):\n    print(a, b)\n    return 0\n"),
    ("source code", b"#include <stdio.h>\nint main() {\n\tint a = 1;\n\tputs(a);\n\treturn 0;\n}\n"),
]


@pytest.mark.parametrize(("what", "raw"), OTHER_FILES, ids=[what for what, _ in OTHER_FILES])
def test_a_file_is_refused_by_what_it_is(what, raw):
    with pytest.raises(NotATableError, match=what):
        read_table(raw)


@pytest.mark.parametrize(
    "text",
    [
        "BMI,age\n22,40\n",
        "MZ,DZ\n1,2\n",
        "ID3,C45\n1,2\n",
        "PAR1,PAR2\n1,2\n",
        "GIF89a,n\n1,2\n",
        "<TICKER>,<DATE>\nA,<none>\n",
        "<b>name</b>,n\nAda,1\n",
        "[id],[tags]\n1,[a]\n",
        '"{""a"": 1}",n\nx,2\n',
        "review\nIt broke on the very first day.\nI would buy it again any day.\nNot what the picture had shown.\n",
        "What did you like most about the course?\nThe teachers took time for us.\nThat it was over so soon.\n",
        "id, review\n1, It broke on the very first day\n2, I would buy it again any day\n",
        "formula,use\n" + "f(x) = 1,test\n" * 3,
        "n\n  1\n 20\n300\n",
        "지역\n서울(강남)\n부산(해운대)\n대구(중구)\n",
    ],
)
def test_tables_that_resemble_other_files(text):
    assert len(seen(text)) == text.count("\n")


def test_a_given_layout_reads_running_text():
    assert len(seen(LETTER, separator="\t", header_row=0)) == 6
