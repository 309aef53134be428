"""One person's work, with no page in it: the table, typed settings, results, undo and saving."""

from engine.compute import Array, Floats, Progress
from engine.prepare import FormulaError, Step, step_arguments
from likewise.analysis.browsing import RowWindow, column_summaries, excel_refusal
from likewise.analysis.checking import Checking
from likewise.analysis.comparison import ComparisonResult
from likewise.analysis.examples import EXAMPLES, OPENING_EXAMPLES, example_path, open_example
from likewise.analysis.history import History
from likewise.analysis.links import link_parameters
from likewise.analysis.moves import GONE, LEFT_OUT, NEW, Moves, group_moves
from likewise.analysis.neighbor_settings import NeighborSettings
from likewise.analysis.neighbors import NeighborResult
from likewise.analysis.new_case import NewCase
from likewise.analysis.newer_file import MissingColumnsError, use_newer_file
from likewise.analysis.problem import THE_GROUPS, Problem, TargetChoice, predict_groups
from likewise.analysis.results import Results, supervisor
from likewise.analysis.saving import SUFFIX, is_saved_analysis, reopen, save
from likewise.analysis.segment_settings import SegmentSettings
from likewise.analysis.segments import SegmentResult
from likewise.analysis.state import Analysis, Fact, Facts
from likewise.analysis.step_options import StepOptions, next_step_options
from likewise.analysis.tables import PASTED, SecondTable, Upload, Version
from likewise.analysis.tree import TreeResult
from likewise.analysis.tree_settings import TreeSettings
from likewise.analysis.uploading import open_upload, read_second_table
from likewise.analysis.workspace import UPLOADED, Workspace

__all__ = [
    "EXAMPLES",
    "GONE",
    "LEFT_OUT",
    "NEW",
    "OPENING_EXAMPLES",
    "PASTED",
    "SUFFIX",
    "THE_GROUPS",
    "UPLOADED",
    "Analysis",
    "Array",
    "Checking",
    "ComparisonResult",
    "Fact",
    "Facts",
    "Floats",
    "FormulaError",
    "History",
    "MissingColumnsError",
    "Moves",
    "NeighborResult",
    "NeighborSettings",
    "NewCase",
    "Problem",
    "Progress",
    "Results",
    "RowWindow",
    "SecondTable",
    "SegmentResult",
    "SegmentSettings",
    "Step",
    "StepOptions",
    "TargetChoice",
    "TreeResult",
    "TreeSettings",
    "Upload",
    "Version",
    "Workspace",
    "column_summaries",
    "example_path",
    "excel_refusal",
    "group_moves",
    "is_saved_analysis",
    "link_parameters",
    "next_step_options",
    "open_example",
    "open_upload",
    "predict_groups",
    "read_second_table",
    "reopen",
    "save",
    "step_arguments",
    "supervisor",
    "use_newer_file",
]
