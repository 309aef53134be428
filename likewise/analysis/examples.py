"""The bundled tables, each with the choices that it opens on. data/README.md gives their sources."""

import pathlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from engine.columns import Declared
from engine.files import Limits, read_table
from engine.prepare import RFM, Step
from likewise.analysis.look_alikes.question import TWO_LISTS
from likewise.analysis.opening import analysis_of, cases_sheet
from likewise.analysis.settings import Choices, Path
from likewise.analysis.shaping import shaped
from likewise.analysis.stages import Plan
from likewise.analysis.state import TARGET, Analysis
from likewise.analysis.tables import CasesFile, SecondTable, Upload
from likewise.locations import ROOT


@dataclass(frozen=True)
class Example:
    title: str
    question: str
    page: str
    choices: Mapping[Path, Any] = field(default_factory=dict)
    new_cases: str | None = None
    declared: Declared | None = None  # Its text, tags and places, if not those that are suggested.
    second_list: str | None = None  # To match it with.
    steps: tuple[Step, ...] = ()


def _case(values: Mapping[str, Any]) -> Choices:
    return {("new_case", "values", name): value for name, value in values.items()}


EXAMPLES = {
    "new_hire": Example(
        "New hire",
        "What should a new employee earn, going by the seven already hired?",
        "similar_cases",
        {
            TARGET: "income",
            ("neighbors", "scale"): "max",
            ("neighbors", "k", "similar_cases"): 3,
            ("neighbors", "weights", "job_area"): 0.15,
            ("neighbors", "weights", "education"): 1.5,
            **_case({"age": 39, "job_area": "mis", "education": 14}),
        },
    ),
    "shapes": Example(
        "Circles and triangles",
        "Is the new point a circle or a triangle? It depends on k. Synthetic data.",
        "classify",
        {
            TARGET: "shape",
            ("neighbors", "metric"): "euclidean",
            ("neighbors", "scale"): "none",
            ("neighbors", "k", "classify"): 3,
            **_case({"x": 5, "y": 5}),
        },
    ),
    "mall": Example(
        "Shopping mall", "Which tastes do 600 customers fall into? Synthetic data.", "segments", {TARGET: "gender"}
    ),
    "purchases": Example(
        "Purchase log",
        "Who are the regulars, and who has stopped coming? A year of receipts, summarised by customer. Synthetic data.",
        "segments",
        steps=(RFM("customer", "date", "amount", order="receipt"),),
    ),
    "vegetation": Example(
        "Vegetation",
        "What grows where? The textbook ID3 tree, gain by gain.",
        "tree",
        {
            TARGET: "VEGETATION",
            ("tree", "algorithm"): "id3",
            **_case({"STREAM": "true", "SLOPE": "moderate", "ELEVATION": "medium"}),
        },
    ),
    "suit_and_hair": Example(
        "Suit and hair",
        "Which question tells a man from a baby? Entropy beside Gini, on six made-up pictures.",
        "tree",
        {TARGET: "picture", ("tree", "algorithm"): "id3", **_case({"suit": "yes", "black hair": "yes"})},
    ),
    "seoul": Example(
        "Seoul",
        "Which region is a district in? A tree that draws a map.",
        "tree",
        {TARGET: "region", ("tree", "depth"): 4, ("tree", "leaf"): 2, ("new_case", "source"): "file"},
        new_cases="seoul_new",
        declared=Declared(),
    ),
    "customers": Example(
        "Customer list",
        "Which customers are in it twice, and which of them came to the fair? Synthetic data.",
        "look_alikes",
        second_list="fair_visitors",
    ),
    "help_desk": Example(
        "Help desk",
        "Have we seen this problem before, and what fixed it? Text, tags and a place. Synthetic data.",
        "similar_cases",
        {
            TARGET: "fix",
            ("neighbors", "weights", "message"): 2,
            **_case(
                {
                    "message": "Our internet has been dead since this morning, and the neighbours are offline too.",
                    "equipment": "router, landline",
                    "latitude": 52.024,
                    "longitude": 5.047,
                }
            ),
        },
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
    "look_alikes": "customers",
    "compare": "penguins",
}

# A table that whoever deploys the app has put in data/ takes the place of them all.
_OWN_TABLE = min((ROOT / "data").glob("default.*"), default=None)
if _OWN_TABLE:
    EXAMPLES = {"default": Example("Our table", "The table that comes with this app.", "data")} | EXAMPLES
    OPENING_EXAMPLES = dict.fromkeys(OPENING_EXAMPLES, "default")


def example_path(key: str) -> pathlib.Path:
    return _OWN_TABLE if _OWN_TABLE and key == "default" else ROOT / "data" / f"{key}.csv"


def example_picture(key: str) -> pathlib.Path:
    """docs/make_pictures.py takes them. A deployer's own table has none."""
    return ROOT / "data" / "pictures" / f"{key}.png"


def open_example(key: str) -> Analysis:
    example = EXAMPLES[key]
    analysis = analysis_of(example.title, read_table(example_path(key)), example.declared)
    analysis.example = key
    analysis.choices.update(example.choices)
    if example.steps:
        analysis.version = replace(shaped(analysis.version, list(map(Plan, example.steps)), Limits()), is_as_read=True)
    if example.new_cases:
        raw = example_path(example.new_cases).read_bytes()
        analysis.cases_file = CasesFile(cases_sheet(Upload(example.new_cases, raw), Limits())[0])
    if example.second_list:
        path = example_path(example.second_list)
        sheet = analysis_of(path.name, read_table(path)).version.sheet
        analysis.keep_second_table(TWO_LISTS, SecondTable(path.name, sheet, is_bundled=True))
    return analysis
