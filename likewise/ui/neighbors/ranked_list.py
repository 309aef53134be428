"""Whom to call first: cases in order of their chance of an outcome."""

from engine.validation import Cutoff
from engine.words import brief, counted, percent, quoted
from likewise.analysis import NeighborResult
from likewise.analysis.ranking import Ranking
from likewise.ui import charts
from likewise.ui.blocks import Blocks, Chart, Controls, Table, Text, Whole
from likewise.ui.controls import AmountBox, Counter, Select
from likewise.ui.tables import SHOWN_ROWS

_CUTS = {"count": "A number of rows", "profit": "Cost and worth"}


def ranked_list(result: NeighborResult, most: int = SHOWN_ROWS) -> Blocks:
    ranking = Ranking(result)
    ranked = ranking.ranked
    cutoff = ranking.cutoff()
    yield Text(_summary(ranking, cutoff, result.target.name))
    if ranking.cut_by.value == "profit":
        limits = [AmountBox(ranking.cost, "Cost of a call"), AmountBox(ranking.worth, "Worth of a hit")]
        yield Controls([*_choices(ranking), *limits], 150)
    else:
        yield Controls([*_choices(ranking), Counter(ranking.count, "How many")], 150)
    curve = ranked.gains.curve()
    series = {"this list": curve["hits"], "at random": curve["at_random"]}
    hits = f"{'expected ' if ranked.gains.is_expected else ''}{ranking.outcome.value} found"
    yield Chart("Gains", charts.lines(curve["rows"], series, charts.axis("rows taken"), charts.axis(hits), cutoff.rows))
    whole = Whole(ranking.whole, len(ranked.table) + ranking.unranked)
    yield Table("ranked list", ranking.listing(most), formats={ranking.chance_title: "share"}, whole=whole)
    yield Text(" ".join(_notes(ranking, most)), "note")


def _choices(ranking: Ranking) -> list[Select]:
    return [Select(ranking.outcome, "Outcome of interest"), Select(ranking.cut_by, "Cut the list by", _CUTS)]


def _summary(ranking: Ranking, cutoff: Cutoff, target: str) -> str:
    gains = ranking.ranked.gains
    if not cutoff.rows:
        return "At this cost and worth, no call pays for itself."
    outcome = f"whose {target} is {quoted(ranking.outcome.value)}"
    if gains.is_expected:
        holding = f"should hold about {cutoff.hits:,.0f} of an expected {gains.hits:,.0f} {outcome}"
    else:
        holding = f"hold {cutoff.hits:,.0f} of the {gains.hits:,.0f} {outcome}"
    sentences = [
        f"The first {cutoff.rows:,} of the {gains.rows:,} {holding}; "
        f"{cutoff.rows:,} at random would hold {cutoff.at_random:,.0f}.",
        f"The lowest chance among them is {percent(cutoff.lowest_chance)}.",
    ]
    if left_out := gains.tied_beyond(cutoff.rows):
        sentences.append(f"The cut falls in a tie, and leaves out {counted(left_out, 'row')} with that same chance.")
    if cutoff.profit is not None:
        profit = "an expected profit" if gains.is_expected else "a profit, with hindsight,"
        sentences.append(f"That is the best cut, for {profit} of {brief(cutoff.profit)}.")
    return " ".join(sentences)


def _notes(ranking: Ranking, most: int) -> list[str]:
    ranked = ranking.ranked
    if ranking.is_of_new_cases:
        notes = ["These are the file's new cases, so the hits are those that their chances lead one to expect."]
        why_unranked = "that cannot be answered"
    else:
        notes = [
            "Each stored row's chance comes from a part of the other rows, so it can differ a little from the one "
            "that it gets when picked. To rank new cases, upload a file of them above."
        ]
        why_unranked = "with no earlier rows to go by"
    if ranking.unranked:
        notes.append(f"Last in the download, with no rank: {counted(ranking.unranked, 'row')} {why_unranked}.")
    if ranked.matched_among:
        notes.append(f"Their matches come from a sample of {ranked.matched_among:,} rows.")
    if len(ranked.table) > most:
        notes.append(f"The first {most} are shown; the app's download has them all, with your own columns.")
    return notes
