"""`open_analysis`: a saved analysis, to answer new cases from a program or the command line."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from engine.columns import Conventions, match_columns
from engine.compute import Progress, quiet
from engine.errors import InputError
from engine.files import Sheet, bytes_of, to_xlsx
from engine.words import listing, quoted
from likewise.analysis import Analysis, History, is_saved_analysis, reopen
from likewise.analysis.scoring import OWN_LIMITS, Scoring, Tally, method_last_seen

READING_OPTIONS = ("encoding", "separator", "header_row", "decimal", "date_order", "sheet", "drop_totals")
_CSV_SUFFIXES = ("", ".csv", ".txt")

PathLike = str | os.PathLike[str]


def open_analysis(path: PathLike) -> "SavedAnalysis":
    """A file that the app's "Save analysis" wrote."""
    if not isinstance(path, str | os.PathLike):
        raise InputError("open_analysis takes the path of a saved analysis.")
    raw = bytes_of(path, OWN_LIMITS)
    if not is_saved_analysis(os.fspath(path), raw):
        raise InputError(f"{quoted(path)} is not a saved analysis; give a file from the app's Save analysis button.")
    return SavedAnalysis(reopen(raw, OWN_LIMITS), Path(path).resolve())


class SavedAnalysis:
    def __init__(self, analysis: Analysis, path: Path) -> None:
        self._analysis = analysis
        self._path = path

    @property
    def method(self) -> str:
        """The page that it was saved from, or the last one before that which answers new cases."""
        return method_last_seen(self._analysis)

    def score(self, new: Any, method: str | None = None, **options: Any) -> pd.DataFrame:
        """The new cases as they were given, with the answers beside them. `new` is a table or a file."""
        scoring = self._scoring(method, options)
        if isinstance(new, str | os.PathLike | bytes) or hasattr(new, "read"):
            return scoring.of_file(new).frame.reset_index(drop=True)
        given = _as_frame(new)
        scored = scoring.of_sheet(_as_sheet(given, options)).frame
        if scored.shape[0] != len(given) or list(scored)[: given.shape[1]] != list(map(str, given)):
            return scored.reset_index(drop=True)  # The analysis's steps made other rows of them.
        own = given.iloc[scored.index.to_numpy() - 1]  # A ranked list has them in its own order.
        return pd.concat([own, scored.iloc[:, given.shape[1] :].set_axis(own.index)], axis="columns")

    def score_file(
        self, new: PathLike, output: PathLike, method: str | None = None, progress: Progress = quiet, **options: Any
    ) -> Tally:
        """Writes what the page's download would hold: all of it, or nothing."""
        scoring = self._scoring(method, options)
        source = Path(new)
        suffix = Path(output).suffix.lower()
        destination = Path(output).resolve()
        _check_destination(destination, inputs=[source, self._path])
        if suffix not in (*_CSV_SUFFIXES, ".xlsx"):
            raise InputError(f"{quoted(output)} would not be a {suffix} file; end its name in .csv or .xlsx.")
        with _replacing(destination) as file:
            if suffix == ".xlsx":
                file.write(to_xlsx(scoring.of_file(source)))
            else:
                scoring.write_csv(source, file, progress)
        progress(1)
        return scoring.tally

    def __repr__(self) -> str:
        return f"<analysis of {self._analysis.name!r}: {len(self._analysis.frame):,} rows, method={self.method!r}>"

    def _scoring(self, method: str | None, options: Mapping[str, Any]) -> Scoring:
        for name in options:
            if name not in READING_OPTIONS:
                choices = listing(READING_OPTIONS, "or", len(READING_OPTIONS))
                raise InputError(f"There is no reading option {quoted(name)}; choose {choices}.")
        self._analysis.history = History()  # Or it would keep every table that was scored, to undo.
        return Scoring(self._analysis, self.method if method is None else method, options)


def _as_frame(new: Any) -> pd.DataFrame:
    is_one_case = isinstance(new, pd.Series) or (isinstance(new, Mapping) and not any(map(np.ndim, new.values())))
    try:
        frame = new if isinstance(new, pd.DataFrame) else pd.DataFrame([new] if is_one_case else new)
    except (ValueError, TypeError) as error:
        raise InputError("The new cases must be a DataFrame, a dict or a file.") from error
    if frame.empty:
        raise InputError("There are no new cases; give at least one row.")
    return frame


def _as_sheet(given: pd.DataFrame, options: Mapping[str, Any]) -> Sheet:
    """Its text is read as a file's would be, and its numbers and dates are taken as they are."""
    named = given.infer_objects().rename(columns=str)
    frame = match_columns(named, list(named))
    conventions = Conventions(options.get("decimal"), options.get("date_order"))
    return Sheet(frame, frame.select_dtypes("str"), conventions).numbered()


def _check_destination(destination: Path, inputs: list[Path]) -> None:
    if not destination.exists():
        return
    if any(each.exists() and destination.samefile(each) for each in inputs):
        raise InputError(f"{quoted(destination.name)} is an input, and would be overwritten; name another output.")
    if not destination.is_file():
        raise InputError(f"{quoted(destination)} is not a file; name one for the output.")


@contextmanager
def _replacing(destination: Path) -> Iterator[IO[bytes]]:
    """A file that takes the destination's place in one step, and only if the block ends well."""
    try:
        with tempfile.TemporaryDirectory(prefix=".likewise-", dir=destination.parent) as folder:
            draft = Path(folder, destination.name)
            with draft.open("wb") as file:
                yield file
            if destination.exists():
                shutil.copymode(destination, draft)
            draft.replace(destination)
    except OSError as error:
        raise InputError(f"{quoted(destination)} cannot be written ({error.strerror}); name another output.") from error
