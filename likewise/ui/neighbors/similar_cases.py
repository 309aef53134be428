"""The Similar cases page: which rows are most like this one, and what number do they suggest?"""

from functools import partial

from engine.words import grouped, listing
from likewise.analysis.questions import wants_estimate
from likewise.ui.blocks import Blocks, Fold, Text
from likewise.ui.case_form import name_of_case
from likewise.ui.neighbors import estimate, in_common, matches, why
from likewise.ui.neighbors.story import FromNeighbours


class SimilarCases(FromNeighbours):
    page = "similar_cases"

    def question(self) -> str:
        case = name_of_case(self.result.case) or "the new case"
        if self._leads_with_estimate():
            return f"What is the {self.result.target.name} of {case}, going by the rows most like it?"
        return f"Which rows are most like {case}?"

    def answer(self) -> str:
        return self._verdict(of_whom=True) if self._leads_with_estimate() else self._best_match(to_whom=True)

    def lead(self) -> Blocks:
        result = self.result
        sentences = [f"{self._best_match()}."] if self._leads_with_estimate() else []
        sentences.append(matches.closeness_in_figures(result))
        if tied := result.best_rows[1:]:
            sentences.append(f"Just as similar: row{'s' if len(tied) > 1 else ''} {listing(tied)}.")
        if self.problem.target and not self._leads_with_estimate():
            sentences.append(f"{self._verdict()}.")
        yield Text(" ".join([*sentences, self._own_answer()]))
        yield from self._cautions()

    def picture(self) -> Blocks:
        yield from matches.similarity_table(self.result)
        yield from in_common.picture(self.result)

    def _why(self) -> Blocks:
        result = self.result
        if self._leads_with_estimate():
            yield from estimate.estimate(result)
            yield Fold("Why these rows are the closest", partial(why.why, result))
            return
        yield from why.why(result)
        if self.problem.target:
            yield Fold(estimate.title(result), partial(estimate.estimate, result))

    def _leads_with_estimate(self) -> bool:
        """The best match's own figure, in a headline, would be taken for the estimate, and can be far from it."""
        return self.problem.estimates and (self.result.is_learned or wants_estimate(self.analysis).value)

    def _best_match(self, to_whom: bool = False) -> str:
        result = self.result
        target = self.problem.target
        case = name_of_case(result.case) if to_whom else ""
        closest = f"Closest to {case} is" if case else "Closest is"
        stored = f", with {target} {grouped(result.rows[target].iloc[0])}" if target else ""
        similarity = result.explanation.matches["similarity"].iloc[0]
        name = self.problem.row_names.in_full(result.best_rows[0])
        if away := in_common.best_match_away(result):
            name += f", {away} away"
        return f"{closest} {name}{stored}: similarity {similarity:.4f}, {matches.how_close(result)}"
