"""How the matches give the answer: a vote, an average, or the grid of adjustments."""

from typing import Any

import pandas as pd

from engine.words import brief, counted, exact, percent, quoted
from likewise.analysis import NeighborResult
from likewise.analysis.grid import OTHER_COLUMNS, Grid
from likewise.drawing import colour
from likewise.ui import charts
from likewise.ui.blocks import Blocks, Chart, Code, Table, Text, Whole
from likewise.ui.tables import around

_MOST_BARS = 12
_MOST_HANDED_OVER = 5
_MOST_TERMS = 20
_MOST_ADJUSTMENTS = 8
_RATE = "Each adjustment is what that column's difference from the new case is worth, going by the whole table."
_WORTH = (
    f"{_RATE} It is not a fixed rate: a difference can be worth more at one level than at another, or beside the "
    "match's other values."
)
_WEIGHTINGS = {"equal": "", "similarity": ", weighted by similarity", "inverse": ", weighted by 1 / distance"}


def answer_text(result: NeighborResult) -> str:
    return (brief if result.problem.estimates else exact)(result.explanation.answer)


def title(result: NeighborResult) -> str:
    answer = "estimate" if result.problem.estimates else "chance" if result.gives_chances else "vote"
    return f"How the {answer} is worked out"


def picture(result: NeighborResult) -> Chart:
    """The answer at a glance: each class's share, the matches around an estimate, or else their similarities."""
    if result.problem.target and not result.problem.estimates:
        return _class_bars(result, "chance" if result.gives_chances else "share of the vote")
    matches = result.explanation.matches.iloc[:_MOST_HANDED_OVER]
    names = list(result.problem.row_names.all_in_full(list(matches.index)).values())
    if not result.problem.target:
        return Chart("Similarity", charts.bars(names, {"similarity": matches["similarity"]}, "similarity"))
    series = {"as stored": matches["answer"]}
    if "adjusted" in matches:
        series["adjusted to the case"] = matches["adjusted"]
    figure = charts.dots(names, series, result.target.name, result.explanation.answer, result.estimate_range())
    return Chart("The matches around the estimate", figure)


def estimate(result: NeighborResult) -> Blocks:
    if result.problem.estimates:
        yield from _average(result)
    elif result.gives_chances:
        yield from _chance(result)
    else:
        yield from _vote(result)


def _average(result: NeighborResult) -> Blocks:
    found = result.explanation
    settings = result.settings
    vote = settings.vote.value
    average = settings.average.value
    is_adjusted = "adjusted" in found.matches
    averaged = f"adjusted {result.target.name}" if is_adjusted else result.target.name
    rows = counted(found.voters, "nearest row")
    yield Text(f"The estimate is the {average} {averaged} of the {rows}{_WEIGHTINGS[vote]}.")
    if vote == "equal" and average == "mean" and found.voters <= _MOST_TERMS:
        offers = found.matches.loc[found.matches["voter"], "adjusted" if is_adjusted else "answer"]
        yield Code(f"({' + '.join(map(brief, offers))}) / {found.voters} = {answer_text(result)}")
    elif is_adjusted and average == "mean":
        yield from _totals(result)
    yield _grid_table(result, "estimate")
    if is_adjusted:
        yield Text(
            f"{_WORTH if settings.adjust.value == 'learned' else _RATE} "
            f"Unadjusted, the matches would say {brief(found.unadjusted)}.",
            "note",
        )
    else:
        yield Text("To correct each match for how it differs from the new case, see More settings.", "note")


def _chance(result: NeighborResult) -> Blocks:
    found = result.explanation
    outcome = quoted(found.outcome)
    yield Text(
        f"The chance of {outcome}, {percent(found.chance, 1)}, is the mean adjusted chance of the "
        f"{counted(found.voters, 'nearest row')}{_WEIGHTINGS[result.settings.vote.value]}."
    )
    yield from _totals(result)
    yield _grid_table(result, "chance")
    yield Text(
        f"A match starts at 1 if it was {outcome}, and otherwise at 0. Rows just like it do not all turn out that way, "
        f"so “for luck” moves it towards the share of them that are {outcome}. {_WORTH}",
        "note",
    )
    yield _class_bars(result, "chance")


def _totals(result: NeighborResult) -> Blocks:
    if (grid := Grid(result.explanation)).is_complete:
        own, added, adjusted = grid.totals(scale=1 if result.problem.estimates else 100)
        unit = "" if result.problem.estimates else "%"
        sign = "+" if added >= 0 else "−"
        yield Code(f"the matches {own:,f}{unit} {sign} adjustments {abs(added):,f}{unit} = {adjusted:,f}{unit}")


def _vote(result: NeighborResult) -> Blocks:
    tally = result.explanation.tally
    assert tally is not None
    yield _class_bars(result, "share of the vote")
    if result.settings.vote.value == "equal":
        tally = tally.drop(columns="weight")
    named = tally.rename(columns={"distance_sum": "sum of distances"})
    yield Table("vote", named, [0], {"share": "share", "weight": "brief", "sum of distances": "fixed"})


def _class_bars(result: NeighborResult, measure: str) -> Chart:
    tally = result.explanation.tally
    assert tally is not None
    shown = tally.iloc[:_MOST_BARS]
    colours = [colour(code) for code in result.target.classes.get_indexer(pd.Index(shown["class"])).tolist()]
    figure = charts.bars(list(shown["class"]), {measure: shown["share"]}, measure, colours=colours, tickformat=".0%")
    return Chart(f"Each class's {measure}", figure)


def _grid_table(result: NeighborResult, name: str) -> Table:
    frame = _grid_frame(result, Grid(result.explanation, _MOST_ADJUSTMENTS))
    formats = dict.fromkeys(frame.columns[2:], "brief" if result.problem.estimates else "fixed")
    formats[frame.columns[1]] = "fixed"
    if "weight" in result.explanation.matches:
        formats[frame.columns[2]] = "share"
    mean_row = [len(frame) - 1] if frame.iloc[-1, 0] == "mean" else []
    whole = Whole(lambda: _grid_frame(result, Grid(result.explanation)), len(frame))
    return Table(name, frame, mean_row, formats, whole)


def _grid_frame(result: NeighborResult, grid: Grid) -> pd.DataFrame:
    """The row, its similarity and, if adjusted, its say; then its value, its adjustments and their sum."""
    matches = grid.matches
    name = result.target.name
    if result.problem.estimates:
        own = pd.DataFrame({name: matches["answer"]})
    else:
        own = pd.DataFrame(
            {f"was {exact(result.explanation.outcome)}": matches["value"], "± for luck": matches["luck"]}
        )
    after: dict[str, Any] = {
        "± for the rest" if column == OTHER_COLUMNS else f"± for {column}": steps
        for column, steps in grid.adjustments.items()
    }
    if "adjusted" in matches:
        after["adjusted"] = matches["adjusted"]
    figures = around({}, own, after)
    before: dict[str, list[Any]] = {"row": list(map(str, matches.index)), "similarity": list(matches["similarity"])}
    if "weight" in matches:
        before["say"] = list(matches["weight"])
        if grid.is_complete and (not result.problem.estimates or result.settings.average.value == "mean"):
            figures = grid.with_mean(figures)
            before = {column: [*cells, "mean" if column == "row" else None] for column, cells in before.items()}
    return around(before, figures)
