import random

import pandas as pd

from engine.cells import misspelt_categories


def test_a_slip_of_any_sort_is_found_among_words_of_many_lengths():
    chance = random.Random(0)
    words = ["".join(chance.sample("abcdefghijklmnopqrstuvwxy", length)) for length in range(8, 24)]
    slips = [
        lambda word: word[:3] + word[4:],
        lambda word: word[:3] + "z" + word[3:],
        lambda word: word[:3] + "z" + word[4:],
        lambda word: word[:3] + word[4] + word[3] + word[5:],
    ]
    meant = {slip(word): word for word in words for slip in slips}
    two_slips_away = [word[:3] + "zz" + word[3:] for word in words]
    column = pd.Categorical(words * 10 + list(meant) + two_slips_away)
    assert misspelt_categories(column) == meant


def test_a_slip_is_found_beside_a_code_but_never_in_one():
    column = pd.Categorical(["N14228", "N14228 cancelled"] * 10 + ["N14229", "N14228 canceled"])
    assert misspelt_categories(column) == {"N14228 canceled": "N14228 cancelled"}
    assert misspelt_categories(pd.Categorical(["N14228"] * 10 + ["N14229"])) == {}
