"""Which story the Look-alikes page tells."""

from likewise.analysis import Analysis
from likewise.analysis.look_alikes.chosen_examples import ChosenExamples
from likewise.analysis.look_alikes.question import DUPLICATES, MORE_LIKE, ODD_ONES, TWO_LISTS, look_alike_question
from likewise.analysis.look_alikes.two_lists import second_list
from likewise.ui.look_alikes.duplicates import FindDuplicates
from likewise.ui.look_alikes.more_like import AwaitExamples, MoreLikeThese
from likewise.ui.look_alikes.odd_ones import OddOnesOut
from likewise.ui.look_alikes.two_lists import AwaitSecondList, MatchTwoLists
from likewise.ui.story import Story


def look_alike_story(analysis: Analysis) -> type[Story]:
    question = look_alike_question(analysis).value
    if question == TWO_LISTS and second_list(analysis) is None:
        return AwaitSecondList
    if question == MORE_LIKE and not ChosenExamples(analysis).are_chosen:
        return AwaitExamples
    stories: dict[str, type[Story]] = {
        DUPLICATES: FindDuplicates,
        TWO_LISTS: MatchTwoLists,
        MORE_LIKE: MoreLikeThese,
        ODD_ONES: OddOnesOut,
    }
    return stories[question]
