"""`likewise score` on a long file against 10,000 stored rows: its time, and its memory beside a shorter file's.

python -m benchmarks.scoring [--rows 1000000] [--method classify tree segments] [--whole]
"""

import argparse
import filecmp
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.tables import mixed
from engine.files import Limits, Sheet, to_csv, write_csv
from likewise.analysis import Upload, open_upload, reopen, save
from likewise.analysis.scoring import METHODS, Scoring

STORED_ROWS = 10_000


def save_analysis(path: Path) -> None:
    """As the app saves it: with the settings that it learned."""
    analysis = open_upload(Upload("stored.csv", to_csv(mixed(STORED_ROWS))), Limits())
    analysis.set_target("outcome")
    path.write_bytes(save(analysis))


def write_cases(path: Path, rows: int) -> None:
    with path.open("wb") as file:
        write_csv(Sheet(mixed(rows, seed=1).drop(columns="outcome")), file)


def measure(*arguments: object) -> tuple[float, float, float]:
    """Seconds from start to exit, seconds of CPU, and the peak of memory in MB."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "likewise", "score", *map(str, arguments)]
    process = psutil.Popen(command, stderr=subprocess.PIPE)
    cpu = peak = 0.0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, process.memory_info().rss / 2**20)
            cpu = sum(process.cpu_times()[:2])
        time.sleep(0.02)
    if process.returncode:
        sys.exit(process.stderr.read().decode())
    return time.perf_counter() - start, cpu, peak


def equals_whole(saved: Path, new: Path, out: Path, method: str) -> bool:
    whole = out.with_name("whole.csv")
    whole.write_bytes(to_csv(Scoring(reopen(saved.read_bytes(), Limits()), method, {}).of_file(new)))
    return filecmp.cmp(out, whole, shallow=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--method", nargs="+", choices=METHODS, default=["classify", "tree", "segments"])
    parser.add_argument("--whole", action="store_true", help="also check each output against reading the file whole")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        saved, new, out = (Path(folder, name) for name in ("stored.likewise", "new.csv", "out.csv"))
        save_analysis(saved)
        print("| Method | New cases | Seconds | CPU seconds | Peak MB |\n|---|---|---|---|---|")
        for rows in (given.rows // 5, given.rows):
            write_cases(new, rows)
            for method in given.method:
                seconds, cpu, peak = measure(saved, new, "-o", out, "--method", method)
                print(f"| {method} | {rows:,} | {seconds:.1f} | {cpu:.1f} | {peak:.0f} |", flush=True)
                if given.whole and not equals_whole(saved, new, out, method):
                    sys.exit(f"{method}: the output differs from that of reading the file whole")


if __name__ == "__main__":
    main()
