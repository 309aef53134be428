"""A few lines of Python that give a page's result outside the app."""

from collections.abc import Callable
from typing import Any

from engine.files import to_parquet
from likewise.analysis import PASTED, Analysis, Checking, NeighborResult, Problem, example_path
from likewise.ui.blocks import Blocks, Code, Downloads, Text
from likewise.ui.steps.telling import step_program
from likewise.ui.story import Story


def python_lines(story: Story) -> Blocks:
    analysis = story.analysis
    names, lines, problem, files = story.program()
    shaping = step_program(problem.version if problem else analysis.version)
    version = shaping.start
    reading = _reading(analysis) if version.is_as_read else []
    yield Text("These lines give the same result outside the app. Run them in a folder with the files that they read.")
    source = [
        f"from likewise import {', '.join([*names, *shaping.names, 'read_table'])}",
        "",
        *(reading or ["table = read_table('table.parquet').frame"]),
        *shaping.lines,
        "table.index += 1  # The app numbers rows from 1.",
        *lines,
    ]
    yield Code("\n".join(source), "python")
    own: dict[str, Callable[[], bytes]] = {}
    if not reading:
        own["table.parquet"] = lambda: to_parquet(version.frame)
    elif analysis.example:
        bundled = example_path(analysis.example)
        own[bundled.name] = bundled.read_bytes
    if offered := {**own, **shaping.files, **files}:
        yield Downloads({name: (name, make) for name, make in offered.items()})


def call(function: str, *arguments: str, **keywords: Any) -> str:
    return f"{function}({', '.join([*arguments, *(f'{name}={value!r}' for name, value in keywords.items())])})"


def fit_arguments(problem: Problem, checking: Checking) -> str:
    """The features, the target, and what says how rows are held out."""
    arguments = [f"table[{problem.features!r}]"]
    if problem.target:
        arguments.append(f"table[{problem.target!r}]")
    arguments += [f"{keyword}=table[{name!r}]" for keyword, name in checking.columns.items()]
    return ", ".join(arguments)


def learned_model(result: NeighborResult) -> str:
    moved = result.settings.keywords
    tuned = call("Neighbors.tuned", fit_arguments(result.problem, result.checking), **result.problem.declared.keywords)
    return f"{tuned}.{call('with_settings', **moved)}" if moved else tuned


def _reading(analysis: Analysis) -> list[str]:
    """From the person's own file, where there is one."""
    if analysis.upload and analysis.upload.name != PASTED:
        path = analysis.upload.name
        options = dict(analysis.upload.options)
    elif analysis.example:
        path = example_path(analysis.example).name
        options = {}
    else:
        return []
    if analysis.recast:
        options["kinds"] = {name: kind.value for name, kind in analysis.recast.items()}
    lines = [f"table = {call('read_table', repr(path), **options)}.frame"]
    for name, order in analysis.version.unshaped.orders.items():
        lines.append(f"table[{name!r}] = table[{name!r}].cat.reorder_categories({order!r}, ordered=True)")
    return lines
