"""Which of its questions the Look-alikes page answers."""

from likewise.analysis.settings import Choice
from likewise.analysis.state import Analysis

DUPLICATES = "duplicates"
TWO_LISTS = "two_lists"
QUESTIONS = (DUPLICATES, TWO_LISTS)


def look_alike_question(analysis: Analysis) -> Choice[str]:
    return Choice(analysis.choices, ("view", "look_alikes"), DUPLICATES, QUESTIONS)
