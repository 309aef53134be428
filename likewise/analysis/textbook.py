"""The Textbook switch, which sets every page to the plain method; and an analysis that can be worked by hand."""

from dataclasses import dataclass, replace

from engine.columns import Declared, Role, column_class
from engine.errors import InputError
from likewise.analysis.comparison import COMPARES_LEARNED
from likewise.analysis.history import History
from likewise.analysis.learning import MODE, TEXTBOOK
from likewise.analysis.settings import Choices, Records, Switch
from likewise.analysis.state import Analysis

MOST_EXERCISE_ROWS = 50
_ON = ("textbook", "on")
_SET_ASIDE = ("textbook", "set_aside")
_START = ("segments", "start")
# Without these, the working could not be done on paper.
_BY_HAND: Choices = {
    MODE: TEXTBOOK,
    COMPARES_LEARNED: False,
    ("neighbors", "adjust"): "none",
    ("segments", "shares"): False,
    ("segments", "log"): [],
    ("segments", "metric"): "euclidean",
    ("tree", "prune"): False,
    ("tree", "balance"): False,
}
_PLAIN: Choices = _BY_HAND | {("segments", "scale"): "none", _START: "first"}


@dataclass(frozen=True, eq=False)
class TextbookSwitch(Switch):
    """What it replaces is set aside, and comes back when it is turned off. Either is a step that can be undone."""

    analysis: Analysis

    @classmethod
    def of(cls, analysis: Analysis) -> "TextbookSwitch":
        return cls(analysis.choices, _ON, False, analysis)

    def set(self, value: bool) -> None:
        if value != self.value:
            with self.analysis.change("the switch to Textbook" if value else "the switch from Textbook"):
                (self._turn_on if value else self._turn_off)()

    def _turn_on(self) -> None:
        choices = self.choices
        own = [{"setting": ".".join(path), "value": choices[path]} for path in _PLAIN if path in choices]
        choices.update(_PLAIN | _plain_start(choices) | {_ON: True, _SET_ASIDE: own})

    def _turn_off(self) -> None:
        choices = self.choices
        own = {str(each.get("setting")): each.get("value") for each in Records(choices, _SET_ASIDE, []).value}
        for path in (*_PLAIN, _ON, _SET_ASIDE):
            choices.pop(path, None)
        choices.update({path: own[name] for path in _PLAIN if (name := ".".join(path)) in own})


def suits_an_exercise(analysis: Analysis) -> bool:
    return len(analysis.frame) <= MOST_EXERCISE_ROWS


def by_hand(analysis: Analysis) -> Analysis:
    """A copy under the Textbook settings, without whatever cannot be worked on paper."""
    if not suits_an_exercise(analysis):
        raise InputError(
            f"An exercise takes at most {MOST_EXERCISE_ROWS} rows, and this table has {len(analysis.frame):,}; "
            "keep fewer on the Data page."
        )
    plain = analysis.copy(History())
    TextbookSwitch.of(plain).set(True)
    plain.choices.update(_BY_HAND | _plain_start(plain.choices))
    for section in ("forced", "size"):
        plain.forget_section(("tree", section))
    for name in plain.with_role(Role.FEATURE):
        if column_class(plain.version.kinds[name]).is_compound:
            plain.set_role(name, Role.IGNORED)
    # A place's latitude and longitude count as the two numbers that they are.
    plain.version = replace(plain.version, declared=Declared(plain.version.declared.kinds))
    return plain


def _plain_start(choices: Choices) -> Choices:
    """Every start but the Best is one that a textbook might use."""
    start = choices.get(_START, "best")
    return {_START: "first" if start == "best" else start}
