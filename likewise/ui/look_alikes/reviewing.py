"""One pair side by side, with its differences marked, its evidence added up, and the buttons that decide it."""

from functools import partial
from typing import Any

import streamlit as st

from engine.words import percent
from likewise.analysis.look_alikes.decisions import Pair
from likewise.analysis.look_alikes.pairs import PairResult
from likewise.analysis.look_alikes.review import ANY, DECIDED, DOUBTFUL, MATCHES, UNMATCHED, Review
from likewise.ui.blocks import Blocks, Interactive, Marked, Text
from likewise.ui.controls import BareButtons, Counter, button

_QUEUES = {MATCHES: "Found", DOUBTFUL: "Worth a look", UNMATCHED: "Near misses", DECIDED: "Decided"}
_WHEN_EMPTY = {
    MATCHES: "No pair reaches the cut-off.",
    DOUBTFUL: "No pair is waiting for a look.",
    UNMATCHED: "No row is left with a near miss.",
    DECIDED: "You have decided no pair yet.",
    ANY: "Choose two different rows.",
}
_MOST_LINES = 30


def one_pair_at_a_time(result: PairResult[Any], review: Review, sides: tuple[str, str]) -> Blocks:
    yield Interactive(partial(_picker, review, sides))
    if (pair := review.pair) is None:
        yield Text(_WHEN_EMPTY[review.queue.value], "note")
        return
    yield Interactive(partial(_buttons, result, review, pair))
    yield from side_by_side(result, pair, sides)


def side_by_side(result: PairResult[Any], pair: Pair, sides: tuple[str, str]) -> Blocks:
    lines = result.side_by_side(pair)
    rows: list[list[Any]] = [
        [line.title, line.left, line.right, line.agreement, "" if line.evidence is None else _bits(line.evidence)]
        for line in lines[:_MOST_LINES]
    ]
    if rest := lines[_MOST_LINES:]:
        rows.append([f"{len(rest):,} more", "", "", "", _bits(sum(line.evidence or 0 for line in rest))])
    score = sum(line.evidence or 0 for line in lines)
    titles = ["column", f"{sides[0]} {pair[0]}", f"{sides[1]} {pair[1]}", "agreement", "evidence"]
    yield Marked("The pair side by side", titles, rows, total=["score", "", "", "", _bits(score)])
    yield Text(f"{_against_the_cutoff(result, score)} {_verdict(result, pair, score)}")


def _against_the_cutoff(result: PairResult[Any], score: float) -> str:
    """With enough digits to show which side of the line the pair is on."""
    needed = result.found.score_needed
    digits = 1 if abs(score - needed) >= 0.1 else 3
    cutoff = result.cutoff.value
    chance = percent(result.found.similarity(score), len(f"{100 * cutoff:.6g}".partition(".")[2]))
    return f"A score of {score:.{digits}f}, where {needed:.{digits}f} is needed, is a chance of {chance}."


def _verdict(result: PairResult[Any], pair: Pair, score: float) -> str:
    is_match = result.is_match(pair)
    said = result.decided.get(result.decisions.in_order(pair))
    if said is not None:
        overruled = ", but your other decisions keep them apart" * (said != is_match)
        return f"You said that they are {'the same' if said else 'different'}{overruled}."
    if is_match == (score >= result.found.score_needed):
        return f"They count as {'the same' if is_match else 'different'}."
    if is_match:
        return "They count as the same, through other rows that match both."
    return "They count as different, because one of them goes better with another row."


def _picker(review: Review, sides: tuple[str, str]) -> None:
    names = {name: f"{_QUEUES[name]} ({len(pairs):,})" for name, pairs in review.queues.items()}
    BareButtons(review.queue, "Pairs to show", names | {ANY: "Any two rows"}).draw()
    if review.queue.value == ANY:
        with st.container(horizontal=True):
            Counter(review.left_row, sides[0].capitalize()).draw()
            Counter(review.right_row, "And " + sides[1]).draw()


def _buttons(result: PairResult[Any], review: Review, pair: Pair) -> None:
    said = result.decided.get(result.decisions.in_order(pair))
    place = review.place
    with st.container(horizontal=True, vertical_alignment="center"):
        button("Same", partial(review.decide, pair, True), icon=":material/link:", disabled=said is True)
        button("Different", partial(review.decide, pair, False), icon=":material/link_off:", disabled=said is False)
        if said is not None:
            button("Take back", partial(review.decide, pair, None), type="tertiary")
        if review.length:
            st.space("stretch")
            button("Previous", partial(place.set, place.value - 1), type="tertiary", disabled=place.value == 1)
            st.text(f"{place.value:,} of {review.length:,}")
            button("Next", partial(place.set, place.value + 1), type="tertiary", disabled=place.value == place.most)


def _bits(evidence: float) -> str:
    return f"{evidence:+.1f}".replace("-", "−") if round(evidence, 1) else "0"
