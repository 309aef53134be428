"""What a person can find out from a table, and how each question sets the analysis up."""

from enum import StrEnum

from engine.columns import Role, column_class, is_estimated
from engine.compute import sample_rows
from likewise.analysis.look_alikes.question import DUPLICATES, ODD_ONES, look_alike_question
from likewise.analysis.segment_settings import WITH_TARGET
from likewise.analysis.settings import Choice, Switch
from likewise.analysis.state import PREDICTS_GROUPS, TARGET, Analysis

_ROWS_READ = 5000
_MOST_CLASSES = 200
_FEWEST_TO_RANK = 20
_FEWEST_TO_GROUP = 4


class Question(StrEnum):
    ESTIMATE = "estimate"
    PREDICT = "predict"
    RANK = "rank"
    SIMILAR = "similar"
    GROUPS = "groups"
    RULES = "rules"
    DUPLICATES = "duplicates"
    ODD_ROWS = "odd rows"


PAGES = {
    Question.ESTIMATE: "similar_cases",
    Question.PREDICT: "classify",
    Question.RANK: "classify",
    Question.SIMILAR: "similar_cases",
    Question.GROUPS: "segments",
    Question.RULES: "tree",
    Question.DUPLICATES: "look_alikes",
    Question.ODD_ROWS: "look_alikes",
}
_ABOUT_A_COLUMN = {Question.ESTIMATE, Question.PREDICT, Question.RANK, Question.RULES}


def wants_estimate(analysis: Analysis) -> Switch:
    """Whether Similar cases leads with the estimate even under the textbook's settings."""
    return Switch(analysis.choices, ("view", "wants_estimate"), False)


def classify_job(analysis: Analysis) -> Choice[str]:
    return Choice(analysis.choices, ("view", "classify_job"), Question.PREDICT.value, ("predict", "rank"))


class Questions:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self.usable = [name for name, role in analysis.roles().items() if role in (Role.FEATURE, Role.TARGET)]
        key = (analysis.version.serial, tuple(self.usable))
        self._numbers, self._outcomes = analysis.results.quick("possible targets", key, self._possible_targets)

    @property
    def offered(self) -> list[Question]:
        """Those that the table allows."""
        rows = len(self._analysis.frame)
        fewest_rows = {
            Question.RANK: _FEWEST_TO_RANK,
            Question.GROUPS: _FEWEST_TO_GROUP,
            Question.ODD_ROWS: _FEWEST_TO_GROUP,
        }
        return [
            question
            for question in Question
            if rows >= fewest_rows.get(question, 2)
            and (self.columns(question) if question in _ABOUT_A_COLUMN else self.going_by(question))
        ]

    def going_by(self, question: Question) -> list[str]:
        """The columns that a question about the whole table compares. Names are what tell duplicates."""
        if question == Question.DUPLICATES:
            return [name for name, role in self._analysis.roles().items() if role != Role.IGNORED]
        return self.usable

    def columns(self, question: Question) -> list[str]:
        """Those that it could be about, with the column to predict first. None for a question about the whole table."""
        if question not in _ABOUT_A_COLUMN:
            return []
        numbers = self._numbers if question in (Question.ESTIMATE, Question.RULES) else []
        outcomes = self._outcomes if question != Question.ESTIMATE else []
        target = self._analysis.target
        suggestions = self._analysis.version.suggestions
        return sorted([*outcomes, *numbers], key=lambda name: (name != target, suggestions[name].role != Role.TARGET))

    def ask(self, question: Question, column: str | None = None) -> None:
        """Set up its page, as one step to undo. `column` is one of `columns`."""
        analysis = self._analysis
        with analysis.change("the question"):
            if column or question == Question.SIMILAR:
                analysis.choices[TARGET] = column or ""
                analysis.choices.pop(PREDICTS_GROUPS, None)
            match question:
                case Question.ESTIMATE:
                    wants_estimate(analysis).set(True)
                case Question.PREDICT | Question.RANK:
                    classify_job(analysis).set(question.value)
                case Question.GROUPS:
                    analysis.choices[WITH_TARGET] = True
                case Question.DUPLICATES:
                    look_alike_question(analysis).set(DUPLICATES)
                case Question.ODD_ROWS:
                    look_alike_question(analysis).set(ODD_ONES)

    def _possible_targets(self) -> tuple[list[str], list[str]]:
        """The numbers, last first, since a result tends to follow its causes; and the outcomes, simplest first."""
        version = self._analysis.version
        rows = version.frame.iloc[sample_rows(len(version.frame), _ROWS_READ)]
        numbers = []
        classes = {}
        for name in reversed(self.usable) if len(self.usable) > 1 else ():
            traits = column_class(version.kinds[name])
            if is_estimated(version.frame[name]):
                numbers.append(name)
            elif traits.has_levels or traits.is_amount:
                # A rare outcome may be missing from the sample.
                count = rows[name].nunique() if rows[name].nunique() > 1 else version.frame[name].nunique()
                if 1 < count <= min(_MOST_CLASSES, max(2, len(rows) - 1)):
                    classes[name] = count
        return numbers, sorted(classes, key=lambda name: classes[name] > 2)
