"""`likewise score`: its arguments, its progress bar, and what it says."""

import argparse
import shutil
import sys

from tqdm import tqdm

from engine.errors import AmbiguousError, InputError
from engine.files import DATE_ORDERS, DECIMAL_MARKS
from engine.words import counted
from likewise.analysis.scoring import METHODS, Tally
from likewise.saved import READING_OPTIONS, open_analysis

_BAR = "Scoring {percentage:3.0f}% |{bar}| {elapsed}"
_BAD_INPUT = 1
_INTERRUPTED = 130
_MOST_NOTES = 10


def score(arguments: list[str]) -> int:
    """Returns the exit status."""
    given = _parser().parse_args(arguments)
    try:
        _run(given)
    except AmbiguousError as error:
        flags = " or ".join(f"--{error.option.replace('_', '-')} {value}" for value in error.choices)
        _say(f"likewise score: {error.question} Say which with {flags}")
        return _BAD_INPUT
    except InputError as error:
        _say(f"likewise score: {error}")
        return _BAD_INPUT
    except KeyboardInterrupt:
        _say("likewise score: stopped; nothing was written.")
        return _INTERRUPTED
    return 0


def _run(given: argparse.Namespace) -> None:
    options = {name: value for name in READING_OPTIONS if (value := getattr(given, name)) is not None}
    analysis = open_analysis(given.analysis)
    method = given.method or analysis.method
    columns, lines = shutil.get_terminal_size()  # Some terminals report no size, and tqdm would then draw nothing.
    # With disable=None, it is drawn only on a terminal.
    with tqdm(total=1, leave=False, disable=None, bar_format=_BAR, ncols=columns - 1, nrows=lines) as bar:

        def progress(done: float) -> None:
            bar.update(done - bar.n)

        tally = analysis.score_file(given.new, given.output, method, progress, **options)
    _report(tally, method, given.output)


def _report(tally: Tally, method: str, output: str) -> None:
    for note in tally.notes[:_MOST_NOTES]:
        _say(note)
    if len(tally.notes) > _MOST_NOTES:
        _say(f"And {counted(len(tally.notes) - _MOST_NOTES, 'more note')} on the file's layout.")
    if tally.unread:
        _say(f"No answer for {counted(tally.unread, 'case')} with a cell that cannot be read; see the flags column.")
    _say(f"Wrote {counted(tally.rows, 'case')} to {output}, answered by {method}.")


def _say(sentence: str) -> None:
    print(sentence, file=sys.stderr)


def _page_address(name: str) -> str:
    return name.lower().replace("-", "_").replace(" ", "_")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "likewise score",
        description="Answer a file of new cases from a saved analysis, exactly as the page's download would.",
        epilog="example: likewise score flats.likewise new.csv -o out.csv",
    )
    parser.add_argument("analysis", help="a file from the app's Save analysis button")
    parser.add_argument("new", help="the new cases: CSV, Excel, ods or Parquet")
    parser.add_argument("-o", "--output", required=True, help="the .csv or .xlsx file to write")
    parser.add_argument(
        "--method", type=_page_address, choices=METHODS, help="the page that answers (default: the one saved from)"
    )
    reading = parser.add_argument_group("reading the new cases", "Each replaces a guess.")
    reading.add_argument("--encoding", help="such as utf-8 or cp1252")
    reading.add_argument("--separator", help="one character")
    reading.add_argument("--header-row", type=int, metavar="LINE", help="the line of the column names")
    reading.add_argument("--decimal", choices=DECIMAL_MARKS, metavar="MARK", help="the decimal mark: . or ,")
    reading.add_argument("--date-order", choices=DATE_ORDERS, help="whether the day or the month comes first")
    reading.add_argument("--sheet", help="a workbook's sheet, by name")
    reading.add_argument(
        "--drop-totals", action=argparse.BooleanOptionalAction, help="drop every row labelled like a total, or none"
    )
    return parser
