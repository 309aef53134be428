import numpy as np
import pytest

from likewise import Neighbors
from tests.conftest import example, frame

RANDOM = np.random.default_rng(0)
TEAMS = RANDOM.choice(["billing", "field service", "accounts"], 200)
PRICES = RANDOM.integers(1000, 9000, 200)
NOISE = [" ".join(RANDOM.choice(["slow", "broken", "late", "lost", "again", "today", "urgent"], 5)) for _ in TEAMS]


def warnings(cells, kind, target):
    return Neighbors(kinds={"c": kind}).fit(frame(c=cells), target).warnings()


@pytest.mark.parametrize(
    ("added", "kind", "target"),
    [
        ([f". Sent to {team}." for team in TEAMS], "text", TEAMS),
        ([f"|queue {team[::-1]}" for team in TEAMS], "tags", TEAMS),
        ([" refunded" * (team == "billing") for team in TEAMS.tolist()], "text", TEAMS == "billing"),
        ([f", sold for ${price:,}.00" for price in PRICES], "text", PRICES),
    ],
)
def test_words_that_spell_the_answer_out_are_named(added, kind, target):
    [warning] = warnings([noise + more for noise, more in zip(NOISE, added, strict=True)], kind, target)
    assert warning.startswith("“c” all but gives")
    assert warnings(NOISE, kind, target) == []


def test_words_that_only_help_are_not():
    tickets = example("help_desk")
    assert warnings(tickets["message"], "text", tickets["fix"]) == []
