"""The defaults in use. A saved file spells them out, so that a later change of default changes no saved answer."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from engine.errors import InputError
from likewise.analysis.checking import GROUP_BY, TIME, Checking
from likewise.analysis.comparison import COMPARES_LEARNED, compares_learned
from likewise.analysis.learning import MODE, TEXTBOOK, Learning
from likewise.analysis.neighbor_settings import NeighborSettings
from likewise.analysis.problem import problem_of
from likewise.analysis.segment_settings import SegmentSettings
from likewise.analysis.settings import Choices, Setting
from likewise.analysis.state import Analysis
from likewise.analysis.tree_settings import TreeSettings

# What a file meant that was saved before these settings existed. How rows are held out decides how a tree is pruned.
_BEFORE_THEY_EXISTED: Choices = {GROUP_BY: "", TIME: "", MODE: TEXTBOOK, COMPARES_LEARNED: False}


def defaults_in_use(analysis: Analysis) -> Choices:
    return {setting.path: setting.value for setting in _all_settings(analysis) if not setting.is_chosen}


def restore_defaults(analysis: Analysis, saved: Choices) -> None:
    """A saved value that is still the default is left to follow the table; any other becomes a choice."""
    waiting = {path: value for path, value in _BEFORE_THEY_EXISTED.items() if path not in analysis.choices} | saved
    # Restoring one setting can change the defaults of those after it, so they are looked at afresh.
    while differing := _first_that_differs(analysis, waiting):
        analysis.choices.update(differing)
    analysis.choices.update(waiting)


def _first_that_differs(analysis: Analysis, waiting: Choices) -> Choices:
    """It takes from `waiting` each setting that it has looked at. Those given column by column go together."""
    differing: Choices = {}
    for setting in _all_settings(analysis):
        if differing and setting.path[:2] != next(iter(differing))[:2]:
            break
        if setting.path in waiting and (value := waiting.pop(setting.path)) != setting.value:
            differing[setting.path] = value
    return differing


def _all_settings(analysis: Analysis) -> Iterator[Setting[Any]]:
    """Each comes after those that its default depends on."""
    with suppress(InputError):
        yield from SegmentSettings(analysis).all_settings
    with suppress(InputError):
        problem = problem_of(analysis)
        yield from problem.case.all_settings
        checking = Checking(problem)
        yield from checking.all_settings
        learning = Learning(problem, checking)
        yield from (learning.mode, compares_learned(learning, analysis))
        # Learned settings are not among these: what was learned is saved whole.
        for page in ("similar_cases", "classify"):
            yield from NeighborSettings(problem, page).all_settings
        yield from TreeSettings(problem).all_settings
