"""Which other rows are most like these examples?"""

from functools import partial

import pandas as pd

from engine.errors import InputError
from engine.words import counted, exact, listing, percent, quoted
from likewise.analysis import Analysis, Fact, Facts, step_arguments
from likewise.analysis.look_alikes.chosen_examples import BY_FILTER, BY_NAME
from likewise.analysis.look_alikes.more_like import MoreLikeResult
from likewise.ui import charts
from likewise.ui.blocks import Blocks, Chart, Controls, Fold, Interactive, Table, Text, Whole
from likewise.ui.controls import Select, Toggle
from likewise.ui.look_alikes.choosing_examples import choose_examples
from likewise.ui.look_alikes.comparing import ComparedControls
from likewise.ui.look_alikes.story import LookAlikes
from likewise.ui.python_tab import call
from likewise.ui.story import Program, Views
from likewise.ui.tables import SHOWN_ROWS, first_rows

_NAMED_IN_HEADLINE = 3
_LONGEST_IN_HEADLINE = 70
_TRAITS_TOLD = 3
_MOST_CHARTED = 12
_ROWS_HANDED_OVER = 8
_ROWS_REPORTED = 25
_AS_CHANCE = 0.35  # Of the list: held-out examples that land lower than this were not really found.


class _OfExamples(LookAlikes):
    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis)
        self.result = MoreLikeResult(analysis)
        explanation = "A column counts for more where the examples are more like each other than like other rows."
        emphasis = Toggle(self.result.emphasise, "Stress what the examples share", help=explanation)
        self.controls = ComparedControls(analysis, self.result.compared, emphasis)

    def draw_controls(self) -> None:
        self.controls.draw()

    def question(self) -> str:
        return "Which other rows are most like these examples?"

    def warnings(self) -> Blocks:
        # Above the answer, which would otherwise move the fields from under the hand as it changes.
        yield Interactive(partial(choose_examples, self.result.examples))


class AwaitExamples(_OfExamples):
    def facts(self) -> Facts:
        return self.controls.facts()

    def answer(self) -> str:
        return "Choose some examples, such as your best customers"

    def lead(self) -> Blocks:
        yield Text("You get the other rows ranked by their likeness to them, and what the examples have in common.")

    def sureness(self) -> str:
        return ""

    def picture(self) -> Blocks:
        yield from ()

    def workings(self) -> Views:
        return {}

    def reported(self) -> Views:
        return {}

    def program(self) -> Program:
        raise InputError("There are no examples yet; choose some.")


class MoreLikeThese(_OfExamples):
    def facts(self) -> Facts:
        return {"more_like.examples": Fact("Examples", self._examples_in_words())} | self.controls.facts()

    def answer(self) -> str:
        result = self.result
        names = [result.row_names.name(row) for row in result.ranked["case"].iloc[:_NAMED_IN_HEADLINE]]
        names = names if len(listing(names)) <= _LONGEST_IN_HEADLINE else names[:1]
        examples = "the example" if len(result.given) == 1 else f"the {len(result.given):,} examples"
        if len(names) == 1:
            return f"The row most like {examples} is {names[0]}"
        return f"The rows most like {examples} are {listing(names)}"

    def lead(self) -> Blocks:
        result = self.result
        common = result.found.in_common
        if len(result.given) > 1 and len(common):
            traits = [
                f"{column} {trait} ({percent(examples)} of them, {percent(others)} of the rest)"
                for column, trait, examples, others in common.iloc[:_TRAITS_TOLD].itertuples(index=False)
            ]
            yield Text(f"What the examples have in common: {'; '.join(traits)}.")
        elif len(result.given) > 1:
            yield Text("Nothing marks out most of the examples, so each brings the rows that are like itself.")
        if left_out := [name for name in result.examples.filtered_columns if name not in result.compared.names]:
            names = listing(map(quoted, dict.fromkeys(left_out)))
            yield Text(f"The ranking leaves out {names}, by which the examples were chosen.", "note")
        for note in result.given.notes:
            yield Text(note, "note")

    def sureness(self) -> str:
        result = self.result
        sentences = []
        if (place := result.held_out_place()) is not None:
            verdict = ": little better than chance, so these columns hardly mark them out" * (place > _AS_CHANCE)
            sentences.append(
                f"Ranked by the other examples alone, a typical example comes {percent(place)} of the way down the "
                f"list{verdict}."
            )
        if (used := result.found.examples_used) < len(result.given):
            sentences.append(f"The ranking goes by {used:,} of the examples.")
        return " ".join(sentences) or "Not checked: that takes four or more of the table's own rows as examples."

    def picture(self) -> Blocks:
        yield self._ranked(SHOWN_ROWS)
        if len(self.result.ranked) > SHOWN_ROWS:
            yield Text(f"The first {SHOWN_ROWS} are shown; the download has all {len(self.result.ranked):,}.", "note")

    def summary(self) -> Blocks:
        yield Text(f"The examples: {self._examples_in_words()}.", "note")
        yield self._ranked(_ROWS_HANDED_OVER)
        yield from self._common_chart()

    def reported_picture(self) -> Blocks:
        yield self._ranked(_ROWS_REPORTED)

    def workings(self) -> Views:
        return {"See what they share": self._shared, "See why a row is alike": self._why}

    def reported(self) -> Views:
        return self.workings()

    def program(self) -> Program:
        result = self.result
        chosen = result.examples
        names = ["Neighbors"]
        if chosen.source.value == BY_FILTER:
            names += sorted({type(each).__name__ for each in chosen.filters})
            masks = [f"{call(type(each).__name__, **step_arguments(each))}.mask(table)" for each in chosen.filters]
            lines = [f"examples = table.index[{' & '.join(masks)}]"]
        elif result.given.cases is None or chosen.file is None:
            lines = [f"examples = {result.given.rows!r}"]
        else:
            lines = [f"examples = read_table({chosen.file.name!r}).frame", "examples.index += 1"]
        plainly = "" if result.emphasise.value else ", emphasise=False"
        lines += [self.controls.model_line(), f"ranked = model.resembling(examples{plainly})"]
        if result.given.cases is not None and result.given.rows:
            lines.append(f"ranked = ranked.drop({result.given.rows!r})  # The rows that the file names.")
        return Program(names, [*lines, "print(model.in_common(examples))", "print(ranked.head(10))"])

    def _examples_in_words(self) -> str:
        result = self.result
        chosen = result.examples
        if chosen.source.value == BY_NAME:
            return listing(result.row_names.all_in_full(chosen.named.value).values(), most=8)
        rows = counted(len(result.given), "row")
        if chosen.source.value == BY_FILTER:
            return f"{rows} where {listing([each.condition() for each in chosen.filters])}"
        return f"{rows} from {chosen.file.name if chosen.file else 'a file'}"

    def _ranked(self, most: int) -> Table:
        result = self.result
        return Table("most alike", result.listed(slice(most)).texts(), whole=Whole(result.listed, len(result.ranked)))

    def _shared(self) -> Blocks:
        result = self.result
        yield from self._common_chart()
        common = result.found.in_common
        if len(common):
            titles = {"trait": "what they share", "examples": "of the examples", "others": "of the other rows"}
            formats = {"of the examples": "share", "of the other rows": "share"}
            yield Table("in common", common.rename(columns=titles), formats=formats, wraps=len(common) <= _MOST_CHARTED)
        else:
            yield Text("No column has something that most of the examples share and far fewer other rows do.")
        weights = result.found.weights.sort_values(ascending=False, kind="stable").iloc[:_MOST_CHARTED]
        yield Text("What each column counts for", "heading")
        yield Chart("What each column counts for", charts.bars(list(weights.index), {"weight": weights}, "weight"))
        yield Fold("List the examples", self._examples)

    def _examples(self) -> Blocks:
        yield first_rows("examples", self.result.example_rows())

    def _common_chart(self) -> Blocks:
        if len(common := self.result.found.in_common.iloc[:_MOST_CHARTED]):
            names = [f"{column} {trait}" for column, trait in zip(common["column"], common["trait"], strict=True)]
            shares = {"the examples": common["examples"], "the other rows": common["others"]}
            yield Chart("What the examples share", charts.bars(names, shares, "share of the rows", tickformat=".0%"))

    def _why(self) -> Blocks:
        result = self.result
        choice = result.row_choice()
        row = choice.value
        yield Controls([Select(choice, "Row", result.row_names.all_in_full(list(choice.options)))], 320)
        label = result.ranked["example"].loc[row]
        [example] = result.example_names([label]).values()
        compared = result.comparison(row)
        yield Text(
            f"{result.row_names.in_full(row)} is nearest to {example}, at a distance of {compared['share'].sum():.4f}: "
            "the sum of each column's difference times its weight."
        )
        shown = {
            "column": compared["column"],
            "this row": compared["row"].map(exact),
            "the example": compared["example"].map(exact),
            "difference": compared["difference"],
            "weight": compared["weight"],
            "adds": compared["share"],
        }
        formats = dict.fromkeys(["difference", "weight", "adds"], "fixed")
        yield Table(f"row {row} and its nearest example", pd.DataFrame(shown), formats=formats)
        if len(result.given) > 1:
            distance, similarity = result.ranked.loc[row, ["distance", "similarity"]]
            yield Text(
                f"It is ranked by the harmonic mean of its distances from up to ten examples, which the nearest leads: "
                f"{distance:.4f}. Its similarity is 1 / (1 + {distance:.4f}) = {similarity:.4f}.",
                "note",
            )
