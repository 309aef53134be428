"""What the four questions of the Look-alikes page have in common."""

from likewise.analysis.look_alikes.question import DUPLICATES, MORE_LIKE, ODD_ONES, TWO_LISTS, look_alike_question
from likewise.ui.controls import BareButtons
from likewise.ui.story import Story

_TITLES = {
    DUPLICATES: "Duplicates",
    TWO_LISTS: "Match two lists",
    MORE_LIKE: "More like these",
    ODD_ONES: "Odd ones out",
}


class LookAlikes(Story):
    page = "look_alikes"

    def job_control(self) -> BareButtons:
        return BareButtons(look_alike_question(self.analysis), "Question", _TITLES)
