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
from likewise.analysis import Analysis
from tests.awkward import FILES
from tests.engine.files.test_files import ROWS, rewritten, workbook
from tests.engine.files.test_reading import LAYOUTS

PIECES = [
    *',;\t|"\n\r \0.-/%$()e#',
    "Total",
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
    texts = [*LAYOUTS.values(), *(text[:600] for text in FILES.values())]
    binaries = [
        *(workbook(kind, {"s": ROWS}) for kind in ("xlsx", "xls", "ods")),
        to_parquet(read_table(FILES["mixed"].encode()).frame[:5]),
    ]
    chance, deadline, tried, faults = random.Random(seed), time.monotonic() + seconds, 0, set()
    while time.monotonic() < deadline:
        raw = chance.choice(texts).encode(chance.choice(["utf-8", "utf-8", "utf-16", "cp949"]), "replace")
        raw = chance.choice(binaries) if chance.random() < 0.3 else raw
        if raw.startswith(b"PK") and chance.random() < 0.8:
            member = chance.choice([name for name in zipfile.ZipFile(BytesIO(raw)).namelist() if "xml" in name])
            raw = rewritten(raw, member, lambda content: damaged(content, chance))
        else:
            raw = damaged(raw, chance)
        tried, options = tried + 1, chance.choice(OPTIONS)
        try:
            Analysis.of("fuzzed", read_table(raw, **options))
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
