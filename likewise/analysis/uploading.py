"""An uploaded file as an analysis, whether it is a table or a saved one."""

from dataclasses import replace

from engine.errors import InputError
from engine.files import Limits, read_table
from likewise.analysis.look_alikes.decisions import carry_decisions
from likewise.analysis.opening import analysis_of, renamed
from likewise.analysis.saving import is_saved_analysis, reopen
from likewise.analysis.segments import carry_group_names
from likewise.analysis.shaping import StepError, shaped
from likewise.analysis.state import Analysis
from likewise.analysis.tables import SecondTable, Upload, Version


def open_upload(upload: Upload, limits: Limits, previous: Analysis | None = None) -> Analysis:
    """The same table as `previous`, read again or corrected, keeps its steps, choices and new cases."""
    if is_saved_analysis(upload.name, upload.raw):
        return reopen(upload.raw, limits)
    analysis = analysis_of(
        upload.name, renamed(read_table(upload.raw, limits=limits, **upload.options), upload.columns)
    )
    analysis.upload = upload
    analysis.reading_options = upload.options
    if previous is not None and _is_same_table(analysis, previous):
        analysis.version = _with_kinds_of(previous, analysis.version)
        analysis.version = _with_steps_of(previous, analysis, limits)
        analysis.choices = dict(previous.choices)
        analysis.cases_file = previous.cases_file
        analysis.second_tables = previous.second_tables
        carry_group_names(previous, analysis)
        carry_decisions(previous, analysis)
    return analysis


def read_second_table(upload: Upload, limits: Limits) -> SecondTable:
    """Read and typed as an analysis's own table is."""
    if is_saved_analysis(upload.name, upload.raw):
        raise InputError("This is a saved analysis; choose a table, such as a CSV or Excel file.")
    version = open_upload(upload, limits).version
    return SecondTable(upload.name, version.sheet.compact(), version.notes)


def _is_same_table(analysis: Analysis, previous: Analysis) -> bool:
    is_read_again = bool(previous.upload and analysis.upload and previous.upload.raw is analysis.upload.raw)
    return is_read_again or previous.version.unshaped.names == analysis.version.names


def _with_kinds_of(previous: Analysis, version: Version) -> Version:
    """The choices that are kept name the earlier table's text, tags and places."""
    source = previous.version.unshaped
    if source.names != version.names or source.declared == version.declared:
        return version
    return replace(version, declared=source.declared, suggestions=source.suggestions)


def _with_steps_of(previous: Analysis, analysis: Analysis, limits: Limits) -> Version:
    """A file that the steps do not fit is still opened, and says why it has none."""
    version = analysis.version
    try:
        return shaped(version, [plan.for_another_file() for plan in previous.version.plans], limits)
    except StepError as error:
        return replace(
            version, notes=(f"The earlier steps were left off; Undo brings them back. {error}", *version.notes)
        )
