"""Which of its questions the Look-alikes page answers."""

from likewise.analysis.settings import Choice
from likewise.analysis.state import Analysis

DUPLICATES = "duplicates"
TWO_LISTS = "two_lists"
MORE_LIKE = "more_like"
ODD_ONES = "odd_ones"
QUESTIONS = (DUPLICATES, TWO_LISTS, MORE_LIKE, ODD_ONES)


def look_alike_question(analysis: Analysis) -> Choice[str]:
    return Choice(analysis.choices, ("view", "look_alikes"), DUPLICATES, QUESTIONS)
