"""The bundled tables, each with the settings that it opens on. data/README.md gives their sources."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from engine.files import read_table
from likewise.analysis import Analysis, Version, numbered
from likewise.locations import ROOT


@dataclass(frozen=True)
class Example:
    title: str
    question: str
    page: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    new_cases: str | None = None


EXAMPLES = {
    "new_hire": Example(
        "New hire",
        "What should a new employee earn, going by the seven already hired?",
        "similar_cases",
        {
            "scale": "max",
            "similar_cases.k": 3,
            "weight.job_area": 0.15,
            "weight.education": 1.5,
            "case.age": 39,
            "case.job_area": "mis",
            "case.education": 14,
        },
    ),
    "shapes": Example(
        "Circles and triangles",
        "Is the new point a circle or a triangle? It depends on k. Synthetic data.",
        "classify",
        {"metric": "euclidean", "scale": "none", "classify.k": 3, "case.x": 5, "case.y": 5},
    ),
    "mall": Example(
        "Shopping mall", "Which tastes do 600 customers fall into? Synthetic data.", "segments", {"target": "gender"}
    ),
    "vegetation": Example(
        "Vegetation",
        "What grows where? The textbook ID3 tree, gain by gain.",
        "tree",
        {"tree.algorithm": "id3", "case.STREAM": "true", "case.SLOPE": "moderate", "case.ELEVATION": "medium"},
    ),
    "suit_and_hair": Example(
        "Suit and hair",
        "Which question tells a man from a baby? Entropy beside Gini, on six made-up pictures.",
        "tree",
        {"tree.algorithm": "id3", "case.suit": "yes", "case.black hair": "yes"},
    ),
    "seoul": Example(
        "Seoul",
        "Which region is a district in? A tree that draws a map.",
        "tree",
        {"tree.depth": 4, "tree.leaf": 2, "cases.from": "file"},
        new_cases="seoul_new",
    ),
    "penguins": Example(
        "Palmer penguins", "Which method tells three species apart best? Real data, with blanks.", "compare"
    ),
}

# What each page shows until a table is chosen.
OPENING_EXAMPLES = {
    "data": "penguins",
    "similar_cases": "new_hire",
    "classify": "shapes",
    "segments": "mall",
    "tree": "vegetation",
    "compare": "penguins",
}

# A table that whoever deploys the app has put in data/ takes the place of them all.
_OWN_TABLE = min((ROOT / "data").glob("default.*"), default=None)
if _OWN_TABLE:
    EXAMPLES = {"default": Example("Our table", "The table that comes with this app.", "data")} | EXAMPLES
    OPENING_EXAMPLES = dict.fromkeys(OPENING_EXAMPLES, "default")


def example_path(key: str) -> str:
    return f"data/{_OWN_TABLE.name}" if _OWN_TABLE and key == "default" else f"data/{key}.csv"


def open_example(key: str) -> Analysis:
    example, table = EXAMPLES[key], read_table(ROOT / example_path(key))
    analysis = Analysis.of(example.title, table)
    analysis.example, analysis.settings = key, dict(example.settings)
    if example.new_cases:
        cases = read_table(ROOT / example_path(example.new_cases), like=table)
        analysis.new_cases = Version(numbered(cases.frame), {})
    return analysis
