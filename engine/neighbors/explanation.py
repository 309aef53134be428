"""The working behind one new case's answer."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from engine.compute import Floats, Ints
from engine.errors import InputError
from engine.neighbors.grid import Grid, lay_grid
from engine.neighbors.poll import Answers, Poll
from engine.neighbors.retrieval import NONE_PASS_FILTERS, Retrieval
from engine.neighbors.search import Matches, differences, similarity
from engine.neighbors.vote import SMALLER_DISTANCE, UNBROKEN_TIE, take_votes, vote_weights
from engine.ranking import top
from engine.words import brief, counted, exact, listing, percent

_MOST_LISTED = 500


@dataclass(frozen=True, eq=False)
class Explanation:
    """The first four frames have a row for each match listed, under its index label."""

    matches: pd.DataFrame  # rank, distance, similarity, voter; with a target, answer; then the columns of `Grid`
    differences: pd.DataFrame  # Each column's difference before its weight; blank where it is left out.
    contributions: pd.DataFrame  # Each column's part of the distance; a row adds up to the distance.
    adjustments: pd.DataFrame  # What each column adds to the match's answer; no columns when off.
    scales: "pd.Series[float]"
    voters: int
    radius: float  # The distance of the farthest voter.
    answers: Answers
    answer: Any
    tally: pd.DataFrame | None  # class, votes, weight, share, distance_sum; the winner first
    tie_break: str
    outcome: Any  # The class whose chance the adjustments follow; None for a number.
    chance: float  # Of that class; NaN for a number.
    unadjusted: float  # The voters' own average, or their share with the outcome.
    adjusted_share: float  # Of the answer's way from the table's average, the part that the adjustments go.
    rests_on_adjustments: bool


def explain(retrieval: Retrieval, case: Floats, listed: int, outcome: Any = None) -> Explanation:
    """`case` is one row. At least `listed` matches are shown, even where fewer of them vote."""
    settings = retrieval.settings
    matches = retrieval.voters(case, max(settings.k, listed))
    if not len(matches.rows):
        raise InputError(NONE_PASS_FILTERS)
    voters = int(matches.ends(np.array([settings.k]))[0, 0])
    shown = min(max(voters, listed), max(_MOST_LISTED, settings.k), len(matches.rows))
    rows, distances = matches.rows[:shown], matches.distances[:shown]
    names = pd.Index(retrieval.table.names, dtype=object)
    index = retrieval.table.index[rows]
    measures = {"rank": matches.ranks()[:shown], "distance": distances, "similarity": similarity(distances)}
    frame = pd.DataFrame(measures | {"voter": np.arange(shown) < voters}, index)
    poll = retrieval.poll(case, matches)
    answers = poll.answers()
    answer = tally = None
    tie_break = ""
    grid = Grid()
    if retrieval.has_target or outcome is not None:
        target = retrieval.target
        answer = target.decode(answers.values[:, 0])[0]
        grid = lay_grid(retrieval, case, poll, answers, shown, outcome)
        frame = frame.assign(answer=target.decode(target.values[rows]), **grid.columns)
        if poll.appraisal and target.classifies:
            tally, tie_break = _chance_tally(retrieval, poll, voters, int(answers.values[0, 0]))
        elif target.classifies:
            tally, tie_break = _tally(retrieval, matches, voters)
    return Explanation(
        matches=frame,
        differences=pd.DataFrame(_plain_differences(retrieval, case, rows), index, names),
        contributions=pd.DataFrame(_contributions(retrieval, case, rows, distances), index, names),
        adjustments=pd.DataFrame(index=index) if grid.steps is None else pd.DataFrame(grid.steps, index, names),
        scales=pd.Series(retrieval.distance.scales, names),
        voters=voters,
        radius=float(matches.distances[voters - 1]),
        answers=answers,
        answer=answer,
        tally=tally,
        tie_break=tie_break,
        outcome=grid.outcome,
        chance=grid.chance,
        unadjusted=grid.unadjusted,
        adjusted_share=grid.adjusted_share,
        rests_on_adjustments=grid.rests_on_adjustments,
    )


def _plain_differences(retrieval: Retrieval, case: Floats, rows: Ints) -> Floats:
    """[match, column], before any weight or square; NaN where the column is left out."""
    values = retrieval.table.values
    query = retrieval.distance.unweighted_query(case)._replace(squared=False)
    plain = differences(values, query, rows[None, :])[0, : len(values)].T
    skipped = np.isnan(values[:, rows].T) & (retrieval.settings.missing == "skip")
    return np.where(np.isnan(case) | skipped, np.nan, plain)


def _contributions(retrieval: Retrieval, case: Floats, rows: Ints, distances: Floats) -> Floats:
    """[match, column]: each distance, shared out in proportion to the columns' weighted terms."""
    values = retrieval.table.values
    parts = differences(values, retrieval.distance.query(case), rows[None, :])[0, : len(values)].T
    totals = parts.sum(axis=1, keepdims=True)
    shares = np.divide(parts, totals, out=np.zeros_like(parts), where=totals > 0)
    return np.asarray(shares * np.nan_to_num(distances, posinf=0)[:, None])


def _chance_tally(retrieval: Retrieval, poll: Poll, voters: int, winner: int) -> tuple[pd.DataFrame, str]:
    """Every class's plain votes, with its chance as the share; and a sentence if the winner is not the likeliest."""
    classes = poll.offers[:voters].astype(np.int64)
    distances = poll.matches.distances[:voters]
    chances = poll.chances()[0, 0]
    votes = np.bincount(classes, minlength=len(chances))
    tally = pd.DataFrame(
        {
            "class": retrieval.target.decode(np.arange(len(chances), dtype=np.float64)),
            "votes": votes,
            "weight": np.bincount(classes, vote_weights(distances, retrieval.settings.vote), len(chances)),
            "share": chances,
            "distance_sum": np.bincount(classes, distances, len(chances)),
        }
    )
    sentence = ""
    if chances[winner] < chances.max():
        bar = percent(retrieval.settings.rare_from, 1)
        sentence = f"{exact(tally['class'][winner])} is rare, so it is named from a chance of {bar}."
    return tally.iloc[top(chances + (tally.index == winner))].reset_index(drop=True), sentence


def _tally(retrieval: Retrieval, matches: Matches, voters: int) -> tuple[pd.DataFrame, str]:
    """The votes by class, and a sentence on how any tie was broken."""
    target = retrieval.target
    settings = retrieval.settings
    classes = target.values[matches.rows]
    distances = matches.distances[:voters]
    votes = take_votes(matches, classes, target.class_counts, settings.vote, np.array([settings.k]))
    winner = votes.winners[0, 0]
    reason = votes.decided_by[0, 0]
    dropped = int(votes.dropped[0, 0])
    present, members = np.unique(classes[:voters], return_inverse=True)
    weights = np.bincount(members, vote_weights(distances, settings.vote))
    tally = pd.DataFrame(
        {
            "class": target.decode(present),
            "votes": np.bincount(members),
            "weight": weights,
            "share": weights / weights.sum(),
            "distance_sum": np.bincount(members, distances),
        }
    ).iloc[np.lexsort((-weights, present != winner))]
    tied = tally[np.isclose(tally["weight"], weights.max())]
    name = exact(tally["class"].iloc[0])
    rivals = listing(map(exact, tied["class"]))
    if reason == UNBROKEN_TIE:
        counts = target.class_counts[present.astype(np.int64)[tied.index]]
        why = "commoner in the table" if (counts == counts.max()).sum() == 1 else "first by name"
        sentence = f"It is a tie between {rivals} that distance cannot break, so {name} wins as the {why}."
    elif dropped:
        sentence = (
            f"{rivals} tie on votes and on summed distance. "
            f"Without the farthest {counted(dropped, 'voter')}, {name} wins."
        )
    elif reason == SMALLER_DISTANCE:
        sums = listing(map(brief, tied["distance_sum"]), "against")
        sentence = f"{rivals} tie on votes, so the smaller sum of distances decides: {sums}."
    else:
        sentence = ""
    return tally.reset_index(drop=True), sentence
