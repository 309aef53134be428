"""The differences of text, tags and places, written the plain way. The texts are lower-case words and digits."""

import math
from collections import Counter
from itertools import combinations


def grams(text):
    found = Counter()
    for word in text.split():
        padded = f" {word} "
        for length in (3, 4, 5):
            runs = (padded[at : at + length] for at in range(len(padded) - length + 1))
            found.update(run for run in runs if length == 3 or any(map(str.isdigit, run)))
    return found


def text_differences(stored, asked):
    holders = Counter(gram for text in stored for gram in grams(text))

    def vector(text):
        rarity = {gram: 1 + math.log((1 + len(stored)) / (1 + holders[gram])) for gram in grams(text)}
        weights = {gram: (1 + math.log(count)) * rarity[gram] for gram, count in grams(text).items()}
        return {gram: weight / math.hypot(*weights.values()) for gram, weight in weights.items()}

    new = vector(asked)
    cosines = [sum(weight * new.get(gram, 0) for gram, weight in vector(text).items()) for text in stored]
    return [1 - cosine if cosine < 1 - 1e-12 else 0 for cosine in cosines]


def tags_differences(stored, asked):
    new = set(asked.split("|"))
    return [1 - len(new & set(cell.split("|"))) / len(new | set(cell.split("|"))) for cell in stored]


def haversine(one, other):
    north, east, other_north, other_east = map(math.radians, (*one, *other))
    along = math.cos(north) * math.cos(other_north) * math.sin((east - other_east) / 2) ** 2
    return 2 * 6371.0088 * math.asin(min(1, math.sqrt(math.sin((north - other_north) / 2) ** 2 + along)))


def place_differences(stored, asked):
    extent = max((haversine(*pair) for pair in combinations(stored, 2)), default=0)
    return [haversine(place, asked) / extent if extent else 0 for place in stored]


def number_differences(stored, asked):
    size = max(stored) - min(stored)
    return [abs(value - asked) / size if size else 0 for value in stored]


RULES = {"note": text_differences, "tags": tags_differences, "at": place_differences, "size": number_differences}


def distances(rows, case, weights, metric, missing):
    """Rows and the case are dicts by the names in RULES, with None for a blank."""
    power = 2 if metric == "euclidean" else 1
    totals = [0.0] * len(rows)
    used = [0.0] * len(rows)
    for name, rule in RULES.items():
        filled = [at for at, row in enumerate(rows) if row[name] is not None]
        if case[name] is None:
            continue
        gaps = dict(zip(filled, rule([rows[at][name] for at in filled], case[name]), strict=True)) if filled else {}
        for at in range(len(rows)) if missing == "worst" else filled:
            totals[at] += weights[name] * gaps.get(at, max(gaps.values(), default=0)) ** power
            used[at] += weights[name]
    if missing == "skip":
        full = sum(weights.values())
        totals = [total * full / part if part else math.inf for total, part in zip(totals, used, strict=True)]
    return [total ** (1 / power) for total in totals]
