"""Tables that every page has to take without a traceback."""

from functools import cache

import numpy as np
import pandas as pd

from engine.files import Limits
from likewise.analysis import History, Upload, open_upload
from likewise.analysis.questions import Question, Questions
from tests.conftest import MARKUP


def _mixed(rows):
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "row": random.normal(size=rows).round(2),
            "rank": random.choice(["low", "medium", "high"], rows),
            "날짜": pd.Timestamp("2024-01-13") + pd.to_timedelta(random.integers(900, size=rows), "h"),
            "group": random.choice(MARKUP, rows),
            "answer": random.integers(5, size=rows),
            "price": random.lognormal(size=rows).round(2) + 1,
        }
    )
    return table.mask(random.random(table.shape) < 0.1)


def _wide():
    return pd.DataFrame(np.random.default_rng(0).random((30, 40)).round(3)).add_prefix("c")


FILES = {
    "mixed": _mixed(80).to_csv(index=False),
    "classes": _mixed(80).drop(columns=["price", "answer"]).to_csv(index=False),
    "wide": _wide().to_csv(index=False),
    "one row": "a,b,c\n1,x,2\n",
    "two rows": "a,b,c\n1,x,2\n2,y,3\n",
    "one column": "a\n1\n2\n4\n9\n",
    "no usable column": "id,same\nA1,1\nA2,1\nA3,1\nA4,1\n",
    "all categories": "a,b,c\nx,p,yes\ny,p,no\nx,q,yes\ny,q,no\nx,,no\n",
    "duplicates": "a,b,c\n" + "1,1,yes\n1,1,no\n2,1,no\n" * 300,
    "mostly blank": "a,b,c\n1,,u\n,,v\n,2,u\n,,\n,,v\n",
    "dates": "from,to,late\n2024-01-13,2024-02-13,yes\n2024-04-15,,no\n1850-01-01,2024-01-01,yes\n",
    "extreme": "a,b,c\n1e90,1e-90,1\n-1e90,2e-90,5\n3,0,1e80\n4,0,2\n",
}


def uploaded(name, text=None):
    """Where no target is evident, the last column that could be one is chosen."""
    return _read(name, text) if text is not None else _read_once(name, FILES[name]).copy(History())


def _read(name, text):
    analysis = open_upload(Upload(f"{name}.csv", text.encode()), Limits())
    if analysis.target is None and (possible := Questions(analysis).columns(Question.RULES)):
        analysis.choices["columns", "target"] = max(possible, key=analysis.version.names.index)
    return analysis


_read_once = cache(_read)

# Choices that take the mixed table down less usual paths.
CHANGES = [
    {},
    {
        ("neighbors", "metric"): "euclidean",
        ("neighbors", "weights", "row"): 2.5,
        ("neighbors", "adjust"): "percent",
        ("neighbors", "same"): ["rank"],
        ("neighbors", "directions", "row"): "more",
        ("tree", "algorithm"): "c45",
    },
    {
        ("new_case", "source"): "row",
        ("new_case", "row"): 3,
        ("neighbors", "similarities", "group"): [{"this": "R&D", "that": "10:30", "similarity": 0.5}],
        ("tree", "forced", "price"): [{"branches": [], "column": "rank"}],
    },
    {
        ("columns", "target"): "group",
        ("segments", "start"): "labels",
        ("segments", "scales", "row"): "max",
        ("segments", "weights", "row"): 3.0,
        ("tree", "balance"): True,
    },
    {("columns", "predicts_groups"): True, ("segments", "shares"): True},
]
