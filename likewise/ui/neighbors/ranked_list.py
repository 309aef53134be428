"""Whom to call first: cases in order of their chance of an outcome."""

from engine.words import brief, counted, percent, quoted
from likewise.analysis import Facts
from likewise.analysis.ranking import Ranking
from likewise.ui import charts
from likewise.ui.blocks import Blocks, Chart, Controls, Table, Text, Whole
from likewise.ui.controls import AmountBox, Counter, Select, facts_of
from likewise.ui.tables import SHOWN_ROWS

_CUTS = {"count": "A number of rows", "profit": "Cost and worth"}


def headline(ranking: Ranking, target: str) -> str:
    gains = ranking.ranked.gains
    cutoff = ranking.cutoff()
    if not cutoff.rows:
        return "At this cost and worth, no call pays for itself"
    outcome = f"whose {target} is {quoted(ranking.outcome.value)}"
    if gains.is_expected:
        holding = f"should hold about {cutoff.hits:,.0f} of an expected {gains.hits:,.0f} {outcome}"
    else:
        holding = f"hold {cutoff.hits:,.0f} of the {gains.hits:,.0f} {outcome}"
    return f"The likeliest {cutoff.rows:,} of {gains.rows:,} rows {holding}"


def detail(ranking: Ranking) -> str:
    gains = ranking.ranked.gains
    cutoff = ranking.cutoff()
    sentences = [f"The likeliest is {name}." for name in ranking.names(1)]
    if not cutoff.rows:
        return " ".join(sentences)
    sentences.append(f"The lowest chance above the cut-off is {percent(cutoff.lowest_chance)}.")
    sentences.append(f"Taken at random, {cutoff.rows:,} would hold {cutoff.at_random:,.0f}.")
    if left_out := gains.tied_beyond(cutoff.rows):
        sentences.append(f"The cut falls in a tie, and leaves out {counted(left_out, 'row')} with that same chance.")
    if cutoff.profit is not None:
        profit = "an expected profit" if gains.is_expected else "a profit, with hindsight,"
        sentences.append(f"That is the best cut, for {profit} of {brief(cutoff.profit)}.")
    return " ".join(sentences)


def controls(ranking: Ranking) -> Controls:
    choices = [Select(ranking.outcome, "Outcome of interest"), Select(ranking.cut_by, "Cut the list by", _CUTS)]
    if ranking.cut_by.value == "profit":
        limits = [AmountBox(ranking.cost, "Cost of a call"), AmountBox(ranking.worth, "Worth of a hit")]
        return Controls([*choices, *limits], 150)
    return Controls([*choices, Counter(ranking.count, "How many")], 150)


def facts(ranking: Ranking) -> Facts:
    return facts_of(controls(ranking).controls)


def gains_chart(ranking: Ranking) -> Chart:
    gains = ranking.ranked.gains
    curve = gains.curve()
    series = {"this list": curve["hits"], "at random": curve["at_random"]}
    y_axis = charts.axis(f"{'expected ' if gains.is_expected else ''}{ranking.outcome.value} found")
    return Chart("Gains", charts.lines(curve["rows"], series, charts.axis("rows taken"), y_axis, ranking.cutoff().rows))


def listed(ranking: Ranking, most: int = SHOWN_ROWS) -> Blocks:
    whole = Whole(ranking.whole, len(ranking.ranked.table) + ranking.unranked)
    yield Table("ranked list", ranking.listing(most), formats={ranking.chance_title: "share"}, whole=whole)
    yield Text(" ".join(_notes(ranking, most)), "note")


def first_few(ranking: Ranking, most: int) -> Table:
    return Table("the likeliest", ranking.summary(most), formats={ranking.chance_title: "share"})


def _notes(ranking: Ranking, most: int) -> list[str]:
    ranked = ranking.ranked
    if ranking.is_of_new_cases:
        notes = ["These are the file's new cases, so the hits are those that their chances lead one to expect."]
        why_unranked = "that cannot be answered"
    else:
        notes = [
            "Each stored row's chance comes from a part of the other rows, so it can differ a little from the one "
            "that it gets when picked."
        ]
        why_unranked = "with no earlier rows to go by"
    if ranking.unranked:
        notes.append(f"Last in the download, with no rank: {counted(ranking.unranked, 'row')} {why_unranked}.")
    if ranked.matched_among:
        notes.append(f"Their matches come from a sample of {ranked.matched_among:,} rows.")
    if len(ranked.table) > most:
        notes.append(f"The first {most} are shown; the app's download has them all, with your own columns.")
    return notes
