"""Damage sample files at random, and report anything that the reader raises other than `InputError`.

python -m benchmarks.fuzz_reader [seconds] [seed]
"""

import random
import sys
import time
import traceback
import warnings
import zipfile
from io import BytesIO

from engine.files import to_parquet
from likewise import InputError, read_table
from likewise.analysis.opening import analysis_of
from tests.awkward import FILES
from tests.engine.files.test_files import ROWS, rewritten, workbook
from tests.engine.files.test_formats import OTHER_FILES
from tests.engine.files.test_reading import LAYOUTS
from tests.engine.files.test_workbook import COVERS, DOUBLED, KINDS, STAFF, formatted

PIECES = [
    *',;\t|"\n\r \0.-/%$()e#',
    "Total",
    '\\"',
    "：",
    "2024",
    "合計",
    "１",
    "1,2",
    "1.200",
    "9" * 20,
    "1e999",
    "01/02/03",
    "0000-00-00",
    "2024-01-01T25:00",
]
STRUCTURES = [
    "Area,People,,,\n,Local,,Visitor,\n,Men,Women,Men,Women\nВсего,60,66,6,9\nA,10,12,1,2\nB,20,23,2,3\nC,30,31,3,4\n",
    "town,2020,2021\nA,150,162\nB,1820,1875\nC,340,355\nRazem,2310,2392\nŚrednia,770,797.3\n\n数据来源：统计局\n",
    'title\tyear\n"Red hill\t2002\nMeadow\t2003\nRemix 12"\t2004\n',
    'item,price\n"screen 40\\" wide",300\n"two\nlines",12\n',
]
FORMATTED = [["Region", "Rate", None], [None, "a", "b"], ["N", (0.15, "0%"), (1.5, "[h]:mm")], [None, (1, "0%"), 2]]
MERGES = [(0, 1, 0, 0), (0, 0, 1, 2), (2, 3, 0, 0)]
OPTIONS = [{}] * 6 + [{"header_row": 0}, {"header_row": 2}, {"decimal": ","}, {"separator": ";"}, {"drop_totals": True}]


def damaged(raw: bytes, chance: random.Random) -> bytes:
    data = bytearray(raw)
    for _ in range(chance.choice([1, 2, 5, 20])):
        at, span = chance.randrange(len(data) + 1), chance.choice([0, 0, 1, 1, 4, 40])
        other = chance.randrange(len(data) + 1)
        pieces = [
            b"",
            chance.choice(PIECES).encode(),
            chance.choice(PIECES).encode(),
            chance.randbytes(span),
            data[other : other + 30],
        ]
        data[at : at + span] = chance.choice(pieces)
    return bytes(data)


def main(seconds: float = 600, seed: float = 0) -> int:
    warnings.simplefilter("error")
    texts = [*LAYOUTS.values(), *STRUCTURES * 4, *(text[:600] for text in FILES.values())]
    binaries = [
        *(workbook(kind, {"s": ROWS}) for kind in KINDS),
        *(formatted(kind, FORMATTED, MERGES) for kind in KINDS),
        *(formatted(kind, DOUBLED) for kind in ("xlsx", "ods")),
        workbook("xlsx", {"cover": COVERS[0], "data": STAFF[:6]}),
        to_parquet(read_table(FILES["mixed"].encode()).frame[:5]),
    ]
    chance, deadline, tried, faults = random.Random(seed), time.monotonic() + seconds, 0, set()
    while time.monotonic() < deadline:
        raw = chance.choice(texts).encode(chance.choice(["utf-8", "utf-8", "utf-16", "cp949", "cp1251"]), "replace")
        raw = chance.choice(binaries) if chance.random() < 0.3 else raw
        raw = chance.choice(OTHER_FILES)[1] if chance.random() < 0.05 else raw
        if raw.startswith(b"PK") and chance.random() < 0.8:
            members = zipfile.ZipFile(BytesIO(raw)).namelist()
            member = chance.choice([name for name in members if "xml" in name] or members)
            raw = rewritten(raw, member, lambda content: damaged(content, chance))
        else:
            raw = damaged(raw, chance)
        tried, options = tried + 1, chance.choice(OPTIONS)
        try:
            analysis_of("fuzzed", read_table(raw, **options))
        except InputError:
            continue
        except Exception as error:
            place = tuple((frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__))
            if place not in faults:
                faults.add(place)
                print(f"{raw[:300]!r} {options}\n{traceback.format_exc()}", flush=True)
    print(f"{tried:,} files, {len(faults)} faults")
    return len(faults)


if __name__ == "__main__":
    sys.exit(main(*map(float, sys.argv[1:])))
