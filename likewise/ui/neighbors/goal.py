"""What would it take to get a wanted answer?"""

from functools import partial

from engine.words import brief, grouped, listing, quoted
from likewise.analysis import NeighborResult
from likewise.analysis.goals import GoalSeek
from likewise.analysis.scenarios import Scenarios
from likewise.ui.blocks import Blocks, Controls, Interactive, Table, Text
from likewise.ui.case_fields import field_for
from likewise.ui.controls import Multiple, Select, button
from likewise.ui.tables import around

_SIDES = {"at_least": "At least", "at_most": "At most"}


def what_it_takes(result: NeighborResult) -> Blocks:
    seek = GoalSeek(result)
    target = result.target.name
    yield Text("What would it take?", "heading")
    if result.problem.estimates:
        yield Controls([Select(seek.side, "Goal", _SIDES), field_for(result.case, seek.number, target, target, "")])
    else:
        yield Controls([Select(seek.outcome, f"Wanted {target}")])
    yield Interactive(Multiple(seek.columns, "Changing only").draw)
    if not seek.columns.value:
        yield Text("Choose the columns that could be changed. Only fields that are filled in are on offer.", "note")
        return
    route = seek.route
    goal = _goal_in_words(seek, result)
    if not route.is_reached:
        yield Text(f"No realistic change to {listing(seek.columns.value, 'or')} gives {goal}.")
        if route.changes:
            yield Text(f"The nearest is {brief(route.answer)}, if you change {_changes_in_words(seek, result)}.")
    elif not route.changes:
        yield Text(f"The case has {goal} as it is.")
    else:
        yield from _route(seek, result, goal)


def _route(seek: GoalSeek, result: NeighborResult, goal: str) -> Blocks:
    route = seek.route
    then = f" The estimate is then {brief(route.answer)}." if result.problem.estimates else ""
    yield Text(f"For {goal}, change {_changes_in_words(seek, result)}.{then}")
    if route.less_would_do_on_paper:
        yield Text("A smaller change would do on paper, but the table has no row like that which got there.", "note")
    if tied := listing(map(quoted, seek.tied_changes)):
        yield Text(
            f"A step ties {tied} to other columns, which this leaves as they are. Try it in the form.", "warning"
        )
    yield Text(f"Of the {route.asked} rows most like it after that change, {route.reached} got there, such as:")
    witnesses = seek.witnesses().frame
    names = result.problem.row_names.all_in_full(list(witnesses.index))
    yield Table("rows that got there", around({"row": list(names.values())}, witnesses), wraps=True)
    yield Text(
        "This is what such rows have in common in your table. It does not show that one thing causes another.", "note"
    )
    name = grouped(seek.number.value) if result.problem.estimates else seek.outcome.value
    keep = partial(Scenarios(result.analysis).keep, seek.as_scenario(f"To get {name}"))
    yield Interactive(partial(button, "Keep this change as a scenario", keep, icon=":material/keep:"))


def _goal_in_words(seek: GoalSeek, result: NeighborResult) -> str:
    if not result.problem.estimates:
        return f"{result.target.name} {quoted(seek.outcome.value)}"
    return f"{result.target.name} of {_SIDES[seek.side.value].lower()} {grouped(seek.number.value)}"


def _changes_in_words(seek: GoalSeek, result: NeighborResult) -> str:
    now = result.case.values
    steps = [f"{name} from {grouped(now[name])} to {grouped(value)}" for name, value in seek.changes.items()]
    return listing(steps, most=len(steps))
